//! A compiled prompt's sections in editable form.

use alloc::borrow::Cow;
use alloc::sync::Arc;
use alloc::vec::Vec;

use prompt_layout::{
    EditKind, EditableSection, ItemKind, LayoutItem, STANDARD_SECTIONS, SectionInfo, SectionKind,
    TextItem, add_section, drop_removed_sections, edit_section, find_section, flatten_sections,
    group_sections, parse_outline, replace_all_sections,
};

use super::builder::{Action, Override};
use super::resolved::ResolvedOverrides;

pub(super) struct SectionList(pub(super) Vec<EditableSection<ItemText>>);

#[derive(Clone)]
pub(super) enum ItemText {
    BuiltIn(TextItem<'static>),
    Override(Arc<str>),
}

impl SectionList {
    pub(super) fn new(items: &[LayoutItem<'static>]) -> Self {
        Self(group_sections(items, Cow::Borrowed, |_, text| ItemText::BuiltIn(text)))
    }

    /// Splits a document at its headings, if the macro has not.
    pub(super) fn split_document(&mut self) {
        let unsplit = self.0.first().filter(|section| section.info.kind == SectionKind::Unsplit);
        let Some(EditableSection { info, items, .. }) = unsplit else { return };
        let [(_, ItemText::BuiltIn(document))] = items[..] else { return };
        let split = parse_outline(&document.text).into_iter().map(|outline| {
            let items = outline.item_ranges().map(|(kind, range)| {
                (
                    kind,
                    ItemText::BuiltIn(TextItem { kind, text: &document.text[range], ..document }),
                )
            });
            EditableSection {
                items: items.collect(),
                ..EditableSection::from_info(outline.into_info(info))
            }
        });
        let split: Vec<_> = split.collect();
        self.0.splice(..1, split);
    }

    pub(super) fn to_items(&self) -> Vec<LayoutItem<'_>> {
        flatten_sections(&self.0, |kind, text| match text {
            ItemText::BuiltIn(text) => LayoutItem::Text(*text),
            ItemText::Override(text) => LayoutItem::text(kind, text),
        })
    }

    /// The sections that overrides can target: all except the session and the context.
    pub(super) fn iter_editable(&self) -> impl Iterator<Item = &SectionInfo<Cow<'static, str>>> {
        self.0.iter().map(|section| &section.info).filter(|info| !info.kind.is_field_section())
    }

    pub(super) fn get_title_alias(&self) -> Option<&str> {
        self.0.first().map(|section| &*section.info.alias).filter(|alias| !alias.is_empty())
    }

    /// Applies the overrides that name a section. Removed sections stay in the list, marked, until
    /// [`finish_edits`](Self::finish_edits).
    pub(super) fn edit_sections(&mut self, overrides: &ResolvedOverrides<'_>) {
        if overrides.system_prompt.is_some() {
            return;
        }
        for (name, heading) in STANDARD_SECTIONS {
            if overrides.by_section.contains_key(name) && find_section(&self.0, name).is_none() {
                add_section(&mut self.0, EditableSection::new(SectionKind::Headed, name, heading));
            }
        }
        for index in 0..self.0.len() {
            let section = &self.0[index];
            if section.info.kind.is_field_section() {
                continue;
            }
            let Some(settings) = overrides.by_section.get(&*section.info.name) else { continue };
            for setting in settings.iter() {
                if let Action::Edit(kind) = setting.action {
                    edit_section(&mut self.0, index, kind, to_edit_items(setting));
                }
            }
        }
    }

    /// Drops the removed sections, and applies `system_prompt` or `extra`.
    pub(super) fn finish_edits(&mut self, overrides: &ResolvedOverrides<'_>) {
        drop_removed_sections(&mut self.0);
        if let Some(setting) = overrides.system_prompt {
            let section = build_section(setting, "", "override `system_prompt`");
            replace_all_sections(&mut self.0, section);
        } else if let Some(setting) = overrides.extra {
            let section = build_section(setting, "## Additional instructions", "override `extra`");
            add_section(&mut self.0, section);
        }
    }
}

fn build_section(
    setting: &Override,
    heading: &'static str,
    origin: &'static str,
) -> EditableSection<ItemText> {
    let mut section = EditableSection::new(SectionKind::Headed, setting.key, heading);
    section.info.origin = origin.into();
    section.items.extend(to_edit_items(setting));
    section
}

fn to_edit_items(setting: &Override) -> impl Iterator<Item = (ItemKind, ItemText)> {
    let (kind, texts) = match &setting.list_items {
        _ if setting.action == Action::Edit(EditKind::Clear) => (ItemKind::Paragraph, &[][..]),
        Some(list_items) => (ItemKind::Bullet, &list_items[..]),
        None => (ItemKind::Paragraph, core::slice::from_ref(&setting.text)),
    };
    texts.iter().map(move |text| (kind, ItemText::Override(text.clone())))
}
