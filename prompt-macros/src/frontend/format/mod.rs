//! `format(..)`: the placeholders of Rust's `format!` and Python's `str.format`.

mod placeholder;
mod specification;

use super::usage::ResourceUsage;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::limits::MAX_DOUBLED_BRACES;
use crate::source::SourceSpan;
use crate::template::{BRACE_HELP, Node, ParsedTemplate};

pub(crate) fn parse_template(
    source: &SourceSpan,
    usage: &mut ResourceUsage,
    diagnostics: &mut Diagnostics,
) -> ParsedTemplate {
    let mut nodes = Vec::new();
    let mut doubled_count = 0;
    let mut rest = source.clone();
    while let Some(offset) = rest.text().find(['{', '}']) {
        let (before, brace) = rest.split_at(offset);
        let text = brace.text();
        if text.starts_with("{{") || text.starts_with("}}") {
            doubled_count += 1;
            if doubled_count > MAX_DOUBLED_BRACES {
                let message =
                    format!("this text exceeds the limit of {MAX_DOUBLED_BRACES} doubled braces");
                diagnostics.error(
                    &brace.part(0..2),
                    message,
                    "pass bulk text as a session or context field",
                );
                return ParsedTemplate { nodes: Vec::new(), is_complete: false };
            }
            nodes.push(Node::text(rest.part(0..offset + 1), true));
            rest = brace.split_at(2).1;
            continue;
        }
        nodes.extend((offset > 0).then(|| Node::text(before, true)));
        let end = text[1..].find(['{', '}']).map(|offset| offset + 1);
        let Some(end) = end.filter(|end| text.starts_with('{') && text[*end..].starts_with('}'))
        else {
            diagnostics.push(explain_unmatched_brace(&brace));
            return ParsedTemplate { nodes, is_complete: false };
        };
        let tag = brace.part(0..end + 1);
        if !usage.add_tag(&tag, diagnostics) {
            return ParsedTemplate { nodes, is_complete: false };
        }
        match placeholder::parse_placeholder(tag) {
            Ok(node) => nodes.push(node),
            Err(error) => diagnostics.push(error),
        }
        rest = brace.split_at(end + 1).1;
    }
    nodes.extend((!rest.range.is_empty()).then(|| Node::text(rest, true)));
    ParsedTemplate { nodes, is_complete: true }
}

fn explain_unmatched_brace(rest: &SourceSpan) -> Diagnostic {
    let brace = &rest.part(0..1);
    let before_next_opener = rest.text()[1..].split('{').next().unwrap_or_default();
    if brace.text() == "}" {
        Diagnostic::new(brace, "this `}` closes no placeholder", BRACE_HELP)
    } else if before_next_opener.contains(':') && !before_next_opener.contains(['"', ' ']) {
        let help = "name the field with a dollar sign, as in `{price:width$.precision$}`";
        Diagnostic::new(brace, "a placeholder cannot contain another", help)
    } else {
        Diagnostic::new(brace, "this `{` is never closed", "close it with `}`")
            .with_help(BRACE_HELP)
    }
}
