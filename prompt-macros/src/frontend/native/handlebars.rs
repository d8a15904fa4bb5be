//! Detects a Handlebars template, and lists the native form of each of its tags in one error.

use crate::diagnostics::Diagnostic;
use crate::source::{SourceSpan, escape_invisible};
use crate::template::RAW_HELP;

const MAX_LISTED_TAGS: usize = 200;
const MAX_QUOTED_LEN: usize = 60;

/// The error for `source`, if `rest` starts with a tag that only Handlebars has.
pub(super) fn detect_handlebars(source: &SourceSpan, rest: &SourceSpan) -> Option<Diagnostic> {
    let content = get_content(&rest.text()[2..]);
    let is_comment = content.starts_with("! ") || content.starts_with("!-");
    if !content.starts_with(['#', '^', '/', '>']) && !is_comment
        || rest.text()[2..].starts_with(char::is_whitespace)
    {
        return None;
    }
    let mut lines = Vec::new();
    let mut tag_count = 0;
    let text = source.text();
    for (offset, _) in text.match_indices("{{") {
        let after = &text[offset + 2..];
        let Some(native) = convert_tag(get_content(after)) else { continue };
        tag_count += 1;
        if tag_count <= MAX_LISTED_TAGS {
            let line_number = source.part(offset..offset).line_number();
            let line = format!("line {line_number}: `{{{{{}}}}}` is {native}", quote_tag(after));
            lines.push(escape_invisible(&line));
        }
    }
    if tag_count > MAX_LISTED_TAGS {
        lines.push(format!("and {} more", tag_count - MAX_LISTED_TAGS));
    }
    let help = format!("rewrite these tags:\n  {}", lines.join("\n  "));
    let error = Diagnostic::new(&rest.part(0..3), "this is Handlebars syntax", help);
    Some(error.with_help(RAW_HELP))
}

/// The text of a tag up to its closing braces, given the text after its `{{`.
fn get_source_text(after_opener: &str) -> &str {
    let limit = after_opener.floor_char_boundary(MAX_QUOTED_LEN);
    after_opener[..limit].split(['}', '\n']).next().unwrap_or_default()
}

fn quote_tag(after_opener: &str) -> String {
    let text = get_source_text(after_opener);
    if text.starts_with('{') { format!("{text}}}") } else { text.into() }
}

fn get_content(after_opener: &str) -> &str {
    get_source_text(after_opener).trim_matches('~').trim()
}

/// The native form of the tag with this `content`, or `None` if it is valid as it is.
fn convert_tag(content: &str) -> Option<String> {
    let (word, argument) = content.split_once(' ').unwrap_or((content, ""));
    let to_name = |text: &str| {
        let is_name =
            !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
        if is_name { text.replace("this.", "item.") } else { "value".into() }
    };
    let value = to_name(argument.trim());
    let tail = word.get(1..).unwrap_or_default();
    Some(match (word, word.chars().next()?) {
        ("#if", _) => format!("`{{% if {value} %}}`"),
        ("#unless", _) => format!("`{{% if !{value} %}}`"),
        ("#with", _) => format!("`{{% if let Some(x) = {value} %}}`"),
        ("#each", _) => format!("`{{% for item in {value} %}}`"),
        ("/each", _) => "`{% endfor %}`".into(),
        ("/if" | "/unless" | "/with", _) => "`{% endif %}`".into(),
        ("else" | "^", _) => match argument.strip_prefix("if ") {
            Some(condition) => format!("`{{% elif {} %}}`", to_name(condition)),
            None => "`{% else %}`".into(),
        },
        ("@index", _) => "`{{ loop.index - 1 }}`".into(),
        ("@first" | "@last", _) => format!("`{{{{ loop.{tail} }}}}`"),
        ("this" | ".", _) => "`{{ item }}`".into(),
        (_, '#') => format!("`{{% for item in {0} %}}` or `{{% if {0} %}}`", to_name(tail)),
        (_, '^') => format!("`{{% if !{} %}}`", to_name(tail)),
        (_, '/') => "`{% endif %}` or `{% endfor %}`".into(),
        (_, '>') => r#"`{% include "prompts/part.md" %}`"#.into(),
        (_, '!') if tail.is_empty() || tail.starts_with('-') => "`{# .. #}`".into(),
        (_, '{') => format!("`{{{{ {} }}}}`", to_name(content[1..].trim())),
        _ if word.starts_with("this.") => format!("`{{{{ {} }}}}`", to_name(word)),
        _ if word.chars().all(|c| c.is_alphanumeric() || c == '_')
            && argument.starts_with(|c: char| c.is_alphanumeric() || c == '"') =>
        {
            format!("a Rust call, `{{{{ {word}(..) }}}}`")
        }
        _ => return None,
    })
}
