//! The XML elements that are open at one point of a template, over all paths that reach it.

use std::collections::BTreeMap;

use super::plan::TagName;

/// How many elements of one name are open.
#[derive(Clone, Copy, Default)]
pub(super) struct Depth {
    /// On every path.
    pub(super) min: usize,
    /// On at least one path.
    pub(super) max: usize,
}

/// Depths by [`TagName::to_key`]. A name that no path has open is absent.
#[derive(Clone, Default)]
pub(super) struct OpenTags(pub(super) BTreeMap<TagName, Depth>);

impl OpenTags {
    pub(super) fn open(&mut self, key: TagName) {
        let depth = self.0.entry(key).or_default();
        depth.min += 1;
        depth.max += 1;
    }

    /// Closes one element, unless it is the last and `keeps_last` is set. False if none is open.
    pub(super) fn close(&mut self, key: &TagName, keeps_last: bool) -> bool {
        let Some(depth) = self.0.get_mut(key) else { return false };
        if depth.max > 1 || !keeps_last {
            depth.min = depth.min.saturating_sub(1);
            depth.max -= 1;
        }
        if depth.max == 0 {
            self.0.remove(key);
        }
        true
    }

    pub(super) fn merge(&mut self, other: Self) {
        for (key, depth) in &mut self.0 {
            depth.min = depth.min.min(other.0.get(key).map_or(0, |other| other.min));
        }
        for (key, other) in other.0 {
            let depth = self.0.entry(key).or_default();
            depth.max = depth.max.max(other.max);
        }
    }
}
