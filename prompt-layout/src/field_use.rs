//! The first use of each field in a dynamic item, which the macro records for reports.

use alloc::string::String;
use alloc::vec::Vec;

use crate::encoding::{Decoder, Encoder};

/// The first interpolation or block tag of an item that uses a field.
#[derive(Clone, Copy, Debug)]
pub struct FieldUse<S> {
    /// The field's name.
    pub field: S,
    /// The source text of the tag.
    pub tag: S,
    /// Whether the field is `#[shared]`.
    pub is_shared: bool,
    /// The length of the item's static text before the tag.
    pub static_offset: usize,
}

/// Encodes the length of an item's static text, and its `uses`.
pub fn encode_field_uses(static_len: usize, uses: &[FieldUse<String>]) -> String {
    let mut encoder = Encoder::default();
    encoder.write_number(static_len);
    for FieldUse { field, tag, is_shared, static_offset } in uses {
        encoder.write_text(field);
        encoder.write_text(tag);
        encoder.write_flag(*is_shared);
        encoder.write_number(*static_offset);
    }
    encoder.0
}

/// The inverse of [`encode_field_uses`].
pub fn decode_field_uses(encoded: &str) -> (usize, Vec<FieldUse<&str>>) {
    let mut decoder = Decoder(encoded);
    let static_len = decoder.read_number().unwrap_or(0);
    let read_use = || {
        Some(FieldUse {
            field: decoder.read_text()?,
            tag: decoder.read_text()?,
            is_shared: decoder.read_flag()?,
            static_offset: decoder.read_number()?,
        })
    };
    (static_len, core::iter::from_fn(read_use).collect())
}
