//! The record through which `cargo prompt` reads a prompt from a compiled crate.
//!
//! A record is [`RECORD_MARKER`], fields that each end in `FIELD_END`, and `RECORD_END`. No
//! delimiter occurs in UTF-8, so no prompt text can imitate one, and constant evaluation writes a
//! record without scanning its text.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use crate::const_buffer::ConstBuffer;

/// The environment variable that makes the macro emit records.
pub const RECORD_VARIABLE: &str = "CARGO_PROMPT_RECORD";

/// The bytes that start a record.
pub const RECORD_MARKER: &[u8] = b"\xF8cargo-prompt record\xF8";

/// The first field of a record. The second is the library's version, in every format. Increment
/// this when a field is added, removed or moved; a change to the items' encoding does not need it.
pub const RECORD_FORMAT: &str = "1";

const UNSHARED_START: u8 = 0xFC;
const TAG_DELIMITER: u8 = 0xFD;
const FIELD_END: u8 = 0xFE;
const RECORD_END: u8 = 0xFF;

/// The content of a record, as a tree whose leaves can be constants.
#[derive(Clone, Copy, Debug)]
pub enum RecordPart {
    /// Text of the current field.
    Text(&'static str),
    /// Text of the current field that is an interpolation or a block tag.
    Tag(&'static str),
    /// Decimal digits of the current field.
    Number(usize),
    /// Precedes text that depends on a session field that is not `#[shared]`.
    UnsharedStart,
    /// A sequence of parts.
    List(&'static [RecordPart]),
    /// A whole field.
    Field(&'static [RecordPart]),
}

/// Writes a record to `output` and returns its length. A call with an empty slice only measures.
pub const fn write_record(fields: &[RecordPart], output: &mut [u8]) -> usize {
    let mut buffer = ConstBuffer::new(output);
    buffer.push(RECORD_MARKER);
    write_parts(fields, &mut buffer);
    buffer.push(&[RECORD_END]);
    buffer.len
}

const fn write_parts(mut parts: &[RecordPart], buffer: &mut ConstBuffer<'_>) {
    while let [part, rest @ ..] = parts {
        match part {
            RecordPart::Text(text) => buffer.push(text.as_bytes()),
            RecordPart::Tag(text) => {
                buffer.push(&[TAG_DELIMITER]);
                buffer.push(text.as_bytes());
                buffer.push(&[TAG_DELIMITER]);
            }
            RecordPart::Number(number) => buffer.push_number(*number as u128, 10, 1),
            RecordPart::UnsharedStart => buffer.push(&[UNSHARED_START]),
            RecordPart::List(parts) => write_parts(parts, buffer),
            RecordPart::Field(parts) => {
                write_parts(parts, buffer);
                buffer.push(&[FIELD_END]);
            }
        }
        parts = rest;
    }
}

/// One field of a record.
#[derive(Clone, Debug, Default)]
pub struct RecordField {
    /// The field's text, including that of its tags.
    pub text: String,
    /// The ranges of `text` that are tags, in order.
    pub tags: Vec<Range<usize>>,
    /// The offset in `text` of the first [`RecordPart::UnsharedStart`].
    pub unshared_offset: Option<usize>,
}

/// Reads the record that follows a [`RECORD_MARKER`]. Returns `None` if `bytes` are not a record.
pub fn read_record(bytes: &[u8]) -> Option<Vec<RecordField>> {
    let len = bytes.iter().position(|byte| *byte == RECORD_END)?;
    let fields = bytes[..len].strip_suffix(&[FIELD_END])?;
    fields.split(|byte| *byte == FIELD_END).map(read_field).collect()
}

fn read_field(bytes: &[u8]) -> Option<RecordField> {
    let mut field = RecordField::default();
    for (part_index, part) in bytes.split(|byte| *byte == TAG_DELIMITER).enumerate() {
        let start = field.text.len();
        for (index, text) in part.split(|byte| *byte == UNSHARED_START).enumerate() {
            if index > 0 {
                field.unshared_offset.get_or_insert(field.text.len());
            }
            field.text.push_str(str::from_utf8(text).ok()?);
        }
        if part_index % 2 == 1 {
            field.tags.push(start..field.text.len());
        }
    }
    Some(field)
}
