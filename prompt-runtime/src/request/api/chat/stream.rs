//! Rebuilds a Chat Completions response from its chunks.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;
use core::ops::Range;

use serde::Deserialize;

use super::message::{ChatCall, ChatMessage, REASONING_KEYS};
use crate::request::api::common::{StreamAccumulator, find_fragment_range};
use crate::request::api::openai::OpenaiUsage;
use crate::request::error::Result;
use crate::request::json::{self, AnyJson, Count, Fragment, IfArray, IfObject, Object};
use crate::request::response::{DeltaBuffer, error_body};
use crate::request::usage::Usage;

#[derive(Default)]
pub(crate) struct ChatAccumulator {
    /// The first chunk that has a choice, for the response's id and model.
    envelope: Option<Object<'static>>,
    message: Object<'static>,
    /// The members of the message that are arrays, except `content` and `tool_calls`.
    lists: BTreeMap<String, Vec<Object<'static>>>,
    /// The text of the `thinking` parts in `content`, as the member `text`.
    content_thinking: Object<'static>,
    /// The other parts of `content` that are not text.
    content_parts: Vec<String>,
    calls: Vec<StreamedCall>,
    /// Maps each `index` in the stream to the index in `calls` that it currently refers to.
    call_indexes: BTreeMap<Option<u64>, usize>,
    finish_reason: Option<String>,
    usage: Option<String>,
    is_done: bool,
    last_target: Option<ChatTarget>,
}

