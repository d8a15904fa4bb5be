//! Decodes the bytes of a streaming or non-streaming response.

mod aws_event_stream;
mod event_pattern;
mod framing;
mod json_scanner;
pub(crate) mod non_streaming;
mod streaming;

pub use streaming::Decoder;
