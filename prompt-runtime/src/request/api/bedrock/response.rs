//! Parses a Converse response.

use alloc::string::String;
use alloc::vec::Vec;

use serde::Deserialize;

use crate::request::error::Result;
use crate::request::json::{self, AnyJson, Count, IfObject, Object, TextBlock};
use crate::request::message::ProviderMetadata;
use crate::request::response::{CompletionBuilder, Stop, decode_arguments};
use crate::request::usage::Usage;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct BedrockResponse<'a> {
    output: BedrockOutput<'a>,
    #[serde(default)]
    stop_reason: AnyJson<'a>,
    #[serde(default)]
    usage: IfObject<BedrockUsage>,
}

#[derive(Deserialize)]
struct BedrockOutput<'a> {
    #[serde(borrow)]
    message: BedrockMessage<'a>,
}

#[derive(Deserialize)]
struct BedrockMessage<'a> {
    #[serde(borrow)]
    content: Vec<IfObject<TextBlock<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct BedrockUsage {
    input_tokens: Count,
    cache_read_input_tokens: Count,
    cache_write_input_tokens: Count,
    output_tokens: Count,
}

impl BedrockUsage {
    pub(super) fn to_usage(&self) -> Usage {
        Usage {
            input: self.input_tokens.to_count(),
            cache_read: self.cache_read_input_tokens.to_count(),
            cache_write: self.cache_write_input_tokens.to_count(),
            output: self.output_tokens.to_count(),
        }
    }
}

/// The provider runs a call of any other type itself.
pub(super) fn is_client_tool_call(call: &Object<'_>) -> bool {
    matches!(call.get_tag("type"), "" | "tool_use")
}

pub(crate) fn read_response(response: &str) -> Result<CompletionBuilder> {
    let response: BedrockResponse<'_> = json::parse(response)?;
    let stop = match response.stop_reason.as_tag() {
        "end_turn" | "stop_sequence" | "tool_use" => Stop::End,
        "max_tokens" => Stop::MaxTokens,
        "guardrail_intervened" | "content_filtered" | "refusal" => Stop::Refusal,
        other => Stop::other(other),
    };
    let usage = response.usage.into_inner().to_usage();
    let mut builder = CompletionBuilder::new(stop, usage, AnyJson::default(), AnyJson::default());
    for mut block in response.output.message.content.into_iter().filter_map(|block| block.0) {
        if let Some(text) = block.take_text() {
            builder.push_text_block(text, ProviderMetadata::EMPTY);
        } else if let Some(call) = block.get_object("toolUse").filter(is_client_tool_call) {
            let other =
                call.select_members(|key| !matches!(key, "toolUseId" | "name" | "input" | "type"));
            builder.push_call(
                call.get_text("toolUseId"),
                call.get_text("name"),
                decode_arguments(call.get("input")),
                ProviderMetadata::new(None, other),
            );
        } else if let Some(cited) = block.get_object("citationsContent") {
            let text: String =
                cited.get_objects("content").map(|part| part.get_text("text")).collect();
            builder.push_text(text, ProviderMetadata::EMPTY);
        } else if let Some(reasoning) = block.get_object("reasoningContent") {
            builder.add_thinking_text(
                reasoning.get_object("reasoningText").unwrap_or_default().get_text("text"),
            );
            builder.push_thinking(block.into_json());
        } else {
            builder.push_opaque(block.into_json());
        }
    }
    builder.drop_truncated_block();
    Ok(builder)
}
