//! Compares two system prompts section by section, and describes the difference to the model.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use prompt_layout::{find_headings, is_blank};
use xxhash_rust::xxh3::xxh3_64;

use super::update_tag::write_update;

/// What a comparison needs of a section, which is the text from one heading to the next.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct SectionDigest {
    /// How an update refers to the section. It is unique in its prompt.
    pub(crate) label: String,
    /// The heading's level, or 0 for the text before the first heading.
    pub(crate) level: u8,
    pub(crate) hash: u64,
}

/// A system prompt, split at its headings.
pub(super) struct SplitPrompt<'a> {
    text: &'a str,
    pub(super) digests: Vec<SectionDigest>,
    /// Without trailing whitespace, which depends on the next section.
    texts: Vec<&'a str>,
}

impl<'a> SplitPrompt<'a> {
    pub(super) fn parse(text: &'a str) -> Self {
        let headings = find_headings(text);
        let get_start = |index: usize| headings.get(index).map_or(text.len(), |h| h.range.start);
        let mut list = Self { text, digests: Vec::new(), texts: Vec::new() };
        let preamble = &text[..get_start(0)];
        if !is_blank(preamble) {
            list.push("the text before the first heading".into(), 0, preamble);
        }
        let mut occurrences: BTreeMap<&str, usize> = BTreeMap::new();
        for (index, heading) in headings.iter().enumerate() {
            let title = text[heading.range.clone()].lines().next().unwrap_or_default().trim();
            let occurrence = occurrences.entry(title).or_default();
            *occurrence += 1;
            let label = match *occurrence {
                1 => format!("the section \"{title}\""),
                number => format!("the section \"{title}\" (number {number} with that heading)"),
            };
            list.push(label, heading.level, &text[heading.range.start..get_start(index + 1)]);
        }
        list
    }

    fn push(&mut self, label: String, level: u8, text: &'a str) {
        let text = text.trim_end();
        self.digests.push(SectionDigest { label, level, hash: xxh3_64(text.as_bytes()) });
        self.texts.push(text);
    }

    /// Returns the updates that turn the `old` sections into these. It is empty if they are equal.
    pub(super) fn describe_changes(&self, old: &[SectionDigest]) -> String {
        let mut old_indexes: BTreeMap<&str, usize> = BTreeMap::new();
        for (index, section) in old.iter().enumerate() {
            old_indexes.insert(&section.label, index);
        }
        let mut is_retained = alloc::vec![false; old.len()];
        let mut has_unchanged_section = false;
        for section in &self.digests {
            if let Some(&index) = old_indexes.get(section.label.as_str()) {
                is_retained[index] = true;
                has_unchanged_section |= old[index].hash == section.hash;
            }
        }
        let mut out = String::new();
        if !has_unchanged_section && !self.digests.is_empty() {
            let text = self.text.trim_end();
            write_update(&mut out, format!("This replaces the whole system prompt:\n\n{text}"));
            return out;
        }

        // A reader takes a section to include its subsections, which are compared separately.
        let describe_old = |index: usize| {
            let SectionDigest { label, level, .. } = &old[index];
            let mut subsections =
                (index + 1..old.len()).take_while(|&next| *level > 0 && old[next].level > *level);
            let has_subsections = subsections.any(|next| is_retained[next]);
            let exception = if has_subsections { ", but not its subsections" } else { "" };
            format!("{label} of the system prompt{exception}")
        };
        for index in (0..old.len()).filter(|&index| !is_retained[index]) {
            write_update(&mut out, format!("This removes {}.", describe_old(index)));
        }
        let mut min_old_index = 0;
        for (index, (section, text)) in self.digests.iter().zip(&self.texts).enumerate() {
            let describe_position = || match index {
                0 => String::from("at the start"),
                _ => format!("after {}", self.digests[index - 1].label),
            };
            let Some(&old_index) = old_indexes.get(section.label.as_str()) else {
                let position = describe_position();
                write_update(
                    &mut out,
                    format!("This is added to the system prompt, {position}:\n\n{text}"),
                );
                continue;
            };
            if old_index < min_old_index {
                let line = format!(
                    "This moves {}: it is now {}.",
                    describe_old(old_index),
                    describe_position()
                );
                write_update(&mut out, line);
            }
            min_old_index = min_old_index.max(old_index);
            if old[old_index].hash != section.hash {
                write_update(
                    &mut out,
                    format!("This replaces {}:\n\n{text}", describe_old(old_index)),
                );
            }
        }
        out
    }
}
