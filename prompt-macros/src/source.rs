//! Template text, and ranges in it. Stable Rust has no spans inside a literal or a file, so a
//! diagnostic quotes its source line itself.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use proc_macro2::Span;
use unicode_width::UnicodeWidthStr;

/// The text of a literal or a file, with newlines normalized.
struct Source {
    text: String,
    file: Option<String>,
    /// The literal, or the path in the `file("..")` that loaded the file.
    span: Span,
    line_starts: OnceCell<Vec<usize>>,
}

/// A range of a literal or a file.
#[derive(Clone)]
pub(crate) struct SourceSpan {
    source: Rc<Source>,
    pub(crate) range: Range<usize>,
}

/// Identifies one byte of one source, as a key for the results of an analysis.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SourcePosition {
    source_id: usize,
    pub(crate) offset: usize,
}

impl SourceSpan {
    /// The whole of a new source.
    pub(crate) fn new(text: String, file: Option<String>, span: Span) -> Self {
        let range = 0..text.len();
        Self { source: Rc::new(Source { text, file, span, line_starts: OnceCell::new() }), range }
    }

    pub(crate) fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    pub(crate) fn span(&self) -> Span {
        self.source.span
    }

    pub(crate) fn file(&self) -> Option<&str> {
        self.source.file.as_deref()
    }

    /// The position `offset` bytes after the start of this span.
    pub(crate) fn position(&self, offset: usize) -> SourcePosition {
        let source_id = Rc::as_ptr(&self.source).addr();
        SourcePosition { source_id, offset: self.range.start + offset }
    }

    pub(crate) fn has_same_source(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.source, &other.source)
    }

    /// Whether `span()` is too coarse to identify this span's line.
    pub(crate) fn is_multiline_or_file(&self) -> bool {
        self.file().is_some()
            || proc_macro::is_available() && {
                let literal = self.span().unwrap();
                literal.line() != literal.end().line()
            }
    }

    /// `range` is relative to the start of this span.
    pub(crate) fn part(&self, range: Range<usize>) -> Self {
        let range = self.range.start + range.start..self.range.start + range.end;
        Self { source: self.source.clone(), range }
    }

    pub(crate) fn split_at(&self, offset: usize) -> (Self, Self) {
        (self.part(0..offset), self.part(offset..self.range.len()))
    }

    pub(crate) fn trim(&self) -> Self {
        let start = self.range.len() - self.text().trim_start().len();
        self.part(start..start + self.text().trim().len())
    }

    /// The first occurrence of `word` as a whole word, or this span if there is none.
    pub(crate) fn find_word(&self, word: &str) -> Self {
        let text = self.text();
        let is_word_char = |c: char| c.is_alphanumeric() || c == '_';
        let is_whole_word = |offset: &usize| {
            !word.starts_with(is_word_char)
                || !text[..*offset].ends_with(is_word_char)
                    && !text[offset + word.len()..].starts_with(is_word_char)
        };
        let offset = text.match_indices(word).map(|(offset, _)| offset).find(is_whole_word);
        offset.map_or_else(|| self.clone(), |offset| self.part(offset..offset + word.len()))
    }

    /// Starts at 1.
    pub(crate) fn line_number(&self) -> usize {
        let line_starts = self.source.line_starts.get_or_init(|| {
            self.source.text.match_indices('\n').map(|(offset, _)| offset + 1).collect()
        });
        line_starts.partition_point(|start| *start <= self.range.start) + 1
    }

    /// The source text before this span, and after it.
    pub(crate) fn split_source(&self) -> (&str, &str) {
        (&self.source.text[..self.range.start], &self.source.text[self.range.end..])
    }

    /// The `delimiter` before this span and any whitespace, or this span if there is none.
    pub(crate) fn find_preceding(&self, delimiter: &str) -> Self {
        let start = self.split_source().0.trim_end().strip_suffix(delimiter).map(str::len);
        let range = start.map_or(self.range.clone(), |start| start..start + delimiter.len());
        Self { source: self.source.clone(), range }
    }

    /// The file and line number if there is a file, the line's text, and carets under this span.
    pub(crate) fn format_excerpt(&self) -> String {
        const CONTEXT_LEN: usize = 48;
        let (before, after) = self.source.text.split_at(self.range.start);
        let before = before.rsplit('\n').next().unwrap_or(before);
        let after = after.split('\n').next().unwrap_or(after);

        let marked_len = after.floor_char_boundary(self.range.len().min(2 * CONTEXT_LEN));
        let (marked, after) = after.split_at(marked_len);
        let (omitted_before, prefix) =
            before.split_at(before.floor_char_boundary(before.len().saturating_sub(CONTEXT_LEN)));
        let (suffix, omitted_after) = after.split_at(after.floor_char_boundary(CONTEXT_LEN));
        let ellipsis = |omitted: &str| if omitted.is_empty() { "" } else { "..." };
        let prefix = format!("{}{}", ellipsis(omitted_before), escape_invisible(prefix));
        let suffix = format!("{}{}", escape_invisible(suffix), ellipsis(omitted_after));
        let marked = escape_invisible(marked);

        let carets = " ".repeat(prefix.width()) + &"^".repeat(marked.width().max(1));
        let excerpt = format!("  | {prefix}{marked}{suffix}\n  | {carets}");
        let Some(file) = self.file() else { return excerpt };
        format!(" --> {file}:{}:{}\n{excerpt}", self.line_number(), before.chars().count() + 1)
    }
}

/// Escapes the characters that a terminal would hide or interpret.
pub(crate) fn escape_invisible(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' => escaped.push(' '),
            _ if c.is_control() || is_invisible(c) => escaped.extend(c.escape_unicode()),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Whether `c` is a zero-width character, a direction mark or a Unicode tag character.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c,
        '\u{61C}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2064}'
        | '\u{2066}'..='\u{2069}' | '\u{FEFF}' | '\u{E0000}'..='\u{E007F}')
}
