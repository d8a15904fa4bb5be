//! Writes a Chat Completions request.

use crate::request::api::common::{TOOL_FAILED, ToolTemplate};
use crate::request::api::openai;
use crate::request::api_id::Api;
use crate::request::body::{
    BodyWriter, ContextPlacement, Message, SettingLimits, SystemText, SystemUpdate,
    ToolChangeSupport, UpdateFormat, VisibleBlock, VisibleResult,
};
use crate::request::capabilities::ModelFamily;
use crate::request::error::Result;
use crate::request::json::WriteJson;
use crate::request::message::ContentPart;

/// The start of a native block that contains the parts of `content` that are not text.
pub(super) const CONTENT_PARTS_PREFIX: &str = r#"{"content":["#;

const LIMITS: SettingLimits =
    SettingLimits { min_max_tokens: 1, max_temperature: Some(2.0), max_stop_sequences: 4 };

const LOCAL_LIMITS: SettingLimits = SettingLimits {
    min_max_tokens: 1,
    max_temperature: Some(f64::INFINITY),
    max_stop_sequences: usize::MAX,
};

const TOOL_TEMPLATE: ToolTemplate = ToolTemplate {
    open: r#"{"type":"function","function":{"#,
    before_schema: r#","parameters":"#,
    non_strict_member: "",
    close: "}}",
    max_name_length: 64,
};

pub(crate) const UPDATE_FORMAT: UpdateFormat = UpdateFormat {
    tool_changes: ToolChangeSupport::None,
    tool_changes_require_beta: false,
    placeholder_response: None,
    write: write_update,
};

