//! Joins the tiers into the whole text.

use alloc::string::String;

use prompt_layout::{SEPARATOR, is_blank};

use super::shared_text::CachedText;

/// The three tiers and the two separators between them. A blank tier is omitted.
#[inline(always)]
pub(super) fn get_text_parts<'a>(
    prefix: &'a CachedText,
    session: &'a CachedText,
    suffix: &'a str,
) -> [&'a str; 5] {
    let omit_blank = |text: &'a str| if is_blank(text) { "" } else { text };
    let mut parts =
        [omit_blank(prefix.as_str()), "", omit_blank(session.as_str()), "", omit_blank(suffix)];
    if !parts[0].is_empty() && !parts[2].is_empty() {
        parts[1] = SEPARATOR;
    } else if session.context_separator.is_some() {
        parts[2] = session.as_str();
    }
    if !parts[4].is_empty() && !(parts[0].is_empty() && parts[2].is_empty()) {
        parts[3] = get_context_separator(prefix, session);
    }
    parts
}

/// The text between the cached tiers and the context.
#[inline(always)]
pub(super) fn get_context_separator<'a>(
    prefix: &'a CachedText,
    session: &'a CachedText,
) -> &'a str {
    session
        .context_separator
        .as_deref()
        .or(prefix.context_separator.as_deref())
        .unwrap_or(SEPARATOR)
}

/// Concatenates `parts`, with `spare_capacity` reserved after them.
#[inline(always)]
pub(super) fn join_parts<const N: usize>(parts: [&str; N], spare_capacity: usize) -> String {
    let len: usize = parts.iter().map(|part| part.len()).sum();
    let mut text = String::with_capacity(len + spare_capacity);
    for part in parts {
        if !part.is_empty() {
            text.push_str(part);
        }
    }
    text
}