#[derive(Clone, Copy)]
enum ChatTarget {
    /// The key of `content` or `refusal`.
    Text(&'static str),
    /// One of `REASONING_KEYS`.
    Reasoning(&'static str),
    /// The index of a call.
    Arguments(usize),
}

#[derive(Default)]
struct StreamedCall {
    members: Object<'static>,
    function: Object<'static>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a, 'a: 'de"))]
struct ChatChunk<'a> {
    choices: IfArray<IfObject<ChoiceDelta<'a>>>,
    usage: AnyJson<'a>,
    x_groq: IfObject<Object<'a>>,
    error: AnyJson<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a, 'a: 'de"))]
struct ChoiceDelta<'a> {
    index: Count,
    delta: IfObject<ChatMessage<'a, AnyJson<'a>>>,
    finish_reason: AnyJson<'a>,
    error: AnyJson<'a>,
}

impl StreamAccumulator for ChatAccumulator {
    fn process_event(
        &mut self,
        _: &str,
        data: &str,
        deltas: &mut DeltaBuffer,
    ) -> Result<Option<Range<usize>>> {
        let chunk: ChatChunk<'_> = json::parse(data)?;
        let mut choices = chunk.choices.into_inner().into_iter().filter_map(|choice| choice.0);
        let choice = choices.find(|choice| choice.index.to_count() == 0);
        let groq_usage = chunk.x_groq.0.as_ref().map(|extension| extension.get_any("usage"));
        let is_object = |usage: &&str| usage.starts_with('{');
        let usage =
            chunk.usage.as_json().filter(is_object).or(groq_usage.and_then(AnyJson::as_json));
        if let Some(usage) = usage {
            self.usage = Some(usage.into());
        }
        error_body::check_member(chunk.error)?;
        let mut fragment_range = None;
        if let Some(choice) = choice {
            error_body::check_member(choice.error)?;
            if self.envelope.is_none() {
                self.envelope = Some(json::parse::<Object<'_>>(data)?.into_owned());
            }
            let delta = choice.delta.into_inner();
            match self.find_only_append(&delta) {
                Some((target, fragment)) => {
                    self.append(target, fragment, deltas);
                    self.last_target = Some(target);
                    fragment_range = find_fragment_range(data, fragment);
                }
                None => self.extend(delta, deltas),
            }
            if let Some(reason) =
                choice.finish_reason.as_fragment().filter(|reason| !reason.is_empty())
            {
                self.finish_reason = Some(reason.quoted().into());
            }
        }
        // Some servers send no `[DONE]`. The usage comes last.
        let has_usage = usage.or(chunk.usage.as_json()).is_some();
        self.is_done |= has_usage && self.finish_reason.is_some();
        Ok(fragment_range)
    }

    fn process_done(&mut self) {
        self.is_done = true;
    }

    fn repeat_event(&mut self, fragment: Fragment<'_>, deltas: &mut DeltaBuffer) {
        if let Some(target) = self.last_target {
            self.append(target, fragment, deltas);
        }
    }

    fn finish(&mut self) -> Option<String> {
        let mut response = self.envelope.take().filter(|_| self.is_done)?;
        let message = self.build_message();
        let finish_reason = self.finish_reason.as_deref().unwrap_or("null");
        response.set("object", r#""chat.completion""#);
        response.set(
            "choices",
            format!(r#"[{{"index":0,"message":{message},"finish_reason":{finish_reason}}}]"#),
        );
        response.set("usage", self.usage.as_deref().unwrap_or("null"));
        Some(response.to_json())
    }

    fn get_usage(&self) -> Usage {
        let usage = json::parse::<OpenaiUsage>(self.usage.as_deref().unwrap_or("{}"));
        usage.unwrap_or_default().into_counts().0
    }
}

impl ChatAccumulator {
    /// The only effect of `delta`, if that is to append one string.
    fn find_only_append<'a>(
        &self,
        delta: &'a ChatMessage<'_, AnyJson<'_>>,
    ) -> Option<(ChatTarget, Fragment<'a>)> {
        let members = [("content", delta.content), ("refusal", delta.refusal)].into_iter();
        let mut effects = members.chain(delta.other.iter()).filter(|(key, value)| {
            match value.as_json() {
                None | Some("[]") => false,
                // An empty string creates the member.
                Some(r#""""#) => self.message.get(key).is_none(),
                Some(_) => true,
            }
        });
        let calls = delta.tool_calls.0.as_deref().unwrap_or_default();
        match (effects.next(), effects.next(), calls) {
            (Some(("content", value)), None, []) => {
                Some((ChatTarget::Text("content"), value.as_fragment()?))
            }
            (Some((key, value)), None, []) => {
                let key = REASONING_KEYS.into_iter().find(|known| *known == key)?;
                Some((ChatTarget::Reasoning(key), value.as_fragment()?))
            }
            (None, _, [call]) => {
                let call = call
                    .0
                    .as_ref()
                    .filter(|call| !call.id.has_content() && call.other.iter().next().is_none())?;
                let function = call
                    .function
                    .0
                    .as_ref()
                    .filter(|function| !function.get_any("name").has_content())?;
                let index = self.call_indexes.get(&call.index.0)?;
                Some((ChatTarget::Arguments(*index), function.get_fragment("arguments")?))
            }
            _ => None,
        }
    }

    fn append(&mut self, target: ChatTarget, fragment: Fragment<'_>, deltas: &mut DeltaBuffer) {
        match target {
            ChatTarget::Text(key) => {
                self.message.append(key, fragment);
                deltas.push_text(fragment);
            }
            ChatTarget::Reasoning(key) => {
                self.message.append(key, fragment);
                deltas.push_thinking(fragment);
            }
            ChatTarget::Arguments(index) => {
                self.calls[index].function.append("arguments", fragment);
                deltas.push_arguments(index, fragment);
            }
        }
    }

    fn extend(&mut self, delta: ChatMessage<'_, AnyJson<'_>>, deltas: &mut DeltaBuffer) {
        for (key, value) in delta.other.iter() {
            let json = value.as_json().unwrap_or_default();
            match value.as_fragment() {
                Some(text) => self.message.append(key, text),
                None if json.starts_with('[') => self.extend_list(key, value),
                None => self.message.set(key, json),
            }
        }
        let mut reasoning = REASONING_KEYS.iter().filter_map(|key| delta.other.get_fragment(key));
        reasoning
            .find(|text| !text.is_empty())
            .into_iter()
            .for_each(|text| deltas.push_thinking(text));
        match delta.content.as_fragment() {
            Some(text) => self.append(ChatTarget::Text("content"), text, deltas),
            None => self.extend_content_parts(delta.content, deltas),
        }
        if let Some(text) = delta.refusal.as_fragment() {
            self.append(ChatTarget::Text("refusal"), text, deltas);
        }
        for call in delta.tool_calls.into_inner().into_iter().filter_map(|call| call.0) {
            self.extend_call(call, deltas);
        }
    }

    /// Appends the items of an array, such as `reasoning_details`. An item of readable reasoning
    /// continues the previous one if it has the same type and index.
    fn extend_list(&mut self, key: &str, items: AnyJson<'_>) {
        let is_text_key = |key: &str| matches!(key, "text" | "summary");
        let items: Vec<IfObject<Object<'_>>> = items.parse_or_default();
        for item in items.into_iter().filter_map(|item| item.0) {
            let list = self.lists.entry(key.into()).or_default();
            let is_continuation = |last: &&mut Object<'_>| {
                matches!(item.get_tag("type"), "reasoning.text" | "reasoning.summary")
                    && ["type", "index"].iter().all(|key| last.get(key) == item.get(key))
                    && !last.get_any("signature").has_content()
            };
            let Some(last) = list.last_mut().filter(is_continuation) else {
                list.push(item.into_owned());
                continue;
            };
            last.extend_with_delta(&item, is_text_key);
            for (key, value) in
                item.iter().filter(|(key, value)| !is_text_key(key) && value.has_content())
            {
                last.set(key, value.as_json().unwrap_or_default());
            }
        }
    }

    fn extend_content_parts(&mut self, parts: AnyJson<'_>, deltas: &mut DeltaBuffer) {
        let parts: Vec<IfObject<Object<'_>>> = parts.parse_or_default();
        for part in parts.into_iter().filter_map(|part| part.0) {
            match (part.get_tag("type"), part.get_fragment("text")) {
                ("text", Some(text)) => self.append(ChatTarget::Text("content"), text, deltas),
                ("thinking", _) => {
                    for chunk in part.get_objects("thinking") {
                        let Some(text) = chunk.get_fragment("text") else { continue };
                        self.content_thinking.append("text", text);
                        deltas.push_thinking(text);
                    }
                }
                _ => self.content_parts.push(part.to_json()),
            }
        }
    }

    fn extend_call(&mut self, delta: ChatCall<'_>, deltas: &mut DeltaBuffer) {
        let index = delta.index.0;
        let id = delta.id.as_fragment().filter(|id| !id.is_empty());
        let has_function = delta.function.0.is_some();
        let function = delta.function.into_inner();
        let name = function.get_fragment("name").filter(|name| !name.is_empty());
        // Some servers give every call the same index, or none. A name with a new id then starts a
        // new call.
        let is_new_call = |known: &StreamedCall| {
            name.is_some()
                && known.function.get("name").is_some()
                && id.map_or(index.is_none(), |id| id.escaped() != known.members.get_tag("id"))
        };
        let call_index = match self.call_indexes.get(&index) {
            Some(&call_index) if !is_new_call(&self.calls[call_index]) => call_index,
            // It is not a function call.
            None if id.is_none() && !has_function => return,
            _ => {
                self.calls.push(StreamedCall::default());
                deltas.push_call(function.get_text("name"), String::new())
            }
        };
        self.call_indexes.insert(index, call_index);

        let call = &mut self.calls[call_index];
        if let Some(id) = id.filter(|_| call.members.get("id").is_none()) {
            call.members.set("id", id.quoted());
        }
        call.members.update(&delta.other);
        if let Some(name) = name {
            call.function.set("name", name.quoted());
        }
        if let Some(arguments) = function.get_fragment("arguments") {
            self.append(ChatTarget::Arguments(call_index), arguments, deltas);
        } else if let Some(object) = function.get("arguments") {
            call.function.set("arguments", object);
        }
    }

    fn build_message(&mut self) -> String {
        let message = &mut self.message;
        message.set("role", r#""assistant""#);
        for (key, items) in &self.lists {
            message.set(key, json::build_array(items.iter().map(Object::to_json)));
        }
        let mut parts = mem::take(&mut self.content_parts);
        if let Some(text) = self.content_thinking.get("text") {
            parts.insert(
                0,
                format!(r#"{{"type":"thinking","thinking":[{{"type":"text","text":{text}}}]}}"#),
            );
        }
        if !parts.is_empty() {
            parts.extend(
                message.get("content").map(|text| format!(r#"{{"type":"text","text":{text}}}"#)),
            );
            message.set("content", json::build_array(parts));
        }
        if !self.calls.is_empty() {
            message.set(
                "tool_calls",
                json::build_array(self.calls.iter_mut().map(StreamedCall::finish)),
            );
        }
        message.to_json()
    }
}

impl StreamedCall {
    fn finish(&mut self) -> String {
        self.members.set("type", r#""function""#);
        self.members.set("function", self.function.to_json());
        self.members.to_json()
    }
}
