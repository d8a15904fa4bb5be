//! The methods that modify or remove what was already sent.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::cache_break::{BreakKind, CacheBreak};
use super::call_index::CallIndex;
use super::sent::find_last_context;
use super::state::Conversation;
use super::tool_state::ToolState;
use super::untrusted::{escape_parts, escape_turn};
use crate::render::rendered::Rendered;
use crate::request::error::{Error, Result};
use crate::request::json::JsonString;
use crate::request::message::{AssistantBlock, AssistantTurn, ContentPart, TurnUpdate, UserTurn};
use crate::request::{Content, Tools, Turn};
use crate::tracker::system::SystemState;

impl Conversation {
    /// Sets the tools of a new conversation. After the first response, it is equivalent to
    /// [`set_tools`](Self::set_tools) with an empty `reason`.
    #[must_use]
    pub fn tools(mut self, tools: impl Into<Tools>) -> Self {
        self.set_tools(tools, "");
        self
    }

    /// Replaces the system prompt and the context, and keeps the history.
    /// [`update_prompt`](Self::update_prompt) does that without a cache miss.
    ///
    /// Thinking is removed from the history, because providers bind it to the preceding prompt. If
    /// the prefix and the session are unchanged, only the context is set, so it is safe to call
    /// this after every load.
    pub fn restart(&mut self, prompt: impl Into<Rendered>, reason: impl Into<String>) {
        let prompt = prompt.into();
        self.set_context(Cow::Borrowed(&prompt));
        let has_changed = !self.tracker.system.is_current(&prompt);
        self.tracker.system.set(&prompt);
        if has_changed {
            self.record_break(BreakKind::Restart, reason.into());
            self.fold_updates();
        }
    }

    /// Replaces the tools and removes thinking from the history, unless `tools` equals the current
    /// tools. [`update_tools`](Self::update_tools) does that without a cache miss.
    pub fn set_tools(&mut self, tools: impl Into<Tools>, reason: impl Into<String>) {
        let tools = tools.into();
        if tools != self.tools.current {
            self.record_break(BreakKind::Tools, reason.into());
            self.tools = ToolState::new(tools);
            self.fold_updates();
        }
    }

    /// Replaces all but the last `keep_last` of [`messages`](Self::messages) with a user turn that
    /// contains `summary`, escaped as in [`user`](Self::user). If there are no turns to replace, it
    /// does nothing.
    ///
    /// It always retains the open user turn, pending calls, and the call of each retained result.
    /// Thinking is removed from retained turns. A context, or a part of one, that was only in a
    /// replaced turn is sent again.
    ///
    /// # Errors
    ///
    /// If `summary` is blank.
    pub fn compact(&mut self, summary: impl Into<Content>, keep_last: usize) -> Result<()> {
        let mut content = summary.into().0;
        if content.is_empty() {
            return Err(Error::invalid("`compact` needs a summary that is not blank"));
        }
        let is_awaiting_user = !self.is_assistant_next() && self.count_pending_calls() == 0;
        let keep_count = if is_awaiting_user { keep_last } else { keep_last.max(1) };
        let mut remove_count = self.turns.len().saturating_sub(keep_count);
        // A call stays with its result.
        if remove_count > 0 && self.turns[remove_count - 1].tool_calls().next().is_some() {
            remove_count -= 1;
        }
        if remove_count == 0 {
            return Ok(());
        }

        let reason = format!("{remove_count} of {} turns summarised", self.turns.len());
        self.record_break(BreakKind::Compact, reason);
        // The summary shares a message with a user turn after it, which could complete a tag.
        let summary_length = content.len();
        if let Some(next) = self.turns.get(remove_count).and_then(Turn::as_user) {
            content.extend(next.content.iter().cloned());
        }
        escape_parts(&mut content, &self.tracker.context.tags);
        content.truncate(summary_length);
        self.expand_first_context(remove_count);
        self.turns.splice(..remove_count, [UserTurn { content, ..UserTurn::default() }.into()]);
        self.reindex_latest_calls();
        self.fold_updates();
        Ok(())
    }

    /// Removes the stubs of the first context from `start` on, since they refer to earlier turns.
    fn expand_first_context(&mut self, start: usize) {
        let has_context =
            |&index: &usize| self.turns[index].as_user().is_some_and(|turn| turn.context.is_some());
        if let Some(index) = (start..self.turns.len()).find(has_context)
            && let Some(context) = find_last_context(&self.turns[..=index])
            && let Some(turn) = self.turns[index].as_user_mut()
        {
            turn.context = Some(ContentPart::Text(JsonString::new(&context)));
        }
    }

    fn reindex_latest_calls(&mut self) {
        self.latest_calls =
            CallIndex::for_history(&self.turns).expect("each turn's ids were checked");
    }

