//! String operations that also run in constant evaluation.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec;

use crate::const_buffer::{ConstBuffer, slice_bytes};

/// Writes `text` without its BOM and with CRLF converted to LF, and returns the required length.
pub(crate) const fn normalize_newlines_into(text: &str, output: &mut [u8]) -> usize {
    let bytes = match text.as_bytes() {
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => rest,
    };
    let mut buffer = ConstBuffer::new(output);
    let len = bytes.len();
    let mut copied_len = 0;
    let mut offset = 1;
    while offset < len {
        if bytes[offset] == b'\n' && bytes[offset - 1] == b'\r' {
            buffer.push(slice_bytes(bytes, copied_len, offset - 1));
            copied_len = offset;
        }
        offset += 1;
    }
    buffer.push(slice_bytes(bytes, copied_len, len));
    buffer.len
}

/// `text` without its BOM and with CRLF converted to LF.
pub fn normalize_newlines(text: &str) -> Cow<'_, str> {
    if !text.starts_with('\u{feff}') && !text.contains('\r') {
        return Cow::Borrowed(text);
    }
    let mut bytes = vec![0; text.len()];
    let len = normalize_newlines_into(text, &mut bytes);
    bytes.truncate(len);
    Cow::Owned(String::from_utf8(bytes).expect("only whole characters were removed"))
}

/// Whether `text` has a BOM or a CR.
pub const fn needs_normalizing(text: &str) -> bool {
    matches!(text.as_bytes(), [0xEF, 0xBB, 0xBF, ..]) || contains_byte(text, b'\r')
}

/// Whether any of `texts` contains a backtick or a tilde.
pub const fn contains_fence_marker(mut texts: &[&str]) -> bool {
    while let [text, rest @ ..] = texts {
        if contains_byte(text, b'`') || contains_byte(text, b'~') {
            return true;
        }
        texts = rest;
    }
    false
}

/// Compares 16 bytes in each step, because constant evaluation costs the same for any integer.
const fn contains_byte(text: &str, byte: u8) -> bool {
    const LOW_BITS: u128 = u128::MAX / 0xFF * 0x7F;
    let pattern = u128::MAX / 0xFF * byte as u128;
    let (mut chunks, mut rest) = text.as_bytes().as_chunks::<16>();
    while let [chunk, later @ ..] = chunks {
        let difference = u128::from_ne_bytes(*chunk) ^ pattern;
        // The top bit of a byte stays clear only if that byte of `difference` is 0.
        if ((difference & LOW_BITS) + LOW_BITS) | difference | LOW_BITS != u128::MAX {
            return true;
        }
        chunks = later;
    }
    while let [first, later @ ..] = rest {
        if *first == byte {
            return true;
        }
        rest = later;
    }
    false
}

/// `left == right`, which is not yet allowed in a constant.
pub const fn str_eq(left: &str, right: &str) -> bool {
    let mut left = left.as_bytes();
    let mut right = right.as_bytes();
    while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right) {
        if *a != *b {
            return false;
        }
        left = left_rest;
        right = right_rest;
    }
    left.is_empty() && right.is_empty()
}
