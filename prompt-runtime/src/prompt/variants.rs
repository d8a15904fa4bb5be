//! Selects one of an enum's variants, by name or by the keywords in a message.

use core::cell::LazyCell;

use memchr::memmem::Finder;
use prompt_layout::{case_fold, is_same_word};

use crate::overrides::{OverrideError, Overrides};
use crate::overrides::{check_variants, find_style};
use crate::prompt::value::Prompt;
use crate::render::metadata::{PromptMetadata, Style};

/// The variant with the most keywords in `message`, then the first declared, else `default`.
pub fn detect(styles: &[Style], default: usize, message: &str) -> usize {
    let message = LazyCell::new(|| case_fold(message));
    let mut best = default;
    let mut best_match_count = 0;
    for (index, style) in styles.iter().enumerate() {
        if style.keywords.len() <= best_match_count {
            continue;
        }
        let match_count =
            style.keywords.iter().filter(|keyword| contains_keyword(&message, keyword)).count();
        if match_count > best_match_count {
            best = index;
            best_match_count = match_count;
        }
    }
    best
}

fn contains_keyword(message: &str, keyword: &str) -> bool {
    let is_word_boundary =
        |left: &str, right: &str| match (left.chars().next_back(), right.chars().next()) {
            (Some(left), Some(right)) => !is_same_word(left, right),
            _ => true,
        };
    let finder = Finder::new(keyword);
    let mut search_start = 0;
    // Not `find_iter`, which would skip a whole phrase that overlaps a partial one.
    while let Some(offset) =
        message.as_bytes().get(search_start..).and_then(|rest| finder.find(rest))
    {
        let offset = search_start + offset;
        if is_word_boundary(&message[..offset], keyword)
            && is_word_boundary(keyword, &message[offset + keyword.len()..])
        {
            return true;
        }
        search_start = offset + 1;
    }
    false
}

/// The style that `overrides` name, or else the one detected in `message`, with `overrides` applied.
pub fn choose<S, C>(
    variants_metadata: &'static [PromptMetadata],
    default: usize,
    overrides: &Overrides,
    message: &str,
) -> Result<Prompt<S, C>, OverrideError> {
    let styles = variants_metadata[default].styles;
    if let Some(name) = overrides.get_style() {
        return variants_metadata[find_style(styles, name)?].with(overrides);
    }
    // Overrides that are invalid for any selectable variant must fail for every message.
    if !overrides.is_empty() {
        let is_selectable = |metadata: &&PromptMetadata| {
            metadata.variant == default || !styles[metadata.variant].keywords.is_empty()
        };
        check_variants(variants_metadata.iter().filter(is_selectable), overrides)?;
    }
    variants_metadata[detect(styles, default, message)].with(overrides)
}
