//! Collects the blocks that an API module parses, and applies the rules that all APIs share.

use alloc::string::String;
use alloc::vec::Vec;

use prompt_layout::is_blank;

use super::completion::{BlockLayout, Completion, Stop, UnsavedState};
use super::normalize::{CallNormalizer, normalize_tool_calls};
use crate::output::remove_wrapping;
use crate::request::json::{self, AnyJson, Fragment};
use crate::request::message::{AssistantBlock, ProviderMetadata, StoredCall, ToolCall, Turn};
use crate::request::model_id::ModelId;
use crate::request::schema::Schema;
use crate::request::usage::Usage;

/// The model that a request was sent to, and what the response needs from that request.
#[derive(Clone)]
pub(crate) struct ResponseOrigin {
    pub(crate) model_id: ModelId,
    /// The request's, if the model binds its thinking to it.
    pub(crate) prompt_fingerprint: Option<u64>,
    pub(crate) schema: Option<Schema>,
}

pub(crate) struct CompletionBuilder {
    pub(crate) stop: Stop,
    pub(crate) reasoning_tokens: u64,
    id: String,
    model: String,
    usage: Usage,
    text: String,
    thinking: String,
    answer_start: usize,
    /// `None` if the answer extends to the end of `text`.
    answer_end: Option<usize>,
    calls: Vec<ToolCall>,
    layout: Vec<BlockLayout>,
}

impl CompletionBuilder {
    pub(crate) fn new(stop: Stop, usage: Usage, id: AnyJson<'_>, model: AnyJson<'_>) -> Self {
        Self {
            stop,
            reasoning_tokens: 0,
            id: id.to_text(),
            model: model.to_text(),
            usage,
            text: String::new(),
            thinking: String::new(),
            answer_start: 0,
            answer_end: None,
            calls: Vec::new(),
            layout: Vec::new(),
        }
    }

    /// Adds text, and merges it with directly preceding text if neither has metadata.
    pub(crate) fn push_text(&mut self, text: String, metadata: ProviderMetadata) {
        match self.layout.last_mut() {
            Some(BlockLayout::Text(length, last))
                if *last == ProviderMetadata::EMPTY && metadata == ProviderMetadata::EMPTY =>
            {
                *length += text.len();
                self.text.push_str(&text);
            }
            _ => self.push_text_block(text, metadata),
        }
    }

    /// Adds text as a separate block, for a model whose thinking covers the blocks' boundaries. A
    /// request cannot have a blank block, so one is merged with directly preceding text.
    pub(crate) fn push_text_block(&mut self, text: String, metadata: ProviderMetadata) {
        match self.layout.last_mut() {
            _ if text.is_empty() => return,
            Some(BlockLayout::Text(length, _)) if is_blank(&text) => *length += text.len(),
            _ => self.layout.push(BlockLayout::Text(text.len(), metadata)),
        }
        if self.text.is_empty() {
            self.text = text;
        } else {
            self.text.push_str(&text);
        }
    }

    /// Adds blank text that is sent back as `json`, but only with the thinking beside it.
    pub(crate) fn push_blank_block(&mut self, text: &str, json: String) {
        self.layout.push(BlockLayout::Text(text.len(), ProviderMetadata::EMPTY));
        self.text.push_str(text);
        self.push_thinking(json);
    }

    /// Marks the text so far as commentary, which is not part of a JSON answer.
    pub(crate) fn begin_answer(&mut self) {
        self.answer_start = self.text.len();
        self.answer_end = None;
    }

    /// Marks the text that follows as commentary, until the next call of `begin_answer`.
    pub(crate) fn end_answer(&mut self) {
        self.answer_end.get_or_insert(self.text.len());
    }

    /// Appends a paragraph to the readable reasoning.
    pub(crate) fn add_thinking_text(&mut self, text: String) {
        if self.thinking.is_empty() {
            self.thinking = text;
        } else if !text.is_empty() {
            self.thinking.extend(["\n\n", &text]);
        }
    }

