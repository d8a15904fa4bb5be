//! The conversation type, and the methods that keep its open turn consistent with its state.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::cache_break::CacheBreak;
use super::call_index::CallIndex;
use super::sent::{find_last_context, find_last_sections, get_sent_turns};
use super::tool_state::ToolState;
use super::untrusted::escape_turn;
use crate::render::rendered::Rendered;
use crate::request::json::JsonString;
use crate::request::message::{ContentPart, TurnUpdate, UserTurn};
use crate::request::{Turn, Usage};
use crate::template::truncation::Truncation;
use crate::tracker::prompt_tracker::PromptTracker;

/// A conversation whose whole history stays in the provider's cache.
///
/// The system prompt contains only the prefix and the session. The context, and any later change to
/// the prompt or the tools, is appended to the history, so each body is an extension of the previous one.
///
/// It is provider-independent and serializable, and a clone is a fork. A method that returns an
/// error changes nothing.
///
/// ```
/// use prompt_runtime::{Completion, Conversation, Rendered};
///
/// let mut chat = Conversation::new(Rendered::from_parts("You are a clerk.", "", "It is Monday."));
/// chat.user("Where is 12?");
/// let first = chat.request()?;
///
/// chat.push(&Completion::new("").tool_call("call_1", "find_parcel", r#"{"number":12}"#))?;
/// chat.tool_result("call_1", "In the van.")?;
/// chat.context(&Rendered::from_parts("", "", "It is Tuesday."));
/// assert_eq!(chat.request()?.cache_diff(&first), None);
/// # Ok::<(), prompt_runtime::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Conversation {
    pub(super) tracker: PromptTracker,
    pub(super) tools: ToolState,
    /// A final user turn is open: the model has not responded to it, so it can still change.
    pub(super) turns: Vec<Turn>,
    /// The calls of the latest assistant turn.
    pub(super) latest_calls: CallIndex,
    /// The provider paused the last assistant turn, and continues it when it is sent back.
    pub(super) is_paused: bool,
    /// The model has responded since the start or the last break, so there is a cache entry to keep.
    pub(super) is_cached: bool,
    pub(super) usage: Usage,
    pub(super) breaks: Vec<CacheBreak>,
    pub(super) measurements: Measurements,
}

/// What the inspection methods report. It affects no request, so it is not compared.
#[derive(Clone, Default, Eq)]
pub(super) struct Measurements {
    /// What budgets removed from the current context.
    pub(super) truncations: Vec<Truncation>,
    /// `None` if no provider has reported a size, or if those turns have changed.
    pub(super) reported_size: Option<ReportedSize>,
}

/// A provider's token count for the system prompt, the tools and the first `turn_count` turns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ReportedSize {
    pub(super) turn_count: usize,
    pub(super) tokens: u64,
}

impl PartialEq for Measurements {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Conversation {
    pub(super) fn get_open_turn(&self) -> Option<&UserTurn> {
        self.turns.last().and_then(Turn::as_user)
    }

    /// Returns the open user turn, appending one if there is none, and the tags to escape in it.
    pub(super) fn ensure_open_turn(&mut self) -> (&mut UserTurn, &[String]) {
        if self.get_open_turn().is_none() {
            self.turns.push(self.build_next_turn().into());
        }
        self.is_paused = false;
        let turn = get_open_turn_mut(&mut self.turns).expect("the last turn is a user turn");
        (turn, &self.tracker.context.tags)
    }

    /// A user turn with only the pending context and updates.
    pub(super) fn build_next_turn(&self) -> UserTurn {
        UserTurn {
            context: self.build_pending_context(),
            update: self.build_pending_update(),
            ..UserTurn::default()
        }
    }

    fn build_pending_context(&self) -> Option<ContentPart> {
        Some(ContentPart::Text(JsonString::new(&self.tracker.context.get_pending()?)))
    }

    /// Keeps the system messages of the open turn.
    fn build_pending_update(&self) -> Option<Box<TurnUpdate>> {
        let pending = self.tracker.system.pending.as_ref();
        let prompt = pending.map(|update| (JsonString::new(&update.text), update.sections.clone()));
        let messages = self.get_open_turn().into_iter().flat_map(UserTurn::iter_system_messages);
        TurnUpdate::new(self.tools.get_pending(), prompt, messages.cloned())
    }

    pub(super) fn set_context(&mut self, rendered: Cow<'_, Rendered>) {
        self.measurements.truncations.clear();
        self.measurements.truncations.extend(rendered.get_context_truncations());
        let has_new_tags = self.tracker.context.set(rendered);
        self.refresh_open_context();
        if has_new_tags {
            self.escape_open_turn();
        }
    }

    fn refresh_open_context(&mut self) {
        let context = self.get_open_turn().and_then(|_| self.build_pending_context());
        if let Some(turn) = get_open_turn_mut(&mut self.turns) {
            turn.context = context;
            turn.has_separate_context = false;
        }
    }

    pub(super) fn refresh_open_update(&mut self) {
        let update = self.get_open_turn().and_then(|_| self.build_pending_update());
        if let Some(turn) = get_open_turn_mut(&mut self.turns) {
            turn.update = update;
        }
    }

    pub(super) fn escape_open_turn(&mut self) {
        if let Some(turn) = get_open_turn_mut(&mut self.turns) {
            escape_turn(turn, self.latest_calls.calls.len(), &self.tracker.context.tags);
        }
    }

    /// Derives what the model has seen from `turns`, and puts what it has not in the open turn.
    pub(super) fn recompute_sent_state(&mut self) {
        let sent_turns = get_sent_turns(&self.turns);
        self.tracker.system.set_last_sent(find_last_sections(sent_turns));
        self.tracker.context.set_last_sent(find_last_context(sent_turns));
        self.tools.recompute_last_sent(sent_turns);
        self.refresh_open_context();
        self.refresh_open_update();
        self.escape_open_turn();
    }
}

fn get_open_turn_mut(turns: &mut [Turn]) -> Option<&mut UserTurn> {
    turns.last_mut().and_then(Turn::as_user_mut)
}

/// Prints sizes and names only.
impl fmt::Debug for Conversation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Conversation")
            .field("tracker", &self.tracker)
            .field("tools", &self.tools.current)
            .field("turns", &self.turns)
            .field("is_paused", &self.is_paused)
            .field("usage", &self.usage)
            .field("break_count", &self.breaks.len())
            .finish_non_exhaustive()
    }
}
