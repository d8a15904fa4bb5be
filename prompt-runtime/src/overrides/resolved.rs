//! Resolves precedence among overrides, section by section.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use prompt_layout::EditKind;

use super::builder::{Action, Override, Overrides};

#[derive(Default)]
pub(super) struct ResolvedOverrides<'a> {
    /// The keys are section names, never aliases.
    pub(super) by_section: BTreeMap<&'a str, SectionOverrides<'a>>,
    pub(super) extra: Option<&'a Override>,
    pub(super) system_prompt: Option<&'a Override>,
    style: Option<&'a Override>,
    /// The alias of `identity`, if the prompt is a document with a title.
    title_alias: Option<&'a str>,
}

#[derive(Default)]
pub(super) struct SectionOverrides<'a> {
    /// The last override that replaces or clears the section.
    pub(super) replacement: Option<&'a Override>,
    pub(super) appends: Vec<&'a Override>,
}

impl<'a> ResolvedOverrides<'a> {
    pub(super) fn new(overrides: &'a Overrides, title_alias: Option<&str>) -> Self {
        let mut resolved = Self::default();
        for setting in &overrides.settings {
            if title_alias == Some(&*setting.section) {
                resolved.title_alias = Some(&setting.section);
            }
            match setting.action {
                Action::Edit(kind) => {
                    let name = resolved.get_target_name(setting);
                    let section = resolved.by_section.entry(name).or_default();
                    match kind {
                        EditKind::Replace | EditKind::Clear => section.replacement = Some(setting),
                        EditKind::Append | EditKind::AppendParagraph => {
                            section.appends.push(setting)
                        }
                    }
                }
                Action::Extra => resolved.extra = Some(setting),
                Action::SystemPrompt => resolved.system_prompt = Some(setting),
                Action::Style => resolved.style = Some(setting),
            }
        }
        resolved
    }

    /// The name of the section that `setting` edits, with an alias resolved.
    pub(super) fn get_target_name<'s>(&self, setting: &'s Override) -> &'s str {
        if self.title_alias == Some(&*setting.section) { "identity" } else { &setting.section }
    }

    /// The override that replaces or clears the section `name`.
    pub(super) fn get_replacement(&self, name: &str) -> Option<&'a Override> {
        self.by_section.get(name)?.replacement
    }

    /// The override that takes precedence over `setting`, if there is one.
    pub(super) fn find_overriding(&self, setting: &Override) -> Option<&'a Override> {
        let effective = match setting.action {
            Action::Style => self.style,
            _ if self.system_prompt.is_some() => self.system_prompt,
            Action::Edit(EditKind::Replace | EditKind::Clear) => {
                self.get_replacement(self.get_target_name(setting))
            }
            Action::Extra => self.extra,
            Action::Edit(_) | Action::SystemPrompt => None,
        };
        effective.filter(|effective| !core::ptr::eq(*effective, setting))
    }
}

impl<'a> SectionOverrides<'a> {
    /// The effective overrides, in the order in which they are applied.
    pub(super) fn iter(&self) -> impl Iterator<Item = &'a Override> {
        self.replacement.into_iter().chain(self.appends.iter().copied())
    }
}
