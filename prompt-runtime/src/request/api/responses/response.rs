//! Parses a Responses response.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;

use serde::Deserialize;
use serde_json::Value;

use super::body::ANNOTATIONS_PREFIX;
use super::native_tools;
use crate::request::api::openai::OpenaiUsage;
use crate::request::error::{Error, Result};
use crate::request::json::{
    self, AnyJson, IfArray, IfObject, Object, RawJson, TextBlock, TextField,
};
use crate::request::message::ProviderMetadata;
use crate::request::response::{CompletionBuilder, Stop, decode_arguments, error_body};

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct ResponsesResponse<'a> {
    output: IfArray<IfObject<TextBlock<'a, ContentField>>>,
    id: AnyJson<'a>,
    model: AnyJson<'a>,
    status: AnyJson<'a>,
    incomplete_details: IfObject<Object<'a>>,
    error: AnyJson<'a>,
    usage: IfObject<OpenaiUsage>,
}

struct ContentField;

impl TextField for ContentField {
    const TYPE: &str = "message";
    const KEY: &str = "content";
}

/// Selects the members of a message or a function call to send back. An item's id is rejected
/// without the reasoning that came before it.
fn select_metadata(item: &Object<'_>) -> ProviderMetadata {
    let is_replayed = |key: &str| {
        !matches!(
            key,
            "id" | "type"
                | "status"
                | "role"
                | "content"
                | "call_id"
                | "name"
                | "arguments"
                | "item_id"
                | "output_index"
                | "created_by"
        )
    };
    let id = item.select_members(|key| key == "id").filter(|_| item.get_any("id").has_content());
    ProviderMetadata::new(id, item.select_members(is_replayed))
}

/// Stores a message's citations with its id, because only an item with an id can contain them. They
/// refer to offsets in their part, so only the first part's stay valid when the parts are joined.
fn add_annotations(metadata: &mut ProviderMetadata, content: Option<&Value>) {
    let annotations = content.and_then(|content| content[0]["annotations"].as_array());
    if let (Some(id), Some(annotations)) = (&metadata.signature, annotations)
        && !annotations.is_empty()
    {
        let annotations = RawJson::from_value(annotations.clone().into());
        metadata.signature =
            Some(format!("{ANNOTATIONS_PREFIX}{},{}", &*annotations, &id[1..]).into());
    }
}

pub(crate) fn read_response(response: &str) -> Result<CompletionBuilder> {
    let response: ResponsesResponse<'_> = json::parse(response)?;
    let status = response.status.as_tag();
    if response.output.0.is_none() && !matches!(status, "completed" | "incomplete") {
        return Err(Error::malformed("missing field `output`"));
    }
    let output = response.output.into_inner();
    if status != "completed" || output.is_empty() {
        error_body::check_member(response.error)?;
    }
    let stop = match (status, response.incomplete_details.into_inner().get_tag("reason")) {
        ("completed", _) => Stop::End,
        (_, "max_output_tokens") => Stop::MaxTokens,
        (_, "content_filter") => Stop::Refusal,
        (status, "") => Stop::other(status),
        (_, reason) => Stop::other(reason),
    };
    let (usage, reasoning_tokens) = response.usage.into_inner().into_counts();
    let mut builder = CompletionBuilder::new(stop, usage, response.id, response.model);
    builder.reasoning_tokens = reasoning_tokens;
    let items = output.iter().filter_map(|item| item.0.as_ref());
    let answered_ids: BTreeSet<String> = items
        .filter(|item| item.get_tag("type").ends_with("_output"))
        .map(|item| item.get_text("call_id"))
        .collect();
    let mut follows_commentary = false;
    for mut item in output.into_iter().filter_map(|item| item.0) {
        let is_incomplete = item.get_tag("status") == "incomplete";
        match item.get_tag("type") {
            // A compacted history repeats the input messages that it keeps.
            "message" if matches!(item.get_tag("role"), "user" | "developer" | "system") => {
                builder.push_opaque(item.into_json())
            }
            "message" => {
                let is_commentary = item.get_tag("phase") == "commentary";
                if is_commentary {
                    builder.end_answer();
                } else if follows_commentary {
                    builder.begin_answer();
                }
                follows_commentary = is_commentary;
                let mut metadata = select_metadata(&item);
                add_annotations(&mut metadata, item.get_text_value());
                let text = read_message(item.take_text_value(), &mut builder.stop);
                builder.push_text(text, metadata);
            }
            "function_call" if is_incomplete => {}
            "function_call" => builder.push_call(
                item.get_text("call_id"),
                item.get_text("name"),
                decode_arguments(item.get("arguments")),
                select_metadata(&item),
            ),
            "reasoning" => {
                read_reasoning(&item, &mut builder);
                builder.push_thinking(item.into_json());
            }
            // It replaces the history before it, so it is independent of the prompt.
            "compaction" => builder.push_opaque(item.into_json()),
            "" => {}
            _ => match native_tools::read_call(&item, &answered_ids) {
                Some(_) if is_incomplete => {}
                Some((call, metadata)) => builder.push_native_call(call, metadata),
                // A server-side tool call, whose id refers to the reasoning.
                None => builder.push_dependent(item.into_json()),
            },
        }
    }
    Ok(builder)
}

/// Reads the full text of a reasoning item if it has one, and otherwise its summary.
fn read_reasoning(item: &TextBlock<'_, ContentField>, builder: &mut CompletionBuilder) {
    // `content` is already decoded if it precedes `type`.
    if let Some(Value::Array(parts)) = item.get_text_value()
        && !parts.is_empty()
    {
        let texts = parts.iter().filter_map(|part| part["text"].as_str());
        return texts.for_each(|text| builder.add_thinking_text(text.into()));
    }
    let key = if item.get_any("content").has_content() { "content" } else { "summary" };
    item.get_objects(key).for_each(|part| builder.add_thinking_text(part.get_text("text")));
}

fn read_message(content: Option<Value>, stop: &mut Stop) -> String {
    let parts = match content {
        Some(Value::Array(parts)) => parts,
        Some(Value::String(text)) => return text,
        _ => return String::new(),
    };
    let output_parts = parts.into_iter().filter(|part| part["type"] != "reasoning_text");
    let texts = output_parts.filter_map(|mut part| {
        let key = if part["type"] == "refusal" { "refusal" } else { "text" };
        let Value::String(text) = part.get_mut(key)?.take() else { return None };
        if key == "refusal" {
            *stop = Stop::Refusal;
        }
        Some(text)
    });
    texts.collect()
}
