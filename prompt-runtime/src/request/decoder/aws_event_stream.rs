//! Parses the binary frames of `application/vnd.amazon.eventstream`.
//!
//! A frame is a prelude (total length, header length, CRC-32 of those two), the headers, the payload
//! and a CRC-32 of all preceding bytes. Integers are big-endian.

use alloc::format;

use super::non_streaming::MAX_RESPONSE_BYTES;
use crate::request::error::{Error, Result};

const PRELUDE_LENGTH: usize = 12;
const CHECKSUM_LENGTH: usize = 4;

#[derive(Default)]
pub(super) struct Frame<'a> {
    pub(super) message_type: &'a str,
    pub(super) event_type: &'a str,
    /// The header `:exception-type` or `:error-code`.
    pub(super) error_code: &'a str,
    pub(super) error_message: &'a str,
    pub(super) payload: &'a [u8],
}

/// Removes the first frame from `input`. Returns `None`, and consumes nothing, if it is incomplete.
pub(super) fn read_frame<'a>(input: &mut &'a [u8]) -> Result<Option<Frame<'a>>> {
    let Some(prelude) = input.get(..PRELUDE_LENGTH) else { return Ok(None) };
    let (total_length, header_length) = verify_checksum(prelude)?.split_at(4);
    let total_length = read_length(total_length);
    if !(PRELUDE_LENGTH + CHECKSUM_LENGTH..=MAX_RESPONSE_BYTES).contains(&total_length) {
        return Err(corrupt_frame_error("its length is out of range"));
    }
    let Some(bytes) = input.split_off(..total_length) else { return Ok(None) };
    let (mut headers, payload) = verify_checksum(bytes)?[PRELUDE_LENGTH..]
        .split_at_checked(read_length(header_length))
        .ok_or_else(|| corrupt_frame_error("its headers exceed its length"))?;

    let mut frame = Frame { payload, ..Frame::default() };
    while !headers.is_empty() {
        let (name, value) =
            read_header(&mut headers).ok_or_else(|| corrupt_frame_error("a header is invalid"))?;
        match name {
            b":message-type" => frame.message_type = value,
            b":event-type" => frame.event_type = value,
            b":exception-type" | b":error-code" => frame.error_code = value,
            b":error-message" => frame.error_message = value,
            _ => {}
        }
    }
    Ok(Some(frame))
}

/// Removes one header from `input`. The returned value is empty unless its type is string.
fn read_header<'a>(input: &mut &'a [u8]) -> Option<(&'a [u8], &'a str)> {
    const STRING_TYPE: u8 = 7;

    let name_length = usize::from(*input.split_off_first()?);
    let name = input.split_off(..name_length)?;
    let value_type = *input.split_off_first()?;
    let value_length = match value_type {
        0 | 1 => 0,                                            // true, false
        2 => 1,                                                // i8
        3 => 2,                                                // i16
        4 => 4,                                                // i32
        5 | 8 => 8,                                            // i64, timestamp
        6 | STRING_TYPE => read_length(input.split_off(..2)?), // bytes, string
        9 => 16,                                               // UUID
        _ => return None,
    };
    let value = input.split_off(..value_length)?;
    Some((name, if value_type == STRING_TYPE { str::from_utf8(value).ok()? } else { "" }))
}

fn read_length(bytes: &[u8]) -> usize {
    bytes.iter().fold(0, |length, &byte| length << 8 | usize::from(byte))
}

/// Returns `bytes` without its trailing checksum.
fn verify_checksum(bytes: &[u8]) -> Result<&[u8]> {
    match bytes.split_last_chunk::<CHECKSUM_LENGTH>() {
        Some((data, checksum)) if crc32fast::hash(data).to_be_bytes() == *checksum => Ok(data),
        _ => Err(corrupt_frame_error("its checksum does not match")),
    }
}

fn corrupt_frame_error(cause: &str) -> Error {
    Error::malformed(format!("a frame of the stream is corrupt: {cause}"))
}
