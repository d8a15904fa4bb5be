//! `joined_lines`: a `{%-` on a line of its own, which keeps one newline under Jinja's default
//! settings and none in the native syntax.

use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::lint::{JOINED_LINES, Levels};
use crate::template::{JINJA_HELP, Node, Syntax, Tag, visit_nodes};

/// Reports only the first in a template, because a ported template has dozens.
pub(super) fn check_joined_lines(nodes: &[Node], levels: &Levels, diagnostics: &mut Diagnostics) {
    let mut found: Vec<&Tag> = Vec::new();
    visit_nodes(nodes, &mut |node| {
        if let Node::Block(block) = node {
            let tags = block.arms.iter().map(|arm| &arm.tag).chain([&block.end]);
            found.extend(tags.filter(|tag| tag.syntax == Syntax::Native && joins_lines(tag)));
        }
    });
    let Some(first) = found.iter().min_by_key(|tag| tag.source.range.start) else { return };
    let others = match found.len() - 1 {
        0 => String::new(),
        count => format!(", here and in {count} more like it"),
    };
    let diagnostic = Diagnostic::new(
        &first.source.part(0..3),
        "this `-` joins the lines above and below its block tag",
        format!("write `{{%`{others}: a block tag on a line of its own leaves no blank line"),
    );
    diagnostics.lint(JOINED_LINES, levels, diagnostic.with_help(JINJA_HELP));
}

fn joins_lines(Tag { source, source_text, .. }: &Tag) -> bool {
    // With a dash at both ends, Jinja joins the lines too.
    if !source.text().starts_with("{%-") || source.text().ends_with("-%}") {
        return false;
    }
    let (before, after) = source.split_source();
    let trims_newline =
        source_text[..source_text.len() - source_text.trim_start().len()].contains('\n');
    let is_alone_on_line = source_text.ends_with('\n') || after.is_empty();
    // At the end of a template, only a loop writes another line.
    let has_next_line = !after.trim_start().is_empty() || source.text().contains("endfor");
    trims_newline && is_alone_on_line && !before.trim_end().is_empty() && has_next_line
}
