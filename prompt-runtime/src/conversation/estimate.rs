//! Estimates the size of the next request without a tokenizer.

use prompt_layout::estimated_tokens;

use super::state::Conversation;
use crate::request::Tool;
use crate::request::message::{AssistantBlock, ContentPart, TurnKind, UserTurn};

/// The role and the delimiters of a message, a call or a result.
const FRAMING_TOKENS: usize = 4;

/// Providers scale a large image down to about this cost.
const IMAGE_TOKENS: usize = 1600;

/// A rough value for files such as PDFs, most of whose bytes are fonts and images.
const BINARY_BYTES_PER_TOKEN: usize = 32;

impl Conversation {
    /// Estimates the prompt tokens of the next request, to decide when to [`compact`](Self::compact).
    ///
    /// It is the size that the provider last reported, plus a token for every four bytes of text
    /// since then. An image counts as 1,600 tokens. After a cache break, the whole request is estimated.
    pub fn estimate_tokens(&self) -> u64 {
        let reported = self.measurements.reported_size;
        let mut tokens = 0;
        if reported.is_none() {
            let system = &self.tracker.system.initial;
            tokens += estimated_tokens(system.prefix().len() + system.session().len());
            tokens += estimate_tools(&self.tools.initial);
        }
        for turn in &self.turns[reported.map_or(0, |size| size.turn_count)..] {
            tokens += FRAMING_TOKENS;
            tokens += match turn.kind() {
                TurnKind::User(turn) => estimate_user_turn(turn),
                TurnKind::Assistant(turn) => turn.blocks.iter().map(estimate_block).sum(),
            };
        }
        if self.get_open_turn().is_none() {
            tokens += estimate_user_turn(&self.build_next_turn());
        }
        reported.map_or(0, |size| size.tokens).saturating_add(tokens as u64)
    }
}

fn estimate_tools(tools: &[Tool]) -> usize {
    estimated_tokens(tools.iter().map(Tool::measure_size).sum())
}

fn estimate_user_turn(turn: &UserTurn) -> usize {
    let parts = turn.results.iter().flat_map(|result| &result.content).chain(turn.parts());
    let tool_change = turn.update.as_ref().and_then(|update| update.get_tool_change());
    parts.map(estimate_part).sum::<usize>()
        + FRAMING_TOKENS * turn.results.len()
        + tool_change.map_or(0, |change| estimate_tools(&change.added))
}

fn estimate_part(part: &ContentPart) -> usize {
    match part {
        ContentPart::Text(text) | ContentPart::Verbatim(text) => {
            estimated_tokens(text.escaped().len())
        }
        ContentPart::Image(_) | ContentPart::ImageUrl(_) => IMAGE_TOKENS,
        ContentPart::Document(document) => {
            let byte_count = document.base64.escaped().len() / 4 * 3;
            if document.media_type.starts_with("text/") {
                estimated_tokens(byte_count)
            } else {
                byte_count.div_ceil(BINARY_BYTES_PER_TOKEN)
            }
        }
        ContentPart::Raw(json) => estimated_tokens(json.len()),
    }
}

fn estimate_block(block: &AssistantBlock) -> usize {
    match block {
        AssistantBlock::Text(text, _) => estimated_tokens(text.escaped().len()),
        AssistantBlock::Call(call, _) => {
            FRAMING_TOKENS + estimated_tokens(call.name().len() + call.arguments_object().len())
        }
        AssistantBlock::Thinking(json) | AssistantBlock::Opaque(json) => {
            estimated_tokens(json.len())
        }
    }
}
