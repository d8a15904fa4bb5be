//! Decodes a streaming response incrementally.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::{fmt, mem};

use serde_json::Value;

use super::event_pattern::EventPattern;
use super::framing::FrameDecoder;
use super::json_scanner::JsonScanner;
use super::non_streaming;
use crate::output::{TargetKind, extract_partial};
use crate::request::api::{StreamAccumulator, get_api_format};
use crate::request::error::{Error, ErrorKind, Result};
use crate::request::message::Turn;
use crate::request::response::{Completion, Delta, DeltaBuffer, ResponseOrigin, error_body};
use crate::request::schema::Schema;

/// Decodes a streaming response from chunks that can be split at any byte.
///
/// [`Provider::decoder`](crate::Provider::decoder) creates one. It borrows nothing and does no I/O,
/// so it works with blocking and async clients.
///
/// ```
/// use prompt_runtime::{Delta, Provider, Request};
///
/// let request = Request::default().user("Where is 12?").stream();
/// let mut decoder = Provider::local("llama").decoder(&request, 200);
/// assert_eq!(decoder.feed(br#"data: {"choices":[{"delta":{"content":"It le"#)?, []);
/// let deltas = decoder.feed(b"ft.\"},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n")?;
/// assert_eq!(deltas, [Delta::Text("It left.".into())]);
/// assert_eq!(decoder.finish()?.text, "It left.");
/// # Ok::<(), prompt_runtime::Error>(())
/// ```
pub struct Decoder {
    origin: ResponseOrigin,
    /// The request's turns that contain calls, whose ids must not be reused.
    history: Vec<Turn>,
    status: u16,
    received_bytes: usize,
    state: DecoderState,
}

enum DecoderState {
    /// Only whitespace has been received.
    Waiting,
    EventReader(Box<EventReader>),
    /// An error body, a proxy's error page, or the response of a server that did not stream.
    Buffering(Vec<u8>, JsonScanner),
    Failed(Error),
}

struct EventReader {
    framing: FrameDecoder,
    accumulator: Box<dyn StreamAccumulator>,
    pattern: EventPattern,
    deltas: DeltaBuffer,
}

impl Decoder {
    pub(crate) fn new(origin: ResponseOrigin, history: &[Turn], status: u16) -> Self {
        let history =
            history.iter().filter(|turn| turn.tool_calls().next().is_some()).cloned().collect();
        Self { origin, history, status, received_bytes: 0, state: DecoderState::Waiting }
    }

    /// Decodes `chunk`, the next bytes of the body, and returns the deltas that it completes. If
    /// the server does not stream, the chunk that completes its response returns all of them.
    ///
    /// # Errors
    ///
    /// If the stream reports an error, is malformed or exceeds 64 MiB. Every later call then
    /// returns the same error. A non-success status is reported by [`finish`](Self::finish), which
    /// has the complete message.
    pub fn feed(&mut self, chunk: &[u8]) -> Result<Vec<Delta>> {
        self.try_feed(chunk).map_err(|mut error| {
            if let DecoderState::EventReader(events) = &mut self.state {
                error = error.with_partial(
                    mem::take(&mut events.deltas.text),
                    events.accumulator.get_usage(),
                );
            }
            self.state = DecoderState::Failed(error.clone());
            error
        })
    }

    fn try_feed(&mut self, mut chunk: &[u8]) -> Result<Vec<Delta>> {
        self.received_bytes = self.received_bytes.saturating_add(chunk.len());
        if let DecoderState::Waiting = self.state {
            chunk = chunk.trim_ascii_start();
            self.state = self.detect_state(chunk.first());
        }
        match &mut self.state {
            DecoderState::Failed(error) => return Err(error.clone()),
            _ if self.received_bytes > non_streaming::MAX_RESPONSE_BYTES => {
                return Err(non_streaming::size_limit_error());
            }
            DecoderState::Waiting => {}
            DecoderState::Buffering(response, scanner) => {
                response.extend_from_slice(chunk);
                if scanner.scan(chunk) {
                    // `finish` reports any error.
                    let completion = non_streaming::read_response(
                        self.origin.clone(),
                        &self.history,
                        self.status,
                        response,
                    );
                    return Ok(completion
                        .map(|completion| completion.to_deltas())
                        .unwrap_or_default());
                }
            }
            DecoderState::EventReader(events) => {
                let EventReader { framing, accumulator, pattern, deltas } = &mut **events;
                framing.feed(chunk, |name, data| {
                    dispatch_event(&mut **accumulator, pattern, name, data, deltas)
                })?;
                return Ok(mem::take(&mut deltas.ready));
            }
        }
        Ok(Vec::new())
    }

