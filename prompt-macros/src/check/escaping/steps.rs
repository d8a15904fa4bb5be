//! A template tree as a flat list of steps, which the analysis walks once for all branches.

use std::ops::Range;

use crate::source::SourceSpan;
use crate::template::{ArmHead, ControlBlock, Interpolation, Node};

/// The index of a step, and a byte offset in its text.
pub(super) type StepPosition = (usize, usize);

pub(super) enum Step<'a> {
    /// The start of a bullet or paragraph, which ends any fence or unfinished tag.
    ItemBoundary,
    Text(&'a SourceSpan),
    Constant(usize),
    Interpolation(&'a Interpolation),
    /// Default field rendering, which escapes its own values.
    FieldList,
    Fork {
        is_loop: bool,
    },
    NextArm {
        tag: &'a SourceSpan,
    },
    Join {
        may_skip: bool,
        tag: &'a SourceSpan,
    },
}

#[derive(Default)]
pub(super) struct StepList<'a> {
    pub(super) steps: Vec<Step<'a>>,
}

impl<'a> StepList<'a> {
    pub(super) fn push_nodes(&mut self, nodes: &'a [Node]) {
        for node in nodes {
            match node {
                Node::Text(text) => self.steps.push(Step::Text(&text.source)),
                Node::Constant(id, _) => self.steps.push(Step::Constant(*id)),
                Node::Interpolation(node) => self.steps.push(Step::Interpolation(node)),
                Node::FieldList(_) => self.steps.push(Step::FieldList),
                Node::Block(block) => self.push_block(block),
                Node::RawTag(_) => {}
            }
        }
    }

    fn push_block(&mut self, ControlBlock { arms, .. }: &'a ControlBlock) {
        let is_match = matches!(arms[0].head, ArmHead::Match(_));
        self.steps.push(Step::Fork { is_loop: matches!(arms[0].head, ArmHead::For(_)) });
        for (index, arm) in arms[usize::from(is_match)..].iter().enumerate() {
            if index > 0 {
                self.steps.push(Step::NextArm { tag: &arm.tag.source });
            }
            self.push_nodes(&arm.body);
        }
        let has_else = arms.iter().any(|arm| matches!(arm.head, ArmHead::Else));
        self.steps.push(Step::Join { may_skip: !is_match && !has_else, tag: &arms[0].tag.source });
    }

    /// The Markdown code spans that contain no interpolation, in order. A tag in one is a mention.
    pub(super) fn find_static_code_spans(&self) -> Vec<Range<StepPosition>> {
        let mut spans = Vec::new();
        let mut open: Option<OpenCodeSpan> = None;
        for (index, step) in self.steps.iter().enumerate() {
            let text = match step {
                Step::Text(text) => text.text(),
                Step::Constant(_) => continue,
                Step::ItemBoundary => "\n",
                _ => {
                    open = open.map(|span| OpenCodeSpan { is_static: false, ..span });
                    continue;
                }
            };
            let mut offset = 0;
            while let Some(found) = text[offset..].find('`') {
                open.take_if(|_| text[offset..offset + found].contains('\n'));
                let start = offset + found;
                offset = text.len() - text[start..].trim_start_matches('`').len();
                let delimiter_len = offset - start;
                match open.take_if(|span| span.delimiter_len == delimiter_len) {
                    Some(span) if span.is_static => spans.push(span.start..(index, offset)),
                    Some(_) => {}
                    None => {
                        let start = (index, start);
                        open.get_or_insert(OpenCodeSpan { start, delimiter_len, is_static: true });
                    }
                }
            }
            open.take_if(|_| text[offset..].contains('\n'));
        }
        spans
    }
}

struct OpenCodeSpan {
    start: StepPosition,
    delimiter_len: usize,
    is_static: bool,
}
