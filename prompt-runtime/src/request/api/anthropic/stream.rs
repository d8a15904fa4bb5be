//! Rebuilds a Messages response from its events.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;
use core::ops::Range;

use serde::Deserialize;

use super::response::AnthropicUsage;
use crate::request::api::common::{
    StreamAccumulator, find_fragment_range, unknown_block_error, unquote_input,
};
use crate::request::error::Result;
use crate::request::json::{self, AnyJson, Count, Fragment, IfObject, Object};
use crate::request::response::{DeltaBuffer, error_body};
use crate::request::usage::Usage;

#[derive(Default)]
pub(crate) struct AnthropicAccumulator {
    message: Object<'static>,
    usage: Object<'static>,
    /// In the order of their start events, after any that `message_start` contains.
    blocks: Vec<AnthropicStreamBlock>,
    /// Maps each `index` in the stream to an index in `blocks`.
    block_indexes: BTreeMap<u64, usize>,
    has_stopped: bool,
    /// An index in `blocks`, and the key of a member.
    last_target: Option<(usize, &'static str)>,
}

struct AnthropicStreamBlock {
    members: Object<'static>,
    citations: Vec<String>,
    /// Its index among the calls, if it is one.
    call: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct AnthropicEvent<'a> {
    r#type: AnyJson<'a>,
    index: Count,
    message: IfObject<Object<'a>>,
    content_block: IfObject<Object<'a>>,
    delta: IfObject<FragmentDelta<'a>>,
    usage: IfObject<Object<'a>>,
}

/// The deltas that make up nearly all of a stream. Unlike an `Object`, it needs no allocation.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct FragmentDelta<'a> {
    text: AnyJson<'a>,
    thinking: AnyJson<'a>,
    partial_json: AnyJson<'a>,
}

impl<'a> FragmentDelta<'a> {
    /// The key of the block's member that the delta extends, and the string to append.
    fn find_fragment(&self) -> Option<(&'static str, Fragment<'a>)> {
        let members =
            [("text", self.text), ("thinking", self.thinking), ("input", self.partial_json)];
        members.into_iter().find_map(|(key, value)| Some((key, value.as_fragment()?)))
    }
}

/// Parses the event again, for all members of its delta.
fn read_whole_delta(data: &str) -> Result<Object<'_>> {
    #[derive(Deserialize)]
    struct DeltaEvent<'a> {
        #[serde(default, borrow)]
        delta: IfObject<Object<'a>>,
    }

    json::parse(data).map(|event: DeltaEvent<'_>| event.delta.into_inner())
}

impl StreamAccumulator for AnthropicAccumulator {
    fn process_event(
        &mut self,
        _: &str,
        data: &str,
        deltas: &mut DeltaBuffer,
    ) -> Result<Option<Range<usize>>> {
        let event: AnthropicEvent<'_> = json::parse(data)?;
        match event.r#type.as_tag() {
            "content_block_delta" => {
                let index = event.index.to_count();
                let block_index =
                    *self.block_indexes.get(&index).ok_or_else(|| unknown_block_error(index))?;
                match event.delta.into_inner().find_fragment() {
                    Some((key, fragment)) => {
                        self.append((block_index, key), fragment, deltas);
                        self.last_target = Some((block_index, key));
                        return Ok(find_fragment_range(data, fragment));
                    }
                    None => self.blocks[block_index].merge(&read_whole_delta(data)?),
                }
            }
            "message_start" => {
                let message = event.message.into_inner();
                self.usage.update(&message.get_object("usage").unwrap_or_default());
                // A call that the provider's code execution makes is complete in this event.
                for (index, block) in (0..).zip(message.get_objects("content")) {
                    self.block_indexes.insert(index, self.blocks.len());
                    self.blocks.push(AnthropicStreamBlock::start(block, deltas));
                }
                self.message = message.into_owned();
            }
            "content_block_start" => {
                let index = event.index.to_count();
                let members = event.content_block.into_inner();
                let known_id = self
                    .block_indexes
                    .get(&index)
                    .and_then(|&known| self.blocks[known].members.get("id"));
                // A call that is announced twice must not run twice.
                if known_id.is_none() || known_id != members.get("id") {
                    self.block_indexes.insert(index, self.blocks.len());
                    self.blocks.push(AnthropicStreamBlock::start(members, deltas));
                }
            }
            // Its token counts are cumulative.
            "message_delta" => {
                self.message.update(&read_whole_delta(data)?);
                self.usage.update(&event.usage.into_inner());
            }
            "message_stop" => self.has_stopped = true,
            "error" => return Err(error_body::from_event("", data)),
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
        if !self.has_stopped {
            return None;
        }
        let blocks = mem::take(&mut self.blocks).into_iter().map(AnthropicStreamBlock::finish);
        self.message.set("content", json::build_array(blocks));
        self.message.set("usage", self.usage.to_json());
        Some(self.message.to_json())
    }

    fn get_usage(&self) -> Usage {
        json::parse::<AnthropicUsage<'_>>(&self.usage.to_json()).unwrap_or_default().sum()
    }
}

impl AnthropicAccumulator {
    fn append(
        &mut self,
        (index, key): (usize, &str),
        fragment: Fragment<'_>,
        deltas: &mut DeltaBuffer,
    ) {
        let block = &mut self.blocks[index];
        if key != "input" || !fragment.is_empty() {
            block.members.append(key, fragment);
        }
        match (key, block.call) {
            ("text", _) if block.members.get_tag("type") == "text" => deltas.push_text(fragment),
            ("thinking", _) => deltas.push_thinking(fragment),
            ("input", Some(call_index)) => deltas.push_arguments(call_index, fragment),
            _ => {}
        }
    }
}

impl AnthropicStreamBlock {
    fn start(members: Object<'_>, deltas: &mut DeltaBuffer) -> Self {
        let mut call = None;
        match members.get_tag("type") {
            "tool_use" => {
                let input = members.get("input").filter(|_| members.get_any("input").has_content());
                call = Some(
                    deltas.push_call(members.get_text("name"), input.unwrap_or_default().into()),
                );
            }
            "text" => {
                deltas.set_commentary(false);
                members.get_fragment("text").into_iter().for_each(|text| deltas.push_text(text))
            }
            "thinking" | "redacted_thinking" => members
                .get_fragment("thinking")
                .into_iter()
                .for_each(|text| deltas.push_thinking(text)),
            // The text before a server tool's block is not the answer.
            _ => deltas.set_commentary(true),
        }
        Self { members: members.into_owned(), citations: Vec::new(), call }
    }

    fn merge(&mut self, delta: &Object<'_>) {
        if let Some(signature) = delta.get("signature") {
            self.members.set("signature", signature);
            self.members.extend_with_delta(delta, |key| !matches!(key, "type" | "signature"));
        } else if let Some(citation) = delta.get("citation") {
            self.citations.push(citation.into());
        } else {
            // Such as `compaction_delta`, whose members have the names of the block's.
            self.members.extend_with_delta(delta, |key| key != "type");
        }
    }

    fn finish(mut self) -> String {
        unquote_input(&mut self.members);
        if !self.citations.is_empty() {
            self.members.set("citations", json::build_array(self.citations));
        }
        self.members.to_json()
    }
}
