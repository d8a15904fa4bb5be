//! The incremental output of a streaming response.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use super::completion::Completion;
use crate::request::json::Fragment;
use crate::request::redact::ByteCount;

/// An increment of a streaming response, for display. Act only on the finished
/// [`Completion`](crate::Completion), since the stream can still fail.
///
/// ```
/// use prompt_runtime::Delta;
///
/// fn print_delta(delta: Delta) {
///     match delta {
///         Delta::Text(text) => print!("{text}"),
///         Delta::ToolCall { name: Some(name), .. } => println!("[{name}]"),
///         _ => {}
///     }
/// }
/// ```
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delta {
    /// More output text.
    Text(String),
    /// More of the model's reasoning, or of the provider's summary of it.
    Thinking(String),
    /// The start of a tool call, or more of its arguments.
    #[non_exhaustive]
    ToolCall {
        /// The call's index in this response. Deltas of different calls can be interleaved.
        index: usize,
        /// The tool's name, in the call's first delta only.
        name: Option<String>,
        /// More of the arguments' JSON text.
        arguments: String,
    },
}

impl fmt::Debug for Delta {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.debug_tuple("Text").field(&ByteCount(text.len())).finish(),
            Self::Thinking(text) => {
                f.debug_tuple("Thinking").field(&ByteCount(text.len())).finish()
            }
            Self::ToolCall { index, name, arguments } => f
                .debug_struct("ToolCall")
                .field("index", index)
                .field("name", name)
                .field("arguments", &ByteCount(arguments.len()))
                .finish(),
        }
    }
}

impl Completion {
    /// The deltas of a stream that delivers this response at once.
    pub(crate) fn to_deltas(&self) -> Vec<Delta> {
        let mut deltas = DeltaBuffer::default();
        if !self.thinking.is_empty() {
            deltas.ready.push(Delta::Thinking(self.thinking.clone()));
        }
        if !self.text.is_empty() {
            deltas.ready.push(Delta::Text(self.text.clone()));
        }
        for call in &self.tool_calls {
            deltas.push_call(call.name.clone(), call.arguments.clone());
        }
        deltas.ready
    }
}

/// Collects the non-empty deltas of one chunk.
#[derive(Default)]
pub(crate) struct DeltaBuffer {
    pub(crate) ready: Vec<Delta>,
    /// All output text so far, for the error of a stream that fails.
    pub(crate) text: String,
    /// The bytes of `text` that are the answer so far.
    answer_range: Range<usize>,
    is_commentary: bool,
    call_count: usize,
}

impl DeltaBuffer {
    /// Sets whether the following text is commentary. Text after commentary starts a new answer.
    pub(crate) fn set_commentary(&mut self, is_commentary: bool) {
        if self.is_commentary && !is_commentary {
            self.answer_range = self.text.len()..self.text.len();
        }
        self.is_commentary = is_commentary;
    }

    pub(crate) fn get_answer(&self) -> &str {
        &self.text[self.answer_range.clone()]
    }

    pub(crate) fn push_text(&mut self, fragment: Fragment<'_>) {
        if !fragment.is_empty() {
            let text = fragment.decode();
            self.text.push_str(&text);
            if !self.is_commentary {
                self.answer_range.end = self.text.len();
            }
            self.ready.push(Delta::Text(text));
        }
    }

    pub(crate) fn push_thinking(&mut self, fragment: Fragment<'_>) {
        if !fragment.is_empty() {
            self.ready.push(Delta::Thinking(fragment.decode()));
        }
    }

    /// Starts a call and returns its index.
    pub(crate) fn push_call(&mut self, name: String, arguments: String) -> usize {
        let index = self.call_count;
        self.call_count += 1;
        self.ready.push(Delta::ToolCall { index, name: Some(name), arguments });
        index
    }

    pub(crate) fn push_arguments(&mut self, index: usize, fragment: Fragment<'_>) {
        if !fragment.is_empty() {
            self.ready.push(Delta::ToolCall { index, name: None, arguments: fragment.decode() });
        }
    }
}
