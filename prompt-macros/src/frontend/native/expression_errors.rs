//! Explains why the code in a tag is not Rust, and suggests Rust that uses the same names.

use syn::Expr;

use super::code::{lex_rust, tokenize};
use crate::diagnostics::Diagnostic;
use crate::limits;
use crate::source::SourceSpan;
use crate::template::{FORMAT_HELP, JINJA_HELP, RAW_HELP};

/// The words of Jinja and similar languages, and their Rust forms.
const RUST_EQUIVALENTS: [(&str, &str); 5] =
    [("and", "&&"), ("or", "||"), ("not", "!"), ("True", "true"), ("False", "false")];

/// `syntax_kind` is "expression" or "pattern".
pub(super) fn explain_syntax_error(code: &SourceSpan, syntax_kind: &str) -> Diagnostic {
    let detectors = [
        detect_affix,
        detect_inline_condition,
        detect_test,
        detect_membership,
        detect_foreign_operator,
        detect_punctuation,
        detect_two_words,
    ];
    detectors.iter().find_map(|detect| detect(code)).unwrap_or_else(|| {
        let help = "write Rust, such as `user.name` or `items.len()`";
        Diagnostic::new(code, format!("this is not a Rust {syntax_kind}"), help).with_help(RAW_HELP)
    })
}

/// Splits `code` at the first `separator` outside quotes, and returns that too.
fn split_at_token<'a>(
    code: &'a SourceSpan,
    separator: &str,
) -> Option<(&'a str, SourceSpan, &'a str)> {
    let text = code.text();
    let (start, _) = tokenize(text).find(|(_, token)| *token == separator)?;
    let end = start + separator.len();
    Some((text[..start].trim(), code.part(start..end), text[end..].trim()))
}

fn create_jinja_error(token: &SourceSpan, help: impl std::fmt::Display) -> Diagnostic {
    let message =
        format!("this `{}` is Jinja, and templates contain Rust expressions", token.text());
    Diagnostic::new(token, message, help).with_help(JINJA_HELP)
}

