//! Splits one file into static text and tags, and applies Jinja's whitespace control.

use super::token::{CodeToken, tokenize_tag};
use crate::diagnostics::Diagnostic;
use crate::source::SourceSpan;
use crate::template::{JinjaOptions, Syntax, Tag};

pub(super) enum Segment {
    Text(SourceSpan),
    Interpolation(Tag, Vec<CodeToken>),
    /// Its `source_text` includes the whitespace that it removes.
    Statement(Tag, Vec<CodeToken>),
    /// The source text of a `{% raw %}` or `{% endraw %}`, and the text inside them.
    Raw {
        open: String,
        content: SourceSpan,
        close: String,
    },
    Comment(SourceSpan),
}

pub(super) struct JinjaLexer {
    source: SourceSpan,
    offset: usize,
    options: JinjaOptions,
}

impl JinjaLexer {
    /// Jinja removes one final newline from each file.
    pub(super) fn new(source: &SourceSpan, options: JinjaOptions) -> Self {
        let len = source.text().strip_suffix('\n').unwrap_or(source.text()).len();
        Self { source: source.part(0..len), offset: 0, options }
    }

    /// Returns `None` at the end of the file.
    pub(super) fn read_segment(&mut self) -> Result<Option<Segment>, Diagnostic> {
        let rest = self.source.split_at(self.offset).1;
        let text = rest.text();
        let is_opener = |offset: &usize| text[offset + 1..].starts_with(['{', '%', '#']);
        let tag_start = text.match_indices('{').map(|(offset, _)| offset).find(is_opener);
        let kept_len = tag_start.map_or(text.len(), |start| self.measure_kept_text(text, start));
        if kept_len > 0 {
            self.offset += kept_len;
            return Ok(Some(Segment::Text(rest.part(0..kept_len))));
        }
        let Some(tag_start) = tag_start else { return Ok(None) };
        let (removed, rest) = rest.split_at(tag_start);
        self.offset += tag_start;
        self.read_tag(removed.text(), &rest).map(Some)
    }

    /// The length of `text[..tag_start]` without the whitespace that the tag removes.
    fn measure_kept_text(&self, text: &str, tag_start: usize) -> usize {
        let (before, tag) = text.split_at(tag_start);
        let starts_line = || {
            let preceding =
                self.source.text()[..self.offset + tag_start].trim_end_matches(is_indentation);
            preceding.is_empty() || preceding.ends_with('\n')
        };
        let can_strip = !tag.starts_with("{{") && starts_line();
        self.trim_before(before, tag.as_bytes().get(2).copied(), can_strip).len()
    }

    /// `mark` is the byte after the tag's opener.
    fn trim_before<'a>(&self, text: &'a str, mark: Option<u8>, can_strip: bool) -> &'a str {
        match mark {
            Some(b'-') => text.trim_end(),
            Some(b'+') => text,
            _ if can_strip && self.options.lstrip_blocks => text.trim_end_matches(is_indentation),
            _ => text,
        }
    }

    /// Advances past `tag`, and past the whitespace that it removes. Returns that whitespace.
    fn skip_tag(&mut self, tag: &str) -> String {
        self.offset += tag.len();
        let after = &self.source.text()[self.offset..];
        let kept = match tag.as_bytes()[2..tag.len() - 2].last() {
            // In `{#-#}`, the dash belongs to the opener.
            Some(b'-') if tag != "{#-#}" => after.trim_start(),
            Some(b'+') if tag != "{#+#}" => after,
            _ if self.options.trim_blocks && !tag.starts_with("{{") => {
                after.strip_prefix('\n').unwrap_or(after)
            }
            _ => after,
        };
        let removed = &after[..after.len() - kept.len()];
        self.offset += removed.len();
        removed.to_owned()
    }

    fn read_tag(&mut self, removed_before: &str, rest: &SourceSpan) -> Result<Segment, Diagnostic> {
        let text = rest.text();
        let code_start = 2 + usize::from(text[2..].starts_with(['-', '+']));
        if text.starts_with("{#") {
            let Some(end) = text[code_start..].find("#}") else {
                let message = "this comment is never closed";
                return Err(Diagnostic::new(&rest.part(0..2), message, "close it with `#}`"));
            };
            self.skip_tag(&text[..code_start + end + 2]);
            return Ok(Segment::Comment(rest.part(0..2)));
        }
        if let Some(len) = measure_keyword_tag(text, "raw") {
            return self.read_raw(removed_before, &rest.part(0..len));
        }
        let is_interpolation = text.starts_with("{{");
        let (tokens, len) =
            tokenize_tag(rest, code_start, if is_interpolation { "}}" } else { "%}" })?;
        let mut tag = Tag::new(rest.part(0..len), Syntax::Jinja);
        let removed_after = self.skip_tag(&text[..len]);
        if is_interpolation {
            return Ok(Segment::Interpolation(tag, tokens));
        }
        tag.source_text = [removed_before, &text[..len], &removed_after].concat();
        Ok(Segment::Statement(tag, tokens))
    }

    fn read_raw(&mut self, removed_before: &str, tag: &SourceSpan) -> Result<Segment, Diagnostic> {
        let open = [removed_before, tag.text(), &self.skip_tag(tag.text())].concat();
        let rest = self.source.split_at(self.offset).1;
        let text = rest.text();
        let end_tag = text.match_indices("{%").find_map(|(start, _)| {
            Some(start..start + measure_keyword_tag(&text[start..], "endraw")?)
        });
        let Some(end_tag) = end_tag else {
            let help = "close it with `{% endraw %}`";
            return Err(Diagnostic::new(tag, "this `raw` is never closed", help));
        };
        let content = &text[..end_tag.start];
        let unindented = content.trim_end_matches(is_indentation);
        let can_strip = unindented.is_empty() || unindented.ends_with('\n');
        let len =
            self.trim_before(content, Some(text.as_bytes()[end_tag.start + 2]), can_strip).len();
        self.offset += end_tag.start;
        let close = [&text[len..end_tag.end], &self.skip_tag(&text[end_tag])].concat();
        Ok(Segment::Raw { open, content: rest.part(0..len), close })
    }
}

fn is_indentation(c: char) -> bool {
    c.is_whitespace() && c != '\n' && c != '\r'
}

/// The length of the block tag at the start of `text`, if it contains only `keyword`.
fn measure_keyword_tag(text: &str, keyword: &str) -> Option<usize> {
    let code = text.strip_prefix("{%")?;
    let code = code.strip_prefix(['-', '+']).unwrap_or(code);
    let closer = code.trim_ascii_start().strip_prefix(keyword)?.trim_ascii_start();
    let after = closer.strip_prefix(['-', '+']).unwrap_or(closer).strip_prefix("%}")?;
    Some(text.len() - after.len())
}
