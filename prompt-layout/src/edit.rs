//! The edit rules, shared by child prompts, variants and run-time overrides.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::ops::Range;

use crate::item::{ItemKind, LayoutItem, SectionInfo, SectionKind, TextItem};

/// The names and headings of the standard sections, in their required order.
pub const STANDARD_SECTIONS: [(&str, &str); 4] = [
    ("identity", "## Identity"),
    ("instructions", "## Instructions"),
    ("output", "## Output"),
    ("examples", "## Examples"),
];

/// The heading line of the standard section `name`.
pub fn get_standard_heading(name: &str) -> Option<&'static str> {
    STANDARD_SECTIONS.iter().find(|(standard, _)| *standard == name).map(|(_, heading)| *heading)
}

/// A section that can be edited. `T` is the caller's representation of an item's text.
#[derive(Clone, Debug)]
pub struct EditableSection<T> {
    /// The section's metadata.
    pub info: SectionInfo<Cow<'static, str>>,
    /// The section's items, in order.
    pub items: Vec<(ItemKind, T)>,
    /// The index of the section whose edit removed this one. Removal is deferred to
    /// [`drop_removed_sections`], so indexes stay valid and a series of edits takes linear time.
    pub removed_by: Option<usize>,
}

/// How an edit changes a section.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EditKind {
    /// Replaces the body and the subsections, and keeps the heading.
    Replace,
    /// Removes the section and its subsections.
    Clear,
    /// Adds examples to `examples`, bullets to a list, and otherwise the items unchanged.
    Append,
    /// Adds the items unchanged, so that a paragraph after a list stays a paragraph.
    AppendParagraph,
}

/// Why a section cannot be replaced or cleared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditError {
    /// The section at this index, which is the target or one of its subsections, is locked.
    Locked(usize),
    /// The target is `identity`, and it is the entire document.
    WholeDocument,
}

impl<T> EditableSection<T> {
    /// A section with no items.
    pub fn new(
        kind: SectionKind,
        name: impl Into<Cow<'static, str>>,
        heading: impl Into<Cow<'static, str>>,
    ) -> Self {
        let unnamed = SectionInfo::unnamed(kind).map(|text| Cow::Borrowed(*text));
        Self::from_info(SectionInfo { name: name.into(), heading: heading.into(), ..unnamed })
    }

    /// A section with the given metadata and no items.
    pub fn from_info(info: SectionInfo<Cow<'static, str>>) -> Self {
        Self { info, items: Vec::new(), removed_by: None }
    }

    /// The kind that `edit` gives to paragraphs and bullets, if it converts them.
    pub fn get_converted_kind(&self, edit: EditKind) -> Option<ItemKind> {
        let is_examples = self.info.kind == SectionKind::Headed && self.info.name == "examples";
        let ends_with_list = matches!(self.items[..self.body_end()], [.., (ItemKind::Bullet, _)]);
        match edit {
            EditKind::Replace | EditKind::Append if is_examples => Some(ItemKind::Example),
            EditKind::Append if ends_with_list => Some(ItemKind::Bullet),
            _ => None,
        }
    }

    fn body_end(&self) -> usize {
        self.items.len() - usize::from(self.has_trailing_whitespace())
    }

    fn has_trailing_whitespace(&self) -> bool {
        matches!(self.items.last(), Some((ItemKind::TrailingWhitespace, _)))
    }
}

/// The index of the section that has `name` as its name or alias.
pub fn find_section<T>(sections: &[EditableSection<T>], name: &str) -> Option<usize> {
    sections.iter().position(|section| {
        let SectionInfo { name: own_name, alias, kind, .. } = &section.info;
        !kind.is_field_section() && (own_name == name || !alias.is_empty() && alias == name)
    })
}

/// The indexes of the section at `index` and of its subsections.
pub fn get_subtree_range<T>(sections: &[EditableSection<T>], index: usize) -> Range<usize> {
    let level = sections[index].info.level;
    let following = sections[index + 1..].iter();
    let subsection_count =
        following.take_while(|section| level > 0 && section.info.level > level).count();
    index..index + 1 + subsection_count
}

/// Checks that the section at `index`, which the edit calls `name`, can be replaced or cleared.
pub fn check_replacement<T>(
    sections: &[EditableSection<T>],
    index: usize,
    name: &str,
) -> Result<(), EditError> {
    if let Some(locked) = get_subtree_range(sections, index).find(|i| sections[*i].info.locked) {
        return Err(EditError::Locked(locked));
    }
    let info = &sections[index].info;
    // A title's alias names the whole document explicitly.
    if info.is_whole_document && info.name == name {
        return Err(EditError::WholeDocument);
    }
    Ok(())
}

