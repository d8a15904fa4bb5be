//! Looks up the tool calls of one assistant turn by id.

use alloc::format;
use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::request::error::{Error, Result};
use crate::request::message::{AssistantTurn, StoredCall, Turn};

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct CallIndex {
    /// In the model's order.
    pub(super) calls: Vec<Arc<StoredCall>>,
    /// The indexes into `calls`, sorted by id.
    sorted_indexes: Vec<usize>,
}

impl CallIndex {
    /// Returns an error if two calls of `turn` have the same id.
    pub(super) fn new(turn: &Turn) -> Result<Self> {
        let calls = turn.as_assistant().into_iter().flat_map(AssistantTurn::calls);
        let calls: Vec<Arc<StoredCall>> = calls.cloned().collect();
        let get_id = |index: &usize| &calls[*index].call.id;
        let mut sorted_indexes = Vec::from_iter(0..calls.len());
        sorted_indexes.sort_unstable_by_key(get_id);
        if let Some([index, _]) =
            sorted_indexes.array_windows().find(|[a, b]| get_id(a) == get_id(b))
        {
            let id = get_id(index);
            return Err(Error::invalid(format!("two tool calls of one turn have the id `{id}`")));
        }
        Ok(Self { calls, sorted_indexes })
    }

    /// Indexes the calls to which the end of `turns` responds, or must respond.
    pub(super) fn for_history(turns: &[Turn]) -> Result<Self> {
        let latest = turns.iter().rev().take(2).find(|turn| turn.as_assistant().is_some());
        latest.map_or_else(|| Ok(Self::default()), Self::new)
    }

    /// Returns the index in `calls` of the call with `id`.
    pub(super) fn find(&self, id: &str) -> Option<usize> {
        let position =
            self.sorted_indexes.binary_search_by_key(&id, |&index| &self.calls[index].call.id);
        position.ok().map(|position| self.sorted_indexes[position])
    }
}
