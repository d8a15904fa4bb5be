//! `context: { .. } => document`, which makes the end of a document the context's template.

use proc_macro2::Span;
use prompt_layout::{DocumentText, VALUE_PLACEHOLDER, find_outermost_elements, is_blank};

use super::arena::{TailState, TemplateArena};
use super::cursor::NodeCursor;
use super::field_uses::{FieldUses, collapse_whitespace};
use super::model::ResolvedPrompt;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::lint::Levels;
use crate::parse::Entry;
use crate::template::Node;

/// Compiles the `document` entry, and splits it before its first use of a context field. Returns
/// the index of the part before the tail, unless the tail is the whole document.
pub(super) fn compile_document(
    entry: &Entry,
    levels: &Levels,
    arena: &mut TemplateArena,
    diagnostics: &mut Diagnostics,
) -> Option<usize> {
    let item = entry.items.first()?;
    let levels = levels.then(&entry.levels).then(&item.levels);
    let id = arena.compile_with_context(&item.text, levels, diagnostics);
    let nodes = arena.templates[id].take_nodes();
    let uses = FieldUses::new(&nodes);
    let is_context_only =
        |name: &String| arena.is_context_field(name) && !arena.is_session_field(name);
    let first_use = uses.uses.iter().find(|tag_use| is_context_only(&tag_use.field));
    let first_use = first_use.map(|tag_use| (tag_use.field.clone(), tag_use.tag.clone()));

    let mut cursor = NodeCursor::new(nodes);
    let uses_context = |node: &Node| {
        FieldUses::new([node]).uses.iter().any(|tag_use| is_context_only(&tag_use.field))
    };
    let tail_start = match first_use {
        Some(_) => find_tail_start(&cursor, uses_context),
        None => cursor.as_str().len(),
    };
    let has_head = first_use.is_none() || !is_blank(&cursor.as_str()[..tail_start]);
    let head = cursor.take_before(tail_start);
    let mut tail = cursor.into_nodes();

    if let Some((context_field, context_tag)) = &first_use {
        let reason = format!(
            "the document's tail starts at the blank line before `{}` on line {}",
            context_tag.text(),
            context_tag.line_number()
        );
        let uses = FieldUses::new(&tail);
        if let Some(tag_use) =
            uses.uses.iter().find(|tag_use| !arena.is_context_field(&tag_use.field))
        {
            let field = &tag_use.field;
            let error = Diagnostic::new(
                &tag_use.tag.find_word(field),
                format!(
                    "`{field}` is a session field, and this text is in the document's context tail"
                ),
                format!(
                    "move this text above the paragraph that uses `{context_field}`, or declare `{field}` in `context` too"
                ),
            );
            diagnostics.push(error.with_note(reason));
            // rustc would report the field again.
            tail.clear();
            arena.templates[id].is_broken = true;
        } else if entry.locked {
            let error = Diagnostic::new(
                entry.span,
                "this document is locked, and its tail would be sent outside the system prompt",
                r#"move the tail to `context: { .. } => ".."`, or remove `#[locked]`"#,
            );
            diagnostics.push(error.with_note(reason));
        }
    }
    let tail_id = arena.add_fragment(tail, id);
    if let (Some(dynamic), Some((_, tag))) = (&mut arena.templates[tail_id].dynamic, first_use) {
        dynamic.interpolation = collapse_whitespace(tag.text());
        dynamic.field_names.clear();
    }
    arena.tail = TailState::Split(tail_id);
    has_head.then(|| arena.add_head(head, id))
}

/// The index of the context's template. `span` is that of `document` in `=> document`.
pub(super) fn get_tail_id(
    span: Span,
    resolved_prompts: &mut [ResolvedPrompt],
    arena: &mut TemplateArena,
    diagnostics: &mut Diagnostics,
) -> usize {
    if let TailState::Split(id) = arena.tail {
        return id;
    }
    if resolved_prompts.iter().all(|resolved| !resolved.is_incomplete) {
        let help = r#"add `document: file("path")` to this prompt, or write a template: `=> ".."`"#;
        diagnostics.error(
            span,
            "`=> document` needs a `document:` entry in the same `prompt!`, outside any variant",
            help,
        );
    }
    resolved_prompts.iter_mut().for_each(|resolved| resolved.is_incomplete = true);
    arena.add_unlinted(Vec::new(), span)
}

/// The end of the last blank line before the first context use that is outside every control
/// block, fence and XML element. An element must stay whole, or its values would not be escaped.
fn find_tail_start(cursor: &NodeCursor, uses_context: impl Fn(&Node) -> bool) -> usize {
    // A constant can be a tag's name, and tags match in any case.
    let name = "x".repeat(VALUE_PLACEHOLDER.len_utf8());
    let text = cursor.as_str().replace(VALUE_PLACEHOLDER, &name).to_ascii_lowercase();
    let elements = find_outermost_elements(&text);
    let is_outside_elements = |offset: &usize| {
        let index = elements.partition_point(|(range, _)| range.end <= *offset);
        elements.get(index).is_none_or(|(range, _)| *offset <= range.start)
    };
    let splits = cursor.find_splits_before(&(0..text.len()), uses_context);
    splits.into_iter().rfind(is_outside_elements).unwrap_or(0)
}
