//! Renders a prompt's dynamic items, and lays out the text after its prefix.

use alloc::string::String;
use alloc::vec::Vec;

use prompt_layout::{LayoutItem, SEPARATOR, SectionKind, TextItem, is_blank, layout_to_string};

use super::shared_prefix::{measure_shared_text, truncate_items};
use crate::template::Writer;
use crate::template::truncation::Truncation;

/// The text after a prompt's constant prefix.
pub(crate) struct SessionText {
    pub(crate) text: String,
    /// The length of the start of `text` that depends only on `#[shared]` fields.
    pub(crate) shared_len: usize,
    /// The whitespace before a document's context tail, unless that is one blank line.
    pub(crate) context_separator: Option<String>,
    pub(crate) truncations: Vec<Truncation>,
}

/// Renders the session of a prompt whose prefix has `prefix_len` bytes.
pub(crate) fn render_session(
    items: &[LayoutItem<'_>],
    prefix_len: usize,
    has_shared_fields: bool,
    render_item: &dyn Fn(usize, &mut Writer),
) -> SessionText {
    let (items, context) =
        items.split_at(find_first_section(items, |kind| kind == SectionKind::Context));
    let items = skip_static_sections(items);
    let mut writer = Writer::new(String::new(), Vec::new(), Default::default());
    writer.text.reserve(items.iter().map(|item| item.as_dynamic().map_or(0, |_| 256)).sum());
    let mut outputs = Vec::new();
    let mut first_unshared = None;
    for (index, item) in items.iter().enumerate() {
        let Some(dynamic) = item.as_dynamic() else { continue };
        render_item(dynamic.render_fn_index, &mut writer);
        let (range, trim_limits) = writer.finish();
        if let (None, Some(offset)) = (first_unshared, writer.unshared_offset) {
            first_unshared = Some((index, offset - range.start));
        }
        outputs.push((index, range, trim_limits));
    }
    let mut rendered = items.to_vec();
    for (index, range, trim_limits) in outputs {
        if let LayoutItem::Text(item) = &mut rendered[index] {
            *item = TextItem { text: &writer.text[range], trim_limits, ..*item };
        }
    }

    let (text, context_separator) = layout_session(&rendered, context, prefix_len);
    let shared_len = match first_unshared {
        None if has_shared_fields => text.len(),
        None => 0,
        Some((index, offset)) => {
            let mut buffer = String::new();
            let truncated = truncate_items(&rendered[..=index], offset, &mut buffer);
            measure_shared_text(&layout_session(&truncated, &[], prefix_len).0, &truncated)
        }
    };
    SessionText { text, shared_len, context_separator, truncations: writer.truncations }
}

/// The text of `items` after the prefix, and its separator from `context` if that is unusual.
fn layout_session(
    items: &[LayoutItem<'_>],
    context: &[LayoutItem<'_>],
    prefix_len: usize,
) -> (String, Option<String>) {
    let (document, headed) = items.split_at(find_first_section(items, |kind| !kind.is_document()));
    let headed_text = layout_to_string(headed, &mut []).0;
    if document.is_empty() {
        return (headed_text, None);
    }
    let mut document = document.to_vec();
    if headed.is_empty() && context.iter().any(LayoutItem::is_document_tail) {
        document.extend(context);
    }
    let (document_text, layout) = layout_to_string(&document, &mut []);
    let get_separator =
        |offset| layout.get_tail_separator(&document_text, offset).map(String::from);

    let mut rest = document_text.get(prefix_len..layout.cached_len).unwrap_or_default();
    if prefix_len > 0 {
        // The separator is incomplete if the text after it is blank.
        rest = rest.strip_prefix(SEPARATOR).or(rest.strip_prefix('\n')).unwrap_or(rest);
    }
    if is_blank(rest) {
        return (headed_text, get_separator(prefix_len));
    }
    let text = [rest, if headed_text.is_empty() { "" } else { SEPARATOR }, &headed_text].concat();
    (text, get_separator(layout.cached_len))
}

/// Omits the sections that are entirely in the prefix. A dynamic document is kept whole, because
/// its prefix can end at any offset.
fn skip_static_sections<'a>(items: &'a [LayoutItem<'a>]) -> &'a [LayoutItem<'a>] {
    let Some(dynamic) = items.iter().position(|item| item.as_dynamic().is_some()) else {
        return &items[find_first_section(items, |kind| kind == SectionKind::Session)..];
    };
    let start = items[..dynamic].iter().rposition(|item| matches!(item, LayoutItem::Section(_)));
    match start.map(|start| &items[start..]) {
        Some(rest @ [LayoutItem::Section(section), ..]) if !section.kind.is_document() => rest,
        _ => items,
    }
}

fn find_first_section(items: &[LayoutItem<'_>], predicate: impl Fn(SectionKind) -> bool) -> usize {
    let is_match =
        |item: &LayoutItem<'_>| item.as_section().is_some_and(|info| predicate(info.kind));
    items.iter().position(is_match).unwrap_or(items.len())
}