/// `text` with Rust's operators and quotes.
fn convert_to_rust(text: &str) -> String {
    let mut rust = String::new();
    for (_, token) in tokenize(text) {
        match RUST_EQUIVALENTS.iter().find(|(word, _)| *word == token) {
            Some((_, equivalent)) => rust.push_str(equivalent),
            None if is_single_quoted(token) => {
                rust.push_str(&format!("{:?}", &token[1..token.len() - 1]).replace(r"\\", r"\"))
            }
            None if token == " " && rust.ends_with('!') => {}
            None if token == "=" && (rust.ends_with("==") || rust.ends_with("!=")) => {}
            None => rust.push_str(token),
        }
    }
    rust
}

fn is_single_quoted(token: &str) -> bool {
    token.len() > 1 && token.starts_with('\'')
}

fn is_rust(text: &str) -> bool {
    lex_rust(text).is_some_and(|tokens| {
        limits::find_exceeded_code_limit(tokens.clone()).is_none()
            && syn::parse2::<Expr>(tokens).is_ok()
    })
}

/// Whether `text` is a value with no operator, so that a method call can follow it.
fn is_operand(text: &str) -> bool {
    tokenize(text).all(|(_, token)| token != " ") && is_rust(&convert_to_rust(text))
}

/// The errors that the start or end of the code identifies.
fn detect_affix(code: &SourceSpan) -> Option<Diagnostic> {
    let text = code.text();
    if text.is_empty() {
        let error = Diagnostic::new(
            code,
            "this interpolation is empty",
            "name a field, as in `{{ name }}`",
        );
        return Some(error.with_help(RAW_HELP));
    }
    if text.ends_with(['-', '~']) {
        let message = "an interpolation cannot trim the whitespace around it";
        let error = Diagnostic::new(code, message, "remove that whitespace from the text");
        return Some(error.with_help(JINJA_HELP));
    }
    if text.starts_with(['"', '\''])
        && split_at_token(code, ":").is_some_and(|(key, ..)| tokenize(key).count() == 1)
    {
        return Some(
            Diagnostic::new(
                &code.find_preceding("{{"),
                "`{{` opens an interpolation, and single braces need no escape",
                r#"write JSON as it is: `{"key": 1}`"#,
            )
            .with_help(FORMAT_HELP),
        );
    }
    if let Some(value) =
        text.strip_suffix('.').filter(|value| is_operand(value) && !value.ends_with('.'))
    {
        let help = format!("name a field or method of `{value}`, or remove the `.`");
        return Some(Diagnostic::new(code, format!("nothing follows `{text}`"), help));
    }
    if let Some(name) = text.strip_prefix(['.', '$']).filter(|name| is_operand(name)) {
        let message = format!("a field's name has no `{}` before it", &text[..1]);
        return Some(Diagnostic::new(code, message, format!("write `{name}`")).with_help(RAW_HELP));
    }
    if let Some(property @ ("index" | "first" | "last")) = text.strip_prefix('@') {
        let caveat = if property == "index" { ", which starts at 1" } else { "" };
        let help = format!("write `loop.{property}`{caveat}");
        return Some(Diagnostic::new(code, "this is Handlebars syntax", help));
    }
    if text.chars().all(char::is_alphabetic) && is_rust(&format!("r#{text}")) {
        let help = format!("for a field of that name, write `r#{text}`");
        return Some(Diagnostic::new(code, format!("`{text}` is a Rust keyword"), help));
    }
    None
}

/// `a if b else c`, and the `items if b` of a loop.
fn detect_inline_condition(code: &SourceSpan) -> Option<Diagnostic> {
    let (value, token, rest) =
        split_at_token(code, "if").filter(|(value, ..)| !value.is_empty())?;
    let help = match rest.split_once(" else ") {
        Some((condition, other)) => suggest_if_else(condition, value, other),
        None => format!("use a block tag: `{{% if {} %}} .. {{% endif %}}`", convert_to_rust(rest)),
    };
    Some(create_jinja_error(&token, help))
}

fn suggest_if_else(condition: &str, value: &str, other: &str) -> String {
    let [condition, value, other] = [condition, value, other].map(convert_to_rust);
    format!(
        "write `{{% if {condition} %}}{{{{ {value} }}}}{{% else %}}{{{{ {other} }}}}{{% endif %}}`"
    )
}

/// Jinja's tests, such as `a is defined` and `a is not none`.
fn detect_test(code: &SourceSpan) -> Option<Diagnostic> {
    let (value, token, test) = split_at_token(code, "is")?;
    let value = if is_operand(value) { value } else { "value" };
    let help = match &*test.to_lowercase() {
        "defined" | "not none" => {
            format!("make it an `Option`, and write `let Some(x) = {value}` or `{value}.is_some()`")
        }
        "undefined" | "not defined" | "none" => {
            format!("make it an `Option`, and write `{value}.is_none()`")
        }
        _ => format!("use `==`, or a method such as `{value}.is_some()` or `{value}.is_empty()`"),
    };
    Some(create_jinja_error(&token, help))
}

/// `a in b` and `a not in b`.
fn detect_membership(code: &SourceSpan) -> Option<Diagnostic> {
    let (before, token, items) = split_at_token(code, "in")?;
    let (value, negation) = before.strip_suffix(" not").map_or((before, ""), |value| (value, "!"));
    let operands =
        if is_operand(value) && is_operand(items) { [value, items] } else { ["value", "items"] };
    let [value, items] = operands.map(convert_to_rust);
    Some(create_jinja_error(&token, format!("write `{negation}{items}.contains(&{value})`")))
}

/// Code that is Rust except for its operators or quotes.
fn detect_foreign_operator(code: &SourceSpan) -> Option<Diagnostic> {
    let text = code.text();
    let rust = convert_to_rust(text);
    if !is_rust(&rust) {
        return None;
    }
    let is_word_operator = |token: &str| ["and", "or", "not"].contains(&token);
    let found =
        tokenize(text).find(|(_, token)| is_word_operator(token) || is_single_quoted(token));
    let Some((offset, token)) = found else {
        return Some(Diagnostic::new(
            code,
            "Rust compares with `==` and `!=`",
            format!("write `{rust}`"),
        ));
    };
    let location = code.part(offset..offset + token.len());
    // `!` binds tighter than `not`, and `||` cannot supply a default value.
    let help = match (split_at_token(code, "not"), split_at_token(code, "or")) {
        (Some(_), _) if text.contains(['=', '<', '>']) => {
            "write `&&` for `and`, `||` for `or` and `!(..)` for `not`".into()
        }
        (_, Some((value, _, other))) if other.starts_with(['"', '\'']) && is_operand(value) => {
            let default = convert_to_rust(other);
            format!("for a default, make it an `Option`, and write `{value}.unwrap_or({default})`")
        }
        _ => format!("write `{rust}`"),
    };
    if is_word_operator(token) {
        return Some(create_jinja_error(&location, help));
    }
    Some(
        Diagnostic::new(&location, "strings take double quotes in Rust", help)
            .with_help(JINJA_HELP),
    )
}

/// `a ~ b`, `a ? b : c`, `a[:b]` and `a:spec`.
fn detect_punctuation(code: &SourceSpan) -> Option<Diagnostic> {
    if let Some((left, token, right)) = split_at_token(code, "~") {
        let left = convert_to_rust(left);
        let right = convert_to_rust(right).replace(" ~ ", " }}{{ ");
        let help = format!("use an interpolation for each: `{{{{ {left} }}}}{{{{ {right} }}}}`");
        return Some(create_jinja_error(&token, help));
    }
    let (value, token, rest) = split_at_token(code, ":")?;
    if let Some((condition, chosen)) = value.split_once(" ? ") {
        let help = suggest_if_else(condition, chosen, rest);
        return Some(Diagnostic::new(&token, "Rust has no `? :` operator", help));
    }
    if value.contains('[') && !value.ends_with(']') && rest.contains(']') {
        let help = "write a range, as in `items[..3]`; to shorten text, write `| truncate(bytes)`";
        return Some(create_jinja_error(&token, help));
    }
    let is_format_spec =
        !rest.is_empty() && !rest.contains([' ', ':', '/']) && !code.text().contains(": ");
    if is_operand(value) && is_format_spec {
        let help = format!(r#"write `{{{{ format!("{{:{rest}}}", {value}) }}}}`"#);
        let error = Diagnostic::new(code, "an interpolation takes no format specification", help);
        return Some(error.with_help(FORMAT_HELP));
    }
    None
}

/// Handlebars' `helper value`, or a placeholder with a space in its name.
fn detect_two_words(code: &SourceSpan) -> Option<Diagnostic> {
    let (first, _, second) = split_at_token(code, " ")?;
    if !is_operand(first) || !is_operand(second) {
        return None;
    }
    let help = format!(
        "write one field, such as `{first}_{second}`, or a call, such as `{first}({second})`"
    );
    Some(
        Diagnostic::new(code, "these two words are not one Rust expression", help)
            .with_help(RAW_HELP),
    )
}
