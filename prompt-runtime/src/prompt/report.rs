//! The report of a prompt's sections, tiers and overrides.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use prompt_layout::{LayoutItem, SectionKind, estimated_tokens, layout_to_string};
use xxhash_rust::xxh3::xxh3_64;

use super::field_advice::describe_field_uses;
use crate::overrides::{OverriddenPrompt, OverrideEffects, Overrides};
use crate::render::metadata::PromptMetadata;
use crate::render::rendered::Tier;

/// Each section's tier, size, fingerprint and origin; what ended the prefix, and how much static
/// text follows each session field; and what overrides did. `Display` prints it as a table. Sizes are those of the template, before any values.
///
/// ```
/// use prompt_runtime::{Tier, prompt};
///
/// prompt! {
///     struct Clerk;
///     identity: "You are a clerk.",
///     instructions: ["Call the customer {{ name }}."],
///     session: { name: &str },
/// }
///
/// let report = Clerk.report();
/// assert_eq!(report.sections()[1].tier, Tier::Session);
/// assert!(report.to_string().contains("The prefix ends before `{{ name }}` in `instructions`."));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    title: String,
    sections: Vec<SectionReport>,
    ignored: Vec<String>,
    notes: Vec<String>,
}

/// One row of a [`Report`].
///
/// ```
/// # prompt_runtime::prompt! { struct Clerk; identity: "You are a clerk.", instructions: ["Be brief."] }
/// let report = Clerk.report();
/// let largest = report.sections().iter().max_by_key(|section| section.bytes);
/// assert_eq!(largest.map(|section| section.name.as_str()), Some("identity"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SectionReport {
    /// The name that overrides use for it.
    pub name: String,
    /// The tier that its end is in. A document's section may start in the prefix and leave it.
    pub tier: Tier,
    /// Its size, heading included.
    pub bytes: usize,
    /// A quarter of `bytes`, rounded up.
    pub estimated_tokens: usize,
    /// XXH3-64 of its text.
    pub fingerprint: u64,
    /// The prompts, files and overrides that contributed to it.
    pub origin: String,
    /// Whether it can only be added to.
    pub locked: bool,
}

impl Report {
    pub(crate) fn new(
        metadata: &'static PromptMetadata,
        overridden: Option<&OverriddenPrompt>,
    ) -> Self {
        let no_overrides = Overrides::new();
        let effects = OverrideEffects::new(
            metadata,
            overridden.map_or(&no_overrides, |overridden| &overridden.overrides),
        );
        let items = effects.to_items();
        let iter_sections = || items.iter().filter_map(LayoutItem::as_section);
        let mut starts = alloc::vec![0; iter_sections().count()];
        let (template, layout) = layout_to_string(&items, &mut starts);
        let prefix = layout.prefix(&template);

        let ends = starts.iter().skip(1).copied().chain([template.len()]);
        let sections = iter_sections().zip(&starts).zip(ends).map(|((section, &start), end)| {
            let text = template.get(start..end.min(template.len())).unwrap_or_default().trim_end();
            let tier = match section.kind {
                SectionKind::Context => Tier::Context,
                SectionKind::Session => Tier::Session,
                _ if start + text.len() <= prefix.len() => Tier::Prefix,
                _ => Tier::Session,
            };
            SectionReport {
                name: section.name.into(),
                tier,
                bytes: text.len(),
                estimated_tokens: estimated_tokens(text.len()),
                fingerprint: xxh3_64(text.as_bytes()),
                origin: section.origin.into(),
                locked: section.locked,
            }
        });
        let sections: Vec<SectionReport> = sections.collect();

        let mut notes = effects.removal_notes.clone();
        notes.extend(describe_front_matter(&metadata.items()));
        notes.extend(describe_prefix_end(&items));
        let is_split = |(section, start): &(&SectionReport, &usize)| {
            section.tier == Tier::Session && **start < prefix.len()
        };
        notes.extend(sections.iter().zip(&starts).find(is_split).map(|(section, start)| {
            format!(
                "The first {} bytes of `{}` are in the prefix.",
                prefix.len() - start,
                section.name
            )
        }));
        notes.extend(describe_field_uses(&items));
        if overridden.is_some() {
            let find_section_at =
                |offset| starts.iter().rposition(|&start| start <= offset).map(|i| &sections[i]);
            notes.push(describe_divergence(metadata.prefix.as_str(), prefix, find_section_at));
        }
        let title = format!(
            "{}: a prefix of {} bytes, about {} tokens, fingerprint {:#018x}",
            metadata.name,
            prefix.len(),
            estimated_tokens(prefix.len()),
            xxh3_64(prefix.as_bytes()),
        );
        Self { title, sections, ignored: effects.ignored, notes }
    }

