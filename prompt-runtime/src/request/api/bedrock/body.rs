//! Writes a Converse request.

use alloc::format;
use alloc::string::String;

use crate::request::api::common::{
    TOOL_FAILED, ToolTemplate, encode_path_segment, open_claude_thinking, write_output_config,
};
use crate::request::api_id::Api;
use crate::request::body::{
    BodyWriter, Cache, ContextPlacement, Message, SettingLimits, UserMessageFormat, VisibleBlock,
    VisibleResult,
};
use crate::request::capabilities::ModelFamily;
use crate::request::error::{Error, Result};
use crate::request::json::{JsonString, WriteJson};
use crate::request::message::{ContentPart, Media, infer_media_type};
use crate::request::tool::ToolChoice;

const LIMITS: SettingLimits =
    SettingLimits { min_max_tokens: 1, max_temperature: Some(1.0), max_stop_sequences: 2500 };

const TOOL_TEMPLATE: ToolTemplate = ToolTemplate {
    open: r#"{"toolSpec":{"#,
    before_schema: r#","inputSchema":{"json":"#,
    non_strict_member: "",
    close: "}}}",
    max_name_length: 64,
};

pub(crate) fn build_path(model: &str, stream: bool) -> String {
    let method = if stream { "converse-stream" } else { "converse" };
    format!("/model/{}/{method}", encode_path_segment(model))
}

