//! Finds the extent of the Rust code in a tag, and splits it without parsing it.

use proc_macro2::TokenStream;

use crate::limits::MAX_BRACKET_DEPTH;
use crate::source::SourceSpan;

#[derive(Clone)]
pub(super) struct Code {
    pub(super) source: SourceSpan,
    /// The offset in the whole source of each single `|` outside brackets.
    pipe_offsets: Vec<usize>,
}

pub(super) enum ScanError {
    Unclosed,
    TooDeep,
}

/// The code from the start of `rest` to the first `closer` outside literals and brackets.
pub(super) fn scan_code(rest: &SourceSpan, closer: &str) -> Result<Code, ScanError> {
    let text = rest.text();
    let mut pipe_offsets = Vec::new();
    let mut depth = 0;
    let mut offset = 0;
    while let Some(c) = text[offset..].chars().next() {
        let remaining = &text[offset..];
        if depth == 0 && remaining.starts_with(closer) {
            return Ok(Code { source: rest.part(0..offset), pipe_offsets });
        }
        match c {
            '(' | '[' | '{' if depth == MAX_BRACKET_DEPTH => return Err(ScanError::TooDeep),
            '(' | '[' | '{' => depth += 1,
            '}' if depth == 0 => break,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            '|' if remaining.starts_with("||") => offset += 1,
            '|' if depth == 0 => pipe_offsets.push(rest.range.start + offset),
            _ => {}
        }
        offset += measure_literal(remaining).unwrap_or(c.len_utf8());
    }
    Err(ScanError::Unclosed)
}

/// The length of the string or character literal at the start of `text`. An unclosed string
/// extends to the end.
fn measure_literal(text: &str) -> Option<usize> {
    let mut chars = text.char_indices();
    match chars.next()?.1 {
        '"' => {
            while let Some((offset, c)) = chars.next() {
                match c {
                    '"' => return Some(offset + 1),
                    '\\' => _ = chars.next(),
                    _ => {}
                }
            }
            Some(text.len())
        }
        'r' => {
            let hash_count = text.len() - 1 - text[1..].trim_start_matches('#').len();
            let content = text[1 + hash_count..].strip_prefix('"')?;
            let end = content.find(&format!("\"{}", "#".repeat(hash_count)));
            Some(end.map_or(text.len(), |end| 2 * hash_count + 3 + end))
        }
        '\'' => {
            let mut max_len = 1;
            if chars.next()?.1 == '\\' {
                chars.next()?;
                max_len = "{10FFFF}'".len();
            }
            chars.take(max_len).find(|(_, c)| *c == '\'').map(|(offset, _)| offset + 1)
        }
        _ => None,
    }
}

/// Each word, quoted string and other character of `text`, with its offset.
pub(super) fn tokenize(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end;
        let rest = &text[start..];
        let first = rest.chars().next()?;
        let word_len = rest.len() - rest.trim_start_matches(is_word_char).len();
        let measure_single_quoted = || Some(rest.strip_prefix('\'')?.find('\'')? + 2);
        let quoted_len = measure_literal(rest).or_else(measure_single_quoted);
        end += quoted_len.unwrap_or(word_len.max(first.len_utf8()));
        Some((start, &text[start..end]))
    })
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The Rust tokens of `text`, if it lexes. Reserved syntax, such as `user's` or `f"text"`, is
/// rejected first, because rustc would report an error of its own for it.
pub(in crate::frontend) fn lex_rust(text: &str) -> Option<TokenStream> {
    let is_reserved = |(offset, token): (usize, &str)| {
        let next = text[offset + token.len()..].chars().next();
        match (token, next) {
            ("r" | "br", Some('#' | '"')) | ("b", Some('"' | '\'')) => false,
            (_, Some('#' | '"' | '\'')) => token == "#" || token.ends_with(is_word_char),
            _ => false,
        }
    };
    if tokenize(text).any(is_reserved) { None } else { text.parse().ok() }
}

impl Code {
    fn narrow_to(&self, source: SourceSpan) -> Self {
        let offsets = self.pipe_offsets.iter().copied();
        let pipe_offsets = offsets.filter(|offset| source.range.contains(offset)).collect();
        Self { source, pipe_offsets }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.source.range.is_empty()
    }

    /// Removes the dash of `-%}`, and returns whether there was one.
    pub(super) fn strip_final_dash(&mut self) -> bool {
        let has_dash = self.source.text().ends_with('-');
        self.source.range.end -= usize::from(has_dash);
        has_dash
    }

    /// The first word, and the code after it.
    pub(super) fn split_keyword(&self) -> (&str, Self) {
        let text = self.source.text().trim_start();
        let after = text.trim_start_matches(is_word_char);
        let rest = self.source.split_at(self.source.range.len() - after.len()).1.trim();
        (&text[..text.len() - after.len()], self.narrow_to(rest))
    }

    /// The code before and after the first occurrence of `word` as a whole word.
    pub(super) fn split_at_word(&self, word: &str) -> Option<(Self, Self)> {
        let found = self.source.find_word(word);
        if found.text() != word {
            return None;
        }
        let start = found.range.start - self.source.range.start;
        let before = self.source.split_at(start).0;
        let after = self.source.split_at(start + word.len()).1;
        Some((self.narrow_to(before.trim()), self.narrow_to(after.trim())))
    }

    /// The expression, followed by each filter call.
    pub(super) fn split_at_pipes(&self) -> Vec<SourceSpan> {
        let offsets = || self.pipe_offsets.iter().map(|offset| offset - self.source.range.start);
        let starts = [0].into_iter().chain(offsets().map(|offset| offset + 1));
        let ends = offsets().chain([self.source.range.len()]);
        starts.zip(ends).map(|(start, end)| self.source.part(start..end).trim()).collect()
    }
}
