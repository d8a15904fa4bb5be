//! Splits a document into named sections at its headings.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::collections::btree_map::Entry;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::headings::find_headings;
use super::line::parse_list_marker;
use crate::edit::get_standard_heading;
use crate::item::{ItemKind, SectionInfo, SectionKind};
use crate::names::to_section_name;
use crate::whitespace::{TrimLimits, is_blank, trim_block};

const IDENTITY: &str = "identity";

/// The text of a document. A template has placeholders for its interpolations and block tags.
pub trait DocumentText {
    /// The text to scan for headings.
    fn as_str(&self) -> &str;

    /// The start of the outermost control block that contains `offset`.
    fn find_block_start(&self, _offset: usize) -> Option<usize> {
        None
    }

    /// The text from which the heading at `range` gets its section name.
    fn get_heading_label(&self, range: Range<usize>) -> Cow<'_, str> {
        Cow::Borrowed(&self.as_str()[range])
    }
}

impl DocumentText for &str {
    fn as_str(&self) -> &str {
        self
    }
}

/// One section of a document. All offsets are relative to the start of the document.
#[derive(Debug)]
pub struct OutlineSection {
    /// Its name, unique in the document.
    pub name: String,
    /// See [`SectionInfo::alias`].
    pub alias: String,
    /// See [`SectionInfo::level`].
    pub level: u8,
    /// See [`SectionInfo::is_whole_document`].
    pub is_whole_document: bool,
    /// The heading, if it is inside a control block and is therefore part of `body`.
    pub conditional_heading: Option<Range<usize>>,
    /// The whole section, up to the next heading of any level.
    pub range: Range<usize>,
    /// The text after the heading's blank lines and before the trailing whitespace.
    pub body: Range<usize>,
}

impl OutlineSection {
    /// The non-empty ranges among the heading, the body and the trailing whitespace.
    pub fn item_ranges(&self) -> impl Iterator<Item = (ItemKind, Range<usize>)> + use<> {
        let ranges = [
            (ItemKind::Heading, self.range.start..self.body.start),
            (ItemKind::Body, self.body.clone()),
            (ItemKind::TrailingWhitespace, self.body.end..self.range.end),
        ];
        ranges.into_iter().filter(|(_, range)| !range.is_empty())
    }

    /// The section's metadata. It inherits the origin and the lock of the unsplit `document`.
    pub fn into_info(
        self,
        document: &SectionInfo<Cow<'static, str>>,
    ) -> SectionInfo<Cow<'static, str>> {
        SectionInfo {
            name: self.name.into(),
            alias: self.alias.into(),
            origin: document.origin.clone(),
            locked: document.locked,
            level: self.level,
            is_whole_document: self.is_whole_document,
            ..SectionInfo::unnamed(SectionKind::Document).map(|text| Cow::Borrowed(*text))
        }
    }
}

/// Where a section starts, before its end and its name are known.
struct SectionStart {
    offset: usize,
    /// `None` for the text before the first heading.
    heading: Option<Range<usize>>,
    is_conditional: bool,
    level: u8,
}

/// The sections of `document`, in order.
pub fn parse_outline(document: &dyn DocumentText) -> Vec<OutlineSection> {
    let text = document.as_str();
    let (starts, has_title) = find_section_starts(document);
    let ends = starts.iter().skip(1).map(|start| start.offset).chain([text.len()]);

    let mut used_names = BTreeMap::new();
    let mut sections = Vec::with_capacity(starts.len());
    for (start, end) in starts.iter().zip(ends) {
        let base_name = match &start.heading {
            Some(heading) => to_section_name(&document.get_heading_label(heading.clone())),
            None => String::from(IDENTITY),
        };
        let heading_end = match &start.heading {
            Some(heading) if !start.is_conditional => heading.end,
            _ => start.offset,
        };
        let body = trim_block(&text[heading_end..end], TrimLimits::ALL);
        sections.push(OutlineSection {
            name: make_unique_name(base_name, &mut used_names),
            alias: String::new(),
            level: start.level,
            is_whole_document: false,
            conditional_heading: start.heading.clone().filter(|_| start.is_conditional),
            range: start.offset..end,
            body: heading_end + body.start..heading_end + body.end,
        });
    }

    // A standard name in a heading states the author's intent, so it takes precedence.
    if has_title
        && !used_names.contains_key(IDENTITY)
        && get_standard_heading(&sections[0].name).is_none()
    {
        sections[0].alias = core::mem::replace(&mut sections[0].name, String::from(IDENTITY));
    }
    if let [section] = &mut sections[..] {
        let is_renamed_title = !section.alias.is_empty();
        section.is_whole_document = starts[0].heading.is_none()
            || is_renamed_title && !is_single_paragraph(&text[section.body.clone()]);
    }
    sections
}

/// The start of each section, and whether the first one is a title.
fn find_section_starts(document: &dyn DocumentText) -> (Vec<SectionStart>, bool) {
    let text = document.as_str();
    let headings = find_headings(text);
    let mut starts: Vec<SectionStart> = Vec::with_capacity(headings.len() + 1);
    for heading in &headings {
        let Range { mut start, mut end } = heading.range;
        // A preceding `-%}` consumes the heading's indentation, but not the heading.
        if document.find_block_start(start).is_some() {
            start = end - text[start..end].trim_start_matches(' ').len();
        }
        let enclosing_block = document.find_block_start(start);
        // A block that opens in the heading and continues after it belongs to the body.
        if let (None, Some(block_start)) = (enclosing_block, document.find_block_start(end)) {
            end = block_start.max(start);
        }
        let offset = enclosing_block.unwrap_or(start);
        match starts.last_mut() {
            // All headings of one control block form one section, at their outermost level.
            Some(previous) if previous.offset == offset => {
                previous.level = previous.level.min(heading.level);
            }
            _ => starts.push(SectionStart {
                offset,
                heading: Some(start..end),
                is_conditional: enclosing_block.is_some(),
                level: heading.level,
            }),
        }
    }

    let has_title = headings.split_first().is_some_and(|(first, others)| {
        let is_sole_level_1 = first.level == 1 && others.iter().all(|other| other.level > 1);
        is_sole_level_1 && first.is_first_block && !starts[0].is_conditional
    });
    let preamble = &text[..starts.first().map_or(text.len(), |start| start.offset)];
    if !is_blank(preamble) {
        let offset = trim_block(preamble, TrimLimits::ALL).start;
        if has_title {
            starts[0].offset = offset;
        } else {
            starts
                .insert(0, SectionStart { offset, heading: None, is_conditional: false, level: 0 });
        }
    }
    if has_title {
        starts[0].level = 0;
    }
    (starts, has_title)
}

fn is_single_paragraph(body: &str) -> bool {
    body.lines().all(|line| !is_blank(line) && parse_list_marker(line.trim_start()).is_none())
}

/// `used_names` maps each name to the last numeric suffix that was tried for it.
fn make_unique_name(base_name: String, used_names: &mut BTreeMap<String, usize>) -> String {
    let base_name = if base_name.is_empty() { String::from("section") } else { base_name };
    let mut suffix = match used_names.entry(base_name.clone()) {
        Entry::Occupied(entry) => *entry.get(),
        Entry::Vacant(entry) => {
            entry.insert(1);
            return base_name;
        }
    };
    let mut name = base_name.clone();
    while used_names.contains_key(&name) {
        suffix += 1;
        name = format!("{base_name}_{suffix}");
    }
    used_names.insert(name.clone(), 1);
    used_names.insert(base_name, suffix);
    name
}
