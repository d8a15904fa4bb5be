//! Escapes a value inside a quoted XML attribute.

use prompt_layout::{ends_with_newline, may_end_newline};

use super::edits::{Edit, EditQueue};
use super::search::any_match;

/// Whether `byte` may be the last byte of a character that could end the attribute or its tag.
#[inline(always)]
pub(crate) fn may_end_attribute(byte: u8, quote: u8) -> bool {
    (byte == quote) | (byte == b'<') | may_end_newline(byte)
}

/// Records an edit for each `quote`, `<` and newline in `text[start..]`.
pub(crate) fn record_attribute_edits(text: &str, start: usize, quote: u8, edits: &mut EditQueue) {
    let value = &text.as_bytes()[start..];
    any_match(
        value,
        |byte| may_end_attribute(byte, quote),
        |index| {
            if value[index].is_ascii() || ends_with_newline(&value[..=index]) {
                edits.push(text.floor_char_boundary(start + index), Edit::Escape);
            }
            false
        },
    );
}
