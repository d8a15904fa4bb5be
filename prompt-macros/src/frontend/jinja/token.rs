//! Splits the code in a tag into tokens.

use crate::diagnostics::Diagnostic;
use crate::limits::{self, COMPUTE_IN_RUST_HELP, MAX_BRACKET_DEPTH, MAX_CODE_TOKENS};
use crate::source::SourceSpan;

const JINJA_RAW_HELP: &str = "to keep it as text, put it in `{% raw %} .. {% endraw %}`";

/// Longer operators precede their prefixes.
const OPERATORS: [&str; 25] = [
    "//", "**", "==", "!=", ">=", "<=", "+", "-", "*", "/", "%", ".", ",", ":", "~", "|", "=", ">",
    "<", "(", ")", "[", "]", "{", "}",
];

pub(super) struct CodeToken {
    pub(super) kind: CodeTokenKind,
    pub(super) source: SourceSpan,
}

pub(super) enum CodeTokenKind {
    Word,
    Operator,
    String(String),
    Integer(i128),
    Float(f64),
}

/// Reads from `start` to `closer`. Returns the tokens, and the length of the tag that starts `rest`.
pub(super) fn tokenize_tag(
    rest: &SourceSpan,
    start: usize,
    closer: &str,
) -> Result<(Vec<CodeToken>, usize), Diagnostic> {
    let opener = rest.part(0..2);
    let mut tokens: Vec<CodeToken> = Vec::new();
    let mut offset = start;
    let mut depth = 0_usize;
    loop {
        let text = rest.text()[offset..].trim_ascii_start();
        offset = rest.range.len() - text.len();
        let after_closer = text.strip_prefix(['-', '+']).unwrap_or(text).strip_prefix(closer);
        match after_closer {
            Some(after) if depth == 0 => return Ok((tokens, rest.range.len() - after.len())),
            Some(_) if !has_open_brace(&tokens) => {
                let message = "a bracket in this tag is never closed";
                let help = "add the missing `)` or `]`";
                return Err(Diagnostic::new(&rest.part(0..offset), message, help));
            }
            _ => {}
        }
        if text.is_empty() || ["{{", "{%"].iter().any(|next_opener| text.starts_with(next_opener)) {
            let message = format!("this `{}` is never closed", opener.text());
            let error = Diagnostic::new(&opener, message, format!("close it with `{closer}`"));
            return Err(error.with_help(JINJA_RAW_HELP));
        }
        let follows_dot = rest.text()[..offset].ends_with('.');
        let token = read_token(&rest.split_at(offset).1, follows_dot)?;
        match token.source.text() {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" if depth == 0 => {
                let message = format!("this `{}` closes nothing", token.source.text());
                let help = format!("remove it, or end the tag with `{closer}`");
                return Err(Diagnostic::new(&token.source, message, help));
            }
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        offset += token.source.range.len();
        tokens.push(token);
        if depth > MAX_BRACKET_DEPTH {
            return Err(Diagnostic::new(
                &opener,
                limits::format_bracket_limit(),
                COMPUTE_IN_RUST_HELP,
            ));
        }
        if tokens.len() > MAX_CODE_TOKENS {
            return Err(Diagnostic::new(
                &opener,
                limits::format_token_limit(),
                COMPUTE_IN_RUST_HELP,
            ));
        }
    }
}

fn has_open_brace(tokens: &[CodeToken]) -> bool {
    let count = |brace| tokens.iter().filter(|token| token.source.text() == brace).count();
    count("{") > count("}")
}

/// `rest` is not empty.
fn read_token(rest: &SourceSpan, follows_dot: bool) -> Result<CodeToken, Diagnostic> {
    let text = rest.text();
    let word_len = measure_word(text);
    let (kind, len) = if let Some(operator) = OPERATORS.iter().find(|op| text.starts_with(**op)) {
        (CodeTokenKind::Operator, operator.len())
    } else if text.starts_with(['"', '\'']) {
        read_string(rest)?
    } else if text.starts_with(|c: char| c.is_ascii_digit()) {
        read_number(rest, follows_dot)?
    } else if word_len > 0 {
        (CodeTokenKind::Word, word_len)
    } else {
        let character = rest.part(0..text.ceil_char_boundary(1));
        let help = match character.text() {
            "&" => "write `and`",
            "!" => "write `not`",
            "?" => "write `a if condition else b`",
            _ => JINJA_RAW_HELP,
        };
        return Err(Diagnostic::new(
            &character,
            "Jinja has no such character outside a string",
            help,
        ));
    };
    Ok(CodeToken { kind, source: rest.part(0..len) })
}

