//! Escapes the tags of the context and of updates in untrusted text, so that it cannot imitate them.

use alloc::string::String;
use alloc::vec::Vec;

use crate::escape::escape_tags;
use crate::request::json::JsonString;
use crate::request::message::{ContentPart, ResultList, UserTurn};

/// How APIs and chat templates join adjacent text parts. A tag can be split across parts in each way.
const PART_SEPARATORS: [&str; 2] = ["", "\n\n"];

/// Bounds the cost of one append. No part is blank, so this many parts exceed any practical tag name.
const MAX_LOOKBACK_PARTS: usize = 256;

/// `call_count` is the number of results that the turn has when it is complete.
pub(super) fn escape_turn(turn: &mut UserTurn, call_count: usize, tags: &[String]) {
    for result in turn.results.iter_mut() {
        escape_parts(&mut result.content, tags);
    }
    escape_across_results(&mut turn.results, call_count, tags);
    escape_parts(&mut turn.content, tags);
}

/// Escapes a tag that spans several results. Which results are adjacent is known only when all
/// `call_count` have arrived, so it does nothing before that.
pub(super) fn escape_across_results(results: &mut ResultList, call_count: usize, tags: &[String]) {
    if call_count < 2 || !results.is_complete(call_count) {
        return;
    }
    let mut all_but_last = results[..call_count - 1].iter();
    if all_but_last.all(|result| find_unterminated_tag(&result.content).is_none()) {
        return;
    }
    let mut parts: Vec<ContentPart> =
        results.iter().flat_map(|result| &result.content).cloned().collect();
    escape_parts(&mut parts, tags);
    for (part, escaped) in results.iter_mut().flat_map(|result| &mut result.content).zip(parts) {
        *part = escaped;
    }
}

/// Appends `new_parts` to `parts` and escapes them, including a tag that starts in `parts`.
pub(super) fn append_parts(
    parts: &mut Vec<ContentPart>,
    mut new_parts: Vec<ContentPart>,
    tags: &[String],
) {
    let start = find_unterminated_tag(parts).unwrap_or(parts.len());
    if parts.is_empty() {
        *parts = new_parts;
    } else {
        parts.append(&mut new_parts);
    }
    escape_parts(&mut parts[start..], tags);
}

/// Returns the index of the part that contains the last `<`, unless a `>` follows that.
fn find_unterminated_tag(parts: &[ContentPart]) -> Option<usize> {
    for (index, part) in parts.iter().enumerate().rev().take(MAX_LOOKBACK_PARTS) {
        let bytes = part.text().map(JsonString::escaped).unwrap_or_default();
        if let Some(offset) = memchr::memrchr2(b'<', b'>', bytes) {
            return (bytes[offset] == b'<').then_some(index);
        }
    }
    None
}

/// Escapes `tags` in each part that is not verbatim, also where a tag spans several parts.
pub(super) fn escape_parts(parts: &mut [ContentPart], tags: &[String]) {
    let has_bracket = |part: &ContentPart| matches!(part, ContentPart::Text(text) if memchr::memchr(b'<', text.escaped()).is_some());
    if !parts.iter().any(has_bracket) {
        return;
    }
    let mut texts: Vec<String> =
        parts.iter().filter_map(ContentPart::text).map(JsonString::decode).collect();
    let original_lengths: Vec<usize> = texts.iter().map(String::len).collect();
    if let [text] = &mut texts[..] {
        escape_tags(text, tags);
    } else {
        for separator in PART_SEPARATORS {
            escape_joined(&mut texts, separator, tags);
        }
    }
    let text_parts = parts.iter_mut().filter(|part| part.text().is_some());
    for ((part, text), original_length) in text_parts.zip(texts).zip(original_lengths) {
        if let ContentPart::Text(stored) = part
            && text.len() != original_length
        {
            *stored = JsonString::new(&text);
        }
    }
}

/// Escapes the text that `texts` form when joined by `separator`, and splits it at the same boundaries.
fn escape_joined(texts: &mut [String], separator: &str, tags: &[String]) {
    const ENTITY_GROWTH: usize = "&lt;".len() - "<".len();

    let mut joined = texts.join(separator);
    escape_tags(&mut joined, tags);
    let mut start = 0;
    for text in texts {
        let mut growth = 0;
        for offset in memchr::memchr_iter(b'<', text.as_bytes()) {
            if joined.as_bytes()[start + offset + growth] == b'&' {
                growth += ENTITY_GROWTH;
            }
        }
        let end = start + text.len() + growth;
        if growth > 0 {
            *text = joined[start..end].into();
        }
        start = end + separator.len();
    }
}
