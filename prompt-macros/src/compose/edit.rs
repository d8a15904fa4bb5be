//! Applies a prompt's entries to its sections. The edit rules are in `prompt_layout`.

use std::collections::BTreeSet;

use proc_macro2::Span;
use prompt_layout::{
    EditError, EditKind, EditableSection, ItemKind, SectionKind, add_section, check_replacement,
    drop_removed_sections, edit_section, find_locked_section, find_section, format_suggestion,
    get_standard_heading, get_subtree_range, replace_all_sections,
};

use super::arena::{TailState, TemplateArena};
use super::document::{self, OpaqueDocument};
use super::model::ResolvedPrompt;
use super::tail;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::lint::Levels;
use crate::parse::{Entry, EntryKey, TextSource};
use crate::template::Tier;

pub(super) struct Editor<'a> {
    pub(super) resolved: &'a mut ResolvedPrompt,
    pub(super) arena: &'a mut TemplateArena,
    pub(super) levels: &'a Levels,
    /// Whether the entries edit the sections of a parent or an enum.
    pub(super) has_base: bool,
    /// False for a variant, because all variants have one context template.
    pub(super) can_have_tail: bool,
    pub(super) diagnostics: &'a mut Diagnostics,
}

impl Editor<'_> {
    pub(super) fn apply_entries(&mut self, entries: Vec<Entry>) {
        let mut first_is_document = None;
        let mut edited_names = BTreeSet::new();
        for mut entry in entries {
            if entry.appends && !self.has_base {
                let help = "write `:`, or extend a prompt with `struct Child: Parent;`";
                self.diagnostics.error(
                    entry.span,
                    "`+=` adds to a parent's section, and this prompt has no parent",
                    help,
                );
                entry.appends = false;
            }
            let is_document = entry.key == EntryKey::Document && !entry.appends;
            let items = if is_document
                && self.can_have_tail
                && self.arena.tail == TailState::AwaitingDocument
            {
                let head =
                    tail::compile_document(&entry, self.levels, self.arena, self.diagnostics);
                head.map(|id| (ItemKind::Body, id)).into_iter().collect()
            } else {
                self.compile_items(&entry)
            };
            let front_matter_paths = self.arena.take_front_matter_paths();
            let edited_index = match &entry.key {
                _ if *first_is_document.get_or_insert(is_document) != is_document => {
                    Err(Diagnostic::new(
                        entry.span,
                        "`document` replaces all sections, so it cannot be combined with one",
                        "move this text into the document, or write sections and no `document`",
                    ))
                }
                EntryKey::Document if is_document => self.replace_document(entry.span, &items),
                EntryKey::Document => self.append_to_document(&entry, items),
                EntryKey::Section { name, heading } => {
                    self.edit_by_name(&entry, name, heading, items, &edited_names)
                }
            };
            match edited_index {
                Ok(index) => {
                    edited_names.insert(self.resolved.sections[index].info.name.to_string());
                    self.finish_entry(&entry, index, &front_matter_paths);
                }
                Err(error) => {
                    self.diagnostics.push(error);
                    self.resolved.is_incomplete = true;
                }
            }
        }
        drop_removed_sections(&mut self.resolved.sections);
    }

    fn compile_items(&mut self, entry: &Entry) -> Vec<(ItemKind, usize)> {
        let mut items = Vec::new();
        for item in &entry.items {
            let levels = self.levels.then(&entry.levels).then(&item.levels);
            let mut compile = |text| {
                self.arena.compile_template(text, Tier::Session, levels.clone(), self.diagnostics)
            };
            match &item.answer {
                Some(response) => items.extend([
                    (ItemKind::User, compile(&item.text)),
                    (ItemKind::Assistant, compile(response)),
                ]),
                None if entry.is_list => items.push((ItemKind::Bullet, compile(&item.text))),
                None => items.push((ItemKind::Paragraph, compile(&item.text))),
            }
        }
        items
    }

    fn replace_document(
        &mut self,
        span: Span,
        items: &[(ItemKind, usize)],
    ) -> Result<usize, Diagnostic> {
        let sections = &mut self.resolved.sections;
        if let Some(index) = find_locked_section(sections) {
            return Err(describe_locked_section(span, &sections[index].info.name));
        }
        let mut document = EditableSection::new(SectionKind::Unsplit, "document", "");
        document.items = items.iter().map(|(_, id)| (ItemKind::Body, *id)).collect();
        replace_all_sections(sections, document);
        Ok(0)
    }

    fn append_to_document(
        &mut self,
        entry: &Entry,
        items: Vec<(ItemKind, usize)>,
    ) -> Result<usize, Diagnostic> {
        self.split_document(entry.span)?;
        let sections = &mut self.resolved.sections;
        let is_in_document = |section: &EditableSection<usize>| {
            section.info.kind.is_document() && section.removed_by.is_none()
        };
        let Some(index) = sections.iter().rposition(is_in_document) else {
            return Err(Diagnostic::new(
                entry.span,
                "there is no document to add to",
                "add to a section, as in `instructions += [..]`",
            ));
        };
        let items = document::split_added_paragraph(items, self.arena);
        edit_section(sections, index, EditKind::AppendParagraph, items);
        sections[..index].iter_mut().for_each(|section| section.info.locked |= entry.locked);
        Ok(index)
    }

    fn edit_by_name(
        &mut self,
        entry: &Entry,
        name: &str,
        heading: &str,
        mut items: Vec<(ItemKind, usize)>,
        edited_names: &BTreeSet<String>,
    ) -> Result<usize, Diagnostic> {
        self.split_document(entry.span)?;
        let sections = &mut self.resolved.sections;
        let index = match find_section(sections, name) {
            Some(index) => index,
            None => {
                check_new_section(entry.span, sections, name, entry.appends)?;
                let section =
                    EditableSection::new(SectionKind::Headed, name.to_owned(), heading.to_owned());
                add_section(sections, section)
            }
        };
        let edit = if entry.appends { EditKind::Append } else { EditKind::Replace };
        if edit == EditKind::Replace {
            check_replacement(sections, index, name)
                .map_err(|error| describe_edit_error(entry.span, error, sections, index, name))?;
            check_edit_order(entry.span, sections, index, edited_names)?;
        }
        let section = &sections[index];
        if section.info.kind.is_document() && section.get_converted_kind(edit).is_none() {
            items = document::split_added_paragraph(items, self.arena);
        }
        edit_section(sections, index, edit, items);
        Ok(index)
    }

    fn split_document(&mut self, span: Span) -> Result<(), Diagnostic> {
        document::split_document(&mut self.resolved.sections, self.arena).map_err(
            |OpaqueDocument| {
                let message = "the document is a constant, so the macro cannot read its headings";
                Diagnostic::new(span, message, r#"load it with `document: verbatim(file("path"))`"#)
            },
        )
    }

    /// Records the origin and the lock of the section at `index`, which `entry` has edited.
    fn finish_entry(&mut self, entry: &Entry, index: usize, front_matter_paths: &str) {
        let ResolvedPrompt { name: prompt_name, sections, entries, .. } = &mut *self.resolved;
        let origin = match &entry.items[..] {
            [only] if let TextSource::File { path, .. } = &only.text => {
                format!("{prompt_name} ({path})")
            }
            _ => prompt_name.clone(),
        };
        let info = &mut sections[index].info;
        if entry.appends && !info.origin.is_empty() {
            info.origin = format!("{} + {origin}", info.origin).into();
        } else {
            info.origin = origin.into();
        }
        info.front_matter_paths.to_mut().push_str(front_matter_paths);
        entries.insert(info.name.to_string(), (entry.span, self.levels.then(&entry.levels)));
        if entry.locked {
            let subtree = get_subtree_range(sections, index);
            sections[subtree].iter_mut().for_each(|section| section.info.locked = true);
        }

        // A literal document stays unsplit until an edit needs its sections, which compiles faster.
        let section = &sections[index];
        if section.info.kind == SectionKind::Unsplit
            && section
                .items
                .iter()
                .any(|(_, id)| document::requires_split(&self.arena.templates[*id]))
        {
            // A document that requires a split is never a single constant.
            _ = document::split_document(sections, self.arena);
        }
    }
}

