//! Splits a template into static text, interpolations and block tags, and expands its includes.

use syn::LitStr;

use super::code::{Code, ScanError, lex_rust, scan_code};
use super::handlebars::detect_handlebars;
use super::token::{ControlKind, ControlToken, Token, TrimMarks};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::frontend::usage::{IncludeStack, ResourceUsage};
use crate::limits::{self, COMPUTE_IN_RUST_HELP};
use crate::source::SourceSpan;
use crate::template::{JINJA_HELP, RAW_HELP, Syntax, Tag};

/// Returns the tokens, and whether they cover the whole template.
pub(super) fn lex_template(
    source: &SourceSpan,
    includes: IncludeStack,
    usage: &mut ResourceUsage,
    diagnostics: &mut Diagnostics,
) -> (Vec<Token>, bool) {
    let mut lexer = Lexer { tokens: Vec::new(), includes, is_complete: true, usage, diagnostics };
    lexer.lex_source(source.clone());
    (lexer.tokens, lexer.is_complete)
}

struct Lexer<'a> {
    tokens: Vec<Token>,
    includes: IncludeStack,
    is_complete: bool,
    usage: &'a mut ResourceUsage,
    diagnostics: &'a mut Diagnostics,
}

/// The length of the tag that was read.
type LexResult = Result<usize, Diagnostic>;

impl Lexer<'_> {
    /// Stops at the first invalid tag, because the text after it cannot be split reliably.
    fn lex_source(&mut self, source: SourceSpan) {
        let first_token = self.tokens.len();
        let mut rest = source.clone();
        while let Some(offset) = find_next_opener(rest.text()) {
            let (text, tag) = rest.split_at(offset);
            self.push_text(text, false);
            if !self.usage.add_tag(&tag.part(0..2), self.diagnostics) {
                self.is_complete = false;
                return;
            }
            let result = match tag.text().as_bytes()[1] {
                b'{' if let Some(error) = detect_handlebars(&source, &tag) => {
                    // The error covers the file's earlier tags too.
                    self.tokens.truncate(first_token);
                    Err(error)
                }
                b'{' => self.lex_interpolation(&tag),
                b'%' => self.lex_statement(&tag),
                _ => self.lex_comment(&tag),
            };
            match result {
                Ok(len) => rest = tag.split_at(len).1,
                Err(error) => {
                    self.report_error(error);
                    return;
                }
            }
        }
        self.push_text(rest, false);
    }

    fn report_error(&mut self, error: Diagnostic) {
        self.diagnostics.push(error);
        self.is_complete = false;
    }

    fn push_text(&mut self, source: SourceSpan, is_verbatim: bool) {
        if !source.range.is_empty() {
            self.tokens.push(Token::Text { source, is_verbatim });
        }
    }

    fn push_control(&mut self, source: SourceSpan, kind: ControlKind, trim: TrimMarks) {
        self.tokens.push(Token::Control(ControlToken {
            tag: Tag::new(source, Syntax::Native),
            kind,
            trim,
        }));
    }

    fn lex_interpolation(&mut self, rest: &SourceSpan) -> LexResult {
        if rest.text()[2..].starts_with(['-', '~']) {
            return Err(Diagnostic::new(
                &rest.part(0..3),
                "an interpolation cannot trim the whitespace around it",
                "remove that whitespace from the text; for a negative number, write `{{ -n }}`",
            )
            .with_help(JINJA_HELP));
        }
        let (code, len) = scan_tag(rest, 2, "}}")?;
        self.tokens.push(Token::Interpolation(Tag::new(rest.part(0..len), Syntax::Native), code));
        Ok(len)
    }

    fn lex_comment(&mut self, rest: &SourceSpan) -> LexResult {
        let content = &rest.text()[2..];
        let opener = rest.part(0..2);
        if content.strip_prefix('-').is_some_and(|text| text.starts_with(char::is_whitespace)) {
            return Err(Diagnostic::new(
                &rest.part(0..3),
                "a comment cannot trim the whitespace before it",
                "write `{# .. #}`; on a line of its own, it is removed with that line",
            )
            .with_help(JINJA_HELP));
        }
        if !content.starts_with(char::is_whitespace) {
            let message = "`{#` starts a comment, which would remove this text";
            let help = "for a comment, write `{# .. #}` with a space";
            return Err(Diagnostic::new(&opener, message, help).with_help(RAW_HELP));
        }
        let Some(end) = rest.text().find("#}") else {
            let error =
                Diagnostic::new(&opener, "this comment is never closed", "close it with `#}`");
            return Err(error.with_help(RAW_HELP));
        };
        let trim = TrimMarks { before: false, after: rest.text()[..end].ends_with(" -") };
        self.push_control(rest.part(0..end + 2), ControlKind::Comment, trim);
        Ok(end + 2)
    }

    fn lex_statement(&mut self, rest: &SourceSpan) -> LexResult {
        let trims_before = rest.text()[2..].starts_with('-');
        let (mut code, len) = scan_tag(rest, 2 + usize::from(trims_before), "%}")?;
        let (tag, after) = rest.split_at(len);
        if let Some(offset) = [2, len - 3].into_iter().find(|i| tag.text().as_bytes()[*i] == b'+') {
            return Err(Diagnostic::new(
                &tag.part(offset..offset + 1),
                "this `+` is Jinja, and here only a block tag's own line loses its whitespace",
                "remove it; to keep a newline, add a blank line",
            )
            .with_help(JINJA_HELP));
        }
        let trim = TrimMarks { before: trims_before, after: code.strip_final_dash() };
        match code.split_keyword() {
            ("raw", argument) if argument.is_empty() => {
                let Some((start, end, end_trim)) = find_endraw(after.text()) else {
                    let help = "close it with `{% endraw %}`";
                    return Err(Diagnostic::new(&tag, "this `raw` is never closed", help));
                };
                self.push_control(tag, ControlKind::Raw, trim);
                self.push_text(after.part(0..start), true);
                self.push_control(after.part(start..end), ControlKind::Raw, end_trim);
                return Ok(len + end);
            }
            ("include", argument) => {
                if trim.before {
                    let trim = TrimMarks { after: false, ..trim };
                    self.push_control(tag.clone(), ControlKind::IncludeBoundary, trim);
                }
                if let Err(error) = self.lex_include(&argument.source) {
                    self.report_error(error);
                }
                if trim.after {
                    let trim = TrimMarks { before: false, ..trim };
                    self.push_control(tag, ControlKind::IncludeBoundary, trim);
                }
            }
            _ => self.push_control(tag, ControlKind::Statement(code.clone()), trim),
        }
        Ok(len)
    }

    fn lex_include(&mut self, argument: &SourceSpan) -> Result<(), Diagnostic> {
        let name = lex_rust(argument.text()).and_then(|path| syn::parse2::<LitStr>(path).ok());
        let Some(name) = name else {
            let help =
                r#"write `{% include "prompts/part.md" %}`; the file can use the same fields"#;
            return Err(Diagnostic::new(
                argument,
                "`include` takes one path in double quotes",
                help,
            ));
        };
        let source = self.includes.push(name.value(), argument, self.usage)?;
        if self.usage.add_text(&source, self.diagnostics) {
            let len = source.text().strip_suffix('\n').unwrap_or(source.text()).len();
            self.lex_source(source.part(0..len));
        } else {
            self.is_complete = false;
        }
        self.includes.pop();
        Ok(())
    }
}

