//! A prompt with overrides applied, and its tiers and fingerprints recomputed.

use alloc::string::String;
use alloc::vec::Vec;

use prompt_layout::{LayoutItem, layout_to_string};
use xxhash_rust::xxh3::xxh3_64;

use super::builder::Overrides;
use super::check::{check_styles, resolve_overrides};
use super::error::OverrideError;
use super::sections::SectionList;
use crate::render::metadata::PromptMetadata;
use crate::render::shared_text::{CachedText, SharedText};

pub(crate) struct OverriddenPrompt {
    pub(crate) overrides: Overrides,
    sections: SectionList,
    pub(crate) prefix: SharedText,
    pub(crate) template: String,
    pub(crate) template_fingerprint: u64,
}

impl OverriddenPrompt {
    pub(crate) fn new(
        metadata: &'static PromptMetadata,
        overrides: Overrides,
    ) -> Result<Self, OverrideError> {
        check_styles(metadata, &overrides)?;
        let mut sections = SectionList::new(&metadata.items());
        let resolved = resolve_overrides(metadata.name, &mut sections, &overrides)?;
        sections.edit_sections(&resolved);
        sections.finish_edits(&resolved);

        let (template, layout) = layout_to_string(&sections.to_items(), &mut []);
        let separator = layout.get_prefix_separator(&template);
        let prefix = match layout.prefix(&template) {
            // Reusing the static prefix also reuses its cached JSON encoding.
            unchanged
                if unchanged == metadata.prefix.as_str()
                    && separator == metadata.prefix.context_separator.as_deref() =>
            {
                SharedText::Static(&metadata.prefix)
            }
            changed => {
                let mut prefix = CachedText::with_seed(String::from(changed).into(), 0);
                prefix.context_separator = separator.map(|text| String::from(text).into());
                prefix.into()
            }
        };
        let template_fingerprint = if prefix.as_str().len() == template.len() {
            prefix.fingerprint()
        } else {
            xxh3_64(template.as_bytes())
        };
        Ok(Self { overrides, sections, prefix, template, template_fingerprint })
    }

    pub(crate) fn to_items(&self) -> Vec<LayoutItem<'_>> {
        self.sections.to_items()
    }
}
