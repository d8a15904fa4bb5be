//! The layout routine, which converts a list of items to bytes.

use alloc::string::String;
use alloc::vec;

use crate::const_buffer::{ConstBuffer, slice_bytes};
use crate::constant::str_eq;
use crate::item::{ItemKind, LayoutItem, SectionInfo, SectionKind, TextItem};
use crate::markdown::fence::find_last_blank_line;
use crate::whitespace::{
    SEPARATOR, find_content_end, find_content_start, find_next_indent, is_blank, trim_block,
};

/// The measurements of a laid-out prompt.
#[derive(Clone, Copy, Debug)]
pub struct LayoutResult {
    /// The length of the whole text.
    pub len: usize,
    /// The length of the text before the context, without its trailing whitespace.
    pub cached_len: usize,
    prefix_end: PrefixEnd,
    /// The offset of a document's tail, if it directly follows the rest of the document.
    tail_start: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
enum PrefixEnd {
    Unknown,
    At(usize),
    /// At a document's last blank line before this offset.
    Before(usize),
}

impl LayoutResult {
    /// The part of the written `text` that uses no fields.
    pub const fn prefix(self, text: &str) -> &str {
        let len = match self.prefix_end {
            PrefixEnd::Unknown => text.len(),
            PrefixEnd::At(len) => len,
            PrefixEnd::Before(offset) => {
                match find_last_blank_line(slice_bytes(text.as_bytes(), 0, self.clamp(offset))) {
                    Some(len) => len,
                    None => 0,
                }
            }
        };
        text.split_at(len).0
    }

    /// The length of the text that [`prefix`](Self::prefix) searches for a blank line, if it does.
    pub const fn get_search_len(self) -> Option<usize> {
        match self.prefix_end {
            PrefixEnd::Before(offset) => Some(self.clamp(offset)),
            PrefixEnd::Unknown | PrefixEnd::At(_) => None,
        }
    }

    /// [`prefix`](Self::prefix), if the last blank line of the searched text is outside any fence.
    pub const fn get_prefix_outside_fences(self, text: &str) -> &str {
        let Some(search_len) = self.get_search_len() else { return self.prefix(text) };
        let mut bytes = text.as_bytes().split_at(search_len).0;
        while let [rest @ .., last] = bytes {
            if *last == b'\n' && matches!(rest, [.., b'\n']) {
                return text.split_at(rest.len() - 1).0;
            }
            bytes = rest;
        }
        ""
    }

    const fn clamp(self, offset: usize) -> usize {
        if offset < self.len { offset } else { self.len }
    }

    /// The part of `text` between `offset` and a document's tail, unless it is one blank line.
    pub const fn get_tail_separator(self, text: &str, offset: usize) -> Option<&str> {
        let Some(tail_start) = self.tail_start else { return None };
        if offset > tail_start || tail_start > text.len() {
            return None;
        }
        let separator = text.split_at(tail_start).0.split_at(offset).1;
        if str_eq(separator, SEPARATOR) { None } else { Some(separator) }
    }