/// Checks that an entry may add the section `name`, which `sections` does not contain.
fn check_new_section(
    span: Span,
    sections: &[EditableSection<usize>],
    name: &str,
    is_append: bool,
) -> Result<(), Diagnostic> {
    // An unsplit document failed to load, which has been reported, so its headings are unknown.
    let is_unsplit = sections.iter().any(|section| section.info.kind == SectionKind::Unsplit);
    if is_unsplit || get_standard_heading(name).is_some() {
        return Ok(());
    }
    // A document's headings can be renamed without any change to the Rust source.
    let has_document = sections.iter().any(|section| section.info.kind.is_document());
    let (message, hint) = match (has_document, is_append) {
        (true, false) => (format!("the document has no section `{name}` to replace"), "`+=`"),
        (false, true) => (format!("there is no section `{name}` to add to"), "`:`"),
        (true, true) | (false, false) => return Ok(()),
    };
    let editable = sections.iter().filter(|section| !section.info.kind.is_field_section());
    let names = editable.flat_map(|section| [&*section.info.name, &*section.info.alias]);
    let suggestion = format_suggestion(name, names.filter(|name| !name.is_empty()));
    Err(Diagnostic::new(span, message, format!("{suggestion} ({hint} adds a new section)")))
}

/// Checks that replacing the section at `index` discards no text of an earlier entry.
fn check_edit_order(
    span: Span,
    sections: &[EditableSection<usize>],
    index: usize,
    edited_names: &BTreeSet<String>,
) -> Result<(), Diagnostic> {
    let subsections = &sections[get_subtree_range(sections, index)][1..];
    let mut names = subsections.iter().map(|section| &*section.info.name);
    match names.find(|name| edited_names.contains(*name)) {
        Some(name) => Err(Diagnostic::new(
            span,
            format!("this replaces the subsection `{name}`, which an earlier entry edits"),
            format!("move this entry before the one for `{name}`"),
        )),
        None => Ok(()),
    }
}

fn describe_edit_error(
    span: Span,
    error: EditError,
    sections: &[EditableSection<usize>],
    index: usize,
    name: &str,
) -> Diagnostic {
    match error {
        EditError::Locked(locked_index) if locked_index == index => {
            describe_locked_section(span, name)
        }
        EditError::Locked(locked_index) => Diagnostic::new(
            span,
            format!(
                "`{name}` cannot be replaced, because its subsection `{}` is locked",
                sections[locked_index].info.name
            ),
            "add to it with `+=`, or replace its other subsections by name",
        ),
        EditError::WholeDocument => {
            let has_title = !sections[index].info.alias.is_empty();
            let qualifier = if has_title { " after its title" } else { "" };
            Diagnostic::new(
                span,
                format!("the document has no headings{qualifier}, so this would replace all of it"),
                "write `document: ..` to replace it, or `identity += ..` to add to it",
            )
        }
    }
}

fn describe_locked_section(span: Span, name: &str) -> Diagnostic {
    Diagnostic::new(
        span,
        format!("`{name}` is locked, so it cannot be replaced"),
        "add to it with `+=`",
    )
}
