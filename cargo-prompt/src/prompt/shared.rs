//! Finds the cache breakpoint of a prompt that has `#[shared]` fields. The library starts a session
//! in which each item renders as its own template, so its own rules position the breakpoint.

use std::collections::HashMap;

use prompt_layout::{LayoutItem, RecordField};
use prompt_runtime::__private::{PromptMetadata, SessionCode, Writer};
use prompt_runtime::SessionFields;

/// The template of each dynamic item, by its `render_fn_index`.
type ItemTemplates<'a> = HashMap<usize, &'a RecordField>;

pub(super) struct TemplateSession;

impl SessionFields for TemplateSession {
    type At<'a> = ItemTemplates<'a>;
}

pub(super) static SESSION_CODE: SessionCode<TemplateSession> =
    SessionCode { render_item: write_template, has_shared_fields: true };

fn write_template(index: usize, templates: &ItemTemplates<'_>, writer: &mut Writer) {
    let RecordField { text, unshared_offset, .. } = templates[&index];
    let (shared, unshared) = text.split_at(unshared_offset.unwrap_or(text.len()));
    writer.write_static(shared);
    if unshared_offset.is_some() {
        writer.record_unshared();
    }
    writer.write_static(unshared);
}

/// The length of the start of `template` that `Rendered::prefix` is rendered from.
pub(super) fn measure_shared_prefix(
    metadata: &'static PromptMetadata,
    template: &str,
    items: &[LayoutItem<'_>],
    tagged_texts: &HashMap<&str, &RecordField>,
) -> Option<usize> {
    let mut templates = ItemTemplates::new();
    for item in items {
        if let Some(dynamic) = item.as_dynamic() {
            templates.insert(dynamic.render_fn_index, tagged_texts.get(item.as_str())?);
        }
    }
    let started = metadata.prompt::<TemplateSession, ()>().start(&templates);
    template.starts_with(started.prefix()).then_some(started.prefix().len())
}
