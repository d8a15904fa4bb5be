//! The result of the escaping analysis.

use std::collections::{BTreeMap, BTreeSet};

use crate::source::{SourcePosition, SourceSpan};

#[derive(Default)]
pub(crate) struct EscapePlan {
    /// By the position of the interpolation.
    pub(super) escapers: BTreeMap<SourcePosition, Escapers>,
    pub(super) points: BTreeMap<SourcePosition, EscapePoint>,
    /// The names of the context's outermost elements.
    pub(crate) context_tags: BTreeSet<TagName>,
    /// Whether all of the context's text that depends on a field is inside such an element.
    pub(crate) is_context_enclosed: bool,
}

/// The escaping that one interpolation needs.
#[derive(Default)]
pub(crate) struct Escapers {
    pub(crate) tags: BTreeSet<TagName>,
    pub(crate) quotes: Vec<u8>,
    pub(crate) is_fenced: bool,
}

/// Static text that the runtime must know about to escape the values near it.
pub(crate) enum EscapePoint {
    /// Both delimiters of a single-line fence have `may_close` set.
    FenceDelimiter { may_close: bool },
    /// A `<` that a value could complete into one of these tags.
    Bracket(BTreeSet<TagName>),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TagName {
    Literal(String),
    /// The index of the constant that contains the name.
    Constant(usize),
}

impl TagName {
    /// The key under which an opening and a closing tag match in any case.
    pub(super) fn to_key(&self) -> Self {
        match self {
            Self::Literal(name) => Self::Literal(name.to_lowercase()),
            Self::Constant(id) => Self::Constant(*id),
        }
    }
}

impl EscapePlan {
    pub(crate) fn get_escapers(&self, interpolation: &SourceSpan) -> Option<&Escapers> {
        self.escapers.get(&interpolation.position(0))
    }

    /// The escape points in `text`, each with its offset from the start of `text`.
    pub(crate) fn get_points(
        &self,
        text: &SourceSpan,
    ) -> impl Iterator<Item = (usize, &EscapePoint)> {
        let points = self.points.range(text.position(0)..text.position(text.range.len()));
        points.map(|(position, point)| (position.offset - text.range.start, point))
    }
}
