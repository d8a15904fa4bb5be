//! A complete response.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use serde_json::Value;

use super::normalize::CallNormalizer;
use crate::output::remove_wrapping;
use crate::request::json::{JsonString, RawJson};
use crate::request::message::{
    AssistantBlock, AssistantTurn, ProviderMetadata, StoredCall, ToolCall, Turn,
};
use crate::request::model_id::ModelId;
use crate::request::redact::ByteCount;
use crate::request::schema::Schema;
use crate::request::usage::Usage;

/// Why the model stopped.
///
/// ```
/// use prompt_runtime::{Completion, Stop};
///
/// assert_eq!(Completion::new("It left today.").stop, Stop::End);
/// assert_eq!(Completion::new("").tool_call("call_1", "find_parcel", "{}").stop, Stop::ToolUse);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It finished its output, or reached a stop sequence.
    End,
    /// It waits for the results of its tool calls.
    ToolUse,
    /// It reached `max_tokens`.
    MaxTokens,
    /// It, or the provider's filter, declined.
    Refusal,
    /// Any other reason, as the provider names it.
    Other(String),
}

impl Stop {
    /// `reason` is empty if the provider gave none.
    pub(crate) fn other(reason: &str) -> Self {
        Self::Other(if reason.is_empty() { "unknown" } else { reason }.into())
    }

    /// Anthropic could not make the output match the schema, and requires that it be discarded.
    pub(super) fn is_schema_failure(&self) -> bool {
        matches!(self, Self::Other(reason) if reason == "schema_enforcement_failed")
    }
}

/// A model's response, in the same form from every provider.
///
/// `==` compares `text`, `json`, `tool_calls`, `stop` and `usage`, so a streaming response equals its
/// non-streaming equivalent. It is a serde type, in the versioned format of a saved
/// [`Conversation`](crate::Conversation).
///
/// ```
/// use prompt_runtime::{Provider, Request, Stop};
///
/// let response = br#"{"choices": [{"message": {"content": "It left today."}, "finish_reason": "stop"}],
///                  "usage": {"prompt_tokens": 30, "completion_tokens": 4}}"#;
/// let completion = Provider::local("llama").completion(&Request::default(), 200, response)?;
/// assert_eq!((completion.text.as_str(), completion.stop), ("It left today.", Stop::End));
/// assert_eq!(completion.usage.output, 4);
/// # Ok::<(), prompt_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Completion {
    /// The output text, without the model's thinking.
    pub text: String,
    /// The output as JSON, if it is JSON and `stop` is [`Stop::End`]. It is not validated.
    pub json: Option<Value>,
    /// The tool calls that the model requested. A truncated call is omitted, and so are the calls
    /// of a refusal.
    pub tool_calls: Vec<ToolCall>,
    /// Why the model stopped.
    pub stop: Stop,
    /// The tokens billed.
    pub usage: Usage,
    /// The provider's JSON. For a stream, it is assembled from the events.
    pub raw: String,
    /// The model's reasoning, or the provider's summary of it. Empty if the provider hides it.
    pub thinking: String,
    /// The model that answered, as the provider names it, or else the one that was requested.
    pub model: String,
    /// The provider's id for this response. Empty if the body has none.
    pub id: String,
    /// The part of `usage.output` that was reasoning, or 0 if the provider does not report it.
    pub reasoning_tokens: u64,
    /// The bytes of `text` that are not commentary.
    pub(crate) answer_range: Range<usize>,
    pub(crate) layout: Vec<BlockLayout>,
    pub(crate) origin: Option<ModelId>,
    pub(crate) prompt_fingerprint: Option<u64>,
    pub(crate) unsaved: UnsavedState,
}

/// The part of a completion that serde does not save.
#[derive(Clone, Default)]
pub(crate) struct UnsavedState {
    /// The ids that `tool_call` has used, so that it does not scan `tool_calls` on each call.
    pub(super) calls: CallNormalizer<'static>,
    /// The request's schema, which `parse` enforces.
    pub(super) schema: Option<Schema>,
}

/// The order of a response's blocks, which a history must keep. Texts and calls are in the public fields.
#[derive(Clone, Debug)]
pub(crate) enum BlockLayout {
    /// The next bytes of `text`, by length.
    Text(usize, ProviderMetadata),
    /// The next call.
    Call(ProviderMetadata),
    Native(AssistantBlock),
    /// A block that is valid only with the thinking before it, but that can end a turn.
    Dependent(RawJson),
}

