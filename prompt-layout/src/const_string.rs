//! Strings that constant evaluation builds by copying, because it reads a byte 1,000 times more
//! slowly than it copies one.

use crate::const_buffer::ConstBuffer;
use crate::constant::normalize_newlines_into;
use crate::item::LayoutItem;
use crate::write::write_layout;

/// A string of at most `CAPACITY` bytes.
pub struct ConstString<const CAPACITY: usize> {
    bytes: [u8; CAPACITY],
    len: usize,
}

impl<const CAPACITY: usize> ConstString<CAPACITY> {
    const EMPTY: Self = Self { bytes: [0; CAPACITY], len: 0 };

    /// Concatenates the parts of all `texts`.
    pub const fn join(mut texts: &[&[&str]]) -> Self {
        let mut string = Self::EMPTY;
        let mut buffer = ConstBuffer::new(&mut string.bytes);
        while let [parts, later_texts @ ..] = texts {
            let mut parts = *parts;
            while let [part, later_parts @ ..] = parts {
                buffer.push(part.as_bytes());
                parts = later_parts;
            }
            texts = later_texts;
        }
        string.len = buffer.len;
        string
    }

    /// Lays `items` out.
    pub const fn layout(items: &[LayoutItem<'_>]) -> Self {
        let mut string = Self::EMPTY;
        string.len = write_layout(items, &mut string.bytes, &mut []).len;
        string
    }

    /// `text` without its BOM and with CRLF converted to LF.
    pub const fn normalize(text: &str) -> Self {
        let mut string = Self::EMPTY;
        string.len = normalize_newlines_into(text, &mut string.bytes);
        string
    }

    /// `sign`, then `magnitude` in base `radix` with at least `min_digits` digits.
    pub const fn format_number(sign: &str, magnitude: u128, radix: u8, min_digits: usize) -> Self {
        let mut string = Self::EMPTY;
        let mut buffer = ConstBuffer::new(&mut string.bytes);
        buffer.push(sign.as_bytes());
        buffer.push_number(magnitude, radix, min_digits);
        string.len = buffer.len;
        string
    }

    /// The text.
    ///
    /// # Panics
    ///
    /// If it is longer than `CAPACITY`.
    #[expect(unsafe_code, reason = "`from_utf8` takes 2 ms for each KB in constant evaluation")]
    pub const fn as_str(&self) -> &str {
        let bytes = self.bytes.split_at(self.len).0;
        // SAFETY: each constructor writes only ASCII, and `str`s that it has split before or after
        // a whole character. `split_at` has checked that none of that was discarded.
        unsafe { core::str::from_utf8_unchecked(bytes) }
    }
}

/// The texts of a prompt's templates, joined in the order of their indexes.
#[derive(Clone, Copy)]
pub struct TextTable {
    /// All texts.
    pub joined: &'static str,
    /// The output of [`compute_text_offsets`].
    pub offsets: &'static [usize],
}

impl TextTable {
    /// The texts from index `first` to index `last`.
    pub const fn get(&self, first: usize, last: usize) -> &'static str {
        self.joined.split_at(self.offsets[last + 1]).0.split_at(self.offsets[first]).1
    }
}

/// The offset of each of `texts` after [`ConstString::join`], and then the total length.
pub const fn compute_text_offsets<const COUNT: usize>(texts: &[&[&str]]) -> [usize; COUNT] {
    let mut offsets = [0; COUNT];
    let mut index = 1;
    while index < COUNT {
        offsets[index] = offsets[index - 1];
        let mut parts = texts[index - 1];
        while let [part, later_parts @ ..] = parts {
            offsets[index] += part.len();
            parts = later_parts;
        }
        index += 1;
    }
    offsets
}
