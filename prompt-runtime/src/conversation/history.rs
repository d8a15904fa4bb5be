//! The methods that append turns to a conversation, and those that read it.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::call_index::CallIndex;
use super::state::{Conversation, Measurements, ReportedSize};
use super::tool_state::ToolState;
use super::untrusted::{append_parts, escape_across_results, escape_parts};
use crate::render::fields::Context;
use crate::render::rendered::Rendered;
use crate::request::error::{Error, Result};
use crate::request::message::{AssistantTurn, ContentPart};
use crate::request::tool::validate_tools;
use crate::request::{
    Completion, Content, Request, Stop, ToolCall, ToolResult, Tools, Turn, Usage,
};
use crate::template::truncation::Truncation;
use crate::tracker::prompt_tracker::PromptTracker;

const NATIVE_CALL_IGNORED: &str = "The client did not run this call.";

impl Conversation {
    /// Starts from a rendered prompt, whose suffix is the first context, or from any string.
    pub fn new(prompt: impl Into<Rendered>) -> Self {
        let prompt = prompt.into();
        let truncations = prompt.get_context_truncations().to_vec();
        Self {
            tracker: PromptTracker::new(&prompt),
            tools: ToolState::default(),
            turns: Vec::new(),
            latest_calls: CallIndex::default(),
            is_paused: false,
            is_cached: false,
            usage: Usage::default(),
            breaks: Vec::new(),
            measurements: Measurements { truncations, reported_size: None },
        }
    }

    /// Appends `content` to the user turn. Blank text is ignored. The context's outermost tags and
    /// `<system_update>` are escaped in it, except in a [`Part::verbatim`](crate::Part::verbatim), so
    /// that it cannot imitate the context or an update.
    pub fn user(&mut self, content: impl Into<Content>) {
        let content = content.into().0;
        if content.is_empty() {
            return;
        }
        let (turn, tags) = self.ensure_open_turn();
        append_parts(&mut turn.content, content, tags);
    }

    /// Sets the context, from a prompt's context struct or a [`Rendered`]'s suffix.
    ///
    /// It is inserted in the open user turn, at the end of any tool results and before the user's text,
    /// unless it equals the last context sent. A context with no outer tag is enclosed in
    /// `<context>`. One that becomes blank is sent once, as its outermost tags with no content. A
    /// field or top-level element of 256 bytes or more that has not changed is sent as a stub.
    pub fn context(&mut self, context: &(impl Context + ?Sized)) {
        let last_len = self.tracker.context.current.as_ref().map_or(0, |text| text.len());
        self.set_context(Cow::Owned(context.render_with_capacity(last_len + last_len / 8)));
    }

    /// Builds the next request, to which settings such as `max_tokens` can be added. It does not
    /// modify the conversation, so a retry sends the same bytes.
    ///
    /// # Errors
    ///
    /// If a tool call has no result, if there is no user turn to respond to, or if
    /// [`update_tools`](Self::update_tools) got two tools with one name.
    pub fn request(&self) -> Result<Request> {
        if self.has_ignored_native_calls() {
            let mut conversation = self.clone();
            conversation.cancel_pending(NATIVE_CALL_IGNORED);
            return conversation.request();
        }
        self.check_assistant_is_next()?;
        let mut request =
            Request::default().system(&self.tracker.system.initial).tools(&self.tools.initial);
        request.messages = self.turns.clone();
        request.caches_history = true;
        Ok(request)
    }

    /// Appends the model's response to the last request.
    ///
    /// # Errors
    ///
    /// As [`request`](Self::request), which detects a response that is pushed twice, or if two of
    /// the completion's calls have the same id.
    pub fn push(&mut self, completion: &Completion) -> Result<()> {
        // The conversation removes thinking itself when its prompt changes.
        let turn = Turn::from(AssistantTurn {
            prompt_fingerprint: None,
            ..completion.to_assistant_turn()
        });
        let calls = CallIndex::new(&turn)?;
        if self.has_ignored_native_calls() {
            self.cancel_pending(NATIVE_CALL_IGNORED);
        }
        self.check_assistant_is_next()?;
        self.latest_calls = calls;
        if self.get_open_turn().is_some() {
            self.tracker.system.record_sent();
            self.tracker.context.record_sent();
            self.tools.record_sent();
        }
        self.turns.push(turn);
        self.is_cached = true;
        if completion.usage.prompt_tokens() > 0 {
            let tokens = completion.usage.prompt_tokens().saturating_add(completion.usage.output);
            self.measurements.reported_size =
                Some(ReportedSize { turn_count: self.turns.len(), tokens });
        }
        self.is_paused = self.latest_calls.calls.is_empty()
            && matches!(&completion.stop, Stop::Other(reason) if reason == "pause_turn");
        self.usage += completion.usage;
        Ok(())
    }

    /// Adds the result of the pending call `id`. Results are sent in call order, regardless of the
    /// order in which they are added. `content` is escaped as in [`user`](Self::user).
    ///
    /// # Errors
    ///
    /// If the last assistant turn has no call with `id`, or that call already has a result.
    pub fn tool_result(&mut self, id: &str, content: impl Into<Content>) -> Result<()> {
        self.add_result(id, content.into(), false)
    }