impl Completion {
    /// Creates a mock response, for tests.
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        Self {
            json: serde_json::from_str(remove_wrapping(&text)).ok(),
            text,
            tool_calls: Vec::new(),
            stop: Stop::End,
            usage: Usage::default(),
            raw: String::new(),
            thinking: String::new(),
            model: String::new(),
            id: String::new(),
            reasoning_tokens: 0,
            answer_range: 0..0,
            prompt_fingerprint: None,
            layout: Vec::new(),
            origin: None,
            unsaved: UnsavedState::default(),
        }
    }

    /// Adds a call to a mock response. `arguments` is JSON text or a `serde_json::Value`.
    #[must_use]
    pub fn tool_call(
        mut self,
        id: impl Into<String>,
        name: impl Into<String>,
        arguments: impl fmt::Display,
    ) -> Self {
        if self.unsaved.calls.id_count() != self.tool_calls.len() {
            // The calls were parsed from a response, or the caller added or removed some.
            self.unsaved.calls = CallNormalizer::default();
            self.tool_calls.iter_mut().for_each(|call| self.unsaved.calls.normalize(call));
        }
        let mut call = ToolCall::new(id.into(), name.into(), format!("{arguments}"));
        self.unsaved.calls.normalize(&mut call);
        self.tool_calls.push(call);
        Self { json: None, stop: Stop::ToolUse, ..self }
    }

    /// The calls of the provider's own tools that the client must run or approve, such as
    /// `custom_tool_call`, `shell_call` and `mcp_approval_request` on the Responses API. Answer them
    /// as you answer [`tool_calls`](Self::tool_calls).
    ///
    /// A custom tool's call has that tool's name, and its input as `arguments`. Any other has the
    /// item's type as its `name`, and the item's JSON as `arguments`.
    pub fn native_calls(&self) -> impl Iterator<Item = &ToolCall> {
        self.layout.iter().filter_map(|entry| match entry {
            BlockLayout::Native(block) => Some(&block.call()?.call),
            _ => None,
        })
    }

    pub(crate) fn to_assistant_turn(&self) -> AssistantTurn {
        let build_default_blocks = || {
            let mut layout =
                vec![BlockLayout::Call(ProviderMetadata::EMPTY); 1 + self.tool_calls.len()];
            layout[0] = BlockLayout::Text(self.text.len(), ProviderMetadata::EMPTY);
            self.build_blocks(&layout).expect("the layout matches the completion")
        };
        let blocks = match self.stop.is_schema_failure() {
            true => Vec::new(),
            false => self.build_blocks(&self.layout).unwrap_or_else(build_default_blocks),
        };
        AssistantTurn {
            origin: self.origin.clone(),
            prompt_fingerprint: self.prompt_fingerprint,
            blocks,
        }
    }

    /// Returns the blocks for a history, or `None` if the public fields no longer match `layout`.
    fn build_blocks(&self, layout: &[BlockLayout]) -> Option<Vec<AssistantBlock>> {
        let mut text = self.text.as_str();
        let mut calls = self.tool_calls.iter();
        let mut blocks = Vec::with_capacity(layout.len());
        // Providers reject an assistant message that ends with thinking.
        let mut valid_count = 0;
        for entry in layout {
            let old_count = blocks.len();
            blocks.extend(match entry {
                BlockLayout::Text(length, metadata) => {
                    let (part, rest) = text.split_at_checked(*length)?;
                    text = rest;
                    JsonString::from_non_blank(part)
                        .map(|text| AssistantBlock::Text(text, metadata.clone()))
                }
                BlockLayout::Call(metadata) => Some(AssistantBlock::Call(
                    StoredCall::new(calls.next()?.clone()),
                    metadata.clone(),
                )),
                BlockLayout::Native(block) => Some(block.clone()),
                BlockLayout::Dependent(json) => Some(AssistantBlock::Thinking(json.clone())),
            });
            if blocks.len() > old_count
                && !matches!(entry, BlockLayout::Native(AssistantBlock::Thinking(_)))
            {
                valid_count = blocks.len();
            }
        }
        blocks.truncate(valid_count);
        (text.is_empty() && calls.next().is_none()).then_some(blocks)
    }
}

/// Prints sizes and names only.
impl fmt::Debug for Completion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Completion")
            .field("text", &ByteCount(self.text.len()))
            .field("tool_calls", &self.tool_calls)
            .field("stop", &self.stop)
            .field("usage", &self.usage)
            .field("thinking", &ByteCount(self.thinking.len()))
            .field("model", &self.model)
            .field("id", &self.id)
            .field("raw", &ByteCount(self.raw.len()))
            .finish_non_exhaustive()
    }
}

impl PartialEq for Completion {
    fn eq(&self, other: &Self) -> bool {
        (&self.text, &self.json, &self.tool_calls, &self.stop, self.usage)
            == (&other.text, &other.json, &other.tool_calls, &other.stop, other.usage)
    }
}

/// The turn has the completion's current `text` and `tool_calls`. If an edit changed their lengths,
/// thinking is omitted, because its position among them is unknown.
impl From<&Completion> for Turn {
    fn from(completion: &Completion) -> Self {
        completion.to_assistant_turn().into()
    }
}