fn measure_word(text: &str) -> usize {
    text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len())
}

/// In `pairs.0.1`, a number that follows a dot has no fraction.
fn read_number(rest: &SourceSpan, follows_dot: bool) -> Result<(CodeTokenKind, usize), Diagnostic> {
    let text = rest.text();
    let radix = match text.get(..2) {
        Some("0b" | "0B") => 2,
        Some("0o" | "0O") => 8,
        Some("0x" | "0X") => 16,
        _ => 10,
    };
    let mut len = measure_word(text);
    if let Some(fraction) = text[len..].strip_prefix('.')
        && radix == 10
        && !follows_dot
        && !fraction.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    {
        len += 1 + measure_word(fraction);
    }
    if radix == 10 && text[..len].ends_with(['e', 'E']) && text[len..].starts_with(['+', '-']) {
        len += 1 + measure_word(&text[len + 1..]);
    }
    let digits = text[if radix == 10 { 0 } else { 2 }..len].replace('_', "");
    let is_float = radix == 10 && digits.contains(['.', 'e', 'E']);
    let kind = if is_float {
        digits.parse().ok().filter(|float: &f64| float.is_finite()).map(CodeTokenKind::Float)
    } else {
        i128::from_str_radix(&digits, radix).ok().map(CodeTokenKind::Integer)
    };
    let help = "write a finite float, or an integer that fits in an `i128`";
    let kind =
        kind.ok_or_else(|| Diagnostic::new(&rest.part(0..len), "this number is invalid", help))?;
    Ok((kind, len))
}

fn read_string(rest: &SourceSpan) -> Result<(CodeTokenKind, usize), Diagnostic> {
    let (quote, mut text) = rest.text().split_at(1);
    // A `\u` escape may be half of a surrogate pair.
    let mut units: Vec<u16> = Vec::new();
    let create_escape_error = || {
        let help = r"write `\u` and four hexadecimal digits, `\x` and two, or `\\` for a backslash";
        Diagnostic::new(&rest.part(0..1), "this string has an invalid escape sequence", help)
    };
    while !text.starts_with(quote) {
        let Some(c) = text.chars().next() else {
            let help = format!("close it with `{quote}`");
            let error = Diagnostic::new(&rest.part(0..1), "this string is never closed", help);
            return Err(error.with_help(JINJA_RAW_HELP));
        };
        text = &text[c.len_utf8()..];
        if c == '\\' {
            let (unit, len) = read_escape(text).ok_or_else(create_escape_error)?;
            units.push(unit);
            text = &text[len..];
        } else {
            units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
        }
    }
    let value = String::from_utf16(&units).map_err(|_| create_escape_error())?;
    Ok((CodeTokenKind::String(value), rest.range.len() - text.len() + quote.len()))
}

/// The UTF-16 unit of the escape sequence whose backslash precedes `text`, and its remaining length.
fn read_escape(text: &str) -> Option<(u16, usize)> {
    let byte = match text.bytes().next() {
        Some(b'u') => return Some((u16::from_str_radix(text.get(1..5)?, 16).ok()?, 5)),
        Some(b'x') => return Some((u16::from_str_radix(text.get(1..3)?, 16).ok()?, 3)),
        Some(b'0'..=b'7') => {
            let len = text.bytes().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
            return Some((u8::from_str_radix(&text[..len], 8).ok()?.into(), len));
        }
        Some(byte @ (b'"' | b'\'' | b'\\' | b'/')) => byte,
        Some(b'b') => 0x08,
        Some(b'f') => 0x0c,
        Some(b'n') => b'\n',
        Some(b'r') => b'\r',
        Some(b't') => b'\t',
        _ => return Some((b'\\'.into(), 0)),
    };
    Some((byte.into(), 1))
}
