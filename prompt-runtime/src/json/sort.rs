//! Sorts the object members or set elements at the end of the output.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::ops::Range;

use super::string::Str;

/// The position of one `"key":value` in the output.
pub(super) struct Member {
    /// `range.end` is extended over the value when the object is sorted.
    range: Range<usize>,
    /// The offset of the key's closing quote.
    key_end: usize,
    /// The key, if it has escape sequences.
    unescaped_key: Option<Box<str>>,
    /// Whether the key substitutes for one that JSON cannot represent. Distinct keys can then collide.
    pub(super) has_substitute_key: bool,
}

impl Member {
    /// `quoted_key` is the range of the key in the output, including its quotes.
    #[inline]
    pub(super) fn new(quoted_key: Range<usize>, unescaped_key: Option<Box<str>>) -> Self {
        let key_end = quoted_key.end - 1;
        Self { range: quoted_key, key_end, unescaped_key, has_substitute_key: false }
    }

    #[inline]
    fn compare_key(&self, other: &Self, output: &str) -> Ordering {
        let key = self.key(output);
        let other_key = other.key(output);
        // Most keys differ in the first byte, which saves a call to `memcmp`.
        key.first().cmp(&other_key.first()).then_with(|| key.cmp(other_key))
    }

    #[inline]
    fn key<'a>(&'a self, output: &'a str) -> &'a [u8] {
        match &self.unescaped_key {
            Some(key) => key.as_bytes(),
            None => &output.as_bytes()[self.range.start + 1..self.key_end],
        }
    }
}

/// Sorts `members`, which end `output`, by key.
///
/// The last of several members with one key replaces the others, as in a JSON parser. All are kept
/// if the source's keys were distinct: in a hash map, or where a key is a substitute.
#[inline]
pub(super) fn sort_members(
    members: &mut [Member],
    is_hash_map: bool,
    output: &mut String,
    scratch: &mut String,
) {
    if members.is_sorted_by(|a, b| a.compare_key(b, output).is_lt()) {
        return;
    }
    let start = members[0].range.start;
    let mut end = output.len();
    for member in members.iter_mut().rev() {
        member.range.end = end;
        end = member.range.start - ",".len();
    }
    members.sort_by(|a, b| a.compare_key(b, output));
    scratch.clear();
    for group in members.chunk_by_mut(|a, b| a.compare_key(b, output).is_eq()) {
        let mut first_kept = group.len() - 1;
        if first_kept > 0 && (is_hash_map || group.iter().any(|member| member.has_substitute_key)) {
            group.sort_by_key(|member| &output[member.range.clone()]);
            first_kept = 0;
        }
        for member in &group[first_kept..] {
            scratch.push(',');
            scratch.push_str(&output[member.range.clone()]);
        }
    }
    output.truncate(start);
    output.push_str(&scratch[1..]);
}

/// Orders integers and strings as `Ord` does, and other values by their JSON text.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum SortKey<'a> {
    Integer(i128),
    String(Str<'a>),
    Other,
}

impl<'a> SortKey<'a> {
    fn new(json: &'a str) -> Self {
        if json.starts_with('"') {
            serde_json::from_str(json).map_or(Self::Other, Self::String)
        } else {
            json.parse().map_or(Self::Other, Self::Integer)
        }
    }
}

/// Sorts the array elements at `ranges`, which end `output`.
pub(super) fn sort_elements(ranges: &[Range<usize>], output: &mut String, scratch: &mut String) {
    let [first, _, ..] = ranges else { return };
    let elements = ranges.iter().map(|range| &output[range.clone()]);
    let mut elements: Vec<_> = elements.map(|json| (SortKey::new(json), json)).collect();
    elements.sort_unstable();
    scratch.clear();
    for (_, json) in elements {
        scratch.push(',');
        scratch.push_str(json);
    }
    output.truncate(first.start);
    output.push_str(&scratch[1..]);
}

/// Whether `I` iterates over a hash collection, directly or through iterator adapters.
///
/// `Serializer` methods cannot add trait bounds, so the type's name is the only information.
#[inline]
pub(super) fn is_hash_iterator<I>() -> bool {
    let mut name = core::any::type_name::<I>();
    while name.starts_with("core::iter::adapters::")
        && let Some((_, arguments)) = name.split_once('<')
    {
        name = arguments;
    }
    name.starts_with("std::collections::hash") || name.starts_with("hashbrown::")
}
