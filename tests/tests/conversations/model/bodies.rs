//! Reads a body as its API does.

use prompt_runtime::Provider;
use prompt_tests::mock_api::*;
use prompt_tests::replay::Replay;
use serde_json::Value;

use super::steps::ToolSet;

/// The tools that can be added without a cache miss.
#[derive(Clone, Copy, PartialEq)]
pub enum NewToolSupport {
    None,
    NewNames,
    Any,
}

pub struct Target {
    pub api: Api,
    pub provider: Provider,
    /// Distinguishes the targets of one API.
    pub suffix: &'static str,
    pub new_tools: NewToolSupport,
}

/// Every API, and Anthropic's with its beta forms and without system messages.
pub fn list_targets() -> Vec<Target> {
    let create = |api: Api| {
        let new_tools =
            if api == Api::Responses { NewToolSupport::NewNames } else { NewToolSupport::None };
        Target { api, provider: api.provider(), suffix: "", new_tools }
    };
    let mut targets = Vec::from(Api::ALL.map(create));
    targets.push(Target {
        provider: Api::Anthropic.provider().enable_beta_features(),
        suffix: "-beta",
        new_tools: NewToolSupport::Any,
        ..create(Api::Anthropic)
    });
    targets.push(Target {
        provider: Provider::anthropic("claude-sonnet-5"),
        suffix: "-older",
        ..create(Api::Anthropic)
    });
    targets
}

/// Returns what the model believes at the end of `body`, and the tools that it may call.
pub fn replay_body(api: Api, body: &Value) -> (Replay, ToolSet) {
    let is_system = |message: &Value| message["role"] == "system" || message["role"] == "developer";
    let history = body[api.history_key()].as_array().unwrap();
    let is_prompt = |message: &&Value| {
        is_system(message)
            && collect_texts(message).first().is_some_and(|text| !text.starts_with('<'))
    };
    let prompt_count = history.iter().take_while(is_prompt).count();
    let prompt =
        [&body["system"], &body["systemInstruction"]].into_iter().chain(&history[..prompt_count]);
    let mut replay = Replay::new(&Vec::from_iter(prompt.flat_map(collect_texts)).join("\n\n"));
    let mut tools = collect_definitions(body.get("tools").unwrap_or(&body["toolConfig"]));

    for message in &history[prompt_count..] {
        if message["type"] == "additional_tools" {
            for (name, description) in collect_definitions(message) {
                assert!(tools.insert(name, description).is_none(), "{body}");
            }
        }
        let blocks = message["content"].as_array().into_iter().flatten();
        for block in blocks.filter(|block| block["tool"].is_object()) {
            tools.extend(collect_definitions(block));
            let name = find_all(block, "name")[0].as_str().unwrap();
            assert!(tools.contains_key(name), "{body}");
            if block["type"] == "tool_removal" {
                replay.removed_tools.insert(name.into());
            } else {
                replay.removed_tools.remove(name);
            }
        }
        for text in collect_texts(message) {
            let outside = replay.apply_updates(text);
            assert!(outside.is_empty() || !is_system(message), "{body}");
            // A local server gets adjacent user turns as one string.
            for (start, _) in outside.match_indices("## Context") {
                let length = outside[start..].find("</env>").unwrap() + "</env>".len();
                replay.apply_context(&outside[start..start + length]);
            }
        }
    }
    tools.retain(|name, _| !replay.removed_tools.contains(name));
    if matches!(api, Api::Chat | Api::Responses) && !replay.removed_tools.is_empty() {
        assert_eq!(
            find_all(&body["tool_choice"], "name"),
            Vec::from_iter(tools.keys().map(String::as_str))
        );
    } else {
        assert_eq!(body.get("tool_choice"), None);
    }
    (replay, tools)
}

/// The text in `value`, in order.
fn collect_texts(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(collect_texts).collect(),
        Value::Object(members) => {
            let texts =
                members.iter().flat_map(|(key, member)| match (key.as_str(), member.as_str()) {
                    ("text" | "content" | "output" | "error", Some(text)) => vec![text],
                    _ => collect_texts(member),
                });
            texts.collect()
        }
        _ => Vec::new(),
    }
}

fn collect_definitions(value: &Value) -> ToolSet {
    let [names, descriptions] = ["name", "description"]
        .map(|key| find_all(value, key).into_iter().map(|text| text.as_str().unwrap().to_owned()));
    names.zip(descriptions).collect()
}

/// Asserts Anthropic's rule: a system message follows a user message, and is last or precedes an
/// assistant message.
pub fn check_system_positions(body: &Value) {
    let messages = body["messages"].as_array().unwrap();
    for (index, _) in messages.iter().enumerate().filter(|(_, message)| message["role"] == "system")
    {
        assert_eq!(messages[index - 1]["role"], "user", "{body}");
        assert!(messages.get(index + 1).is_none_or(|next| next["role"] == "assistant"), "{body}");
    }
}

/// Asserts that every call in `body` has a result, in order, before any other message.
pub fn check_pairs(api: Api, body: &Value) {
    let mut pending_ids: Vec<&Value> = Vec::new();
    for message in body[api.history_key()].as_array().unwrap() {
        let nested = |outer, inner| {
            find_all(message, outer).into_iter().flat_map(|found| find_all(found, inner)).collect()
        };
        let of_type =
            |kind| if message["type"] == kind { find_all(message, "call_id") } else { Vec::new() };
        let (calls, results): (Vec<_>, Vec<_>) = match api {
            Api::Anthropic => (find_all(message, "id"), find_all(message, "tool_use_id")),
            Api::Chat | Api::Local => {
                (nested("tool_calls", "id"), find_all(message, "tool_call_id"))
            }
            Api::Responses => (of_type("function_call"), of_type("function_call_output")),
            Api::Gemini => (nested("functionCall", "id"), nested("functionResponse", "id")),
            Api::Bedrock => (nested("toolUse", "toolUseId"), nested("toolResult", "toolUseId")),
        };
        assert!(pending_ids.starts_with(&results), "{body}");
        assert!(
            pending_ids.is_empty()
                || !results.is_empty()
                || (api == Api::Responses && !calls.is_empty()),
            "{body}"
        );
        pending_ids.splice(..results.len(), []);
        pending_ids.extend(calls);
    }
    assert!(pending_ids.is_empty(), "{body}");
}
