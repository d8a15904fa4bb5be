//! Splits a stream's bytes into events.

use alloc::format;
use alloc::vec::Vec;
use core::num::NonZeroUsize;

use sse_core::{SseDecoder, SseEvent};

use super::aws_event_stream::read_frame;
use super::non_streaming::{self, MAX_RESPONSE_BYTES};
use crate::request::api::Framing;
use crate::request::error::{Error, Result};
use crate::request::response::error_body;

pub(super) enum FrameDecoder {
    ServerSentEvents(SseDecoder),
    /// Contains the bytes of an incomplete frame.
    AwsEventStream(Vec<u8>),
}

impl FrameDecoder {
    pub(super) fn new(framing: Framing) -> Self {
        const LIMIT: NonZeroUsize = NonZeroUsize::new(MAX_RESPONSE_BYTES).unwrap();
        match framing {
            Framing::ServerSentEvents => Self::ServerSentEvents(SseDecoder::with_limit(LIMIT)),
            Framing::AwsEventStream => Self::AwsEventStream(Vec::new()),
        }
    }

    /// Calls `on_event` with the name and the data of each event that this chunk completes.
    pub(super) fn feed(
        &mut self,
        chunk: &[u8],
        on_event: impl FnMut(&str, &str) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::ServerSentEvents(decoder) => decode_server_sent_events(decoder, chunk, on_event),
            Self::AwsEventStream(pending) => decode_aws_frames(pending, chunk, on_event),
        }
    }

    /// Dispatches a final event that lacks only its terminating blank line.
    pub(super) fn flush(&mut self, on_event: impl FnMut(&str, &str) -> Result<()>) -> Result<()> {
        match self {
            Self::ServerSentEvents(decoder) => {
                decode_server_sent_events(decoder, b"\n\n", on_event)
            }
            Self::AwsEventStream(_) => Ok(()),
        }
    }
}

fn decode_server_sent_events(
    decoder: &mut SseDecoder,
    mut chunk: &[u8],
    mut on_event: impl FnMut(&str, &str) -> Result<()>,
) -> Result<()> {
    while let Some(event) = decoder.next(&mut chunk) {
        match event.map_err(|cause| Error::malformed(format!("{cause}")))? {
            // Proxies send blank events to keep a connection open.
            SseEvent::Message(event) if !event.data.trim_start().is_empty() => {
                on_event(&event.event, &event.data)?
            }
            _ => {}
        }
    }
    Ok(())
}

fn decode_aws_frames(
    pending: &mut Vec<u8>,
    chunk: &[u8],
    mut on_event: impl FnMut(&str, &str) -> Result<()>,
) -> Result<()> {
    pending.extend_from_slice(chunk);
    let mut unread = &pending[..];
    while let Some(frame) = read_frame(&mut unread)? {
        let payload = non_streaming::decode_utf8(frame.payload);
        match frame.message_type {
            "exception" => return Err(error_body::from_event(frame.error_code, &payload)),
            "error" => return Err(error_body::from_event(frame.error_code, frame.error_message)),
            _ => on_event(frame.event_type, &payload)?,
        }
    }
    pending.drain(..pending.len() - unread.len());
    Ok(())
}
