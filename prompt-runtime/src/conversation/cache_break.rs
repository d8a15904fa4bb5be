//! The record of a change to what was already sent.

use alloc::string::String;

use serde::{Deserialize, Serialize};

/// A record of a change that made the next request miss the cache.
///
/// ```
/// use prompt_runtime::{BreakKind, Completion, Conversation};
///
/// let mut chat = Conversation::new("You are a clerk.");
/// chat.user("Hi.");
/// chat.push(&Completion::new("Hello."))?;
/// chat.restart("You are the night clerk.", "the shift changed");
/// let record = &chat.breaks()[0];
/// assert_eq!((record.kind, record.reason.as_str(), record.turns), (BreakKind::Restart, "the shift changed", 2));
/// # Ok::<(), prompt_runtime::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CacheBreak {
    /// The operation that caused the break.
    pub kind: BreakKind,
    /// The caller's reason, or a description of the turns or results that were replaced.
    pub reason: String,
    /// The number of turns before the break.
    pub turns: usize,
}

/// The method that caused a [`CacheBreak`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BreakKind {
    /// [`Conversation::restart`](crate::Conversation::restart).
    Restart,
    /// [`Conversation::set_tools`](crate::Conversation::set_tools).
    Tools,
    /// [`Conversation::compact`](crate::Conversation::compact).
    Compact,
    /// [`Conversation::replace_tool_result`](crate::Conversation::replace_tool_result) or
    /// [`Conversation::clear_tool_results`](crate::Conversation::clear_tool_results).
    ToolResults,
}
