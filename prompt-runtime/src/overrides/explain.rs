//! Describes the effect of overrides. Only a report computes this, so `with` stays fast.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use prompt_layout::{EditKind, LayoutItem};

use super::builder::{Action, Override, Overrides};
use super::error::find_style;
use super::resolved::{ResolvedOverrides, SectionOverrides};
use super::sections::{ItemText, SectionList};
use crate::render::metadata::PromptMetadata;

pub(crate) struct OverrideEffects {
    sections: SectionList,
    /// The overrides and session fields that have no effect, each with the reason.
    pub(crate) ignored: Vec<String>,
    /// Notes about the built-in sections that were removed, which have no row in a report.
    pub(crate) removal_notes: Vec<String>,
}

/// A built-in section that an override removed.
struct RemovedSection<'a> {
    name: String,
    cause: &'a Override,
}

impl OverrideEffects {
    pub(crate) fn new(metadata: &PromptMetadata, overrides: &Overrides) -> Self {
        let mut sections = SectionList::new(&metadata.items());
        sections.split_document();
        let resolved = ResolvedOverrides::new(overrides, sections.get_title_alias());
        let built_in_names: BTreeSet<String> =
            sections.iter_editable().map(|info| info.name.to_string()).collect();
        let built_in_fields = map_fields_to_sections(&sections);

        sections.edit_sections(&resolved);
        let mut removed = find_removed_sections(&sections, &resolved);
        removed.retain(|section| built_in_names.contains(&section.name));
        for section in sections.0.iter_mut().filter(|section| !section.info.kind.is_field_section())
        {
            if let Some(settings) = resolved.by_section.get(&*section.info.name) {
                section.info.origin = describe_origin(&section.info.origin, settings).into();
            }
        }
        sections.finish_edits(&resolved);

        let removal_causes =
            removed.iter().map(|section| (&*section.name, section.cause)).collect();
        let analysis = IgnoredAnalysis { metadata, resolved, built_in_names, removal_causes };
        let mut ignored: Vec<String> = overrides
            .settings
            .iter()
            .filter_map(|setting| analysis.describe_setting(setting))
            .collect();
        ignored.extend(overrides.blank_settings.iter().map(describe_blank_setting));
        let remaining_fields = map_fields_to_sections(&sections);
        for (field, section_name) in built_in_fields {
            if !remaining_fields.contains_key(field) {
                ignored.extend(analysis.describe_unused_field(field, &section_name));
            }
        }
        Self { sections, ignored, removal_notes: describe_removals(&removed) }
    }

    /// The overridden prompt, with the overrides included in its sections' origins.
    pub(crate) fn to_items(&self) -> Vec<LayoutItem<'_>> {
        self.sections.to_items()
    }
}

/// The inputs that determine why an override or a session field has no effect.
struct IgnoredAnalysis<'a> {
    metadata: &'a PromptMetadata,
    resolved: ResolvedOverrides<'a>,
    built_in_names: BTreeSet<String>,
    removal_causes: BTreeMap<&'a str, &'a Override>,
}

impl IgnoredAnalysis<'_> {
    fn describe_setting(&self, setting: &Override) -> Option<String> {
        Some(format!("{setting}{} {}", format_excerpt(&setting.text), self.find_reason(setting)?))
    }

    fn find_reason(&self, setting: &Override) -> Option<String> {
        let PromptMetadata { name: prompt_name, styles, variant, .. } = self.metadata;
        if let Some(other) = self.resolved.find_overriding(setting) {
            if other.action == Action::SystemPrompt && setting.action != Action::SystemPrompt {
                return Some(format!("is overridden by {other}, which replaces every section"));
            }
            return Some(format!(
                "is overridden by a later {other}{}",
                format_excerpt(&other.text)
            ));
        }
        let name = self.resolved.get_target_name(setting);
        match setting.action {
            Action::Style if find_style(styles, &setting.text) != Ok(*variant) => {
                Some(format!("is read only by `choose`, and `with` was called on {prompt_name}"))
            }
            Action::Edit(EditKind::Clear) if !self.built_in_names.contains(name) => {
                Some(format!("names a section that {prompt_name} does not have"))
            }
            _ => None,
        }
    }

    fn describe_unused_field(&self, field: &str, section_name: &str) -> Option<String> {
        let removal_cause = self.removal_causes.get(section_name).copied();
        let cause = removal_cause.or_else(|| self.resolved.get_replacement(section_name))?;
        Some(format!(
            "the session field `{field}` is unused, because {cause} removed the text of \
             `{section_name}`"
        ))
    }
}

