//! The tool results of one turn, which arrive in any order and are read in call order.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Deref;
use std::sync::OnceLock;

use super::call::ToolResult;

/// Dereferences to the results in call order. An insertion never shifts other results.
#[derive(Clone, Default)]
pub(crate) struct ResultList {
    /// The results of calls `0..contiguous.len()`.
    contiguous: Vec<ToolResult>,
    /// `None` unless a call without a result precedes one with a result.
    out_of_order: Option<Box<OutOfOrderResults>>,
}

#[derive(Clone, Default)]
struct OutOfOrderResults {
    by_call_index: BTreeMap<usize, ToolResult>,
    /// All results of the list, computed on the first read after a change.
    merged: OnceLock<Vec<ToolResult>>,
}

impl ResultList {
    pub(crate) fn has_result(&self, call_index: usize) -> bool {
        let buffered = self.out_of_order.as_ref();
        call_index < self.contiguous.len()
            || buffered.is_some_and(|buffered| buffered.by_call_index.contains_key(&call_index))
    }

    /// Whether each of `call_count` calls has a result.
    pub(crate) fn is_complete(&self, call_count: usize) -> bool {
        self.contiguous.len() == call_count
    }

    /// The call at `call_index` must not have a result yet.
    pub(crate) fn insert(&mut self, call_index: usize, result: ToolResult) {
        if self.out_of_order.is_none() && call_index == self.contiguous.len() {
            self.contiguous.push(result);
            return;
        }
        let buffered = self.out_of_order.get_or_insert_default();
        buffered.merged.take();
        buffered.by_call_index.insert(call_index, result);
        while let Some(next) = buffered.by_call_index.remove(&self.contiguous.len()) {
            self.contiguous.push(next);
        }
        if buffered.by_call_index.is_empty() {
            self.out_of_order = None;
        }
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut ToolResult> {
        let buffered = self.out_of_order.iter_mut().flat_map(|buffered| {
            buffered.merged.take();
            buffered.by_call_index.values_mut()
        });
        self.contiguous.iter_mut().chain(buffered)
    }

    #[cold]
    fn merge<'a>(&'a self, buffered: &'a OutOfOrderResults) -> &'a [ToolResult] {
        let results = self.contiguous.iter().chain(buffered.by_call_index.values());
        buffered.merged.get_or_init(|| results.cloned().collect())
    }
}

impl From<Vec<ToolResult>> for ResultList {
    fn from(contiguous: Vec<ToolResult>) -> Self {
        Self { contiguous, out_of_order: None }
    }
}

impl Deref for ResultList {
    type Target = [ToolResult];

    #[inline]
    fn deref(&self) -> &[ToolResult] {
        match &self.out_of_order {
            None => &self.contiguous,
            Some(buffered) => self.merge(buffered),
        }
    }
}

impl PartialEq for ResultList {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for ResultList {}

impl fmt::Debug for ResultList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
