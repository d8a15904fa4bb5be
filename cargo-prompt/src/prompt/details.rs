//! What the library's own layout and report derive from a prompt's items.

use std::collections::HashMap;
use std::ops::Range;

use prompt_layout::{Decoder, Encoder, LayoutItem, RecordField, layout_to_string};
use prompt_runtime::__private::{LayoutItems, PromptMetadata};
use prompt_runtime::Report;
use xxhash_rust::xxh3::xxh3_64;

use super::shared::{SESSION_CODE, measure_shared_prefix};

/// The characters that replace the first and the last of a tag, to find them after layout.
const TAG_START: char = '\u{1}';
const TAG_END: char = '\u{2}';

/// The part of a record whose encoding can differ between versions of the library.
pub(super) struct RecordedItems<'a> {
    pub(super) encoded_items: &'a str,
    /// For each text item, its text if it names a constant. Then each text that has tags.
    pub(super) fields: &'a [RecordField],
    pub(super) has_shared_fields: bool,
}

pub(crate) struct Details {
    /// The ranges of the template that are interpolations or block tags, in order.
    pub(crate) tags: Vec<Range<usize>>,
    /// The length of the prefix with the text of its `#[shared]` fields, if it has any.
    pub(super) shared_prefix_len: Option<usize>,
    metadata: &'static PromptMetadata,
}

impl Details {
    /// Returns `None` unless the tool's layout of the items is `template`.
    pub(super) fn decode(
        name: &str,
        template: &str,
        prefix: &str,
        recorded: &RecordedItems<'_>,
    ) -> Option<Self> {
        let mut items = Decoder(recorded.encoded_items).read_items()?;
        let mut fields = recorded.fields.iter();
        for item in &mut items {
            if let LayoutItem::Text(item) = item {
                let constant_text = &fields.next()?.text;
                if item.text.is_empty() {
                    item.text = constant_text;
                }
            }
        }
        let (text, layout) = layout_to_string(&items, &mut []);
        if text != template || layout.prefix(&text) != prefix {
            return None;
        }
        // In reverse, so that a prompt's own text takes precedence over an ancestor's.
        let tagged_texts = fields.rev().map(|field| (field.text.as_str(), field)).collect();
        let tags = locate_tags(&items, template, &tagged_texts);

        // The library's metadata is static, and this process is short.
        let mut encoder = Encoder::default();
        encoder.write_items(&items);
        let template: &str = text.leak();
        let metadata = PromptMetadata::new(
            name.to_owned().leak(),
            &template[..prefix.len()],
            xxh3_64(prefix.as_bytes()),
            template,
            xxh3_64(template.as_bytes()),
            LayoutItems::Encoded(encoder.0.leak()),
        );
        let metadata = Box::leak(Box::new(metadata.with_session(&SESSION_CODE)));
        let mut shared_prefix_len = None;
        if recorded.has_shared_fields {
            shared_prefix_len = measure_shared_prefix(metadata, template, &items, &tagged_texts);
        }
        Some(Self { tags, shared_prefix_len, metadata })
    }

    pub(crate) fn create_report(&self) -> Report {
        self.metadata.report()
    }
}

/// The layout trims and indents items, so this lays them out again with the ends of each tag
/// replaced. That changes no length and no whitespace, so the results differ only at those ends.
fn locate_tags(
    items: &[LayoutItem<'_>],
    template: &str,
    tagged_texts: &HashMap<&str, &RecordField>,
) -> Vec<Range<usize>> {
    let marked_texts: HashMap<&str, String> =
        tagged_texts.iter().map(|(text, field)| (*text, mark_tags(field))).collect();
    let mut items = items.to_vec();
    let mut is_field_section = false;
    for item in &mut items {
        match item {
            LayoutItem::Section(section) => is_field_section = section.kind.is_field_section(),
            LayoutItem::Text(item) if is_field_section || item.dynamic.is_some() => {
                item.text = marked_texts.get(item.text).map_or(item.text, String::as_str);
            }
            LayoutItem::Text(_) => {}
        }
    }
    let (marked, _) = layout_to_string(&items, &mut []);
    let find_marks = |mark: char| {
        let offsets = marked.match_indices(mark).map(|(offset, _)| offset);
        offsets.filter(move |offset| template.as_bytes()[*offset] != mark as u8)
    };
    find_marks(TAG_START).zip(find_marks(TAG_END)).map(|(start, last)| start..last + 1).collect()
}

/// A tag's range includes the whitespace that it removes, and its delimiters are braces.
fn mark_tags(field: &RecordField) -> String {
    let mut text = field.text.clone();
    for tag in &field.tags {
        let source = &field.text[tag.clone()];
        if let (Some(first), Some(last)) = (source.find('{'), source.rfind('}')) {
            for (offset, mark) in [(tag.start + first, TAG_START), (tag.start + last, TAG_END)] {
                text.replace_range(offset..=offset, mark.encode_utf8(&mut [0]));
            }
        }
    }
    text
}
