//! Finds and matches the XML tags that prompts use as delimiters.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ops::Range;

/// Whether `c` can be part of a tag's name.
pub fn is_tag_name_char(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | ':')
}

/// The range and name of each element of `text` that no other element encloses, in order.
pub fn find_outermost_elements(text: &str) -> Vec<(Range<usize>, &str)> {
    find_outermost_elements_at(text, &mut text.match_indices('<').map(|(offset, _)| offset))
}

/// [`find_outermost_elements`], for a caller that finds the offsets of `<` faster.
pub fn find_outermost_elements_at<'a>(
    text: &'a str,
    bracket_offsets: &mut dyn Iterator<Item = usize>,
) -> Vec<(Range<usize>, &'a str)> {
    let mut matcher = TagMatcher::default();
    for offset in bracket_offsets {
        if let Some(tag) = parse_tag(&text[offset + 1..]) {
            matcher.add(tag, offset);
        }
    }
    let mut elements = matcher.into_outermost();
    for (range, name) in &mut elements {
        let rest = text[range.end + "</".len() + name.len()..].trim_start();
        range.end = text.len() - rest.strip_prefix('>').unwrap_or(rest).len();
    }
    elements
}

pub(crate) struct XmlTag<'a> {
    name: &'a str,
    is_closing: bool,
}

/// Parses the tag that starts with the `<` before `after_bracket`.
pub(crate) fn parse_tag(after_bracket: &str) -> Option<XmlTag<'_>> {
    let after_slash = after_bracket.strip_prefix('/');
    let rest = after_slash.unwrap_or(after_bracket);
    let name = rest.split(|c| !is_tag_name_char(c)).next()?;
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        .then_some(XmlTag { name, is_closing: after_slash.is_some() })
}

/// Matches closing tags to opening ones. An unmatched tag is prose.
#[derive(Default)]
pub(crate) struct TagMatcher<'a> {
    open: BTreeMap<&'a str, Vec<usize>>,
    /// In order. No element encloses another.
    outermost: Vec<(Range<usize>, &'a str)>,
}

impl<'a> TagMatcher<'a> {
    pub(crate) fn add(&mut self, tag: XmlTag<'a>, offset: usize) {
        let open = self.open.entry(tag.name).or_default();
        if !tag.is_closing {
            open.push(offset);
        } else if let Some(start) = open.pop() {
            while self.outermost.pop_if(|(inner, _)| inner.start > start).is_some() {}
            self.outermost.push((start..offset, tag.name));
        }
    }

    pub(crate) fn into_outermost(self) -> Vec<(Range<usize>, &'a str)> {
        self.outermost
    }
}
