//! Rebuilds a Converse response from its events.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;
use core::ops::Range;

use serde::Deserialize;

use super::response::{BedrockUsage, is_client_tool_call};
use crate::request::api::common::{StreamAccumulator, unknown_block_error, unquote_input};
use crate::request::error::Result;
use crate::request::json::{self, AnyJson, Count, IfObject, Object};
use crate::request::response::DeltaBuffer;
use crate::request::usage::Usage;

#[derive(Default)]
pub(crate) struct BedrockAccumulator {
    blocks: BTreeMap<u64, BedrockStreamBlock>,
    /// The members of `messageStop` and `metadata`, which a non-streaming response also has.
    response: Object<'static>,
}

struct BedrockStreamBlock {
    kind: StreamBlockKind,
    members: Object<'static>,
}

enum StreamBlockKind {
    Text,
    Reasoning,
    /// With its index among the calls, unless the provider runs it.
    ToolUse(Option<usize>),
    /// With its content so far.
    ToolResult(Vec<String>),
    /// With the key that names its kind.
    Unknown(String),
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct BedrockEvent<'a> {
    content_block_index: Count,
    start: IfObject<Object<'a>>,
    delta: IfObject<BlockDelta<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct BlockDelta<'a> {
    text: AnyJson<'a>,
    reasoning_content: IfObject<Object<'a>>,
    tool_use: IfObject<Object<'a>>,
    tool_result: AnyJson<'a>,
}

impl StreamAccumulator for BedrockAccumulator {
    fn process_event(
        &mut self,
        name: &str,
        data: &str,
        deltas: &mut DeltaBuffer,
    ) -> Result<Option<Range<usize>>> {
        match name {
            "contentBlockStart" => self.start(json::parse(data)?, deltas),
            "contentBlockDelta" => self.extend(data, deltas)?,
            "messageStop" | "metadata" => self.response.update(&json::parse(data)?),
            _ => {}
        }
        Ok(None)
    }

    fn finish(&mut self) -> Option<String> {
        self.response.get("stopReason")?;
        self.response.get("usage")?;
        let content = json::build_array(
            mem::take(&mut self.blocks).into_values().map(BedrockStreamBlock::finish),
        );
        self.response
            .set("output", format!(r#"{{"message":{{"role":"assistant","content":{content}}}}}"#));
        // Padding, which hides the size of each event.
        self.response.remove("p");
        Some(self.response.to_json())
    }

    fn get_usage(&self) -> Usage {
        self.response.get_any("usage").parse_or_default::<BedrockUsage>().to_usage()
    }
}

impl BedrockAccumulator {
    fn start(&mut self, event: BedrockEvent<'_>, deltas: &mut DeltaBuffer) {
        let start = event.start.into_inner();
        let (kind, members) = if let Some(mut call) = start.get_object("toolUse") {
            call.set("input", "{}");
            let index = is_client_tool_call(&call)
                .then(|| deltas.push_call(call.get_text("name"), String::new()));
            (StreamBlockKind::ToolUse(index), call)
        } else if let Some(result) = start.get_object("toolResult") {
            (StreamBlockKind::ToolResult(Vec::new()), result)
        } else if let Some((key, _)) = start.iter().next()
            && let Some(members) = start.get_object(key)
        {
            (StreamBlockKind::Unknown(key.into()), members)
        } else {
            return;
        };
        let block = BedrockStreamBlock { kind, members: members.into_owned() };
        self.blocks.insert(event.content_block_index.to_count(), block);
    }

    fn extend(&mut self, data: &str, deltas: &mut DeltaBuffer) -> Result<()> {
        let event: BedrockEvent<'_> = json::parse(data)?;
        let index = event.content_block_index.to_count();
        let delta = event.delta.into_inner();
        if let Some(text) = delta.text.as_fragment() {
            self.get_or_insert_members(index, StreamBlockKind::Text).append("text", text);
            deltas.push_text(text);
        } else if let Some(reasoning) = delta.reasoning_content.0 {
            if reasoning.iter().next().is_some() {
                self.get_or_insert_members(index, StreamBlockKind::Reasoning)
                    .extend_with_delta(&reasoning, |_| true);
            }
            reasoning.get_fragment("text").into_iter().for_each(|text| deltas.push_thinking(text));
        } else if let Some(input) =
            delta.tool_use.0.as_ref().and_then(|call| call.get_fragment("input"))
        {
            let block = self.blocks.get_mut(&index).ok_or_else(|| unknown_block_error(index))?;
            block.members.append("input", input);
            if let StreamBlockKind::ToolUse(Some(call)) = block.kind {
                deltas.push_arguments(call, input);
            }
        } else if let Some(BedrockStreamBlock { kind, members }) = self.blocks.get_mut(&index) {
            match kind {
                StreamBlockKind::ToolResult(content) => {
                    let parts: Vec<AnyJson<'_>> = delta.tool_result.parse_or_default();
                    content
                        .extend(parts.into_iter().filter_map(AnyJson::as_json).map(String::from));
                }
                StreamBlockKind::Unknown(key) => {
                    let event: Object<'_> = json::parse(data)?;
                    let delta = event.get_object("delta").unwrap_or_default();
                    members.extend_with_delta(&delta.get_object(key).unwrap_or_default(), |_| true);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Text and reasoning have no start event that names their kind.
    fn get_or_insert_members(&mut self, index: u64, kind: StreamBlockKind) -> &mut Object<'static> {
        let unstarted = || BedrockStreamBlock {
            kind: StreamBlockKind::Unknown(String::new()),
            members: Object::default(),
        };
        let block = self.blocks.entry(index).or_insert_with(unstarted);
        if let StreamBlockKind::Unknown(_) = block.kind {
            *block = BedrockStreamBlock { kind, members: Object::default() };
        }
        &mut block.members
    }
}

impl BedrockStreamBlock {
    fn finish(self) -> String {
        let Self { kind, mut members } = self;
        let key = match &kind {
            StreamBlockKind::Text => return members.to_json(),
            StreamBlockKind::Reasoning if members.get_fragment("redactedContent").is_some() => {
                "reasoningContent"
            }
            StreamBlockKind::Reasoning => {
                // `text` is required, even if it is empty.
                let mut reasoning = Object::default();
                reasoning.set("text", r#""""#);
                reasoning.update(&members);
                return format!(
                    r#"{{"reasoningContent":{{"reasoningText":{}}}}}"#,
                    reasoning.to_json()
                );
            }
            StreamBlockKind::ToolUse(_) => {
                unquote_input(&mut members);
                "toolUse"
            }
            StreamBlockKind::ToolResult(content) => {
                members.set("content", json::build_array(content));
                "toolResult"
            }
            StreamBlockKind::Unknown(key) => key,
        };
        let mut block = Object::default();
        block.set(key, members.to_json());
        block.to_json()
    }
}
