//! The output of the lexer.

use super::code::Code;
use crate::source::SourceSpan;
use crate::template::Tag;

pub(super) enum Token {
    Text { source: SourceSpan, is_verbatim: bool },
    Interpolation(Tag, Code),
    Control(ControlToken),
}

/// A token that writes nothing. A line that has only such tokens is removed.
pub(super) struct ControlToken {
    pub(super) tag: Tag,
    pub(super) kind: ControlKind,
    pub(super) trim: TrimMarks,
}

pub(super) enum ControlKind {
    Comment,
    /// `raw` or `endraw`.
    Raw,
    /// The start or end of an include that has a dash.
    IncludeBoundary,
    Statement(Code),
}

/// Whether a tag has the dash of `{%-`, and that of `-%}`.
#[derive(Clone, Copy)]
pub(super) struct TrimMarks {
    pub(super) before: bool,
    pub(super) after: bool,
}