    fn detect_state(&self, first_byte: Option<&u8>) -> DecoderState {
        let format = get_api_format(self.origin.model_id.api);
        match first_byte {
            None => DecoderState::Waiting,
            Some(byte) if b"{[<".contains(byte) || !non_streaming::is_success(self.status) => {
                DecoderState::Buffering(Vec::new(), JsonScanner::default())
            }
            Some(_) => DecoderState::EventReader(Box::new(EventReader {
                framing: FrameDecoder::new(format.framing),
                accumulator: (format.create_accumulator)(),
                pattern: EventPattern::default(),
                deltas: DeltaBuffer::default(),
            })),
        }
    }

    /// The JSON answer so far, for display, or `None` before it starts. It has every complete value
    /// and an unfinished last string, and is not validated. Each call reads the whole answer, so
    /// call it once per chunk or per frame, not once per delta.
    ///
    /// ```
    /// use prompt_runtime::{Provider, Request};
    /// use serde_json::json;
    ///
    /// let mut decoder = Provider::local("llama").decoder(&Request::default().stream(), 200);
    /// let event = json!({"choices": [{"delta": {"content": r#"{"late": true, "note": "It le"#}}]});
    /// decoder.feed(format!("data: {event}\n\n").as_bytes())?;
    /// assert_eq!(decoder.partial_json(), Some(json!({"late": true, "note": "It le"})));
    /// # Ok::<(), prompt_runtime::Error>(())
    /// ```
    pub fn partial_json(&self) -> Option<Value> {
        let target = self.origin.schema.as_ref().map_or(TargetKind::ANY, Schema::get_target_kind);
        match &self.state {
            DecoderState::Waiting => None,
            DecoderState::EventReader(events) => {
                extract_partial(events.deltas.get_answer(), target)
            }
            DecoderState::Buffering(response, _) => {
                let origin = self.origin.clone();
                let completion =
                    non_streaming::read_response(origin, &self.history, self.status, response);
                extract_partial(completion.ok()?.get_answer(), target)
            }
            DecoderState::Failed(error) => extract_partial(error.partial_text(), target),
        }
    }

    /// Returns the response, as if it had not been streamed. Call it when the body has ended.
    ///
    /// # Errors
    ///
    /// As [`Provider::completion`](crate::Provider::completion), and with
    /// [`ErrorKind::Incomplete`] if the stream stopped before its last event.
    pub fn finish(self) -> Result<Completion> {
        let Self { origin, history, status, state, .. } = self;
        let EventReader { mut framing, mut accumulator, mut pattern, mut deltas } = match state {
            DecoderState::Waiting => {
                return non_streaming::read_response(origin, &history, status, &[]);
            }
            DecoderState::Buffering(response, _) => {
                return non_streaming::read_response(origin, &history, status, &response);
            }
            DecoderState::Failed(error) => return Err(error),
            DecoderState::EventReader(events) => *events,
        };
        let flushed = framing.flush(|name, data| {
            dispatch_event(&mut *accumulator, &mut pattern, name, data, &mut deltas)
        });
        let result = match flushed {
            // A partial event means truncation, which the accumulator reports unless the response
            // was already complete.
            Err(error) if !matches!(error.kind(), ErrorKind::Incomplete | ErrorKind::Malformed) => {
                Err(error)
            }
            _ => match accumulator.finish() {
                Some(response) => non_streaming::read_json(origin, &history, response),
                None => Err(Error::new(
                    ErrorKind::Incomplete,
                    "the stream stopped before its last event",
                )),
            },
        };
        result.map_err(|error| error.with_partial(deltas.text, accumulator.get_usage()))
    }
}

fn dispatch_event(
    accumulator: &mut dyn StreamAccumulator,
    pattern: &mut EventPattern,
    name: &str,
    data: &str,
    deltas: &mut DeltaBuffer,
) -> Result<()> {
    match (name, data.trim_ascii()) {
        ("error", _) => return Err(error_body::from_event("", data)),
        (_, "[DONE]") => accumulator.process_done(),
        (_, data) if let Some(fragment) = pattern.match_event(data) => {
            accumulator.repeat_event(fragment, deltas);
        }
        (_, data) if data.starts_with('{') => {
            non_streaming::check_depth(data)?;
            let fragment_range = accumulator.process_event(name, data, deltas)?;
            pattern.update(data, fragment_range);
        }
        // Gateways send comments and other text as data, to keep a connection open.
        _ => {}
    }
    Ok(())
}

impl fmt::Debug for Decoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoder")
            .field("origin", &self.origin.model_id)
            .field("status", &self.status)
            .field("received", &self.received_bytes)
            .finish_non_exhaustive()
    }
}