fn describe_blank_setting(setting: &Override) -> String {
    if setting.action == Action::Edit(EditKind::Clear) {
        return "`clear` has a blank section name, so it is unset".into();
    }
    format!("{setting} is blank, so it is unset")
}

/// Maps each session field that `sections` use to the name of the first section that uses it.
fn map_fields_to_sections(sections: &SectionList) -> BTreeMap<&'static str, String> {
    let mut fields = BTreeMap::new();
    for section in &sections.0 {
        for (_, text) in &section.items {
            let ItemText::BuiltIn(item) = text else { continue };
            for field in
                item.dynamic.iter().flat_map(|dynamic| dynamic.field_names.split_whitespace())
            {
                fields.entry(field).or_insert_with(|| section.info.name.to_string());
            }
        }
    }
    fields
}

fn find_removed_sections<'a>(
    SectionList(sections): &SectionList,
    overrides: &ResolvedOverrides<'a>,
) -> Vec<RemovedSection<'a>> {
    let editable = sections.iter().filter(|section| !section.info.kind.is_field_section());
    let removed = editable.filter_map(|section| {
        let cause = match overrides.system_prompt {
            Some(setting) => setting,
            None => overrides.get_replacement(&sections[section.removed_by?].info.name)?,
        };
        Some(RemovedSection { name: section.info.name.to_string(), cause })
    });
    removed.collect()
}

/// One note for each key that removed sections.
fn describe_removals(removed: &[RemovedSection<'_>]) -> Vec<String> {
    let mut names_by_key: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for section in removed {
        names_by_key.entry(section.cause.key).or_default().push(&section.name);
    }
    let describe =
        |(key, names): (&str, Vec<&str>)| format!("Removed by `{key}`: `{}`.", names.join("`, `"));
    names_by_key.into_iter().map(describe).collect()
}

/// The start of an override's `text`, which distinguishes it from another with the same key.
fn format_excerpt(text: &str) -> String {
    const MAX_EXCERPT_BYTES: usize = 40;
    // Trimming would scan all surrounding whitespace again for each override that this one shadows.
    let text = text[..text.floor_char_boundary(4096)].trim();
    let (start, rest) = text.split_at(text.floor_char_boundary(MAX_EXCERPT_BYTES));
    let start = start.split_whitespace().collect::<Vec<_>>().join(" ");
    match (&*start, rest) {
        ("", _) => String::new(),
        (excerpt, "") => format!(" (\"{excerpt}\")"),
        (excerpt, _) => format!(" (\"{excerpt}...\")"),
    }
}

fn describe_origin(built_in_origin: &str, settings: &SectionOverrides<'_>) -> String {
    let mut origins = Vec::new();
    match (settings.replacement, built_in_origin) {
        (None, "") => {}
        (None, _) => origins.push(built_in_origin.to_string()),
        (Some(setting), "") => origins.push(format!("override {setting}")),
        (Some(setting), _) => {
            origins.push(format!("override {setting} (in place of {built_in_origin})"));
        }
    }
    let mut seen_keys = BTreeSet::new();
    let appends = settings.appends.iter().filter(|setting| seen_keys.insert(setting.key));
    origins.extend(appends.map(|setting| format!("override {setting}")));
    origins.join(" + ")
}
