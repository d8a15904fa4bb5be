//! Finds a document's top-level CommonMark headings.
//!
//! A CommonMark parser would slow every user's build, and treats an XML tag as the start of an HTML
//! block that a blank line ends. In a prompt, a pair of tags on separate lines encloses its content,
//! and any other tag is text.

use alloc::vec::Vec;
use core::ops::Range;

use super::fence::FenceDelimiter;
use super::line::{
    BLOCK_TAG_PLACEHOLDER, CODE_INDENT, LineCursor, VALUE_PLACEHOLDER, is_link_definition,
    is_placeholder_line, is_thematic_break, parse_atx_level, parse_comment_start,
    parse_list_marker, parse_underline_level,
};
use crate::tags::{TagMatcher, parse_tag};

/// Deeper list and quote markers are text, which bounds the work for each line.
const MAX_CONTAINER_DEPTH: usize = 32;

/// A heading outside any list, quote, code block, comment or pair of XML tags.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    /// Its lines, including a setext underline and excluding the final newline.
    pub range: Range<usize>,
    /// From 1 to 6.
    pub level: u8,
    /// Whether only comments and whitespace precede it.
    pub is_first_block: bool,
}

/// The top-level headings of `text`, in order.
pub fn find_headings(text: &str) -> Vec<Heading> {
    let mut scanner = HeadingScanner::default();
    let mut offset = 0;
    for line in text.split('\n') {
        scanner.scan_line(line, offset);
        offset += line.len() + 1;
    }
    let HeadingScanner { mut headings, tag_pairs, .. } = scanner;
    let mut enclosed = tag_pairs.into_outermost().into_iter().map(|(range, _)| range).peekable();
    headings.retain(|heading| {
        while enclosed.next_if(|range| range.end < heading.range.start).is_some() {}
        enclosed.peek().is_none_or(|range| heading.range.start < range.start)
    });
    headings
}

#[derive(Clone, Copy)]
enum Container {
    Quote,
    ListItem { content_indent: usize, is_empty: bool },
}

/// The innermost block that the next line can continue.
#[derive(Clone, Copy, Default)]
enum LeafBlock {
    #[default]
    None,
    /// Link definitions, which continue as a paragraph does but are not heading text.
    LinkDefinitions,
    Paragraph {
        start: usize,
        can_be_heading: bool,
    },
    Fence(FenceDelimiter),
    Comment {
        terminator: &'static str,
    },
}

impl LeafBlock {
    fn is_text(self) -> bool {
        matches!(self, Self::Paragraph { .. } | Self::LinkDefinitions)
    }
}

#[derive(Default)]
struct HeadingScanner<'a> {
    containers: Vec<Container>,
    leaf: LeafBlock,
    /// The offset of the first line that is neither blank nor a comment.
    content_start: Option<usize>,
    tag_pairs: TagMatcher<'a>,
    headings: Vec<Heading>,
}

impl<'a> HeadingScanner<'a> {
    fn scan_line(&mut self, line: &'a str, offset: usize) {
        // A line of block tags renders nothing, but the text on its two sides is separate.
        let is_blank = is_placeholder_line(line, BLOCK_TAG_PLACEHOLDER);
        let mut cursor = LineCursor::new(if is_blank { "" } else { line });
        let mut depth = self.match_containers(&mut cursor);
        if depth == self.containers.len() && self.continue_literal_block(cursor) {
            return;
        }
        if !is_blank && parse_comment_start(cursor.content).is_none() {
            self.content_start.get_or_insert(offset);
        }
        if let Some(tag) = strip_standalone_tag(line).and_then(parse_tag) {
            self.tag_pairs.add(tag, offset);
        }

        let line_range = offset..offset + line.len();
        if depth == self.containers.len() && self.underline_paragraph(cursor, line_range.end) {
            return;
        }
        while let Some(container) = self.parse_container_start(&mut cursor, depth) {
            self.close_blocks(depth);
            self.containers.push(container);
            depth += 1;
        }
        self.scan_leaf(cursor, depth, line_range);
    }

    /// Consumes the markers of the open containers, and returns how many the line continues.
    fn match_containers(&mut self, cursor: &mut LineCursor<'_>) -> usize {
        for (depth, container) in self.containers.iter_mut().enumerate() {
            let is_continued = match container {
                Container::Quote => cursor.skip_quote_marker(),
                Container::ListItem { is_empty, .. } if cursor.content.is_empty() => !*is_empty,
                Container::ListItem { content_indent, .. } if cursor.indent < *content_indent => {
                    false
                }
                Container::ListItem { content_indent, is_empty } => {
                    cursor.indent -= *content_indent;
                    *is_empty = false;
                    true
                }
            };
            if !is_continued {
                return depth;
            }
        }
        self.containers.len()
    }

