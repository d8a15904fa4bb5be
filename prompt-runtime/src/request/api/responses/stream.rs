//! Extracts the response from a Responses stream.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use serde::Deserialize;

use crate::request::api::common::{StreamAccumulator, find_fragment_range};
use crate::request::api::openai::OpenaiUsage;
use crate::request::error::Result;
use crate::request::json::{self, AnyJson, Fragment, IfObject, Object};
use crate::request::response::{DeltaBuffer, error_body};
use crate::request::usage::Usage;

/// The last event repeats the whole response, so the deltas need not be kept.
#[derive(Default)]
pub(crate) struct ResponsesAccumulator {
    /// For each item's id, its index among the calls.
    calls: BTreeMap<String, usize>,
    /// Some gateways omit the items from the last event.
    items: Vec<String>,
    /// Whether the current item has had a text delta.
    has_streamed_text: bool,
    response: Option<Object<'static>>,
    last_target: Option<ResponsesTarget>,
}

#[derive(Clone, Copy)]
enum ResponsesTarget {
    Text,
    Thinking,
    /// The index of a call.
    Arguments(usize),
}

/// The endings of the names of events that only repeat the request or earlier deltas.
const IGNORED_EVENTS: [&str; 6] = [
    "response.created",
    "response.in_progress",
    "_text.done",
    "_part.added",
    "_part.done",
    "_arguments.done",
];

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct ResponsesEvent<'a> {
    r#type: AnyJson<'a>,
    delta: AnyJson<'a>,
    item_id: AnyJson<'a>,
    item: IfObject<Object<'a>>,
    response: IfObject<Object<'a>>,
    error: AnyJson<'a>,
}

impl StreamAccumulator for ResponsesAccumulator {
    fn process_event(
        &mut self,
        name: &str,
        data: &str,
        deltas: &mut DeltaBuffer,
    ) -> Result<Option<Range<usize>>> {
        if IGNORED_EVENTS.iter().any(|ending| name.ends_with(ending)) {
            return Ok(None);
        }
        let event: ResponsesEvent<'_> = json::parse(data)?;
        let event_type = event.r#type.as_tag();
        let event_type = event_type.strip_prefix("response.").unwrap_or(event_type);
        if let Some(fragment) = event.delta.as_fragment()
            && let Some(target) = self.find_target(event_type, event.item_id)
        {
            self.append(target, fragment, deltas);
            self.last_target = Some(target);
            return Ok(find_fragment_range(data, fragment));
        }
        match (event_type, event.item.0) {
            ("output_item.added", Some(item)) if item.get_tag("type") == "function_call" => {
                let index = deltas.push_call(item.get_text("name"), item.get_text("arguments"));
                self.calls.insert(item.get_tag("id").into(), index);
            }
            ("output_item.added", Some(item)) if item.get_tag("type") == "message" => {
                deltas.set_commentary(item.get_tag("phase") == "commentary");
            }
            ("output_item.done", Some(item)) => self.finish_item(&item, deltas),
            ("completed" | "incomplete" | "done", _) => {
                self.response = event.response.0.map(Object::into_owned)
            }
            ("failed", _) => {
                let response = self.response.insert(event.response.into_inner().into_owned());
                return Err(error_body::from_event("", response.get("error").unwrap_or(data)));
            }
            ("error", _) => return Err(error_body::from_event("", data)),
            ("", _) => error_body::check_member(event.error)?,
            _ => {}
        }
        Ok(None)
    }

    fn repeat_event(&mut self, fragment: Fragment<'_>, deltas: &mut DeltaBuffer) {
        if let Some(target) = self.last_target {
            self.append(target, fragment, deltas);
        }
    }

    fn finish(&mut self) -> Option<String> {
        let response = self.response.as_mut()?;
        if !(response.get_any("output").has_content() && response.get("output")?.starts_with('[')) {
            response.set("output", json::build_array(&self.items));
        }
        Some(response.to_json())
    }

    fn get_usage(&self) -> Usage {
        let usage = self.response.as_ref().map(|response| response.get_any("usage"));
        usage.unwrap_or_default().parse_or_default::<OpenaiUsage>().into_counts().0
    }
}

impl ResponsesAccumulator {
    fn append(
        &mut self,
        target: ResponsesTarget,
        fragment: Fragment<'_>,
        deltas: &mut DeltaBuffer,
    ) {
        match target {
            ResponsesTarget::Text => {
                self.has_streamed_text = true;
                deltas.push_text(fragment);
            }
            ResponsesTarget::Thinking => deltas.push_thinking(fragment),
            ResponsesTarget::Arguments(index) => deltas.push_arguments(index, fragment),
        }
    }

    fn find_target(&self, event_type: &str, item_id: AnyJson<'_>) -> Option<ResponsesTarget> {
        match event_type {
            "output_text.delta" | "refusal.delta" => Some(ResponsesTarget::Text),
            "reasoning_summary_text.delta" | "reasoning_text.delta" => {
                Some(ResponsesTarget::Thinking)
            }
            "function_call_arguments.delta" => {
                // Some gateways change the id on every event.
                let index = self.calls.get(item_id.as_tag()).copied();
                index.or(self.calls.len().checked_sub(1)).map(ResponsesTarget::Arguments)
            }
            _ => None,
        }
    }

    fn finish_item(&mut self, item: &Object<'_>, deltas: &mut DeltaBuffer) {
        // Some servers send a message whole.
        if item.get_tag("type") == "message" && !core::mem::take(&mut self.has_streamed_text) {
            deltas.set_commentary(item.get_tag("phase") == "commentary");
            for part in item.get_objects("content") {
                part.get_fragment("text").into_iter().for_each(|text| deltas.push_text(text));
            }
        }
        self.items.push(item.to_json());
    }
}
