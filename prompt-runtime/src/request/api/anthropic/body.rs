//! Writes a Messages request.

use crate::request::api::common::{
    TOOL_FAILED, ToolTemplate, get_cache_control, open_claude_thinking, write_output_config,
};
use crate::request::api_id::Api;
use crate::request::body::{
    BodyWriter, ContextPlacement, Message, SettingLimits, SystemUpdate, ToolChangeSupport,
    ToolOperation, UpdateFormat, UserMessageFormat, VisibleBlock, VisibleResult,
};
use crate::request::capabilities::ModelFamily;
use crate::request::error::Result;
use crate::request::json::WriteJson;
use crate::request::message::{ContentPart, Media};
use crate::request::tool::ToolChoice;

// A `max_tokens` of 0 only populates the cache.
const LIMITS: SettingLimits =
    SettingLimits { min_max_tokens: 0, max_temperature: None, max_stop_sequences: usize::MAX };

const TOOL_TEMPLATE: ToolTemplate = ToolTemplate {
    open: "{",
    before_schema: r#","input_schema":"#,
    non_strict_member: "",
    close: "}",
    max_name_length: 128,
};

pub(crate) const UPDATE_FORMAT: UpdateFormat = UpdateFormat {
    tool_changes: ToolChangeSupport::All,
    tool_changes_require_beta: true,
    placeholder_response: Some(r#"{"role":"assistant","content":[{"type":"text","text":"."}]}"#),
    write: write_update,
};

pub(crate) fn write_body(body: &mut BodyWriter<'_>) -> Result<()> {
    let request = body.request;
    let target = body.target;
    body.validate_settings(&LIMITS)?;
    body.breakpoint = get_cache_control(body.cache);
    let tools = body.prepare(|out, tools, dialect| TOOL_TEMPLATE.write(out, tools, dialect))?;
    let max_tokens = body.max_tokens;

    body.begin_member("model").write_string(&target.model);
    body.begin_member("max_tokens").write_number(max_tokens);
    if !request.stop.is_empty() {
        body.begin_member("stop_sequences").write_value(&request.stop);
    }
    if request.stream {
        body.begin_member("stream").write_raw("true");
    }
    write_thinking(body);
    write_output_config(body, "output_config", body.reasoning, |out, schema| {
        out.write_raw(r#""format":{"type":"json_schema","schema":"#)
            .write_raw(schema)
            .write_raw("}");
    })?;
    match &request.tool_choice {
        ToolChoice::Auto => &mut *body.out,
        ToolChoice::Required => body.begin_member("tool_choice").write_raw(r#"{"type":"any"}"#),
        ToolChoice::None => body.begin_member("tool_choice").write_raw(r#"{"type":"none"}"#),
        ToolChoice::Tool(name) => body
            .begin_member("tool_choice")
            .write_raw(r#"{"type":"tool","name":"#)
            .write_string(name)
            .write_raw("}"),
    };
    if !tools.is_empty() {
        body.begin_member("tools").write_raw(tools);
    }
    if body.has_system() {
        body.begin_member("system").write_raw("[");
        body.write_system_elements(r#"{"type":"text","text":"#, "", "}");
        body.out.write_raw("]");
    }
    body.begin_member("messages").write_raw("[");
    let context_placement = match body.capabilities.family {
        ModelFamily::Unknown => ContextPlacement::AfterResults,
        _ => ContextPlacement::PreferLastResult,
    };
    body.write_messages(context_placement, write_user, write_assistant)?;
    body.out.write_raw("]");
    Ok(())
}

fn write_thinking(body: &mut BodyWriter<'_>) {
    let drops_invalid_blocks = body.is_beta_enabled && body.capabilities.binds_thinking;
    match body.reasoning {
        Some(reasoning) => {
            body.begin_member("thinking");
            open_claude_thinking(body, reasoning);
        }
        None if drops_invalid_blocks => {
            body.begin_member("thinking").write_raw(r#"{"type":"adaptive""#);
        }
        None => return,
    }
    if drops_invalid_blocks {
        body.out.write_raw(r#","block_binding":{"prefix_mismatch_behavior":"drop_block"}"#);
    }
    body.out.write_raw("}");
}

fn write_user(body: &mut BodyWriter<'_>, message: Message<'_>) -> Result<()> {
    let format = UserMessageFormat {
        open: r#"{"role":"user","content":["#,
        separator: "",
        moves_media: false,
    };
    body.write_user_message(&format, message, write_result, write_part)
}

fn write_update(body: &mut BodyWriter<'_>, update: &SystemUpdate<'_>) -> Result<()> {
    body.out.begin_element().write_raw(r#"{"role":"system","content":["#);
    for operation in &update.operations {
        let is_removal = matches!(operation, ToolOperation::Remove(_));
        let kind = if is_removal { "tool_removal" } else { "tool_addition" };
        body.out.begin_element().write_raw(r#"{"type":"#).write_string(kind);
        match operation {
            ToolOperation::Define(tool) => {
                body.out.write_raw(r#","tool":{"type":"tool_definition","definition":"#);
                TOOL_TEMPLATE.write_tool(body.out, tool, body.dialect)?;
            }
            ToolOperation::Restore(name) | ToolOperation::Remove(name) => {
                body.out
                    .write_raw(r#","tool":{"type":"tool_reference","name":"#)
                    .write_string(name);
            }
        }
        body.out.write_raw("}");
        body.close_cacheable_block("}");
    }
    body.write_part_list(update.texts, write_part)?;
    body.out.write_raw("]}");
    Ok(())
}

fn write_result(body: &mut BodyWriter<'_>, result: VisibleResult<'_>) -> Result<()> {
    result
        .call
        .write_id(body.out.write_raw(r#"{"type":"tool_result","tool_use_id":"#), Api::Anthropic);
    if result.is_error {
        body.out.write_raw(r#","is_error":true"#);
    }
    body.out.write_raw(r#","content":["#);
    // An error result cannot be empty.
    if result.is_error && result.is_empty() {
        body.out.write_raw(r#"{"type":"text","text":"#).write_string(TOOL_FAILED).write_raw("}");
    }
    for part in result.iter_parts() {
        body.out.begin_element();
        write_part(body, part)?;
    }
    body.out.write_raw("]");
    body.close_cacheable_block("}");
    Ok(())
}

fn write_part(body: &mut BodyWriter<'_>, part: &ContentPart) -> Result<()> {
    match part {
        ContentPart::Text(text) | ContentPart::Verbatim(text) => {
            body.out.write_raw(r#"{"type":"text","text":"#).write_raw(text.quoted())
        }
        ContentPart::Image(image) => {
            let format = body.get_image_format(image)?;
            body.out
                .write_raw(r#"{"type":"image","source":{"type":"base64","media_type":"image/"#)
                .write_raw(format);
            body.out.write_raw(r#"","data":"#).write_raw(image.base64.quoted()).write_raw("}")
        }
        ContentPart::ImageUrl(url) => {
            body.out.write_raw(r#"{"type":"image","source":{"type":"url","url":"#);
            body.write_image_url(url)?.write_raw("}")
        }
        ContentPart::Document(document) => {
            write_document_source(body, document)?;
            body.out.write_raw("}")
        }
        ContentPart::Raw(json) => return body.write_raw_part(json),
    };
    body.close_cacheable_block("}");
    Ok(())
}

fn write_document_source(body: &mut BodyWriter<'_>, document: &Media) -> Result<()> {
    body.out.write_raw(r#"{"type":"document","source":{"type":"#);
    if document.is_pdf() {
        body.out
            .write_raw(r#""base64","media_type":"application/pdf","data":"#)
            .write_raw(document.base64.quoted());
    } else if document.media_type.starts_with("text/")
        && let Ok(text) = str::from_utf8(&document.decode())
    {
        body.out.write_raw(r#""text","media_type":"text/plain","data":"#).write_string(text);
    } else {
        return Err(body.unsupported_document_error(
            document,
            "use application/pdf, or a text/ type in UTF-8",
        ));
    }
    Ok(())
}

fn write_assistant(body: &mut BodyWriter<'_>, message: Message<'_>) {
    body.out.begin_element().write_raw(r#"{"role":"assistant","content":["#);
    for block in message.blocks() {
        let out = body.out.begin_element();
        let metadata = match block {
            VisibleBlock::Text(text, metadata) => {
                out.write_raw(r#"{"type":"text","text":"#).write_raw(text.quoted());
                metadata
            }
            VisibleBlock::Call(call, metadata) => {
                call.write_id(out.write_raw(r#"{"type":"tool_use","id":"#), Api::Anthropic);
                call.write_name(out.write_raw(r#","name":"#), false);
                out.write_raw(r#","input":"#).write_raw(call.arguments_object());
                metadata
            }
            VisibleBlock::Native(json) => {
                out.write_raw(json);
                continue;
            }
        };
        body.write_metadata(metadata);
        body.close_cacheable_block("}");
    }
    body.out.write_raw("]}");
}
