//! Where a template uses its fields, and how much static text lies between the uses.

use prompt_layout::{FieldUse, encode_field_uses};

use crate::source::SourceSpan;
use crate::template::{Node, Tag};

pub(crate) struct FieldUses<'a> {
    /// Every use, in source order.
    pub(crate) uses: Vec<TagUse<'a>>,
    /// The length of the static text. A control block counts as its longest arm.
    pub(crate) static_len: usize,
}

pub(crate) struct TagUse<'a> {
    pub(crate) field: String,
    pub(crate) tag: &'a SourceSpan,
    /// The length of the static text before the tag.
    pub(crate) static_offset: usize,
}

impl<'a> FieldUses<'a> {
    pub(crate) fn new(nodes: impl IntoIterator<Item = &'a Node>) -> Self {
        let mut uses = Self { uses: Vec::new(), static_len: 0 };
        nodes.into_iter().for_each(|node| uses.add_node(node));
        uses
    }

    fn add_node(&mut self, node: &'a Node) {
        match node {
            Node::Text(text) => self.static_len += text.source.range.len(),
            Node::Interpolation(interpolation) => self.add_tag(&interpolation.tag),
            Node::Block(block) => {
                let start = self.static_len;
                let mut end = start;
                for arm in &block.arms {
                    self.static_len = start;
                    self.add_tag(&arm.tag);
                    arm.body.iter().for_each(|node| self.add_node(node));
                    end = end.max(self.static_len);
                }
                self.static_len = end;
            }
            Node::Constant(..) | Node::RawTag(_) | Node::FieldList(_) => {}
        }
    }

    fn add_tag(&mut self, Tag { source, fields, .. }: &'a Tag) {
        let static_offset = self.static_len;
        let to_use = |field: &String| TagUse { field: field.clone(), tag: source, static_offset };
        self.uses.extend(fields.iter().map(to_use));
    }

    /// The first use of each field, in the form that `report()` decodes.
    pub(super) fn encode_first_uses(&self, shared_fields: &[String]) -> String {
        let mut first_uses: Vec<FieldUse<String>> = Vec::new();
        for TagUse { field, tag, static_offset } in &self.uses {
            if first_uses.iter().all(|other| other.field != *field) {
                first_uses.push(FieldUse {
                    field: field.clone(),
                    tag: collapse_whitespace(tag.text()),
                    is_shared: shared_fields.contains(field),
                    static_offset: *static_offset,
                });
            }
        }
        encode_field_uses(self.static_len, &first_uses)
    }
}

pub(super) fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
