//! The record of what a budget truncated.

pub(super) const TRUNCATION_SUFFIX: &str = "[truncated]";

/// A truncation by `truncate` or `fit`.
///
/// ```
/// use prompt_runtime::{Cut, prompt};
///
/// prompt! {
///     struct Note;
///     context: { text: &str } => "{{ text | truncate(15) }}",
/// }
///
/// let rendered = Note.render(&NoteContext { text: "Twenty bytes of text" });
/// assert_eq!(rendered.suffix(), "Twen[truncated]");
/// assert_eq!(rendered.truncations()[0].expression, "text");
/// assert_eq!(rendered.truncations()[0].cut, Cut::Text { original_bytes: 20, kept_bytes: 4 });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Truncation {
    /// The source text of the truncated expression.
    pub expression: &'static str,
    /// The budget, in bytes.
    pub budget: usize,
    /// How much was kept.
    pub cut: Cut,
}

/// How much a [`Truncation`] kept.
///
/// ```
/// use prompt_runtime::Cut;
///
/// fn is_empty(cut: Cut) -> bool {
///     matches!(cut, Cut::Text { kept_bytes: 0, .. } | Cut::Items { kept: 0 })
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// `truncate` shortened a value.
    Text {
        /// The value's size.
        original_bytes: usize,
        /// The number of its bytes before `[truncated]`.
        kept_bytes: usize,
    },
    /// `fit` ended a loop early.
    Items {
        /// The number of items before `[truncated]`.
        kept: usize,
    },
}