/// Applies an edit to the section at `index`. Appended items precede its subsections.
///
/// An edit of a section that is marked as removed restores its heading, but not its body.
pub fn edit_section<T: Clone>(
    sections: &mut [EditableSection<T>],
    index: usize,
    edit: EditKind,
    items: impl IntoIterator<Item = (ItemKind, T)>,
) {
    if matches!(edit, EditKind::Replace | EditKind::Clear) || sections[index].removed_by.is_some() {
        remove_body(sections, index);
    }
    let section = &mut sections[index];
    section.removed_by = (edit == EditKind::Clear).then_some(index);
    let converted_kind = section.get_converted_kind(edit);
    let items = items.into_iter().map(|(kind, text)| match kind {
        ItemKind::Paragraph | ItemKind::Bullet => (converted_kind.unwrap_or(kind), text),
        _ => (kind, text),
    });
    let body_end = section.body_end();
    section.items.splice(body_end..body_end, items);
}

/// Removes all but the heading and the surrounding blank lines of the section at `index`.
fn remove_body<T: Clone>(sections: &mut [EditableSection<T>], index: usize) {
    let subtree = get_subtree_range(sections, index);
    let is_document_end =
        sections.get(subtree.end).is_none_or(|next| !next.info.kind.is_document());
    let [section, subsections @ ..] = &mut sections[subtree] else { return };
    // The whitespace after the last subsection is what separates the next heading.
    if let Some(last) = subsections.last()
        && !is_document_end
        && (last.has_trailing_whitespace() || !section.has_trailing_whitespace())
    {
        section.items.truncate(section.body_end());
        section.items.extend_from_slice(&last.items[last.body_end()..]);
        section.info.closing_whitespace = last.info.closing_whitespace.clone();
    }
    section
        .items
        .retain(|(kind, _)| matches!(kind, ItemKind::Heading | ItemKind::TrailingWhitespace));
    // The other sections of a document still come from the same file.
    if !section.info.kind.is_document() {
        section.info.front_matter_paths = Cow::Borrowed("");
    }
    for subsection in subsections {
        subsection.removed_by = Some(index);
    }
}

/// Deletes the sections that [`edit_section`] has marked as removed.
pub fn drop_removed_sections<T>(sections: &mut Vec<EditableSection<T>>) {
    sections.retain(|section| section.removed_by.is_none());
}

/// The index of the first locked section, which prevents [`replace_all_sections`].
pub fn find_locked_section<T>(sections: &[EditableSection<T>]) -> Option<usize> {
    sections.iter().position(|section| section.info.locked)
}

/// Replaces everything except the session and context sections with `replacement`.
pub fn replace_all_sections<T>(
    sections: &mut Vec<EditableSection<T>>,
    replacement: EditableSection<T>,
) {
    sections.retain(|section| section.info.kind.is_field_section());
    sections.insert(0, replacement);
}

/// Inserts `section` and returns its index. Standard sections keep their required order. Any other
/// section, and any that is added to a document, is inserted last.
pub fn add_section<T>(
    sections: &mut Vec<EditableSection<T>>,
    section: EditableSection<T>,
) -> usize {
    let get_rank = |section: &EditableSection<T>| {
        let is_headed = section.info.kind == SectionKind::Headed;
        STANDARD_SECTIONS.iter().position(|(name, _)| is_headed && *name == section.info.name)
    };
    let rank = get_rank(&section);
    let index = sections
        .iter()
        .position(|other| {
            other.info.kind.is_field_section() || rank.is_some() && get_rank(other) > rank
        })
        .unwrap_or(sections.len());
    sections.insert(index, section);
    index
}

/// The flat form of `sections`, for [`write_layout`](crate::write_layout).
pub fn flatten_sections<'a, T>(
    sections: &'a [EditableSection<T>],
    convert_item: impl Fn(ItemKind, &'a T) -> LayoutItem<'a>,
) -> Vec<LayoutItem<'a>> {
    let item_count = sections.iter().map(|section| 1 + section.items.len()).sum();
    let mut items = Vec::with_capacity(item_count);
    for section in sections {
        items.push(LayoutItem::Section(section.info.map(|text| &**text)));
        items.extend(section.items.iter().map(|(kind, text)| convert_item(*kind, text)));
    }
    items
}

/// The editable form of `items`. `convert_item` receives each text item and its index in `items`.
pub fn group_sections<'a, T>(
    items: &[LayoutItem<'a>],
    convert_string: impl Fn(&'a str) -> Cow<'static, str>,
    convert_item: impl Fn(usize, TextItem<'a>) -> T,
) -> Vec<EditableSection<T>> {
    let mut sections: Vec<EditableSection<T>> = Vec::new();
    for (index, item) in items.iter().enumerate() {
        match (item, sections.last_mut()) {
            (LayoutItem::Section(info), _) => {
                sections.push(EditableSection::from_info(info.map(|text| convert_string(text))));
            }
            (LayoutItem::Text(text), Some(section)) => {
                section.items.push((text.kind, convert_item(index, *text)));
            }
            (LayoutItem::Text(_), None) => {}
        }
    }
    sections
}