/// The code after an opener of `opener_len` bytes, and the length of the whole tag.
fn scan_tag(
    rest: &SourceSpan,
    opener_len: usize,
    closer: &str,
) -> Result<(Code, usize), Diagnostic> {
    let opener = rest.part(0..2);
    match scan_code(&rest.split_at(opener_len).1, closer) {
        Ok(code) => {
            let len = opener_len + code.source.range.len() + closer.len();
            Ok((code, len))
        }
        Err(ScanError::TooDeep) => {
            Err(Diagnostic::new(&opener, limits::format_bracket_limit(), COMPUTE_IN_RUST_HELP))
        }
        Err(ScanError::Unclosed) => {
            let message = format!("this `{}` is never closed", opener.text());
            Err(Diagnostic::new(&opener, message, format!("close it with `{closer}`"))
                .with_help(RAW_HELP))
        }
    }
}

/// The offset of the next `{{`, `{%` or `{#`. In a run of `{`, the opener is at the end.
fn find_next_opener(text: &str) -> Option<usize> {
    let mut run_end = 0;
    loop {
        let run_start = run_end + text[run_end..].find('{')?;
        let after = text[run_start..].trim_start_matches('{');
        run_end = text.len() - after.len();
        let has_several_braces = run_end - run_start > 1;
        let is_comment = after
            .strip_prefix('#')
            .is_some_and(|rest| !has_several_braces || rest.starts_with(char::is_whitespace));
        if after.starts_with('%') || is_comment {
            return Some(run_end - 1);
        }
        if has_several_braces {
            return Some(run_end - 2);
        }
    }
}

/// The start, end and dashes of the first `{% endraw %}`.
fn find_endraw(text: &str) -> Option<(usize, usize, TrimMarks)> {
    text.match_indices("{%").find_map(|(start, _)| {
        let content = &text[start + 2..];
        let after_dash = content.strip_prefix('-');
        let closer =
            after_dash.unwrap_or(content).trim_start().strip_prefix("endraw")?.trim_start();
        let after_final_dash = closer.strip_prefix('-');
        let rest = after_final_dash.unwrap_or(closer).strip_prefix("%}")?;
        let trim = TrimMarks { before: after_dash.is_some(), after: after_final_dash.is_some() };
        Some((start, text.len() - rest.len(), trim))
    })
}
