//! Parses a Chat Completions response.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde::Deserialize;
use serde_json::Value;

use super::body::CONTENT_PARTS_PREFIX;
use super::message::{ChatMessage, REASONING_KEYS};
use crate::request::api::openai::OpenaiUsage;
use crate::request::error::{Error, Result};
use crate::request::json::{self, AnyJson, IfObject, Object, canonicalize};
use crate::request::message::ProviderMetadata;
use crate::request::response::{CompletionBuilder, Stop, decode_arguments, error_body};

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a, 'a: 'de"))]
struct ChatResponse<'a> {
    choices: Vec<IfObject<ChatChoice<'a>>>,
    #[serde(default)]
    id: AnyJson<'a>,
    #[serde(default)]
    model: AnyJson<'a>,
    #[serde(default)]
    usage: IfObject<OpenaiUsage>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a, 'a: 'de"))]
struct ChatChoice<'a> {
    message: IfObject<ChatMessage<'a, Value>>,
    finish_reason: AnyJson<'a>,
    error: AnyJson<'a>,
}

pub(crate) fn read_response(response: &str) -> Result<CompletionBuilder> {
    let response: ChatResponse<'_> = json::parse(response)?;
    let choice = response.choices.into_iter().find_map(|choice| choice.0);
    let choice = choice.ok_or_else(|| Error::malformed("it has no choices"))?;
    error_body::check_member(choice.error)?;
    // A content filter can omit the message.
    let empty_message = choice.finish_reason.has_content().then(ChatMessage::default);
    let message = choice
        .message
        .0
        .or(empty_message)
        .ok_or_else(|| Error::malformed("its choice has no `message`"))?;
    let refusal = message.refusal.to_text();
    let stop = match choice.finish_reason.as_tag() {
        _ if !refusal.is_empty() => Stop::Refusal,
        "stop" | "tool_calls" | "eos" => Stop::End,
        "length" | "model_length" => Stop::MaxTokens,
        "content_filter" => Stop::Refusal,
        other => Stop::other(other),
    };
    let (usage, reasoning_tokens) = response.usage.into_inner().into_counts();
    let mut builder = CompletionBuilder::new(stop, usage, response.id, response.model);
    builder.reasoning_tokens = reasoning_tokens;
    builder.add_thinking_text(read_reasoning(&message.other));
    if let Some(members) = message.other.select_members(|_| true) {
        builder.push_thinking(members);
    }
    match message.content {
        Value::String(text) => builder.push_text(text, ProviderMetadata::EMPTY),
        Value::Array(parts) => read_content_parts(parts, &mut builder),
        part @ Value::Object(_) => read_content_parts(alloc::vec![part], &mut builder),
        _ => {}
    }
    builder.push_text(refusal, ProviderMetadata::EMPTY);
    for call in message.tool_calls.into_inner().into_iter().filter_map(|call| call.0) {
        // Calls of a raw tool of another type have no `function`. They are available in
        // `Completion::raw`.
        let Some(function) = call.function.0 else { continue };
        builder.push_call(
            call.id.to_text(),
            function.get_text("name"),
            decode_arguments(function.get("arguments")),
            ProviderMetadata::new(None, call.other.select_members(|_| true)),
        );
    }
    Ok(builder)
}

fn read_reasoning(message: &Object<'_>) -> String {
    match REASONING_KEYS
        .iter()
        .find_map(|key| message.get_fragment(key).filter(|text| !text.is_empty()))
    {
        Some(text) => text.decode(),
        None => message
            .get_objects("reasoning_details")
            .map(|detail| detail.get_text("text") + &detail.get_text("summary"))
            .collect(),
    }
}

/// Reads `content` that is a list, as Mistral's reasoning models send it.
fn read_content_parts(parts: Vec<Value>, builder: &mut CompletionBuilder) {
    let mut text = String::new();
    let mut native_parts = Vec::new();
    for part in parts {
        if let Some(part_text) =
            part.as_str().or(part["text"].as_str().filter(|_| part["type"] == "text"))
        {
            text.push_str(part_text);
        } else if part.is_object() {
            let chunks = part["thinking"].as_array().into_iter().flatten();
            let thinking =
                chunks.filter_map(|chunk| chunk["text"].as_str()).chain(part["thinking"].as_str());
            builder.add_thinking_text(thinking.collect());
            native_parts.push(canonicalize(part).to_string());
        }
    }
    if !native_parts.is_empty() {
        builder.push_thinking(format!("{CONTENT_PARTS_PREFIX}{}]}}", native_parts.join(",")));
    }
    builder.push_text(text, ProviderMetadata::EMPTY);
}
