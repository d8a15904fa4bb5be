//! Validates overrides against a prompt. Shadowed overrides are validated too, so that an error
//! does not first appear when the override that shadows it is removed.

use alloc::collections::BTreeSet;

use prompt_layout::{
    EditError, LayoutItem, STANDARD_SECTIONS, SectionInfo, SectionKind, check_replacement,
    find_locked_section, get_standard_heading,
};

use super::builder::{Action, Overrides};
use super::error::{OverrideError, find_style};
use super::resolved::ResolvedOverrides;
use super::sections::SectionList;
use crate::render::metadata::PromptMetadata;

/// The error that `with` would return for one of `variants`, if no style is set.
pub(crate) fn check_variants<'a>(
    variants: impl Iterator<Item = &'a PromptMetadata>,
    overrides: &Overrides,
) -> Result<(), OverrideError> {
    // Variants often share a document, and splitting it requires a scan of its whole text.
    let mut checked_documents = BTreeSet::new();
    for metadata in variants {
        let items = metadata.items();
        if let [
            LayoutItem::Section(SectionInfo { kind: SectionKind::Unsplit, locked, .. }),
            text,
            ..,
        ] = &*items
            && !checked_documents.insert((*locked, text.as_str()))
        {
            continue;
        }
        resolve_overrides(metadata.name, &mut SectionList::new(&items), overrides)?;
    }
    Ok(())
}

pub(super) fn check_styles(
    metadata: &PromptMetadata,
    overrides: &Overrides,
) -> Result<(), OverrideError> {
    let mut styles = overrides.settings.iter().filter(|setting| setting.action == Action::Style);
    styles.try_for_each(|style| find_style(metadata.styles, &style.text).map(drop))
}

/// Resolves and validates `overrides`. It splits a document in `sections` if one names a section.
pub(super) fn resolve_overrides<'a>(
    prompt_name: &str,
    sections: &mut SectionList,
    overrides: &'a Overrides,
) -> Result<ResolvedOverrides<'a>, OverrideError> {
    if overrides.settings.iter().any(|setting| matches!(setting.action, Action::Edit(_))) {
        sections.split_document();
    }
    let resolved = ResolvedOverrides::new(overrides, sections.get_title_alias());
    check_replacements(prompt_name, sections, &resolved)?;
    check_section_names(prompt_name, sections, &resolved)?;
    Ok(resolved)
}

fn check_replacements(
    prompt_name: &str,
    SectionList(sections): &SectionList,
    overrides: &ResolvedOverrides<'_>,
) -> Result<(), OverrideError> {
    if let Some(setting) = overrides.system_prompt {
        return match find_locked_section(sections) {
            Some(index) => {
                Err(OverrideError::locked(prompt_name, setting, &sections[index].info.name))
            }
            None => Ok(()),
        };
    }
    for (index, section) in sections.iter().enumerate() {
        let replacement = overrides.get_replacement(&section.info.name);
        let Some(setting) = replacement.filter(|_| !section.info.kind.is_field_section()) else {
            continue;
        };
        check_replacement(sections, index, &setting.section).map_err(|error| match error {
            EditError::Locked(locked_index) => {
                OverrideError::locked(prompt_name, setting, &sections[locked_index].info.name)
            }
            EditError::WholeDocument => {
                OverrideError::whole_document(prompt_name, setting, !section.info.alias.is_empty())
            }
        })?;
    }
    Ok(())
}

fn check_section_names(
    prompt_name: &str,
    sections: &SectionList,
    overrides: &ResolvedOverrides<'_>,
) -> Result<(), OverrideError> {
    // A missing standard section is added, so only a custom name can be unknown.
    let is_custom = |name: &&str| get_standard_heading(name).is_none();
    let mut custom_names = overrides.by_section.keys().copied().filter(is_custom).peekable();
    if custom_names.peek().is_none() {
        return Ok(());
    }
    let iter_names = || sections.iter_editable().map(|info| &*info.name);
    let present: BTreeSet<&str> = iter_names().collect();
    let Some(unknown) = custom_names.find(|name| !present.contains(name)) else { return Ok(()) };
    let standard_names = STANDARD_SECTIONS.map(|(name, _)| name);
    let missing = standard_names.into_iter().filter(|name| !present.contains(name));
    let valid_names = sections.get_title_alias().into_iter().chain(iter_names()).chain(missing);
    Err(OverrideError::unknown_section(prompt_name, unknown, valid_names))
}