    /// Returns whether the line belongs to an open fence or comment.
    fn continue_literal_block(&mut self, cursor: LineCursor<'_>) -> bool {
        let is_last_line = match self.leaf {
            LeafBlock::Fence(opening) => {
                cursor.indent < CODE_INDENT && opening.is_closed_by(cursor.content)
            }
            LeafBlock::Comment { terminator } => cursor.content.contains(terminator),
            _ => return false,
        };
        if is_last_line {
            self.leaf = LeafBlock::None;
        }
        true
    }

    /// Returns whether the line is a setext underline, which ends the open paragraph.
    fn underline_paragraph(&mut self, cursor: LineCursor<'_>, line_end: usize) -> bool {
        if let LeafBlock::Paragraph { start, can_be_heading } = self.leaf
            && cursor.indent < CODE_INDENT
            && let Some(level) = parse_underline_level(cursor.content)
        {
            if can_be_heading {
                self.record_heading(start..line_end, level);
            }
            self.leaf = LeafBlock::None;
            return true;
        }
        false
    }

    fn parse_container_start(
        &self,
        cursor: &mut LineCursor<'_>,
        depth: usize,
    ) -> Option<Container> {
        if cursor.indent >= CODE_INDENT || depth == MAX_CONTAINER_DEPTH {
            return None;
        }
        if cursor.skip_quote_marker() {
            return Some(Container::Quote);
        }
        let marker = parse_list_marker(cursor.content)?;
        let is_in_paragraph = self.leaf.is_text() && depth == self.containers.len();
        if is_thematic_break(cursor.content) || is_in_paragraph && !marker.can_interrupt_paragraph {
            return None;
        }
        let marker_end = cursor.indent + marker.len;
        cursor.skip_marker(marker.len);
        let is_empty = cursor.content.is_empty();
        let padding = if is_empty || cursor.indent > CODE_INDENT { 1 } else { cursor.indent };
        cursor.indent = cursor.indent.saturating_sub(padding);
        Some(Container::ListItem { content_indent: marker_end + padding, is_empty })
    }

    fn scan_leaf(&mut self, cursor: LineCursor<'_>, depth: usize, line_range: Range<usize>) {
        let content = cursor.content;
        if cursor.indent >= CODE_INDENT && !content.is_empty() && self.leaf.is_text() {
            self.scan_text(content, depth, line_range.start);
        } else if cursor.indent >= CODE_INDENT || content.is_empty() || is_thematic_break(content) {
            self.close_blocks(depth);
        } else if let Some(level) = parse_atx_level(content) {
            self.close_blocks(depth);
            self.record_heading(line_range, level);
        } else if let Some(opening) = FenceDelimiter::parse_opening(content) {
            self.close_blocks(depth);
            self.leaf = LeafBlock::Fence(opening);
        } else if let Some(terminator) = parse_comment_start(content) {
            self.close_blocks(depth);
            if !content.contains(terminator) {
                self.leaf = LeafBlock::Comment { terminator };
            }
        } else {
            self.scan_text(content, depth, line_range.start);
        }
    }

    /// Starts or continues a paragraph. A continuation line keeps all containers open.
    fn scan_text(&mut self, content: &str, depth: usize, offset: usize) {
        // A `---` after an XML tag, a block tag or a fully interpolated line is a separator.
        let is_heading_text = !starts_with_tag(content)
            && !content.contains(BLOCK_TAG_PLACEHOLDER)
            && !is_placeholder_line(content, VALUE_PLACEHOLDER);
        if !self.leaf.is_text() {
            self.close_blocks(depth);
        }
        match &mut self.leaf {
            LeafBlock::Paragraph { can_be_heading, .. } => *can_be_heading &= is_heading_text,
            leaf if is_link_definition(content) => *leaf = LeafBlock::LinkDefinitions,
            leaf => *leaf = LeafBlock::Paragraph { start: offset, can_be_heading: is_heading_text },
        }
    }

    /// Closes the leaf block, and all containers after the first `depth`.
    fn close_blocks(&mut self, depth: usize) {
        self.containers.truncate(depth);
        self.leaf = LeafBlock::None;
    }

    fn record_heading(&mut self, range: Range<usize>, level: u8) {
        if self.containers.is_empty() {
            let is_first_block = self.content_start == Some(range.start);
            self.headings.push(Heading { range, level, is_first_block });
        }
    }
}

fn starts_with_tag(content: &str) -> bool {
    content.strip_prefix('<').and_then(parse_tag).is_some()
}

/// The text after the `<`, if `line` is one opening or closing XML tag.
fn strip_standalone_tag(line: &str) -> Option<&str> {
    let inner = line.trim().strip_prefix('<')?;
    let is_standalone = inner.ends_with('>') && !inner.ends_with("/>") && !inner.contains('<');
    is_standalone.then_some(inner)
}
