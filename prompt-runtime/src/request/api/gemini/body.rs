//! Writes a generateContent request.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::request::api::common::{encode_path_segment, invalid_name_error};
use crate::request::api_id::Api;
use crate::request::body::{
    BodyWriter, ContextPlacement, Message, Reasoning, SettingLimits, UserMessageFormat,
    VisibleBlock, VisibleResult,
};
use crate::request::error::Result;
use crate::request::json::WriteJson;
use crate::request::message::{ContentPart, infer_media_type};
use crate::request::schema::Dialect;
use crate::request::tool::{Tool, ToolChoice, ToolKind};

const LIMITS: SettingLimits =
    SettingLimits { min_max_tokens: 1, max_temperature: Some(2.0), max_stop_sequences: 5 };

pub(crate) fn build_path(model: &str, stream: bool) -> String {
    // The API lists its models with this prefix.
    let model = encode_path_segment(model.strip_prefix("models/").unwrap_or(model));
    let method = if stream { "streamGenerateContent?alt=sse" } else { "generateContent" };
    format!("/v1beta/models/{model}:{method}")
}

pub(crate) fn write_body(body: &mut BodyWriter<'_>) -> Result<()> {
    let request = body.request;
    body.validate_settings(&LIMITS)?;
    body.reject_long_cache()?;
    let tools = body.prepare(write_tools)?;
    let max_tokens = body.max_tokens;

    body.begin_member("generationConfig")
        .write_raw(r#"{"maxOutputTokens":"#)
        .write_number(max_tokens);
    if let Some(reasoning) = body.reasoning {
        write_thinking_config(body, reasoning);
    }
    if let Some(temperature) = request.temperature {
        body.out.write_raw(r#","temperature":"#).write_value(&temperature);
    }
    if !request.stop.is_empty() {
        body.out.write_raw(r#","stopSequences":"#).write_value(&request.stop);
    }
    if let Some(schema) = body.get_schema()? {
        body.out
            .write_raw(r#","responseMimeType":"application/json","responseJsonSchema":"#)
            .write_raw(schema);
    } else if body.uses_json_mode() {
        body.out.write_raw(r#","responseMimeType":"application/json""#);
    }
    body.out.write_raw("}");
    write_tool_config(body)?;
    if !tools.is_empty() {
        body.begin_member("tools").write_raw(tools);
    }
    if body.has_system() {
        body.begin_member("systemInstruction").write_raw(r#"{"parts":["#);
        body.write_system_elements(r#"{"text":"#, "", "}");
        body.out.write_raw("]}");
    }
    body.begin_member("contents").write_raw("[");
    body.write_messages(ContextPlacement::LastResult, write_user, write_assistant)?;
    body.out.write_raw("]");
    Ok(())
}

fn write_thinking_config(body: &mut BodyWriter<'_>, reasoning: Reasoning) {
    body.out.write_raw(r#","thinkingConfig":{"#);
    if body.capabilities.reasoning_budget || reasoning.name == "none" {
        body.out.write_raw(r#""thinkingBudget":"#).write_number(reasoning.effort.token_budget());
    } else {
        let level = if reasoning.name == "max" { "xhigh" } else { reasoning.name };
        body.out.write_raw(r#""thinkingLevel":"#).write_string(&level.to_ascii_uppercase());
    }
    body.out.write_raw(if reasoning.is_off() { "}" } else { r#","includeThoughts":true}"# });
}

fn write_tool_config(body: &mut BodyWriter<'_>) -> Result<()> {
    let request = body.request;
    let mode = match request.tool_choice {
        // This mode enforces the schemas, and also allows text.
        ToolChoice::Auto if body.tools.declared.iter().any(Tool::is_strict) => "VALIDATED",
        ToolChoice::Auto => return Ok(()),
        ToolChoice::None => "NONE",
        ToolChoice::Required | ToolChoice::Tool(_) => "ANY",
    };
    let declares_function = |tool: &Tool| {
        tool.raw_definition().is_none_or(|json| {
            json.contains("functionDeclarations") || json.contains("function_declarations")
        })
    };
    if !body.tools.declared.iter().any(declares_function) {
        return Err(body.unsupported_error(
            "`tool_choice` without a function tool",
            "it applies only to functions, so remove it",
        ));
    }
    body.begin_member("toolConfig")
        .write_raw(r#"{"functionCallingConfig":{"mode":"#)
        .write_string(mode);
    if let ToolChoice::Tool(name) = &request.tool_choice {
        body.out.write_raw(r#","allowedFunctionNames":"#).write_value(&[name]);
    }
    body.out.write_raw("}}");
    Ok(())
}

/// All functions share the first entry of the list.
fn write_tools(out: &mut Vec<u8>, tools: &[Tool], dialect: Dialect) -> Result<()> {
    let functions: Vec<_> =
        tools.iter().filter_map(|tool| Some((tool, tool.kind().function()?))).collect();
    out.write_raw("[");
    if !functions.is_empty() {
        out.write_raw(r#"{"functionDeclarations":["#);
        for (tool, function) in functions {
            function.write_name_and_description(
                out.begin_element().write_raw("{"),
                validate_function_name(tool)?,
            );
            out.write_raw(r#","parametersJsonSchema":"#)
                .write_raw(&*function.adapt_schema(tool.name(), dialect)?)
                .write_raw("}");
        }
        out.write_raw("]}");
    }
    for tool in tools {
        if let ToolKind::Raw(definition) = tool.kind() {
            out.begin_element().write_raw(&**definition);
        }
    }
    out.write_raw("]");
    Ok(())
}

fn validate_function_name(tool: &Tool) -> Result<&str> {
    let name = tool.name();
    let is_valid = name.len() <= 128
        && name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.:-".contains(c));
    let rule =
        "start with a letter or `_`, and use up to 128 ASCII letters, digits, `_`, `.`, `:` or `-`";
    if is_valid { Ok(name) } else { Err(invalid_name_error(tool, rule)) }
}

fn write_user(body: &mut BodyWriter<'_>, message: Message<'_>) -> Result<()> {
    // A content with function responses must have no text after them.
    let format = UserMessageFormat {
        open: r#"{"role":"user","parts":["#,
        separator: r#"]},{"role":"user","parts":["#,
        moves_media: !body.capabilities.media_in_tool_results,
    };
    body.write_user_message(&format, message, write_result, write_part)
}

fn write_result(body: &mut BodyWriter<'_>, result: VisibleResult<'_>) -> Result<()> {
    result.call.write_id(body.out.write_raw(r#"{"functionResponse":{"id":"#), Api::Gemini);
    result.call.write_name(body.out.write_raw(r#","name":"#), false);
    body.out.write_raw(if result.is_error {
        r#","response":{"error":"#
    } else {
        r#","response":{"output":"#
    });
    body.write_joined(None, result.iter_texts());
    body.out.write_raw("}");
    let keeps_media = body.capabilities.media_in_tool_results;
    let is_attachment =
        |part: &&ContentPart| part.text().is_none() && (keeps_media || !part.is_media());
    let mut attachments = result.content.iter().filter(is_attachment).peekable();
    if attachments.peek().is_some() {
        body.out.write_raw(r#","parts":["#);
        for part in attachments {
            body.out.begin_element();
            write_part(body, part)?;
        }
        body.out.write_raw("]");
    }
    body.out.write_raw("}}");
    Ok(())
}

fn write_part(body: &mut BodyWriter<'_>, part: &ContentPart) -> Result<()> {
    match part {
        ContentPart::Text(text) | ContentPart::Verbatim(text) => {
            body.out.write_raw(r#"{"text":"#).write_raw(text.quoted()).write_raw("}")
        }
        ContentPart::Image(media) | ContentPart::Document(media) => {
            body.out.write_raw(r#"{"inlineData":{"mimeType":"#).write_string(&media.media_type);
            body.out.write_raw(r#","data":"#).write_raw(media.base64.quoted()).write_raw("}}")
        }
        ContentPart::ImageUrl(url) => {
            body.out.write_raw(r#"{"fileData":{"#);
            if let Some(media_type) = infer_media_type(&url.decode()) {
                body.out.write_raw(r#""mimeType":"#).write_string(media_type).write_raw(",");
            }
            body.out.write_raw(r#""fileUri":"#);
            body.write_image_url(url)?.write_raw("}}")
        }
        ContentPart::Raw(json) => return body.write_raw_part(json),
    };
    Ok(())
}

fn write_assistant(body: &mut BodyWriter<'_>, message: Message<'_>) {
    // From Gemini 3, a turn's first call must be signed. This is Google's placeholder for a call that
    // another model made, or whose signature a cache break dropped.
    const PLACEHOLDER_SIGNATURE: &str = r#","thoughtSignature":"skip_thought_signature_validator""#;

    let mut needs_signature = body.capabilities.requires_call_signature;
    body.out.begin_element().write_raw(r#"{"role":"model","parts":["#);
    for block in message.blocks() {
        body.out.begin_element();
        match block {
            VisibleBlock::Text(text, metadata) => {
                body.out.write_raw(r#"{"text":"#).write_raw(text.quoted());
                body.write_metadata(metadata).write_raw("}")
            }
            VisibleBlock::Call(call, metadata) => {
                call.write_id(body.out.write_raw(r#"{"functionCall":{"id":"#), Api::Gemini);
                call.write_name(body.out.write_raw(r#","name":"#), false)
                    .write_raw(r#","args":"#)
                    .write_raw(call.arguments_object())
                    .write_raw("}");
                if core::mem::take(&mut needs_signature) && metadata.signature.is_none() {
                    body.out.write_raw(PLACEHOLDER_SIGNATURE);
                }
                body.write_metadata(metadata).write_raw("}")
            }
            VisibleBlock::Native(json) => body.out.write_raw(json),
        };
    }
    body.out.write_raw("]}");
}
