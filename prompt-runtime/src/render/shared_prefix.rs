//! Moves the text that depends only on `#[shared]` fields from the session to the prefix.
//!
//! The boundary is computed from a layout that stops at the first use of another field. It
//! therefore cannot depend on that field's value, not even on whether the value is blank.

use alloc::string::String;
use alloc::vec::Vec;

use prompt_layout::{
    BlankLineFinder, ItemKind, LayoutItem, SEPARATOR, TextItem, TrimLimits, is_blank,
};

use super::shared_text::{CachedText, SharedText};

/// Represents the unshared text, so that the layout keeps the whitespace before it.
const PLACEHOLDER: char = 'x';

/// `items`, with the text of the last one replaced by a placeholder from `offset` on.
pub(super) fn truncate_items<'a>(
    items: &[LayoutItem<'a>],
    offset: usize,
    buffer: &'a mut String,
) -> Vec<LayoutItem<'a>> {
    let mut truncated = items.to_vec();
    if let Some(LayoutItem::Text(item)) = truncated.last_mut() {
        // If the rest of such an item is blank, no blank line follows its last paragraph.
        if !matches!(item.kind, ItemKind::Bullet | ItemKind::User) {
            buffer.push_str(&item.text[..offset]);
        }
        buffer.push(PLACEHOLDER);
        let trim_limits = TrimLimits { start: item.trim_limits.start, end: 0 };
        *item = TextItem { text: buffer, trim_limits, ..*item };
    }
    truncated
}

/// The length of `text`, the layout of `truncated`, up to its last blank line.
pub(super) fn measure_shared_text(text: &str, truncated: &[LayoutItem<'_>]) -> usize {
    // A section's heading is removed if the unshared text is blank and is all of its body.
    let section = truncated.iter().rev().find_map(LayoutItem::as_section);
    let heading = section.map_or("", |info| info.heading);
    let mut shared_len = 0;
    let mut finder = BlankLineFinder::new(text.as_bytes());
    while let Some(offset) = finder.find_next() {
        let before = &text[..offset];
        // Whitespace before the boundary would be trimmed if nothing followed it.
        if !before.ends_with(char::is_whitespace)
            && (heading.is_empty() || !before.ends_with(heading))
        {
            shared_len = offset;
        }
    }
    shared_len
}

/// The prefix and the session, after the first `shared_len` bytes of `text` have moved to `prefix`.
pub(crate) fn split_tiers(
    mut prefix: SharedText,
    mut text: String,
    shared_len: usize,
    mut context_separator: Option<String>,
) -> (SharedText, SharedText) {
    let (shared, rest) = text.split_at(shared_len);
    if !is_blank(shared) {
        let separator = if prefix.as_str().is_empty() { "" } else { SEPARATOR };
        prefix = SharedText::prefix([prefix.as_str(), separator, shared].concat().into());
        if is_blank(rest) {
            // Whitespace from a value is part of the whole text, which the explicit separator marks.
            context_separator.get_or_insert_with(|| SEPARATOR.into());
            text = rest.into();
        } else {
            text = rest.strip_prefix(SEPARATOR).unwrap_or(rest).into();
        }
    }
    let mut session = CachedText::with_seed(text.into(), prefix.fingerprint());
    session.context_separator = context_separator.map(Into::into);
    (prefix, session.into())
}
