//! Tracks which tools the model knows of.

use alloc::collections::BTreeMap;

use crate::request::message::ToolChange;
use crate::request::tool::iter_by_name;
use crate::request::{Tools, Turn};

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct ToolState {
    /// The tools of every request. The history contains the changes to them.
    pub(super) initial: Tools,
    pub(super) current: Tools,
    /// The result of the changes that the model has responded to.
    last_sent: Tools,
}

impl ToolState {
    pub(super) fn new(tools: Tools) -> Self {
        Self { initial: tools.clone(), current: tools.clone(), last_sent: tools }
    }

    pub(super) fn get_pending(&self) -> Option<ToolChange> {
        ToolChange::compute(&self.last_sent, &self.current)
    }

    /// Adds the current tools to those of the request, which is free while nothing is cached.
    pub(super) fn declare_current(&mut self) {
        let mut tools = BTreeMap::from_iter(iter_by_name(&self.initial));
        tools.extend(iter_by_name(&self.current));
        self.initial = tools.into_values().cloned().collect();
        self.last_sent = self.initial.clone();
    }

    pub(super) fn record_sent(&mut self) {
        self.last_sent = self.current.clone();
    }

    pub(super) fn recompute_last_sent(&mut self, sent_turns: &[Turn]) {
        let mut tools = BTreeMap::from_iter(iter_by_name(&self.initial));
        for change in sent_turns.iter().filter_map(Turn::get_tool_change) {
            tools.extend(iter_by_name(&change.added));
            for name in &change.removed {
                tools.remove(name.as_str());
            }
        }
        self.last_sent = tools.into_values().cloned().collect();
    }
}
