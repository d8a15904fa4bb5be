//! Shortens a conversation that exceeds the model's context window.

use anyhow::Result;
use prompt_runtime::{Conversation, ErrorKind};

const TOO_LONG: &str = "This result did not fit in the context window. Request something smaller.";
const CLEARED: &str = "This result was removed to free space.";

/// Replacing a shorter result would free too little.
const MIN_REPLACED_BYTES: usize = 1024;

pub fn is_overflow(error: &anyhow::Error) -> bool {
    let error = error.downcast_ref::<prompt_runtime::Error>();
    error.is_some_and(|error| error.kind() == ErrorKind::ContextOverflow)
}

/// Removes tool output, and returns a description of it, or `None` if there is none to remove.
pub fn shorten_conversation(conversation: &mut Conversation) -> Result<Option<String>> {
    // The model has not seen the newest results, so replacing one keeps the cache.
    let newest = conversation.messages().last().map_or(&[][..], |turn| turn.tool_results());
    let sizes = newest.iter().map(|result| (result.text().len(), result.call().clone()));
    if let Some((MIN_REPLACED_BYTES.., call)) = sizes.max_by_key(|(size, _)| *size) {
        conversation.replace_tool_result(&call.id, TOO_LONG)?;
        return Ok(Some(format!("dropped the result of {}", call.name)));
    }
    let break_count = conversation.breaks().len();
    conversation.clear_tool_results(newest.len(), CLEARED);
    let has_changed = conversation.breaks().len() > break_count;
    Ok(has_changed.then(|| "cleared the earlier tool results".into()))
}
