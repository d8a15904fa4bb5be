//! Derives from a history what the model has seen, for one that was loaded or shortened.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::request::Turn;
use crate::tracker::sections::SectionDigest;
use crate::tracker::stubs::{expand_stubs, has_stub};

/// The turns that the model has responded to. The last turn is either open or an assistant turn.
pub(super) fn get_sent_turns(turns: &[Turn]) -> &[Turn] {
    turns.split_last().map_or(turns, |(_, earlier)| earlier)
}

/// The last context in `turns`, without stubs.
pub(super) fn find_last_context(turns: &[Turn]) -> Option<String> {
    let mut contexts = Vec::new();
    for context in turns.iter().rev().filter_map(Turn::context) {
        let is_complete = !has_stub(&context);
        contexts.push(context);
        if is_complete {
            break;
        }
    }
    contexts.into_iter().rev().reduce(|previous, next| expand_stubs(&next, &previous).into_owned())
}

/// The system prompt after the last update in `turns`.
pub(super) fn find_last_sections(turns: &[Turn]) -> Option<Arc<[SectionDigest]>> {
    let mut updates = turns.iter().rev().filter_map(|turn| turn.as_user()?.update.as_ref());
    updates.find_map(|update| update.get_prompt_change()).map(|(_, sections)| sections.clone())
}