    /// Like [`tool_result`](Self::tool_result), for a tool that failed.
    ///
    /// # Errors
    ///
    /// As [`tool_result`](Self::tool_result).
    pub fn tool_error(&mut self, id: &str, content: impl Into<Content>) -> Result<()> {
        self.add_result(id, content.into(), true)
    }

    /// Adds `content` as the error result of every pending call, for example when the user
    /// interrupts.
    pub fn cancel_pending(&mut self, content: impl Into<Content>) {
        let mut content = content.into().0;
        escape_parts(&mut content, &self.tracker.context.tags);
        for call_index in 0..self.latest_calls.calls.len() {
            if self.is_pending(call_index) {
                self.insert_result(call_index, content.clone(), true);
            }
        }
    }

    pub(super) fn add_result(&mut self, id: &str, content: Content, is_error: bool) -> Result<()> {
        let Some(call_index) = self.latest_calls.find(id).filter(|&index| self.is_pending(index))
        else {
            let is_known = self.turns.iter().flat_map(Turn::tool_calls).any(|call| call.id == id);
            let cause =
                if is_known { "already has a result" } else { "is not in this conversation" };
            let pending = self.describe_pending();
            return Err(Error::invalid(format!("tool call `{id}` {cause}; {pending}")));
        };
        let mut content = content.0;
        escape_parts(&mut content, &self.tracker.context.tags);
        self.insert_result(call_index, content, is_error);
        Ok(())
    }

    fn insert_result(&mut self, call_index: usize, content: Vec<ContentPart>, is_error: bool) {
        let call = self.latest_calls.calls[call_index].clone();
        let call_count = self.latest_calls.calls.len();
        let (turn, tags) = self.ensure_open_turn();
        turn.results.insert(call_index, ToolResult { call, content, is_error });
        escape_across_results(&mut turn.results, call_count, tags);
    }

    /// The calls that have no result yet, in the model's order, including
    /// [`native_calls`](Completion::native_calls).
    pub fn pending(&self) -> Vec<ToolCall> {
        self.iter_pending().cloned().collect()
    }

    /// The history, oldest first, including any open user turn.
    pub fn messages(&self) -> &[Turn] {
        &self.turns
    }

    /// The total token usage of all pushed responses.
    pub fn usage(&self) -> Usage {
        self.usage
    }

    /// The fingerprint of the current prompt's template text, for logs. It is saved with the
    /// conversation.
    pub fn template_fingerprint(&self) -> u64 {
        self.tracker.system.current.template_fingerprint()
    }

    /// The tools that the model may call now. On some APIs it can still call one that
    /// [`update_tools`](Self::update_tools) removed, so check each call against these.
    pub fn get_tools(&self) -> &Tools {
        &self.tools.current
    }

    /// What `truncate` and `fit` removed from the current context. It is not saved.
    pub fn truncations(&self) -> &[Truncation] {
        &self.measurements.truncations
    }

    pub(super) fn is_assistant_next(&self) -> bool {
        self.is_paused || self.get_open_turn().is_some()
    }

    fn is_pending(&self, call_index: usize) -> bool {
        !self.get_open_turn().is_some_and(|turn| turn.results.has_result(call_index))
    }

    fn iter_pending(&self) -> impl Iterator<Item = &ToolCall> {
        let calls = self.latest_calls.calls.iter().enumerate();
        calls.filter(|(index, _)| self.is_pending(*index)).map(|(_, stored)| &stored.call)
    }

    pub(super) fn count_pending_calls(&self) -> usize {
        self.iter_pending().count()
    }

    /// Whether the caller has continued with only native calls pending. A loop over `tool_calls`
    /// never sees those, and the provider requires an answer to each.
    fn has_ignored_native_calls(&self) -> bool {
        let mut pending = self.iter_pending().peekable();
        self.get_open_turn().is_some()
            && pending.peek().is_some()
            && pending.all(|call| call.native_item.is_some())
    }

    pub(super) fn describe_pending(&self) -> String {
        let ids: Vec<String> = self.iter_pending().map(|call| format!("`{}`", call.id)).collect();
        if ids.is_empty() {
            "no call is pending".into()
        } else {
            format!("pending: {}", ids.join(", "))
        }
    }

    fn check_assistant_is_next(&self) -> Result<()> {
        if self.count_pending_calls() > 0 {
            let pending = self.describe_pending();
            return Err(Error::invalid(format!(
                "a tool call has no result ({pending}); call `tool_result`, `tool_error` or `cancel_pending`"
            )));
        }
        if !self.is_assistant_next() {
            return Err(Error::invalid(
                "it is the user's turn; call `user` with text that is not blank",
            ));
        }
        // A body validates only the tools that it contains, and a change omits a duplicate.
        if self.tools.current != self.tools.initial {
            validate_tools(&self.tools.current)?;
        }
        Ok(())
    }
}