/// An ARN names its region. A model outside the United States has no default, because a request
/// must not leave its geography by accident.
pub(crate) fn get_default_url(model: &str) -> Result<String> {
    let is_region = |region: &&str| {
        !region.is_empty()
            && region.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    let region = match (model.strip_prefix("arn:aws:bedrock:"), model.split('.').next()) {
        (Some(rest), _) => rest.split(':').next().filter(is_region),
        (None, Some("eu" | "apac" | "jp" | "au" | "ca" | "in" | "us-gov")) => None,
        (None, _) if model.starts_with("arn:") => None,
        (None, _) => Some("us-east-1"),
    };
    region.map(|region| format!("https://bedrock-runtime.{region}.amazonaws.com")).ok_or_else(|| {
        Error::invalid(format!(
            "`{model}` needs a region; set `base_url(\"https://bedrock-runtime.REGION.amazonaws.com\")`"
        ))
    })
}

pub(crate) fn write_body(body: &mut BodyWriter<'_>) -> Result<()> {
    let request = body.request;
    body.validate_settings(&LIMITS)?;
    let family = body.capabilities.family;
    if family == ModelFamily::Nova && body.cache == Some(Cache::Long) {
        return Err(body.model_error("`Cache::Long`", "use `Cache::Short`"));
    }
    body.breakpoint = match body.cache {
        Some(Cache::Off) => "",
        None if !body.capabilities.cache_breakpoints => "",
        Some(Cache::Short) | None => r#",{"cachePoint":{"type":"default"}}"#,
        Some(Cache::Long) => r#",{"cachePoint":{"type":"default","ttl":"1h"}}"#,
    };
    let tools = body.prepare(|out, tools, dialect| TOOL_TEMPLATE.write(out, tools, dialect))?;
    let max_tokens = body.max_tokens;

    body.begin_member("inferenceConfig").write_raw(r#"{"maxTokens":"#).write_number(max_tokens);
    if let Some(temperature) = request.temperature {
        body.out.write_raw(r#","temperature":"#).write_value(&temperature);
    }
    if !request.stop.is_empty() {
        body.out.write_raw(r#","stopSequences":"#).write_value(&request.stop);
    }
    body.out.write_raw("}");
    let effort =
        body.reasoning.filter(|_| matches!(family, ModelFamily::Claude | ModelFamily::Unknown));
    write_output_config(body, "outputConfig", effort, |out, schema| {
        out.write_raw(r#""textFormat":{"type":"json_schema","structure":{"jsonSchema":"#);
        out.write_raw(r#"{"name":"answer","schema":"#).write_string(schema).write_raw("}}}");
    })?;
    write_model_fields(body)?;
    write_tool_config(body, tools)?;
    if body.has_system() {
        body.begin_member("system").write_raw("[");
        body.write_system_elements(r#"{"text":"#, "}", "");
        body.out.write_raw("]");
    }
    body.begin_member("messages").write_raw("[");
    let context_placement = match body.capabilities.content_beside_tool_results {
        true => ContextPlacement::PreferLastResult,
        false => ContextPlacement::LastResult,
    };
    body.write_messages(context_placement, write_user, write_assistant)?;
    body.out.write_raw("]");
    Ok(())
}

/// Writes the settings that Converse passes to the model in its vendor's form.
fn write_model_fields(body: &mut BodyWriter<'_>) -> Result<()> {
    let family = body.capabilities.family;
    let forbids_tools = body.request.tool_choice == ToolChoice::None;
    if forbids_tools && family != ModelFamily::Claude {
        return Err(body.unsupported_error(
            "`tool_choice(ToolChoice::None)`",
            "only Claude supports it there, so instruct the model not to call a tool",
        ));
    }
    let reasoning = match (body.reasoning, family) {
        (Some(reasoning), ModelFamily::Unknown) if reasoning.is_off() => {
            return Err(body.model_error(
                "`reasoning(Off)`",
                "its form depends on the model's vendor, which is unknown",
            ));
        }
        (_, ModelFamily::Unknown) => None,
        (Some(reasoning), ModelFamily::Nova) if reasoning.is_off() => None,
        (reasoning, _) => reasoning,
    };
    if reasoning.is_none() && !forbids_tools {
        return Ok(());
    }
    body.begin_member("additionalModelRequestFields").write_raw("{");
    if let Some(reasoning) = reasoning {
        let name = reasoning.name;
        match family {
            ModelFamily::Claude => {
                body.out.write_raw(r#""thinking":"#);
                open_claude_thinking(body, reasoning);
                body.out.write_raw("}")
            }
            ModelFamily::Gpt => {
                body.out.write_raw(r#""reasoning":{"effort":"#).write_string(name).write_raw("}")
            }
            ModelFamily::Nova => body
                .out
                .write_raw(r#""reasoningConfig":{"type":"enabled","maxReasoningEffort":"#)
                .write_string(name)
                .write_raw("}"),
            _ => body.out.write_raw(r#""reasoning_effort":"#).write_string(name),
        };
    }
    if forbids_tools {
        body.out.begin_element().write_raw(r#""tool_choice":{"type":"none"}"#);
    }
    body.out.write_raw("}");
    Ok(())
}

fn write_tool_config(body: &mut BodyWriter<'_>, tools: &[u8]) -> Result<()> {
    let request = body.request;
    if tools.is_empty() {
        if request.messages.iter().any(|turn| !turn.tool_results().is_empty()) {
            return Err(body.unsupported_error(
                "a history with tool calls but no `tools`",
                "keep at least one tool",
            ));
        }
        return Ok(());
    }
    body.begin_member("toolConfig").write_raw(r#"{"tools":"#).write_raw(tools);
    match &request.tool_choice {
        ToolChoice::Auto | ToolChoice::None => body.out.write_raw("}"),
        ToolChoice::Required => body.out.write_raw(r#","toolChoice":{"any":{}}}"#),
        ToolChoice::Tool(name) => body
            .out
            .write_raw(r#","toolChoice":{"tool":{"name":"#)
            .write_string(name)
            .write_raw("}}}"),
    };
    Ok(())
}

fn write_user(body: &mut BodyWriter<'_>, message: Message<'_>) -> Result<()> {
    // Roles must alternate, and no block can be blank.
    const NEW_MESSAGE: &str =
        r#"]},{"role":"assistant","content":[{"text":"."}]},{"role":"user","content":["#;
    // A message with a document must have text.
    const NEW_DOCUMENT_MESSAGE: &str = r#"]},{"role":"assistant","content":[{"text":"."}]},{"role":"user","content":[{"text":"Attached:"}"#;

    let capabilities = body.capabilities;
    let mut format = UserMessageFormat {
        open: r#"{"role":"user","content":["#,
        separator: if capabilities.content_beside_tool_results { "" } else { NEW_MESSAGE },
        moves_media: !capabilities.media_in_tool_results,
    };
    if message.has_document() {
        let has_text = message.parts().any(|part| part.text().is_some());
        format.separator = if has_text { NEW_MESSAGE } else { NEW_DOCUMENT_MESSAGE };
        if !has_text && message.results().next().is_none() {
            format.open = r#"{"role":"user","content":[{"text":"Attached:"}"#;
        }
    }
    body.write_user_message(&format, message, write_result, write_part)
}

fn write_result(body: &mut BodyWriter<'_>, result: VisibleResult<'_>) -> Result<()> {
    let capabilities = body.capabilities;
    result.call.write_id(body.out.write_raw(r#"{"toolResult":{"toolUseId":"#), Api::Bedrock);
    let has_status =
        result.is_error && matches!(capabilities.family, ModelFamily::Claude | ModelFamily::Nova);
    if has_status {
        body.out.write_raw(r#","status":"error""#);
    }
    body.out.write_raw(r#","content":["#);
    if result.is_error && !has_status {
        body.out.write_raw(r#"{"text":"#).write_string(TOOL_FAILED).write_raw("}");
    }
    for part in result.iter_parts() {
        if capabilities.media_in_tool_results || !part.is_media() {
            body.out.begin_element();
            write_part(body, part)?;
        }
    }
    // The list cannot be empty.
    if body.out.last() == Some(&b'[') {
        let text = if result.is_error { TOOL_FAILED } else { "The tool returned no text." };
        body.out.write_raw(r#"{"text":"#).write_string(text).write_raw("}");
    }
    body.out.write_raw("]}}");
    body.close_cacheable_block("");
    Ok(())
}

/// A breakpoint is a separate element on this API, so it can follow most blocks.
#[inline]
fn write_part(body: &mut BodyWriter<'_>, part: &ContentPart) -> Result<()> {
    let is_cacheable = match part.text() {
        Some(text) => {
            body.out.write_raw(r#"{"text":"#).write_raw(text.quoted()).write_raw("}");
            true
        }
        None => write_attachment(body, part)?,
    };
    if is_cacheable {
        body.close_cacheable_block("");
    }
    Ok(())
}

/// Writes a part that is not text, and returns whether a breakpoint may follow it.
fn write_attachment(body: &mut BodyWriter<'_>, part: &ContentPart) -> Result<bool> {
    match part {
        ContentPart::Text(_) | ContentPart::Verbatim(_) => {}
        ContentPart::Image(image) => {
            let format = body.get_image_format(image)?;
            body.out.write_raw(r#"{"image":{"format":"#).write_string(format);
            body.out
                .write_raw(r#","source":{"bytes":"#)
                .write_raw(image.base64.quoted())
                .write_raw("}}}");
        }
        ContentPart::ImageUrl(url) => write_s3_image(body, url)?,
        ContentPart::Document(document) => {
            write_document(body, document)?;
            return Ok(document.is_pdf() && body.capabilities.family == ModelFamily::Claude);
        }
        ContentPart::Raw(json) => {
            body.write_raw_part(json)?;
            return Ok(!json.starts_with(r#"{"document""#) && !json.starts_with(r#"{"video""#));
        }
    }
    Ok(true)
}

fn write_s3_image(body: &mut BodyWriter<'_>, url: &JsonString) -> Result<()> {
    let decoded = url.decode();
    let format =
        infer_media_type(&decoded).and_then(|media_type| media_type.strip_prefix("image/"));
    let Some(format) = format.filter(|_| decoded.starts_with("s3://")) else {
        return Err(body.unsupported_error(
            "`Part::image_url`",
            "use an `s3://` URL with the image's file extension, or pass its bytes to `Part::image`",
        ));
    };
    body.out.write_raw(r#"{"image":{"format":"#).write_string(format);
    body.out
        .write_raw(r#","source":{"s3Location":{"uri":"#)
        .write_raw(url.quoted())
        .write_raw("}}}}");
    Ok(())
}

fn write_document(body: &mut BodyWriter<'_>, document: &Media) -> Result<()> {
    let Some(format) = document.get_extension() else {
        return Err(body.unsupported_document_error(
            document,
            "use PDF, Word, Excel, CSV, HTML, Markdown or plain text",
        ));
    };
    body.document_count += 1;
    body.out.write_raw(r#"{"document":{"format":"#).write_string(format);
    body.out.write_raw(r#","name":"Document "#).write_number(body.document_count);
    body.out
        .write_raw(r#"","source":{"bytes":"#)
        .write_raw(document.base64.quoted())
        .write_raw("}}}");
    Ok(())
}

fn write_assistant(body: &mut BodyWriter<'_>, message: Message<'_>) {
    body.out.begin_element().write_raw(r#"{"role":"assistant","content":["#);
    for block in message.blocks() {
        let out = body.out.begin_element();
        match block {
            VisibleBlock::Text(text, _) => {
                out.write_raw(r#"{"text":"#).write_raw(text.quoted()).write_raw("}");
            }
            VisibleBlock::Call(call, metadata) => {
                call.write_id(out.write_raw(r#"{"toolUse":{"toolUseId":"#), Api::Bedrock);
                call.write_name(out.write_raw(r#","name":"#), true);
                out.write_raw(r#","input":"#).write_raw(call.arguments_object());
                body.write_metadata(metadata).write_raw("}}");
            }
            VisibleBlock::Native(json) => {
                out.write_raw(json);
                continue;
            }
        }
        body.close_cacheable_block("");
    }
    body.out.write_raw("]}");
}
