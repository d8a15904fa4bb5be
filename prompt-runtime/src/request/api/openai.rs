//! What OpenAI's two APIs share, with each other and with local servers.

use alloc::vec::Vec;

use serde::Deserialize;

use super::common::get_cache_control;
use crate::request::api_id::Api;
use crate::request::body::{BodyWriter, Cache};
use crate::request::capabilities::ModelFamily;
use crate::request::error::Result;
use crate::request::json::{Count, IfObject, WriteJson};
use crate::request::message::Media;
use crate::request::tool::ToolChoice;
use crate::request::usage::Usage;

const MAX_CACHE_KEY_LENGTH: usize = 64;

/// Sets `body.breakpoint`, and writes the cache settings.
pub(super) fn write_cache_options(body: &mut BodyWriter<'_>) -> Result<()> {
    let is_known = body.capabilities.cache_breakpoints;
    let is_claude = body.capabilities.family == ModelFamily::Claude;
    let is_chat = body.target.api == Api::OpenaiChat;
    // Gateways translate OpenAI's breakpoint for Claude, but without its lifetime.
    if is_chat != is_claude {
        body.reject_long_cache()?;
    }
    body.breakpoint = match body.cache {
        Some(Cache::Off) => "",
        None if !is_known => "",
        cache if is_claude && is_chat => get_cache_control(cache),
        Some(Cache::Short) | None => r#","prompt_cache_breakpoint":{"mode":"explicit"}"#,
        Some(Cache::Long) => r#","prompt_cache_breakpoint":{"mode":"explicit","ttl":"12h"}"#,
    };
    // The provider's implicit breakpoint bills the whole prompt as a write, including the text that
    // no later request repeats.
    if !is_claude && (is_known || !body.breakpoint.is_empty()) {
        body.begin_member("prompt_cache_options").write_raw(r#"{"mode":"explicit"}"#);
    }
    if let Some(key) = body.request.cache_key.as_deref().filter(|key| !key.is_empty()) {
        if key.chars().count() > MAX_CACHE_KEY_LENGTH {
            return Err(body.unsupported_error(
                "a `cache_key` of more than 64 characters",
                "shorten it or hash it",
            ));
        }
        body.begin_member("prompt_cache_key").write_string(key);
    }
    Ok(())
}

/// OpenAI validates the name of a call in the history.
pub(super) fn requires_plain_names(body: &BodyWriter<'_>) -> bool {
    body.capabilities.family == ModelFamily::Gpt
}

/// The JSON of a `tool_choice` object.
pub(super) struct ToolChoiceFormat {
    /// They enclose a function's name.
    pub(super) name_delimiters: [&'static str; 2],
    /// They enclose the members `mode` and `tools` of a list of allowed tools.
    pub(super) allowed_delimiters: [&'static str; 2],
}

/// Writes the settings that are identical on all three APIs.
pub(super) fn write_settings(body: &mut BodyWriter<'_>, tools: &[u8], format: &ToolChoiceFormat) {
    let request = body.request;
    if let Some(temperature) = request.temperature {
        body.begin_member("temperature").write_value(&temperature);
    }
    if request.stream {
        body.begin_member("stream").write_raw("true");
    }
    let [open, close] = format.name_delimiters;
    // A raw tool has no known form in the list, and omitting it would forbid it.
    let is_masked = body.tools.has_removed_tools
        && body.capabilities.allowed_tools
        && body.tools.available.iter().all(|tool| tool.raw_definition().is_none());
    match &request.tool_choice {
        ToolChoice::Auto if is_masked => write_allowed_tools(body, "auto", format),
        ToolChoice::Required if is_masked => write_allowed_tools(body, "required", format),
        ToolChoice::Auto => &mut *body.out,
        ToolChoice::Required => body.begin_member("tool_choice").write_raw(r#""required""#),
        ToolChoice::None => body.begin_member("tool_choice").write_raw(r#""none""#),
        ToolChoice::Tool(name) => {
            body.begin_member("tool_choice").write_raw(open).write_string(name).write_raw(close)
        }
    };
    if !tools.is_empty() {
        body.begin_member("tools").write_raw(tools);
    }
}

/// Forbids the removed tools without changing the tool list, which is cached.
fn write_allowed_tools<'b>(
    body: &'b mut BodyWriter<'_>,
    mode: &str,
    format: &ToolChoiceFormat,
) -> &'b mut Vec<u8> {
    let available = &*body.tools.available;
    let out = body.begin_member("tool_choice");
    if available.is_empty() {
        return out.write_raw(r#""none""#);
    }
    let [open, close] = format.allowed_delimiters;
    let [before_name, after_name] = format.name_delimiters;
    out.write_raw(open).write_raw(r#""mode":"#).write_string(mode).write_raw(r#","tools":["#);
    for tool in available.iter() {
        out.begin_element().write_raw(before_name).write_string(tool.name()).write_raw(after_name);
    }
    out.write_raw("]").write_raw(close)
}

/// The members that name a schema and make it strict.
pub(super) fn write_strict_schema<'o>(out: &'o mut Vec<u8>, schema: &str) -> &'o mut Vec<u8> {
    out.write_raw(r#""name":"answer","strict":true,"schema":"#).write_raw(schema)
}

pub(super) fn write_image_data_url(body: &mut BodyWriter<'_>, image: &Media) -> Result<()> {
    // The image formats that a local server supports depend on its build.
    if body.target.api != Api::Local {
        body.get_image_format(image)?;
    }
    write_data_url(body.out, image);
    Ok(())
}

/// Writes the members `filename` and `file_data`.
pub(super) fn write_file_members(out: &mut Vec<u8>, document: &Media) {
    let extension = document.get_extension().unwrap_or("txt");
    out.write_raw(r#""filename":"document."#).write_raw(extension).write_raw(r#"","file_data":"#);
    write_data_url(out, document);
}

fn write_data_url(out: &mut Vec<u8>, media: &Media) {
    out.write_raw("\"data:")
        .write_escaped(&media.media_type)
        .write_raw(";base64,")
        .write_raw(media.base64.escaped())
        .write_raw("\"");
}

/// The token counts of both APIs, under the names that compatible services use.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct OpenaiUsage {
    prompt_tokens: Count,
    input_tokens: Count,
    completion_tokens: Count,
    output_tokens: Count,
    total_tokens: Count,
    prompt_tokens_details: IfObject<TokenDetails>,
    input_tokens_details: IfObject<TokenDetails>,
    completion_tokens_details: IfObject<TokenDetails>,
    output_tokens_details: IfObject<TokenDetails>,
    cached_tokens: Count,
    num_cached_tokens: Count,
    prompt_cache_hit_tokens: Count,
    cache_read_input_tokens: Count,
    cache_creation_input_tokens: Count,
    reasoning_tokens: Count,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TokenDetails {
    cached_tokens: Count,
    cache_write_tokens: Count,
    cache_read_input_tokens: Count,
    cache_creation_input_tokens: Count,
    audio_tokens: Count,
    reasoning_tokens: Count,
}

impl OpenaiUsage {
    /// Returns the usage, and the number of reasoning tokens in it.
    pub(super) fn into_counts(self) -> (Usage, u64) {
        // A service can send one name with the count and another with 0.
        let find_count = |names: &[Count]| {
            names.iter().map(|name| name.to_count()).find(|&count| count > 0).unwrap_or(0)
        };
        let prompt_details =
            self.prompt_tokens_details.0.or(self.input_tokens_details.0).unwrap_or_default();
        let output_details =
            self.completion_tokens_details.0.or(self.output_tokens_details.0).unwrap_or_default();
        let prompt = find_count(&[self.prompt_tokens, self.input_tokens]);
        let output = find_count(&[self.completion_tokens, self.output_tokens]);
        let cache_read = find_count(&[
            prompt_details.cached_tokens,
            prompt_details.cache_read_input_tokens,
            self.prompt_cache_hit_tokens,
            self.cached_tokens,
            self.num_cached_tokens,
            self.cache_read_input_tokens,
        ]);
        let cache_write = find_count(&[
            prompt_details.cache_write_tokens,
            prompt_details.cache_creation_input_tokens,
            self.cache_creation_input_tokens,
        ]);
        // xAI and Gemini count reasoning only in the total. Mistral does that with audio input.
        let unlisted = self.total_tokens.to_count().saturating_sub(prompt).saturating_sub(output);
        let is_reasoning = prompt > 0 && unlisted != prompt_details.audio_tokens.to_count();
        let unlisted_reasoning = if is_reasoning { unlisted } else { 0 };
        let reasoning = find_count(&[output_details.reasoning_tokens, self.reasoning_tokens]);
        let usage =
            Usage::from_prompt_total(prompt, cache_read, cache_write, output + unlisted_reasoning);
        (usage, reasoning.max(unlisted_reasoning))
    }
}
