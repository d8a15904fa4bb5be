//! Chooses the turns that end with a cache breakpoint.

use alloc::format;

use super::writer::{BodyWriter, SystemText};
use crate::request::error::{Error, Result};

/// The providers' limit for one body.
const MAX_BREAKPOINTS: usize = 4;

/// A set of turn indexes.
#[derive(Default)]
pub(super) struct BreakpointTurns {
    indexes: [usize; MAX_BREAKPOINTS],
    count: usize,
}

impl BreakpointTurns {
    #[inline]
    pub(super) fn contains(&self, index: usize) -> bool {
        self.indexes[..self.count].contains(&index)
    }
}

impl BodyWriter<'_> {
    /// `is_visible` tells whether the turn at an index has any content in this body.
    pub(super) fn select_breakpoint_turns(
        &mut self,
        is_visible: impl Fn(usize) -> bool,
    ) -> Result<()> {
        let request = self.request;
        if self.breakpoint.is_empty()
            || (!request.caches_history && request.cache_breakpoints.is_empty())
        {
            return Ok(());
        }
        let turns = &request.messages;
        // In a conversation, the last two user turns get breakpoints. The first ended the previous
        // request, so it hits that cache entry however many blocks follow; the second writes the next.
        let user_turns = (0..turns.len()).rev().filter(|&index| turns[index].as_user().is_some());
        let automatic = user_turns.take(if request.caches_history { 2 } else { 0 });
        let explicit = request.cache_breakpoints.iter().filter_map(|&turn_count| {
            (0..turn_count.min(turns.len())).rfind(|&index| is_visible(index))
        });
        let system_count =
            self.iter_system().filter(|text| matches!(text, SystemText::CachedText(_))).count();
        let selected = &mut self.breakpoint_turns;
        for index in automatic.chain(explicit) {
            if selected.contains(index) {
                continue;
            }
            if system_count + selected.count == MAX_BREAKPOINTS {
                let history =
                    if request.caches_history { " and the conversation has 2" } else { "" };
                return Err(Error::invalid(format!(
                    "a body can have {MAX_BREAKPOINTS} cache breakpoints, of which the system prompt has \
                     {system_count}{history}; remove a call of `cache_breakpoint`"
                )));
            }
            selected.indexes[selected.count] = index;
            selected.count += 1;
        }
        Ok(())
    }
}
