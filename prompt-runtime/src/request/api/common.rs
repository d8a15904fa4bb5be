//! The types and functions that the API modules share.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::request::body::{BodyWriter, Cache, Reasoning};
use crate::request::error::{Error, Result};
use crate::request::json::{self, Fragment, Object, WriteJson};
use crate::request::message::is_plain_name;
use crate::request::response::DeltaBuffer;
use crate::request::schema::Dialect;
use crate::request::tool::{Tool, ToolKind};
use crate::request::usage::Usage;

/// Rebuilds the non-streaming response JSON from a stream's events. The API's `read_response`
/// parses that JSON, so streams need no separate parsing rules.
pub(crate) trait StreamAccumulator: Send + Sync {
    /// If repeating the event would only append one string again, returns that string's range in `data`.
    fn process_event(
        &mut self,
        name: &str,
        data: &str,
        deltas: &mut DeltaBuffer,
    ) -> Result<Option<Range<usize>>>;

    /// Repeats the last event, with `fragment` at the range that `process_event` returned.
    fn repeat_event(&mut self, _fragment: Fragment<'_>, _deltas: &mut DeltaBuffer) {}

    /// Handles the `[DONE]` that ends a Chat stream. Gateways add it to other APIs, which ignore
    /// it.
    fn process_done(&mut self) {}

    /// `None` if the stream stopped before its last event.
    fn finish(&mut self) -> Option<String>;

    /// The tokens that the events so far have reported, also after `finish`.
    fn get_usage(&self) -> Usage;
}

/// The range of `fragment` in `event`, with its quotes.
pub(super) fn find_fragment_range(event: &str, fragment: Fragment<'_>) -> Option<Range<usize>> {
    event.substr_range(fragment.quoted()).map(Range::from)
}

/// The prefix of an error result on an API that has no error flag.
pub(super) const TOOL_FAILED: &str = "The tool failed.";

/// Percent-encodes `model` as one path segment.
pub(super) fn encode_path_segment(model: &str) -> impl fmt::Display {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    utf8_percent_encode(model, RESERVED)
}

/// The JSON around a function's name, description and schema, on every API except Gemini.
pub(super) struct ToolTemplate {
    pub(super) open: &'static str,
    pub(super) before_schema: &'static str,
    /// The `strict` member of a tool that is not strict, if the API needs one.
    pub(super) non_strict_member: &'static str,
    pub(super) close: &'static str,
    pub(super) max_name_length: usize,
}

impl ToolTemplate {
    pub(super) fn write(&self, out: &mut Vec<u8>, tools: &[Tool], dialect: Dialect) -> Result<()> {
        out.write_raw("[");
        for tool in tools {
            self.write_tool(out.begin_element(), tool, dialect)?;
        }
        out.write_raw("]");
        Ok(())
    }

    pub(super) fn write_tool(
        &self,
        out: &mut Vec<u8>,
        tool: &Tool,
        dialect: Dialect,
    ) -> Result<()> {
        match tool.kind() {
            ToolKind::Function(_) if !is_plain_name(tool.name(), self.max_name_length) => {
                return Err(invalid_name_error(
                    tool,
                    &format!("use 1 to {} ASCII letters, digits, `_` or `-`", self.max_name_length),
                ));
            }
            ToolKind::Function(function) => {
                out.write_raw(self.open);
                out.write_raw(if function.is_strict {
                    r#""strict":true,"#
                } else {
                    self.non_strict_member
                });
                function.write_name_and_description(out, tool.name());
                out.write_raw(self.before_schema)
                    .write_raw(&*function.adapt_schema(tool.name(), dialect)?)
                    .write_raw(self.close)
            }
            ToolKind::Raw(definition) => out.write_raw(&**definition),
        };
        Ok(())
    }
}

pub(super) fn invalid_name_error(tool: &Tool, rule: &str) -> Error {
    Error::invalid(format!("{:?} is not a valid tool name; {rule}", tool.name()))
}

/// Parses a block's `input`, which was streamed as a string, into an object. A string that is not a
/// JSON object is left unchanged, so that the response remains valid JSON.
pub(super) fn unquote_input(block: &mut Object<'_>) {
    match block.get_fragment("input").map(Fragment::decode) {
        Some(text) if text.is_empty() => block.set("input", "{}"),
        Some(text) if json::is_object(&text) => block.set("input", text),
        _ => {}
    }
}

/// The member that is Claude's cache breakpoint.
pub(super) fn get_cache_control(cache: Option<Cache>) -> &'static str {
    match cache {
        Some(Cache::Off) => "",
        Some(Cache::Short) | None => r#","cache_control":{"type":"ephemeral"}"#,
        Some(Cache::Long) => r#","cache_control":{"type":"ephemeral","ttl":"1h"}"#,
    }
}

/// Writes Claude's `thinking` object, which is the same on Anthropic's API and on Bedrock, without
/// its closing brace.
pub(super) fn open_claude_thinking(body: &mut BodyWriter<'_>, reasoning: Reasoning) {
    if reasoning.is_off() {
        body.out.write_raw(r#"{"type":"disabled""#);
    } else if body.capabilities.reasoning_budget {
        body.out
            .write_raw(r#"{"type":"enabled","budget_tokens":"#)
            .write_number(reasoning.effort.token_budget());
    } else {
        // Newer models hide the text by default.
        body.out.write_raw(r#"{"type":"adaptive","display":"summarized""#);
    }
}

/// Writes the member `name`, an object with the effort's name and the output format, if there is
/// either.
pub(super) fn write_output_config(
    body: &mut BodyWriter<'_>,
    name: &'static str,
    reasoning: Option<Reasoning>,
    write_format: impl FnOnce(&mut Vec<u8>, &str),
) -> Result<()> {
    let effort =
        reasoning.filter(|reasoning| !reasoning.is_off() && !body.capabilities.reasoning_budget);
    let schema = body.get_schema()?;
    if effort.is_none() && schema.is_none() {
        return Ok(());
    }
    let out = body.begin_member(name).write_raw("{");
    if let Some(effort) = effort {
        out.write_raw(r#""effort":"#).write_string(effort.name);
    }
    if let Some(schema) = schema {
        write_format(out.begin_element(), schema);
    }
    out.write_raw("}");
    Ok(())
}

pub(super) fn unknown_block_error(index: u64) -> Error {
    Error::malformed(format!("the stream adds to block {index}, which it never started"))
}
