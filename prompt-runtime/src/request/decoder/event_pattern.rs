//! Recognises an event that differs from the previous one only in the text that it appends. Most
//! events of a stream do, and comparing their bytes is several times as fast as parsing them.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::request::json::Fragment;

/// The members that services change in each event, and that no accumulator reads.
static IGNORED_KEYS: LazyLock<[Finder<'static>; 3]> = LazyLock::new(|| {
    [r#""obfuscation":"#, r#""sequence_number":"#, r#""created":"#].map(Finder::new)
});

/// The previous event, if its only effect was to append a fragment.
#[derive(Default)]
pub(super) struct EventPattern {
    /// Empty if there is no such event.
    event: String,
    /// The ranges in `event` of the values that may differ, in ascending order.
    value_ranges: Vec<Range<usize>>,
    fragment_start: usize,
}

impl EventPattern {
    /// Replaces the pattern with `event`, whose fragment is at `fragment_range`.
    pub(super) fn update(&mut self, event: &str, fragment_range: Option<Range<usize>>) {
        self.event.clear();
        self.value_ranges.clear();
        let Some(fragment_range) = fragment_range else { return };
        self.event.push_str(event);
        self.fragment_start = fragment_range.start;
        self.value_ranges.push(fragment_range);
        for finder in IGNORED_KEYS.iter() {
            let offset = finder.find(event.as_bytes()).map(|offset| offset + finder.needle().len());
            self.value_ranges.extend(offset.and_then(|offset| find_scalar(event, offset)));
        }
        self.value_ranges.sort_unstable_by_key(|range| range.start);
    }

    /// The fragment of `event`, if the rest of it matches the pattern.
    pub(super) fn match_event<'a>(&self, event: &'a str) -> Option<Fragment<'a>> {
        let mut fragment = None;
        let mut pattern_offset = 0;
        let mut rest = event;
        for range in &self.value_ranges {
            // With the delimiter after it, an unchanged value needs no parsing.
            if range.start != self.fragment_start
                && rest
                    .as_bytes()
                    .starts_with(self.event.as_bytes().get(pattern_offset..=range.end)?)
            {
                continue;
            }
            rest = rest.strip_prefix(self.event.get(pattern_offset..range.start)?)?;
            let value_range = find_scalar(rest, 0)?;
            if range.start == self.fragment_start {
                fragment = Fragment::new(&rest[value_range.clone()]);
            }
            rest = &rest[value_range.end..];
            pattern_offset = range.end;
        }
        fragment.filter(|_| rest == &self.event[pattern_offset..])
    }
}

/// The range of the JSON value that follows `offset`, unless it is invalid or a container.
fn find_scalar(json: &str, offset: usize) -> Option<Range<usize>> {
    let rest = json[offset..].trim_ascii_start();
    if rest.starts_with(['{', '[']) {
        return None;
    }
    let value =
        <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(&json[offset..])).ok()?;
    json.substr_range(value.get()).map(Range::from)
}
