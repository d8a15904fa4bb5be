//! Whitespace and newlines.

use core::ops::Range;

/// The text between two sections, and between two tiers.
pub const SEPARATOR: &str = "\n\n";

/// How many bytes at each end of a text are static. Trimming stops at an interpolated value.
#[derive(Clone, Copy, Debug)]
pub struct TrimLimits {
    /// Bytes before the first value.
    pub start: usize,
    /// Bytes after the last value.
    pub end: usize,
}

impl TrimLimits {
    /// For a text with no values.
    pub const ALL: Self = Self { start: usize::MAX, end: usize::MAX };
}

/// The length of the whitespace character that `bytes` starts with, or 0. This is
/// `char::is_whitespace` on UTF-8, because a `const fn` cannot iterate over characters.
#[inline]
const fn whitespace_len_at(bytes: &[u8]) -> usize {
    match bytes {
        [b'\t'..=b'\r' | b' ', ..] => 1,
        [0xC2, 0x85 | 0xA0, ..] => 2,
        [0xE1, 0x9A, 0x80, ..]
        | [0xE2, 0x80, 0x80..=0x8A | 0xA8 | 0xA9 | 0xAF, ..]
        | [0xE2, 0x81, 0x9F, ..]
        | [0xE3, 0x80, 0x80, ..] => 3,
        _ => 0,
    }
}

/// The offset after the leading whitespace, at most `limit`.
#[inline]
pub(crate) const fn find_content_start(bytes: &[u8], limit: usize) -> usize {
    let mut offset = 0;
    while offset < limit {
        match whitespace_len_at(bytes.split_at(offset).1) {
            0 => break,
            len => offset += len,
        }
    }
    offset
}

/// The offset of the trailing whitespace, at most `limit` bytes before the end.
#[inline]
pub(crate) const fn find_content_end(bytes: &[u8], limit: usize) -> usize {
    let mut end = bytes.len();
    while end > 0 && bytes.len() - end < limit {
        let mut last = end - 1;
        while bytes[last] & 0xC0 == 0x80 {
            last -= 1;
        }
        if whitespace_len_at(bytes.split_at(last).1) == 0 {
            break;
        }
        end = last;
    }
    end
}

/// Whether `text` is empty or all whitespace.
#[inline]
pub const fn is_blank(text: &str) -> bool {
    find_content_start(text.as_bytes(), usize::MAX) == text.len()
}

/// The range of `text` without leading blank lines and trailing whitespace. It is empty if `text`
/// is blank.
#[inline]
pub const fn trim_block(text: &str, trim_limits: TrimLimits) -> Range<usize> {
    let bytes = text.as_bytes();
    let mut start = find_content_start(bytes, usize::MAX);
    if start == bytes.len() {
        return 0..0;
    }
    if trim_limits.start < start {
        start = trim_limits.start;
    }
    while start > 0 && bytes[start - 1] != b'\n' {
        start -= 1;
    }
    start..find_content_end(bytes, trim_limits.end)
}

/// Whether `byte` can be the last byte of a newline. Most bytes fail this quick test.
#[inline]
pub const fn may_end_newline(byte: u8) -> bool {
    (byte.wrapping_sub(b'\n') < 4) | (byte == 0x85) | (byte & 0xFE == 0xA8)
}

/// The length of the newline that starts at `offset`, or 0.
#[inline]
pub const fn newline_len_at(bytes: &[u8], offset: usize) -> usize {
    match bytes.split_at(offset).1 {
        [b'\n'..=b'\r', ..] => 1,
        [0xC2, 0x85, ..] => 2,
        [0xE2, 0x80, 0xA8 | 0xA9, ..] => 3,
        _ => 0,
    }
}

/// The offset of the next non-empty line after `from`, where indentation is inserted.
#[inline]
pub const fn find_next_indent(bytes: &[u8], from: usize) -> Option<usize> {
    let mut offset = from;
    while offset < bytes.len() {
        if let Some(block) = bytes.split_at(offset).1.first_chunk::<16>()
            && !may_contain_newline(block)
        {
            offset += block.len();
            continue;
        }
        while offset < bytes.len() && !may_end_newline(bytes[offset]) {
            offset += 1;
        }
        offset += 1;
        if offset < bytes.len()
            && ends_with_newline(bytes.split_at(offset).0)
            && newline_len_at(bytes, offset) == 0
        {
            return Some(offset);
        }
    }
    None
}

/// Has no early exit, so that it compiles to a few vector instructions.
#[inline]
const fn may_contain_newline(block: &[u8; 16]) -> bool {
    let mut found = false;
    let mut offset = 0;
    while offset < 16 {
        found |= may_end_newline(block[offset]);
        offset += 1;
    }
    found
}

/// Whether `bytes` end in a newline.
#[inline]
pub const fn ends_with_newline(bytes: &[u8]) -> bool {
    matches!(bytes, [.., b'\n'..=b'\r'] | [.., 0xC2, 0x85] | [.., 0xE2, 0x80, 0xA8 | 0xA9])
}
