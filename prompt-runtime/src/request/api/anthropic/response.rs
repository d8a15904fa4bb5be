//! Parses a Messages response.

use alloc::format;

use prompt_layout::is_blank;
use serde::Deserialize;
use serde_json::Value;

use crate::request::error::{Error, Result};
use crate::request::json::{self, AnyJson, Count, IfArray, IfObject, TextBlock};
use crate::request::message::ProviderMetadata;
use crate::request::response::{CompletionBuilder, Stop, decode_arguments};
use crate::request::usage::Usage;

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct AnthropicMessage<'a> {
    content: IfArray<IfObject<TextBlock<'a>>>,
    id: AnyJson<'a>,
    model: AnyJson<'a>,
    stop_reason: AnyJson<'a>,
    usage: IfObject<AnthropicUsage<'a>>,
}

/// The usage of a response, or of one of its iterations.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct AnthropicUsage<'a> {
    r#type: AnyJson<'a>,
    input_tokens: Count,
    cache_read_input_tokens: Count,
    cache_creation_input_tokens: Count,
    output_tokens: Count,
    output_tokens_details: IfObject<OutputDetails>,
    iterations: IfArray<IfObject<AnthropicUsage<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OutputDetails {
    thinking_tokens: Count,
}

impl AnthropicUsage<'_> {
    pub(super) fn sum(&self) -> Usage {
        let usage = Usage {
            input: self.input_tokens.to_count(),
            cache_read: self.cache_read_input_tokens.to_count(),
            cache_write: self.cache_creation_input_tokens.to_count(),
            output: self.output_tokens.to_count(),
        };
        // The top-level counts omit compaction. They also omit an advisor's iterations, but those are
        // another model's tokens, at its price.
        let iterations =
            self.iterations.0.iter().flatten().filter_map(|iteration| iteration.0.as_ref());
        let compactions = iterations.filter(|iteration| iteration.r#type.as_tag() == "compaction");
        usage + compactions.map(Self::sum).sum()
    }
}

fn is_thinking(block: &TextBlock<'_>) -> bool {
    matches!(block.get_tag("type"), "thinking" | "redacted_thinking")
}

/// Selects the members to send back: all but `known_keys`, which the body writer writes itself.
fn select_metadata(block: &TextBlock<'_>, known_keys: &[&str]) -> ProviderMetadata {
    ProviderMetadata::new(
        None,
        block.select_members(|key| !known_keys.contains(&key) && key != "cache_control"),
    )
}

pub(crate) fn read_response(response: &str) -> Result<CompletionBuilder> {
    let message: AnthropicMessage<'_> = json::parse(response)?;
    if message.content.0.is_none() && !message.stop_reason.has_content() {
        return Err(Error::malformed("missing field `content`"));
    }
    let content = message.content.into_inner();
    let usage = message.usage.into_inner();
    let stop = match message.stop_reason.as_tag() {
        "end_turn" | "stop_sequence" | "tool_use" => Stop::End,
        "max_tokens" => Stop::MaxTokens,
        "refusal" => Stop::Refusal,
        other => Stop::other(other),
    };
    let mut builder = CompletionBuilder::new(stop, usage.sum(), message.id, message.model);
    builder.reasoning_tokens = usage.output_tokens_details.into_inner().thinking_tokens.to_count();
    let has_thinking = content.iter().filter_map(|block| block.0.as_ref()).any(is_thinking);
    let mut follows_server_tool = false;
    for mut block in content.into_iter().filter_map(|block| block.0) {
        match block.get_tag("type") {
            "text" => {
                let text = block.take_text().unwrap_or_default();
                if has_thinking && !text.is_empty() && is_blank(&text) {
                    // Removing the block would change the prefix that the thinking's signature covers.
                    let json = format!(r#"{{"type":"text","text":{}}}"#, Value::from(&*text));
                    builder.push_blank_block(&text, json);
                    continue;
                }
                if !is_blank(&text) && core::mem::take(&mut follows_server_tool) {
                    builder.begin_answer();
                }
                builder.push_text_block(
                    text,
                    select_metadata(&block, &["type", "text", "parsed_output"]),
                );
            }
            "tool_use" => builder.push_call(
                block.get_text("id"),
                block.get_text("name"),
                decode_arguments(block.get("input")),
                select_metadata(&block, &["type", "id", "name", "input"]),
            ),
            _ if is_thinking(&block) => {
                builder.add_thinking_text(block.get_text("thinking"));
                builder.push_thinking(block.into_json());
            }
            _ => {
                follows_server_tool = true;
                builder.push_opaque(block.into_json());
            }
        }
    }
    builder.drop_truncated_block();
    Ok(builder)
}