    /// Replaces the content of the latest result of call `id`, such as one that overflowed the model's
    /// context window. `content` is escaped as in [`user`](Self::user).
    ///
    /// It is a cache break only if the model has responded to that turn.
    ///
    /// # Errors
    ///
    /// If no call with `id` has a result.
    pub fn replace_tool_result(&mut self, id: &str, content: impl Into<Content>) -> Result<()> {
        let has_id = |&(turn_index, result_index): &(usize, usize)| {
            self.turns[turn_index].tool_results()[result_index].call().id == id
        };
        let Some(position) = self.iter_results_from_last().find(has_id) else {
            let pending = self.describe_pending();
            return Err(Error::invalid(format!(
                "tool call `{id}` has no result to replace; {pending}"
            )));
        };
        self.replace_results(alloc::vec![position], content.into());
        Ok(())
    }

    /// Replaces the content of all but the last `keep_last` tool results with `placeholder`, to free
    /// space. It records one cache break, unless it changes only the open turn or nothing.
    pub fn clear_tool_results(&mut self, keep_last: usize, placeholder: impl Into<Content>) {
        let positions = self.iter_results_from_last().skip(keep_last).collect();
        self.replace_results(positions, placeholder.into());
    }

    /// The index of each result's turn, and its index in that turn.
    fn iter_results_from_last(&self) -> impl Iterator<Item = (usize, usize)> {
        self.turns.iter().enumerate().rev().flat_map(|(turn_index, turn)| {
            (0..turn.tool_results().len()).rev().map(move |result_index| (turn_index, result_index))
        })
    }

    /// `positions` is in the order of `iter_results_from_last`.
    fn replace_results(&mut self, mut positions: Vec<(usize, usize)>, content: Content) {
        let mut content = content.0;
        escape_parts(&mut content, &self.tracker.context.tags);
        positions.retain(|&(turn_index, result_index)| {
            self.turns[turn_index].tool_results()[result_index].content != content
        });
        let Some(&(first_turn_index, _)) = positions.last() else { return };
        for group in positions.chunk_by(|left, right| left.0 == right.0) {
            let turn = self.turns[group[0].0].as_user_mut().expect("a result is in a user turn");
            let mut results = Vec::from_iter(turn.results.iter_mut());
            for &(_, result_index) in group {
                results[result_index].content = content.clone();
            }
        }
        if first_turn_index + 1 == self.turns.len() {
            self.escape_open_turn();
        } else {
            let reason = format!("tool results replaced: {}", positions.len());
            self.record_break(BreakKind::ToolResults, reason);
            self.fold_updates();
        }
    }

    /// Keeps the first `turn_count` of [`messages`](Self::messages), to undo the others. It is not a
    /// cache break, because the turns that remain were cached.
    ///
    /// A final user turn is open again, and the calls of a final assistant turn are
    /// [`pending`](Self::pending) again. The current prompt, tools and context stay current, so those
    /// that were only in a removed turn are sent again.
    pub fn truncate_history(&mut self, turn_count: usize) {
        if turn_count >= self.turns.len() {
            return;
        }
        self.turns.truncate(turn_count);
        self.reindex_latest_calls();
        self.is_paused = false;
        self.measurements.reported_size.take_if(|size| size.turn_count > turn_count);
        self.recompute_sent_state();
    }

    /// All cache breaks, oldest first. A change before the first response is not a break.
    pub fn breaks(&self) -> &[CacheBreak] {
        &self.breaks
    }

    fn record_break(&mut self, kind: BreakKind, reason: String) {
        if self.is_cached || !self.breaks.is_empty() {
            self.breaks.push(CacheBreak { kind, reason, turns: self.turns.len() });
        }
    }

    /// Makes the current prompt and tools those of the request, and removes what the old ones required
    /// from the history. It invalidates the cache, so it is for when that is already lost.
    pub(super) fn fold_updates(&mut self) {
        self.is_cached = false;
        self.measurements.reported_size = None;
        self.tracker.system = SystemState::new(&self.tracker.system.current);
        // Bedrock rejects calls in a request without tools, so the last tools stay declared.
        if !self.tools.current.is_empty()
            || self.turns.iter().all(|turn| turn.tool_calls().next().is_none())
        {
            self.tools.initial = self.tools.current.clone();
        }
        let mut call_count = 0;
        for turn in &mut self.turns {
            if let Some(turn) = turn.as_user_mut() {
                // It may predate some of the tags. Escaping it earlier would have invalidated the cache.
                escape_turn(turn, call_count, &self.tracker.context.tags);
                turn.has_separate_context = false;
                turn.update = TurnUpdate::new(None, None, turn.iter_system_messages().cloned());
            } else {
                remove_bound_thinking(turn);
            }
            call_count = turn.tool_calls().count();
        }
        self.recompute_sent_state();
    }
}

fn remove_bound_thinking(turn: &mut Turn) {
    if let Some(AssistantTurn { origin: Some(origin), blocks, .. }) = turn.as_assistant()
        && !(origin.keeps_call_reasoning() && turn.tool_calls().next().is_some())
    {
        let blocks = blocks.iter().filter_map(AssistantBlock::without_thinking).collect();
        *turn =
            AssistantTurn { origin: Some(origin.clone()), prompt_fingerprint: None, blocks }.into();
    }
}
