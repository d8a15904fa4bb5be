//! Splits a document's template at its headings, and where its prefix can end.

use std::borrow::Cow;

use prompt_layout::{
    DocumentText, EditableSection, ItemKind, OutlineSection, SectionInfo, SectionKind, TrimLimits,
    parse_outline, trim_block,
};

use super::arena::TemplateArena;
use super::cursor::NodeCursor;
use super::model::CompiledTemplate;
use crate::source::SourceSpan;
use crate::template::Node;

/// The document is one constant, whose value a macro cannot read.
pub(super) struct OpaqueDocument;

/// Whether the runtime could not find the sections of `document` in its final text.
pub(super) fn requires_split(document: &CompiledTemplate) -> bool {
    document.dynamic.is_some()
        || document.literal_text().is_none() && document.nodes.len() > 1
        || matches!(document.nodes[..], [Node::Block(_)])
}

/// Replaces an unsplit document at the start of `sections` with one section for each heading.
pub(super) fn split_document(
    sections: &mut Vec<EditableSection<usize>>,
    arena: &mut TemplateArena,
) -> Result<(), OpaqueDocument> {
    let unsplit = sections.first().filter(|section| section.info.kind == SectionKind::Unsplit);
    let Some(EditableSection { info, items, .. }) = unsplit else { return Ok(()) };
    let Some(&(_, source_id)) = items.first() else { return Ok(()) };
    let document = &mut arena.templates[source_id];
    if document.is_broken {
        return Ok(());
    }
    let (nodes, source_id) = if requires_split(document) {
        (document.take_nodes(), source_id)
    } else {
        // Other variants may share a literal document, so the original stays and is linted once.
        // The fragments are copies, and take their lint levels from an empty, unlinted template.
        let text = document.literal_text().ok_or(OpaqueDocument)?.to_owned();
        let span = document.span;
        let nodes = vec![Node::text(SourceSpan::new(text, None, span), true)];
        (nodes, arena.add_unlinted(Vec::new(), span))
    };

    let mut cursor = NodeCursor::new(nodes);
    let outline = parse_outline(&cursor);
    if !outline.is_empty() {
        let take = |section| take_section(section, info, source_id, &mut cursor, arena);
        let mut split: Vec<_> = outline.into_iter().map(take).collect();
        split[0].info.front_matter_paths = info.front_matter_paths.clone();
        sections.splice(..1, split);
    }
    Ok(())
}

/// Moves the nodes of `outline` out of `cursor`, which reads the template `source_id`.
fn take_section(
    outline: OutlineSection,
    document: &SectionInfo<Cow<'static, str>>,
    source_id: usize,
    cursor: &mut NodeCursor,
    arena: &mut TemplateArena,
) -> EditableSection<usize> {
    // This discards the blank lines that precede the first section.
    cursor.take_before(outline.range.start);
    let mut item_ends: Vec<(ItemKind, usize)> =
        outline.item_ranges().map(|(kind, range)| (kind, range.end)).collect();
    if let Some(split) = cursor.find_splits_before(&outline.body, is_dynamic).pop() {
        let index = item_ends.partition_point(|(_, end)| *end <= split);
        item_ends.insert(index, (ItemKind::Body, split));
    }
    // Once the control block is replaced, no code remains to render a heading's interpolations.
    let heading = outline.conditional_heading.clone().map(|range| cursor.get_static_prefix(range));
    let mut section = EditableSection::from_info(SectionInfo {
        heading: heading.unwrap_or_default().to_owned().into(),
        closing_whitespace: cursor.get_closing_whitespace(outline.body.end).to_owned().into(),
        ..outline.into_info(document)
    });
    for (kind, end) in item_ends {
        let nodes = cursor.take_before(end);
        if !nodes.is_empty() {
            section.items.push((kind, arena.add_fragment(nodes, source_id)));
        }
    }
    section
}

/// Splits a paragraph that an edit adds to a document, so that the prefix ends at the same offset
/// as if the paragraph had been written in the document.
pub(super) fn split_added_paragraph(
    items: Vec<(ItemKind, usize)>,
    arena: &mut TemplateArena,
) -> Vec<(ItemKind, usize)> {
    let [(ItemKind::Paragraph, id)] = items[..] else { return items };
    let mut cursor = NodeCursor::new(std::mem::take(&mut arena.templates[id].nodes));
    let Some(item_ends) = find_paragraph_item_ends(&cursor) else {
        arena.templates[id].nodes = cursor.into_nodes();
        return items;
    };
    arena.templates[id].take_nodes();
    item_ends.map(|(kind, end)| (kind, arena.add_fragment(cursor.take_before(end), id))).into()
}

/// The ends of a paragraph's static part, of the blank lines after it, and of its dynamic part.
fn find_paragraph_item_ends(cursor: &NodeCursor) -> Option<[(ItemKind, usize); 3]> {
    let text = cursor.as_str();
    let split = cursor.find_splits_before(&(0..text.len()), is_dynamic).pop()?;
    let static_len = text[..split].trim_end().len();
    if static_len == 0 || trim_block(&text[split..], TrimLimits::ALL).start > 0 {
        return None;
    }
    Some([
        (ItemKind::Paragraph, static_len),
        (ItemKind::Body, split),
        (ItemKind::Paragraph, text.len()),
    ])
}

fn is_dynamic(node: &Node) -> bool {
    node.find_first_dynamic().is_some()
}
