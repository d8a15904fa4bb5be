//! Gives each tool call non-empty arguments and a unique id.

use alloc::borrow::Cow;
use alloc::collections::BTreeSet;
use alloc::format;

use crate::request::message::{ToolCall, Turn};

#[derive(Clone, Default)]
pub(crate) struct CallNormalizer<'a> {
    used_ids: BTreeSet<Cow<'a, str>>,
    /// The number in the last generated id.
    last_number: usize,
}

impl CallNormalizer<'_> {
    pub(super) fn id_count(&self) -> usize {
        self.used_ids.len()
    }

    pub(super) fn normalize(&mut self, call: &mut ToolCall) {
        if call.arguments.trim_start().is_empty() || call.arguments == "null" {
            call.arguments = "{}".into();
        }
        while call.id.is_empty() || !self.used_ids.insert(call.id.clone().into()) {
            self.last_number += 1;
            call.id = format!("call_{}", self.last_number);
        }
    }
}

/// Normalizes `calls`, whose ids must also differ from those in `history`.
pub(super) fn normalize_tool_calls(calls: &mut [ToolCall], history: &[Turn]) {
    if calls.is_empty() {
        return;
    }
    let earlier_calls = history.iter().flat_map(Turn::tool_calls);
    let used_ids: BTreeSet<_> = earlier_calls.map(|call| Cow::Borrowed(&*call.id)).collect();
    let mut normalizer = CallNormalizer { last_number: used_ids.len(), used_ids };
    calls.iter_mut().for_each(|call| normalizer.normalize(call));
}