const TOOL_CHOICE_FORMAT: openai::ToolChoiceFormat = openai::ToolChoiceFormat {
    name_delimiters: [r#"{"type":"function","function":{"name":"#, "}}"],
    allowed_delimiters: [r#"{"type":"allowed_tools","allowed_tools":{"#, "}}"],
};

pub(crate) fn write_body(body: &mut BodyWriter<'_>) -> Result<()> {
    body.validate_settings(&LIMITS)?;
    write_settings(body, body.capabilities.max_tokens_name)?;
    openai::write_cache_options(body)?;
    if uses_plain_messages(body) {
        return write_plain_messages(body);
    }
    body.begin_member("messages").write_raw("[");
    // Every model and compatible service supports `system`; only some support `developer`.
    body.write_system_elements(r#"{"role":"system","content":[{"type":"text","text":"#, "", "}]}");
    let context_placement = match body.capabilities.family {
        ModelFamily::Claude | ModelFamily::Gpt => ContextPlacement::PreferLastResult,
        _ => ContextPlacement::LastResult,
    };
    body.write_messages(context_placement, write_user, write_assistant)?;
    body.out.write_raw("]");
    Ok(())
}

pub(crate) fn write_local_body(body: &mut BodyWriter<'_>) -> Result<()> {
    body.validate_settings(&LOCAL_LIMITS)?;
    body.reject_long_cache()?;
    // Ollama would silently ignore `max_completion_tokens`.
    write_settings(body, "max_tokens")?;
    write_plain_messages(body)
}

fn uses_plain_messages(body: &BodyWriter<'_>) -> bool {
    // A breakpoint requires a list.
    body.target.api == Api::Local
        || (!body.capabilities.chat_content_lists && body.breakpoint.is_empty())
}

fn write_settings(body: &mut BodyWriter<'_>, max_tokens_key: &'static str) -> Result<()> {
    let request = body.request;
    let target = body.target;
    let max_tokens = body.max_tokens;
    let tools = body.prepare(|out, tools, dialect| TOOL_TEMPLATE.write(out, tools, dialect))?;
    body.begin_member("model").write_string(&target.model);
    body.begin_member(max_tokens_key).write_number(max_tokens);
    if let Some(reasoning) = body.reasoning {
        // Only some vendors have the level `max` on this API.
        let has_max = matches!(body.capabilities.family, ModelFamily::Other | ModelFamily::Claude)
            || target.api == Api::Local;
        let name = if reasoning.name == "max" && !has_max { "xhigh" } else { reasoning.name };
        body.begin_member("reasoning_effort").write_string(name);
    }
    if !request.stop.is_empty() {
        body.begin_member("stop").write_value(&request.stop);
    }
    if request.stream {
        body.begin_member("stream_options").write_raw(r#"{"include_usage":true}"#);
    }
    if let Some(schema) = body.get_schema()? {
        let out = body
            .begin_member("response_format")
            .write_raw(r#"{"type":"json_schema","json_schema":{"#);
        openai::write_strict_schema(out, schema).write_raw("}}");
    } else if body.uses_json_mode() {
        body.begin_member("response_format").write_raw(r#"{"type":"json_object"}"#);
    }
    openai::write_settings(body, tools, &TOOL_CHOICE_FORMAT);
    Ok(())
}

/// Writes the form that every chat template takes: one system message, and text as one string.
fn write_plain_messages(body: &mut BodyWriter<'_>) -> Result<()> {
    body.begin_member("messages").write_raw("[");
    if body.has_system() {
        body.out.write_raw(r#"{"role":"system","content":""#);
        for (index, text) in body.iter_system().enumerate() {
            body.out.write_raw(if index == 0 { "" } else { r"\n\n" });
            match text {
                SystemText::CachedText(quoted) | SystemText::Unmarked(quoted) => {
                    body.out.write_raw(&quoted[1..quoted.len() - 1])
                }
                SystemText::Uncached(text) => body.out.write_escaped(text),
            };
        }
        body.out.write_raw(r#""}"#);
    }
    body.write_messages(ContextPlacement::LastResult, write_plain_user, write_assistant)?;
    body.out.write_raw("]");
    Ok(())
}

/// Text parts are joined into one string, because Ollama converts each part to a separate message.
fn write_plain_user(body: &mut BodyWriter<'_>, message: Message<'_>) -> Result<()> {
    body.write_results(message, |body, result| {
        open_result(body, result);
        body.write_joined(result.is_error.then_some(TOOL_FAILED), result.iter_texts());
        body.out.write_raw("}");
        Ok(())
    })?;
    if has_attachments(message) || message.parts().any(is_attachment) {
        write_user_parts(body, message)?;
    } else if message.parts().next().is_some() {
        body.out.begin_element().write_raw(r#"{"role":"user","content":"#);
        body.write_joined(None, message.parts().filter_map(ContentPart::text));
        body.out.write_raw("}");
    }
    Ok(())
}

/// Content is always a list, so that a message's structure is the same with and without a
/// breakpoint.
fn write_user(body: &mut BodyWriter<'_>, message: Message<'_>) -> Result<()> {
    body.write_results(message, write_result)?;
    if message.parts().next().is_some() || has_attachments(message) {
        write_user_parts(body, message)?;
    }
    Ok(())
}

fn write_update(body: &mut BodyWriter<'_>, update: &SystemUpdate<'_>) -> Result<()> {
    body.out.begin_element().write_raw(r#"{"role":"system","content":"#);
    if uses_plain_messages(body) {
        body.write_joined(None, update.texts.iter().filter_map(ContentPart::text));
    } else {
        body.out.write_raw("[");
        body.write_part_list(update.texts, write_part)?;
        body.out.write_raw("]");
    }
    body.out.write_raw("}");
    Ok(())
}

fn write_result(body: &mut BodyWriter<'_>, result: VisibleResult<'_>) -> Result<()> {
    open_result(body, result);
    if !result.is_error && result.iter_texts().next().is_none() {
        body.out.write_raw(r#"""}"#);
        return Ok(());
    }
    body.out.write_raw("[");
    if result.is_error {
        body.out.write_raw(r#"{"type":"text","text":"#).write_string(TOOL_FAILED);
        body.close_cacheable_block("}");
    }
    for text in result.iter_texts() {
        body.out.begin_element().write_raw(r#"{"type":"text","text":"#).write_raw(text.quoted());
        body.close_cacheable_block("}");
    }
    body.out.write_raw("]}");
    Ok(())
}

fn open_result(body: &mut BodyWriter<'_>, result: VisibleResult<'_>) {
    let out = body.out.write_raw(r#"{"role":"tool","tool_call_id":"#);
    result.call.write_id(out, body.target.api).write_raw(r#","content":"#);
}

/// A tool message contains only text, so a result's other parts are prepended to the next user
/// message.
fn is_attachment(part: &ContentPart) -> bool {
    part.text().is_none()
}

fn has_attachments(message: Message<'_>) -> bool {
    message.results().any(|result| result.content.iter().any(is_attachment))
}

fn write_user_parts(body: &mut BodyWriter<'_>, message: Message<'_>) -> Result<()> {
    body.out.begin_element().write_raw(r#"{"role":"user","content":["#);
    body.write_attachments(message, is_attachment, write_part)?;
    body.write_parts(message, write_part)?;
    body.out.write_raw("]}");
    Ok(())
}

fn write_part(body: &mut BodyWriter<'_>, part: &ContentPart) -> Result<()> {
    match part {
        ContentPart::Text(text) | ContentPart::Verbatim(text) => {
            body.out.write_raw(r#"{"type":"text","text":"#).write_raw(text.quoted())
        }
        ContentPart::Image(image) => {
            body.out.write_raw(r#"{"type":"image_url","image_url":{"url":"#);
            openai::write_image_data_url(body, image)?;
            body.out.write_raw("}")
        }
        ContentPart::ImageUrl(url) => {
            body.out.write_raw(r#"{"type":"image_url","image_url":{"url":"#);
            body.write_image_url(url)?.write_raw("}")
        }
        ContentPart::Document(document) if document.is_pdf() && body.target.api != Api::Local => {
            openai::write_file_members(body.out.write_raw(r#"{"type":"file","file":{"#), document);
            body.out.write_raw("}")
        }
        ContentPart::Document(document) => {
            return Err(
                body.unsupported_document_error(document, "send its text with `Part::text`")
            );
        }
        ContentPart::Raw(json) => return body.write_raw_part(json),
    };
    body.close_cacheable_block("}");
    Ok(())
}

fn write_assistant(body: &mut BodyWriter<'_>, message: Message<'_>) {
    body.out.begin_element().write_raw(r#"{"role":"assistant","content":"#);
    // If turns were merged, the members of only one are sent, so that no key is repeated.
    let mut content_parts = None;
    let mut members = None;
    let mut has_calls = false;
    for block in message.blocks() {
        match block {
            VisibleBlock::Native(json) => match json.strip_prefix(CONTENT_PARTS_PREFIX) {
                Some(list) => content_parts = content_parts.or(list.strip_suffix("]}")),
                None => members = members.or(Some(json)),
            },
            VisibleBlock::Call(..) => has_calls = true,
            VisibleBlock::Text(..) => {}
        }
    }
    write_assistant_content(body, message, content_parts);
    if let Some(members) = members {
        body.out.write_members_of(members);
    }
    if has_calls {
        if body.capabilities.requires_reasoning_content
            && !members.is_some_and(|json| json.contains(r#""reasoning_content":"#))
        {
            body.out.write_raw(r#","reasoning_content":"""#);
        }
        write_calls(body, message);
    }
    body.out.write_raw("}");
}

fn write_assistant_content(body: &mut BodyWriter<'_>, message: Message<'_>, parts: Option<&str>) {
    let mut texts = message.blocks().filter_map(VisibleBlock::text).peekable();
    match parts {
        Some(parts) => {
            body.out.write_raw("[").write_raw(parts);
            for text in texts {
                body.out
                    .begin_element()
                    .write_raw(r#"{"type":"text","text":"#)
                    .write_raw(text.quoted())
                    .write_raw("}");
            }
            body.out.write_raw("]");
        }
        // A breakpoint requires a list.
        None if texts.peek().is_some() && body.has_breakpoint(message) => {
            body.out.write_raw(r#"[{"type":"text","text":"#);
            body.write_joined(None, texts);
            body.close_cacheable_block("}]");
        }
        None if texts.peek().is_some() => body.write_joined(None, texts),
        None => {
            body.out.write_raw("null");
        }
    }
}

fn write_calls(body: &mut BodyWriter<'_>, message: Message<'_>) {
    let must_be_plain = openai::requires_plain_names(body);
    body.out.write_raw(r#","tool_calls":["#);
    for block in message.blocks() {
        let VisibleBlock::Call(call, metadata) = block else { continue };
        let out = body.out.begin_element();
        call.write_id(out.write_raw(r#"{"id":"#), body.target.api);
        call.write_name(out.write_raw(r#","type":"function","function":{"name":"#), must_be_plain);
        out.write_raw(r#","arguments":"#).write_raw(call.arguments_string()).write_raw("}");
        body.write_metadata(metadata).write_raw("}");
    }
    body.out.write_raw("]");
}