    /// The sections and blocks, in order.
    pub fn sections(&self) -> &[SectionReport] {
        &self.sections
    }

    /// A sentence, with the reason, for each override that had no effect and each session field
    /// that overrides removed from the prompt. Show them to the author of the config.
    ///
    /// ```
    /// # use prompt_runtime::Overrides;
    /// # prompt_runtime::prompt! { struct Clerk; identity: "You are a clerk.", instructions: ["Be brief."] }
    /// let custom = Clerk.with(&Overrides::new().role("You audit.").system_prompt("Say no."))?;
    /// assert_eq!(
    ///     custom.report().ignored(),
    ///     [r#"`role` ("You audit.") is overridden by `system_prompt`, which replaces every section"#],
    /// );
    /// # Ok::<(), prompt_runtime::OverrideError>(())
    /// ```
    pub fn ignored(&self) -> &[String] {
        &self.ignored
    }
}

fn describe_front_matter(items: &[LayoutItem<'_>]) -> Option<String> {
    let sections = items.iter().filter_map(LayoutItem::as_section);
    let paths: BTreeSet<&str> = sections.flat_map(|info| info.front_matter_paths.lines()).collect();
    if paths.is_empty() {
        return None;
    }
    Some(format!("Front matter was removed from `{}`.", Vec::from_iter(paths).join("`, `")))
}

fn describe_prefix_end(items: &[LayoutItem<'_>]) -> Option<String> {
    let mut name = "";
    for item in items {
        match (item, item.as_dynamic()) {
            (LayoutItem::Section(section), _) if section.kind.is_field_section() => break,
            (LayoutItem::Section(section), _) => name = section.name,
            (_, Some(dynamic)) => {
                return Some(format!(
                    "The prefix ends before `{}` in `{name}`.",
                    dynamic.interpolation
                ));
            }
            (_, None) => {}
        }
    }
    None
}

fn describe_divergence<'a>(
    built_in: &str,
    prefix: &str,
    find_section_at: impl Fn(usize) -> Option<&'a SectionReport>,
) -> String {
    if prefix == built_in {
        return "The prefix is the built-in one, so it shares that cache entry.".into();
    }
    let common_len = built_in.bytes().zip(prefix.bytes()).take_while(|(a, b)| a == b).count();
    let common_len = prefix.floor_char_boundary(common_len);
    if common_len == prefix.len() {
        return format!(
            "The prefix is the first {common_len} of the built-in {} bytes.",
            built_in.len()
        );
    }
    let next_content = prefix.len() - prefix[common_len..].trim_start().len();
    let location = find_section_at(next_content).map(|section| format!(", in `{}`", section.name));
    format!(
        "The prefix leaves the built-in one after {common_len} of {} bytes{}. The cache matches no further.",
        built_in.len(),
        location.unwrap_or_default(),
    )
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.sections.iter().map(|section| section.name.chars().count());
        let width = names.max().unwrap_or(0).clamp("section".len(), 40);
        write!(
            f,
            "{}\n\n{:width$}  tier       bytes  tokens  {:18}  from",
            self.title, "section", "fingerprint"
        )?;
        for section in &self.sections {
            let SectionReport { name, bytes, estimated_tokens, fingerprint, origin, .. } = section;
            let tier = section.tier;
            let lock = if section.locked { ", locked" } else { "" };
            write!(
                f,
                "\n{name:width$}  {tier:7}  {bytes:7}  {estimated_tokens:6}  {fingerprint:#018x}  {origin}{lock}"
            )?;
        }
        if !(self.ignored.is_empty() && self.notes.is_empty()) {
            f.write_str("\n")?;
        }
        self.ignored.iter().try_for_each(|reason| write!(f, "\nIgnored: {reason}."))?;
        self.notes.iter().try_for_each(|note| write!(f, "\n{note}"))
    }
}