    /// [`get_tail_separator`](Self::get_tail_separator), if the tail directly follows the prefix.
    pub const fn get_prefix_separator(self, text: &str) -> Option<&str> {
        match self.prefix_end {
            PrefixEnd::At(len) if len == self.cached_len => self.get_tail_separator(text, len),
            _ => None,
        }
    }
}

/// Writes `items` to `output`, and each section's offset to `starts`. Data that exceeds either
/// slice is discarded, so a call with empty slices only measures.
pub const fn write_layout(
    mut items: &[LayoutItem<'_>],
    output: &mut [u8],
    starts: &mut [usize],
) -> LayoutResult {
    let mut writer = LayoutWriter {
        buffer: ConstBuffer::new(output),
        content_len: 0,
        newline_count: 0,
        prefix_end: PrefixEnd::Unknown,
    };
    let mut index = 0;
    let mut cached_len = None;
    let mut tail_start = None;
    let mut follows_document = false;
    while let [LayoutItem::Section(section), rest @ ..] = items {
        let mut count = 0;
        while count < rest.len() && matches!(rest[count], LayoutItem::Text(_)) {
            count += 1;
        }
        let (text_items, after) = rest.split_at(count);
        if matches!(section.kind, SectionKind::Context) {
            cached_len = Some(writer.content_len);
        }
        let start = match text_items {
            _ if section.kind.is_document() => writer.write_document_section(section, text_items),
            [item @ LayoutItem::Text(tail)] if cached_len.is_some() && item.is_document_tail() => {
                let start = writer.write_tail(tail, follows_document);
                tail_start = if follows_document { Some(start) } else { None };
                start
            }
            _ => writer.write_headed_section(section, text_items),
        };
        follows_document = section.kind.is_document();
        if index < starts.len() {
            starts[index] = start;
        }
        items = after;
        index += 1;
    }
    let len = writer.content_len;
    let cached_len = if let Some(cached_len) = cached_len { cached_len } else { len };
    LayoutResult { len, cached_len, prefix_end: writer.prefix_end, tail_start }
}

/// [`write_layout()`] into a new string.
pub fn layout_to_string(items: &[LayoutItem<'_>], starts: &mut [usize]) -> (String, LayoutResult) {
    // Only a long bullet of short lines exceeds this estimate and needs a second pass.
    let estimated_len = items.iter().map(|item| item.as_str().len() / 16 * 17 + 48).sum();
    let mut bytes = vec![0; estimated_len];
    let result = write_layout(items, &mut bytes, starts);
    bytes.resize(result.len, 0);
    if result.len > estimated_len {
        write_layout(items, &mut bytes, starts);
    }
    (String::from_utf8(bytes).expect("layout splits text only at character boundaries"), result)
}

struct LayoutWriter<'a> {
    buffer: ConstBuffer<'a>,
    /// The output length without a document's trailing whitespace.
    content_len: usize,
    /// The number of newlines at the end of the output, at most two.
    newline_count: usize,
    prefix_end: PrefixEnd,
}

/// The state of the section that is being written.
struct SectionState {
    previous: Option<ItemKind>,
    example_count: usize,
}

impl LayoutWriter<'_> {
    const fn write_headed_section(
        &mut self,
        section: &SectionInfo<&str>,
        text_items: &[LayoutItem<'_>],
    ) -> usize {
        self.buffer.len = self.content_len;
        self.newline_count = 0;
        let mut needs_fields = section.kind.is_field_section();
        let mut is_empty = true;
        let mut index = 0;
        while index < text_items.len() {
            needs_fields |= text_items[index].as_dynamic().is_some();
            is_empty &= is_blank(text_items[index].as_str());
            index += 1;
        }
        if needs_fields {
            self.end_prefix(PrefixEnd::At(self.content_len));
        }
        if is_empty {
            return self.content_len;
        }
        self.ensure_newlines(2);
        let start = self.buffer.len;
        self.write_heading(section.heading);
        let mut state = SectionState { previous: None, example_count: 0 };
        let mut rest = text_items;
        while let [LayoutItem::Text(text), after @ ..] = rest {
            self.write_item(text, after, &mut state);
            rest = after;
        }
        start
    }

    const fn write_document_section(
        &mut self,
        section: &SectionInfo<&str>,
        text_items: &[LayoutItem<'_>],
    ) -> usize {
        let start = self.buffer.len;
        let mut state = SectionState { previous: None, example_count: 0 };
        let mut rest = text_items;
        while let [LayoutItem::Text(text), after @ ..] = rest {
            match text.kind {
                kind if kind.is_verbatim() => {
                    self.write_verbatim(text);
                    state.previous = Some(text.kind);
                }
                _ => self.write_added_item(section, text, after, &mut state),
            }
            rest = after;
        }
        start
    }

    /// Writes the part of a document that is the context's template.
    const fn write_tail(&mut self, tail: &TextItem<'_>, follows_document: bool) -> usize {
        self.end_prefix(PrefixEnd::At(self.content_len));
        if !follows_document {
            self.ensure_newlines(2);
        }
        let start = self.buffer.len;
        self.write_verbatim(tail);
        start
    }

    const fn write_verbatim(&mut self, text: &TextItem<'_>) {
        if text.dynamic.is_some() {
            self.end_prefix(PrefixEnd::Before(self.buffer.len));
        }
        let mut bytes = text.text.as_bytes();
        if self.buffer.len == 0 {
            bytes = bytes.split_at(find_content_start(bytes, text.trim_limits.start)).1;
        }
        let (content, whitespace) = bytes.split_at(find_content_end(bytes, text.trim_limits.end));
        self.write_content(content);
        self.write_whitespace(whitespace);
    }

    const fn write_added_item(
        &mut self,
        section: &SectionInfo<&str>,
        text: &TextItem<'_>,
        after: &[LayoutItem<'_>],
        state: &mut SectionState,
    ) {
        if state.previous.is_none() {
            self.ensure_newlines(1);
            self.write_heading(section.heading);
        } else if matches!(state.previous, Some(ItemKind::Heading)) && self.newline_count > 0 {
            // The document's own blank lines already separate the heading from the body.
            state.previous = None;
        }
        if !is_blank(text.text) {
            self.write_separator(state.previous, text.kind);
        }
        if text.dynamic.is_some() {
            self.end_prefix(PrefixEnd::Before(self.buffer.len));
        }
        self.write_item(text, after, state);
        if state.previous.is_none() {
            state.previous = Some(ItemKind::Heading);
        }
        if let [] | [LayoutItem::Text(TextItem { kind: ItemKind::TrailingWhitespace, .. }), ..] =
            after
        {
            self.write_whitespace(section.closing_whitespace.as_bytes());
        }
    }

    const fn write_heading(&mut self, heading: &str) {
        if !heading.is_empty() {
            self.write_content(heading.as_bytes());
            self.ensure_newlines(2);
        }
    }

    /// Writes a paragraph, a bullet or an example, unless it is blank.
    const fn write_item(
        &mut self,
        text: &TextItem<'_>,
        after: &[LayoutItem<'_>],
        state: &mut SectionState,
    ) {
        let bytes = trim_item(text);
        let response = match (text.kind, after) {
            (ItemKind::Assistant, _) => return,
            (ItemKind::User, [LayoutItem::Text(response), ..]) => trim_item(response),
            _ => &[],
        };
        if bytes.is_empty() && response.is_empty() {
            return;
        }
        self.write_separator(state.previous, text.kind);
        state.previous = Some(text.kind);
        if let ItemKind::Example | ItemKind::User = text.kind {
            state.example_count += 1;
            self.buffer.push(b"Example ");
            self.buffer.push_number(state.example_count as u128, 10, 1);
            self.buffer.push(b":\n");
        }
        match text.kind {
            ItemKind::Bullet => self.write_bullet(bytes),
            ItemKind::User => {
                self.write_message(b"User:", bytes);
                self.ensure_newlines(1);
                self.write_message(b"Assistant:", response);
            }
            _ => self.write_content(bytes),
        }
    }

    const fn write_separator(&mut self, previous: Option<ItemKind>, next: ItemKind) {
        match (previous, next) {
            (None, _) => {}
            (Some(ItemKind::Bullet), ItemKind::Bullet) => self.ensure_newlines(1),
            _ => self.ensure_newlines(2),
        }
    }

    const fn write_bullet(&mut self, bytes: &[u8]) {
        self.buffer.push(b"- ");
        let mut copied_len = 0;
        while let Some(line) = find_next_indent(bytes, copied_len) {
            self.buffer.push(slice_bytes(bytes, copied_len, line));
            self.buffer.push(b"  ");
            copied_len = line;
        }
        self.write_content(slice_bytes(bytes, copied_len, bytes.len()));
    }

    const fn write_message(&mut self, label: &[u8], bytes: &[u8]) {
        self.write_content(label);
        if !bytes.is_empty() {
            self.buffer.push(b" ");
            self.write_content(bytes);
        }
    }

    /// Writes text that is never trimmed afterwards.
    const fn write_content(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.buffer.push(bytes);
            self.content_len = self.buffer.len;
            // A newline at the end of a value belongs to the value, and is not a separator.
            self.newline_count = 0;
        }
    }

    const fn write_whitespace(&mut self, bytes: &[u8]) {
        self.buffer.push(bytes);
        self.newline_count = match bytes {
            [] => self.newline_count,
            [b'\n'] if self.newline_count > 0 => 2,
            [.., b'\n', b'\n'] => 2,
            [.., b'\n'] => 1,
            _ => 0,
        };
    }

    /// Pads non-empty output so that it ends with `count` newlines.
    const fn ensure_newlines(&mut self, count: usize) {
        if self.buffer.len > 0 && self.newline_count < count {
            self.write_whitespace(slice_bytes(SEPARATOR.as_bytes(), self.newline_count, count));
        }
    }

    const fn end_prefix(&mut self, end: PrefixEnd) {
        if matches!(self.prefix_end, PrefixEnd::Unknown) {
            self.prefix_end = end;
        }
    }
}

const fn trim_item<'a>(text: &TextItem<'a>) -> &'a [u8] {
    let kept = trim_block(text.text, text.trim_limits);
    slice_bytes(text.text.as_bytes(), kept.start, kept.end)
}
