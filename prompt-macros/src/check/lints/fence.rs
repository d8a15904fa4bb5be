//! `unclosed_fence`: a code fence that is still open at the start of a later section.

use prompt_layout::{FenceTracker, parse_atx_heading};

use super::scan::collect_static_text;
use crate::compose::{CompiledTemplate, Model, ResolvedPrompt};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::lint::UNCLOSED_FENCE;
use crate::source::SourceSpan;
use crate::template::Node;

struct UnclosedFence<'a> {
    opening_line: SourceSpan,
    template: &'a CompiledTemplate,
    contains_heading: bool,
}

pub(super) fn check_unclosed_fences(
    model: &Model,
    resolved: &ResolvedPrompt,
    diagnostics: &mut Diagnostics,
) {
    let mut scopes = resolved.group_by_scope().peekable();
    while let Some(sections) = scopes.next() {
        let items = sections.iter().flat_map(|section| &section.items);
        let templates = Vec::from_iter(items.map(|(_, id)| &model.templates[*id]));
        let Some(fence) = find_unclosed_fence(&templates) else { continue };
        let contains_section = scopes.peek().is_some()
            || fence.contains_heading && sections[0].info.kind.is_document();
        if let (Some(levels), true) = (&fence.template.levels, contains_section) {
            let diagnostic = Diagnostic::new(
                &fence.opening_line,
                "this code fence is never closed, so the model would read the sections after it as code",
                "close it with the same delimiter on a line of its own, and check any fences above it",
            );
            diagnostics.lint(UNCLOSED_FENCE, levels, diagnostic);
        }
    }
}

fn has_delimiter(text: &str) -> bool {
    text.contains("```") || text.contains("~~~")
}

fn contains_delimiter(nodes: &[Node]) -> bool {
    collect_static_text(nodes).iter().any(|text| has_delimiter(text.text()))
}

fn find_unclosed_fence<'a>(templates: &[&'a CompiledTemplate]) -> Option<UnclosedFence<'a>> {
    // A constant may contain the closing delimiter.
    if !templates.iter().any(|template| contains_delimiter(&template.nodes))
        || templates.iter().any(|template| template.literal_text().is_none())
    {
        return None;
    }
    let mut fences = FenceTracker::new();
    let mut last_fence = None;
    for template in templates {
        for node in &template.nodes {
            match node {
                Node::Text(text) => scan_text(&text.source, template, &mut fences, &mut last_fence),
                // The branch that opens or closes the fence is unknown.
                Node::Block(_) if contains_delimiter(std::slice::from_ref(node)) => return None,
                _ => fences.end_run(),
            }
        }
        fences.feed_byte(b'\n');
    }
    last_fence.filter(|_| fences.is_open())
}

fn scan_text<'a>(
    text: &SourceSpan,
    template: &'a CompiledTemplate,
    fences: &mut FenceTracker,
    last_fence: &mut Option<UnclosedFence<'a>>,
) {
    let mut offset = 0;
    for line in text.text().split_inclusive('\n') {
        if !fences.is_open() && has_delimiter(line) {
            let opening_line = text.part(offset..offset + line.len()).trim();
            *last_fence = Some(UnclosedFence { opening_line, template, contains_heading: false });
        }
        if let Some(fence) = last_fence {
            fence.contains_heading |= line.starts_with("##") && parse_atx_heading(line).is_some();
        }
        if line.ends_with('\n') {
            fences.feed_line(line.as_bytes());
        } else {
            for byte in line.bytes() {
                fences.feed_byte(byte);
            }
        }
        offset += line.len();
    }
}
