//! The text that a template contributes to `TEMPLATE`.

use crate::template::{ArmHead, Node, find_first_dynamic};

pub(crate) enum StaticSegment {
    Literal(String),
    /// The index of a constant string.
    Constant(usize),
    /// The arms of a constant `if`. Each has the index of its condition, except for the `else`.
    Choice(Vec<(Option<usize>, Vec<StaticSegment>)>),
}

/// Interpolations and block tags keep their source text. `raw` tags are kept only beside them.
pub(super) fn collect_segments(nodes: &[Node]) -> Vec<StaticSegment> {
    let mut segments = Vec::new();
    push_nodes(&mut segments, nodes, find_first_dynamic(nodes).is_some());
    segments
}

fn push_nodes(segments: &mut Vec<StaticSegment>, nodes: &[Node], keeps_raw_tags: bool) {
    for node in nodes {
        match node {
            Node::Text(text) => push_literal(segments, text.source.text()),
            Node::Constant(id, _) => segments.push(StaticSegment::Constant(*id)),
            Node::RawTag(source) if keeps_raw_tags => push_literal(segments, source),
            Node::RawTag(_) => {}
            Node::Interpolation(interpolation) => {
                push_literal(segments, &interpolation.tag.source_text)
            }
            Node::FieldList(listing) => push_literal(segments, listing.source.text()),
            Node::Block(block) if block.is_constant() => {
                let arms = block.arms.iter().map(|arm| {
                    let mut body = Vec::new();
                    push_nodes(&mut body, &arm.body, keeps_raw_tags);
                    match arm.head {
                        ArmHead::IfConstant(id) => (Some(id), body),
                        _ => (None, body),
                    }
                });
                segments.push(StaticSegment::Choice(arms.collect()));
            }
            Node::Block(block) => {
                for arm in &block.arms {
                    push_literal(segments, &arm.tag.source_text);
                    push_nodes(segments, &arm.body, keeps_raw_tags);
                }
                push_literal(segments, &block.end.source_text);
            }
        }
    }
}

fn push_literal(segments: &mut Vec<StaticSegment>, text: &str) {
    match segments.last_mut() {
        Some(StaticSegment::Literal(last)) => last.push_str(text),
        _ => segments.push(StaticSegment::Literal(text.to_owned())),
    }
}

/// The total length of the literal text. A choice counts as its longest arm.
pub(crate) fn measure_literals(segments: &[StaticSegment]) -> usize {
    let measure_segment = |segment: &StaticSegment| match segment {
        StaticSegment::Literal(text) => text.len(),
        StaticSegment::Constant(_) => 0,
        StaticSegment::Choice(arms) => {
            arms.iter().map(|(_, body)| measure_literals(body)).max().unwrap_or(0)
        }
    };
    segments.iter().map(measure_segment).sum()
}