    pub(crate) fn push_call(
        &mut self,
        id: String,
        name: String,
        arguments: String,
        metadata: ProviderMetadata,
    ) {
        self.calls.push(ToolCall::new(id, name, arguments));
        self.layout.push(BlockLayout::Call(metadata));
    }

    pub(crate) fn push_thinking(&mut self, json: String) {
        self.layout.push(BlockLayout::Native(AssistantBlock::Thinking(json.into())));
    }

    pub(crate) fn push_native_call(&mut self, call: ToolCall, metadata: ProviderMetadata) {
        self.layout
            .push(BlockLayout::Native(AssistantBlock::Call(StoredCall::new(call), metadata)));
    }

    pub(crate) fn push_dependent(&mut self, json: String) {
        self.layout.push(BlockLayout::Dependent(json.into()));
    }

    pub(crate) fn push_opaque(&mut self, json: String) {
        if json != "{}" {
            self.layout.push(BlockLayout::Native(AssistantBlock::Opaque(json.into())));
        }
    }

    /// For APIs that close the JSON of a truncated block, so that only its position identifies it.
    pub(crate) fn drop_truncated_block(&mut self) {
        match self.layout.last() {
            Some(BlockLayout::Call(_)) if self.is_truncated() => {
                self.calls.pop();
            }
            // It may be a partial server-side tool call.
            Some(BlockLayout::Native(AssistantBlock::Opaque(_)))
                if self.stop == Stop::MaxTokens => {}
            _ => return,
        }
        self.layout.pop();
    }

    fn is_truncated(&self) -> bool {
        !matches!(self.stop, Stop::End | Stop::ToolUse)
    }

    /// The calls get ids that are not used in `history`.
    pub(crate) fn finish(
        mut self,
        origin: ResponseOrigin,
        history: &[Turn],
        raw: String,
    ) -> Completion {
        let is_native_call =
            |entry: &BlockLayout| matches!(entry, BlockLayout::Native(AssistantBlock::Call(..)));
        if self.stop == Stop::Refusal || self.stop.is_schema_failure() {
            // Complete calls can remain in such a response, and must not run.
            self.calls.clear();
            self.layout
                .retain(|entry| !matches!(entry, BlockLayout::Call(_)) && !is_native_call(entry));
        } else if self.is_truncated() {
            let mut calls = core::mem::take(&mut self.calls).into_iter();
            self.layout.retain(|entry| {
                let BlockLayout::Call(_) = entry else { return true };
                let complete_call = calls.next().filter(|call| json::is_object(&call.arguments));
                let is_complete = complete_call.is_some();
                self.calls.extend(complete_call);
                is_complete
            });
        } else {
            // Several APIs report a plain end after tool calls.
            let has_calls = !self.calls.is_empty() || self.layout.iter().any(is_native_call);
            self.stop = if has_calls { Stop::ToolUse } else { Stop::End };
        }
        normalize_tool_calls(&mut self.calls, history);
        self.calls.iter_mut().for_each(|call| call.api = Some(origin.model_id.api));

        let mut completion = Completion {
            answer_range: self.answer_start..self.answer_end.unwrap_or(self.text.len()),
            text: self.text,
            json: None,
            tool_calls: self.calls,
            stop: self.stop,
            usage: self.usage,
            raw,
            thinking: self.thinking,
            model: if self.model.is_empty() {
                String::from(&*origin.model_id.model)
            } else {
                self.model
            },
            id: self.id,
            reasoning_tokens: self.reasoning_tokens,
            layout: self.layout,
            origin: Some(origin.model_id),
            prompt_fingerprint: origin.prompt_fingerprint,
            unsaved: UnsavedState { calls: CallNormalizer::default(), schema: origin.schema },
        };
        if completion.stop == Stop::End {
            completion.json = serde_json::from_str(remove_wrapping(completion.get_answer())).ok();
        }
        completion
    }
}

/// A call's arguments as text, whether the API sent an object or a string that contains one.
pub(crate) fn decode_arguments(json: Option<&str>) -> String {
    let json = json.unwrap_or_default();
    Fragment::new(json).map_or_else(|| json.into(), Fragment::decode)
}
