//! Splits a list of template nodes at offsets in their static text.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;

use prompt_layout::{
    BLOCK_TAG_PLACEHOLDER, BlankLineFinder, DocumentText, SEPARATOR, VALUE_PLACEHOLDER,
};

use crate::template::Node;

/// A template's top-level nodes, which are taken from the front.
///
/// Offsets refer to the template's static text, in which each interpolation and block tag is one
/// placeholder character. They therefore do not depend on the syntax that the template was parsed
/// from.
pub(super) struct NodeCursor {
    text: String,
    /// The offset of each placeholder and the source text that it replaces, for section names.
    placeholder_labels: Vec<(usize, String)>,
    remaining: VecDeque<(Range<usize>, Node)>,
}

impl NodeCursor {
    pub(super) fn new(nodes: Vec<Node>) -> Self {
        let mut cursor = Self {
            text: String::new(),
            placeholder_labels: Vec::new(),
            remaining: VecDeque::new(),
        };
        for node in nodes {
            let start = cursor.text.len();
            cursor.push_node_text(&node);
            cursor.remaining.push_back((start..cursor.text.len(), node));
        }
        cursor
    }

    fn push_node_text(&mut self, node: &Node) {
        match node {
            Node::Text(text) => self.text.push_str(text.source.text()),
            Node::RawTag(_) => {}
            Node::Constant(_, source) => self.push_placeholder(VALUE_PLACEHOLDER, source),
            Node::Interpolation(interpolation) => {
                self.push_placeholder(VALUE_PLACEHOLDER, &interpolation.tag.source_text);
            }
            Node::FieldList(listing) => {
                self.push_placeholder(VALUE_PLACEHOLDER, listing.source.text());
            }
            Node::Block(block) => {
                for arm in &block.arms {
                    self.push_placeholder(BLOCK_TAG_PLACEHOLDER, &arm.tag.source_text);
                    arm.body.iter().for_each(|child| self.push_node_text(child));
                }
                self.push_placeholder(BLOCK_TAG_PLACEHOLDER, &block.end.source_text);
            }
        }
    }

    /// Keeps the whitespace that the tag consumed, so that the author's lines stay separate.
    fn push_placeholder(&mut self, placeholder: char, source: &str) {
        let label = source.trim();
        let (leading, rest) = source.split_at(source.len() - source.trim_start().len());
        self.text.push_str(leading);
        self.placeholder_labels.push((self.text.len(), label.to_owned()));
        self.text.push(placeholder);
        self.text.push_str(&rest[label.len()..]);
    }

    /// The remaining node that `offset` is strictly inside, unless that node is static text.
    fn find_indivisible_node(&self, offset: usize) -> Option<&(Range<usize>, Node)> {
        let index = self.remaining.partition_point(|(range, _)| range.end <= offset);
        let entry = self.remaining.get(index);
        entry.filter(|(range, node)| range.start < offset && !matches!(node, Node::Text(_)))
    }

    /// The whitespace that ends the control block around `content_end`, if there is such a block.
    pub(super) fn get_closing_whitespace(&self, content_end: usize) -> &str {
        let Some((range, node)) = self.find_indivisible_node(content_end) else { return "" };
        let after_end_tag = &self.text[content_end..range.end];
        std::cmp::max_by_key(get_final_newlines(node), after_end_tag, |text| text.len())
    }

    /// The static text of `range` up to its first placeholder.
    pub(super) fn get_static_prefix(&self, range: Range<usize>) -> &str {
        match self.get_labels(&range).first() {
            Some((offset, _)) => self.text[range.start..*offset].trim_end(),
            None => &self.text[range],
        }
    }

    fn get_labels(&self, range: &Range<usize>) -> &[(usize, String)] {
        let find_index =
            |bound| self.placeholder_labels.partition_point(|(start, _)| *start < bound);
        &self.placeholder_labels[find_index(range.start)..find_index(range.end)]
    }

    /// The end of each blank line in `range` before the first node for which `predicate` is true.
    /// Blank lines inside a fence or a control block are skipped.
    pub(super) fn find_splits_before(
        &self,
        range: &Range<usize>,
        predicate: impl Fn(&Node) -> bool,
    ) -> Vec<usize> {
        let mut nodes = self.remaining.iter().take_while(|(extent, _)| extent.start < range.end);
        let first_match = nodes.find(|(extent, node)| extent.end > range.start && predicate(node));
        let end = first_match.map_or(range.start, |(extent, _)| extent.start);
        let preceding = self.text.as_bytes().get(range.start..end).unwrap_or_default();
        let mut finder = BlankLineFinder::new(preceding);
        std::iter::from_fn(|| finder.find_next())
            .map(|offset| range.start + offset + SEPARATOR.len())
            .filter(|offset| self.find_indivisible_node(*offset).is_none())
            .collect()
    }

    /// Takes the nodes before `end`. Static text is split there. Any other node is taken if its
    /// first non-whitespace character precedes `end`.
    pub(super) fn take_before(&mut self, end: usize) -> Vec<Node> {
        let mut taken = Vec::new();
        while let Some((range, node)) = self.remaining.pop_front() {
            let content_start = match node {
                Node::Text(_) => range.start,
                _ => range.end - self.text[range.clone()].trim_start().len(),
            };
            match node {
                node if content_start >= end => {
                    self.remaining.push_front((range, node));
                    break;
                }
                Node::Text(text) if range.end > end => {
                    let (before, after) = text.source.split_at(end - range.start);
                    taken.push(Node::text(before, text.is_verbatim));
                    self.remaining
                        .push_front((end..range.end, Node::text(after, text.is_verbatim)));
                }
                node => taken.push(node),
            }
        }
        taken
    }

    pub(super) fn into_nodes(self) -> Vec<Node> {
        self.remaining.into_iter().map(|(_, node)| node).collect()
    }
}

impl DocumentText for NodeCursor {
    fn as_str(&self) -> &str {
        &self.text
    }

    fn find_block_start(&self, offset: usize) -> Option<usize> {
        self.find_indivisible_node(offset).map(|(range, _)| range.start)
    }

    fn get_heading_label(&self, range: Range<usize>) -> Cow<'_, str> {
        let mut heading = String::new();
        let mut copied_end = range.start;
        for (offset, label) in self.get_labels(&range) {
            heading.extend([&self.text[copied_end..*offset], label]);
            copied_end = offset + VALUE_PLACEHOLDER.len_utf8();
        }
        heading.push_str(&self.text[copied_end..range.end]);
        heading.into()
    }
}

/// The newlines at the end of `node`. For a control block, those of its last arm.
fn get_final_newlines(node: &Node) -> &str {
    match node {
        Node::Text(text) => {
            let text = text.source.text();
            &text[text.trim_end_matches('\n').len()..]
        }
        Node::Block(block) => {
            block.arms.last().and_then(|arm| arm.body.last()).map_or("", get_final_newlines)
        }
        _ => "",
    }
}
