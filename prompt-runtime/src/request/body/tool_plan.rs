//! Decides how one API expresses the tool changes in a history.

use alloc::borrow::Cow;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use crate::request::builder::Request;
use crate::request::tool::{Tool, Tools, iter_by_name};

/// The tool changes that a body can contain inside its history.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ToolChangeSupport {
    None,
    /// Only tools with a new name.
    Additions,
    /// Additions, redefinitions and removals.
    All,
}

/// A tool change in the API's own form.
#[derive(Clone, Copy)]
pub(crate) enum ToolOperation<'a> {
    Define(&'a Tool),
    /// Makes a tool that was removed available again.
    Restore(&'a str),
    Remove(&'a str),
}

pub(crate) struct ToolPlan<'a> {
    pub(super) support: ToolChangeSupport,
    /// The body's top-level list.
    pub(crate) declared: Cow<'a, Tools>,
    /// The tools that the model may call now.
    pub(crate) available: Cow<'a, Tools>,
    /// Whether the body offers a tool that is not available.
    pub(crate) has_removed_tools: bool,
    /// Each with the index of its turn, in order.
    operations: Vec<(usize, ToolOperation<'a>)>,
    /// The index of the last turn that changed `declared`. Earlier thinking is bound to another list.
    pub(super) redeclaration_index: usize,
}

impl<'a> ToolPlan<'a> {
    #[inline]
    pub(crate) fn new(request: &'a Request, support: ToolChangeSupport) -> Self {
        let mut plan = Self {
            support,
            declared: Cow::Borrowed(&request.tools),
            available: Cow::Borrowed(&request.tools),
            has_removed_tools: false,
            operations: Vec::new(),
            redeclaration_index: 0,
        };
        if request.messages.iter().any(|turn| turn.get_tool_change().is_some()) {
            plan.apply_changes(request);
        }
        plan
    }

    fn apply_changes(&mut self, request: &'a Request) {
        let mut declared = BTreeMap::from_iter(iter_by_name(&request.tools));
        // The latest definition of every tool in the body.
        let mut known = declared.clone();
        let mut removed = BTreeSet::new();
        let mut is_redeclared = false;
        for (index, turn) in request.messages.iter().enumerate() {
            for name in turn.removed_tools() {
                let was_available =
                    known.contains_key(name.as_str()) && removed.insert(name.as_str());
                if was_available && self.support == ToolChangeSupport::All {
                    self.operations.push((index, ToolOperation::Remove(name)));
                }
            }
            for tool in turn.added_tools() {
                let name = tool.name();
                removed.remove(name);
                match (self.support, known.insert(name, tool)) {
                    (ToolChangeSupport::All, Some(previous)) if previous == tool => {
                        self.operations.push((index, ToolOperation::Restore(name)));
                    }
                    (_, Some(previous)) if previous == tool => {}
                    (ToolChangeSupport::All, _) | (ToolChangeSupport::Additions, None) => {
                        self.operations.push((index, ToolOperation::Define(tool)));
                    }
                    _ => {
                        declared.insert(name, tool);
                        self.redeclaration_index = index;
                        is_redeclared = true;
                    }
                }
            }
        }
        if is_redeclared {
            // A tool has one definition on such an API.
            self.operations.retain(|(_, operation)| {
                !matches!(operation, ToolOperation::Define(tool) if declared.contains_key(tool.name()))
            });
            self.declared = Cow::Owned(declared.into_values().cloned().collect());
        }
        self.has_removed_tools = !removed.is_empty();
        let available = known.into_values().filter(|tool| !removed.contains(tool.name()));
        self.available = Cow::Owned(available.cloned().collect());
    }

    pub(crate) fn iter_operations(
        &self,
        turn_index: usize,
    ) -> impl Iterator<Item = ToolOperation<'a>> {
        let start = self.operations.partition_point(|(index, _)| *index < turn_index);
        let operations = self.operations[start..].iter();
        operations
            .take_while(move |(index, _)| *index == turn_index)
            .map(|(_, operation)| *operation)
    }
}
