//! Parses a non-streaming response.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;

use crate::request::api::get_api_format;
use crate::request::error::{Error, ErrorKind, Result};
use crate::request::json::{self, MAX_DEPTH};
use crate::request::message::Turn;
use crate::request::response::{Completion, ResponseOrigin, error_body};

pub(super) const MAX_RESPONSE_BYTES: usize = 64 << 20;

pub(super) fn size_limit_error() -> Error {
    Error::malformed(format!("it exceeds the limit of {} MiB", MAX_RESPONSE_BYTES >> 20))
}

pub(super) fn check_depth(json: &str) -> Result<()> {
    if json::is_too_deep(json) {
        return Err(Error::malformed(format!(
            "its JSON nests deeper than the limit of {MAX_DEPTH}"
        )));
    }
    Ok(())
}

pub(super) fn is_success(status: u16) -> bool {
    (200..300).contains(&status)
}

/// Replaces invalid UTF-8, so that one invalid byte does not discard a billed response.
pub(super) fn decode_utf8(bytes: &[u8]) -> Cow<'_, str> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    simdutf8::basic::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

/// The response's calls get ids that are not used in `history`.
pub(crate) fn read_response(
    origin: ResponseOrigin,
    history: &[Turn],
    status: u16,
    response: &[u8],
) -> Result<Completion> {
    if response.len() > MAX_RESPONSE_BYTES {
        return Err(size_limit_error());
    }
    let response = decode_utf8(response);
    if !is_success(status) {
        return Err(error_body::from_status(status, &response));
    }
    read_json(origin, history, response.into_owned())
}

pub(super) fn read_json(
    origin: ResponseOrigin,
    history: &[Turn],
    response: String,
) -> Result<Completion> {
    check_depth(&response)?;
    let response = json::replace_lone_surrogates(&response).unwrap_or(response);
    let format = get_api_format(origin.model_id.api);
    match (format.read_response)(&response) {
        Ok(builder) => Ok(builder.finish(origin, history, response)),
        Err(error) if error.kind() == ErrorKind::Malformed => {
            Err(error_body::find_in_body(&response).unwrap_or_else(|| {
                let api = format.name;
                let cause = error.message();
                let start = error_body::format_excerpt(&response);
                Error::malformed(format!("not a response from {api} ({cause}): {start}"))
            }))
        }
        Err(error) => Err(error),
    }
}
