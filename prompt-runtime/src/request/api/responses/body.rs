//! Writes a Responses request.

use alloc::vec::Vec;

use super::native_tools;
use crate::request::api::common::{TOOL_FAILED, ToolTemplate};
use crate::request::api::openai;
use crate::request::api_id::Api;
use crate::request::body::{
    BodyWriter, ContextPlacement, Message, SettingLimits, SystemUpdate, ToolChangeSupport,
    ToolOperation, UpdateFormat, VisibleBlock, VisibleResult,
};
use crate::request::error::Result;
use crate::request::json::{self, JsonString, Object, WriteJson};
use crate::request::message::{ContentPart, ProviderMetadata};

/// The start of a message's signature object, if it also has the citations of the text.
pub(super) const ANNOTATIONS_PREFIX: &str = r#"{"annotations":"#;

const LIMITS: SettingLimits =
    SettingLimits { min_max_tokens: 16, max_temperature: Some(2.0), max_stop_sequences: 0 };

// Functions are strict by default on this API.
const TOOL_TEMPLATE: ToolTemplate = ToolTemplate {
    open: r#"{"type":"function","#,
    before_schema: r#","parameters":"#,
    non_strict_member: r#""strict":false,"#,
    close: "}",
    max_name_length: 64,
};

pub(crate) const UPDATE_FORMAT: UpdateFormat = UpdateFormat {
    tool_changes: ToolChangeSupport::Additions,
    tool_changes_require_beta: false,
    placeholder_response: None,
    write: write_update,
};

const TOOL_CHOICE_FORMAT: openai::ToolChoiceFormat = openai::ToolChoiceFormat {
    name_delimiters: [r#"{"type":"function","name":"#, "}"],
    allowed_delimiters: [r#"{"type":"allowed_tools","#, "}"],
};

pub(crate) fn write_body(body: &mut BodyWriter<'_>) -> Result<()> {
    let target = body.target;
    body.validate_settings(&LIMITS)?;
    let tools = body.prepare(|out, tools, dialect| TOOL_TEMPLATE.write(out, tools, dialect))?;
    let max_tokens = body.max_tokens;

    body.begin_member("model").write_string(&target.model);
    body.begin_member("max_output_tokens").write_number(max_tokens);
    if let Some(reasoning) = body.reasoning {
        body.begin_member("reasoning")
            .write_raw(r#"{"effort":"#)
            .write_string(reasoning.name)
            .write_raw("}");
    }
    body.begin_member("store").write_raw("false");
    if let Some(schema) = body.get_schema()? {
        let out = body.begin_member("text").write_raw(r#"{"format":{"type":"json_schema","#);
        openai::write_strict_schema(out, schema).write_raw("}}");
    } else if body.uses_json_mode() {
        body.begin_member("text").write_raw(r#"{"format":{"type":"json_object"}}"#);
    }
    openai::write_settings(body, tools, &TOOL_CHOICE_FORMAT);
    openai::write_cache_options(body)?;
    // Not `instructions`: it accepts no breakpoint, and newer models never cache it.
    body.begin_member("input").write_raw("[");
    body.write_system_elements(
        r#"{"role":"developer","content":[{"type":"input_text","text":"#,
        "",
        "}]}",
    );
    body.write_messages(ContextPlacement::PreferLastResult, write_user, write_assistant)?;
    body.out.write_raw("]");
    Ok(())
}

fn write_user(body: &mut BodyWriter<'_>, message: Message<'_>) -> Result<()> {
    body.write_results(message, write_result)?;
    if message.parts().next().is_some() {
        body.out.begin_element().write_raw(r#"{"role":"user","content":["#);
        body.write_parts(message, write_part)?;
        body.out.write_raw("]}");
    }
    Ok(())
}

/// The tools are first, because their item takes no breakpoint. Their notice always follows.
fn write_update(body: &mut BodyWriter<'_>, update: &SystemUpdate<'_>) -> Result<()> {
    if !update.operations.is_empty() {
        body.out
            .begin_element()
            .write_raw(r#"{"type":"additional_tools","role":"developer","tools":["#);
        for operation in &update.operations {
            if let ToolOperation::Define(tool) = operation {
                TOOL_TEMPLATE.write_tool(body.out.begin_element(), tool, body.dialect)?;
            }
        }
        body.out.write_raw("]}");
    }
    body.out.begin_element().write_raw(r#"{"role":"developer","content":["#);
    body.write_part_list(update.texts, write_part)?;
    body.out.write_raw("]}");
    Ok(())
}

fn write_result(body: &mut BodyWriter<'_>, result: VisibleResult<'_>) -> Result<()> {
    let open = match &result.call().native_item {
        None => r#"{"type":"function_call_output","call_id":"#,
        Some(item) if item.kind == native_tools::CUSTOM_CALL => {
            r#"{"type":"custom_tool_call_output","call_id":"#
        }
        Some(item) => return native_tools::write_output(body, item, result),
    };
    result.call.write_id(body.out.write_raw(open), Api::OpenaiResponses).write_raw(r#","output":"#);
    if result.is_empty() && !result.is_error {
        body.out.write_raw(r#"""}"#);
        return Ok(());
    }
    body.out.write_raw("[");
    if result.is_error {
        body.out.write_raw(r#"{"type":"input_text","text":"#).write_string(TOOL_FAILED);
        body.close_cacheable_block("}");
    }
    for part in result.iter_parts() {
        body.out.begin_element();
        write_part(body, part)?;
    }
    body.out.write_raw("]}");
    Ok(())
}

fn write_part(body: &mut BodyWriter<'_>, part: &ContentPart) -> Result<()> {
    match part {
        ContentPart::Text(text) | ContentPart::Verbatim(text) => {
            body.out.write_raw(r#"{"type":"input_text","text":"#).write_raw(text.quoted());
        }
        ContentPart::Image(image) => {
            body.out.write_raw(r#"{"type":"input_image","detail":"auto","image_url":"#);
            openai::write_image_data_url(body, image)?;
        }
        ContentPart::ImageUrl(url) => {
            body.out.write_raw(r#"{"type":"input_image","detail":"auto","image_url":"#);
            body.write_image_url(url)?;
        }
        ContentPart::Document(document) => {
            openai::write_file_members(body.out.write_raw(r#"{"type":"input_file","#), document);
        }
        ContentPart::Raw(json) => return body.write_raw_part(json),
    }
    body.close_cacheable_block("}");
    Ok(())
}

fn write_assistant(body: &mut BodyWriter<'_>, message: Message<'_>) {
    let mut blocks = message.blocks().peekable();
    while let Some(block) = blocks.next() {
        body.out.begin_element();
        match block {
            // An item with an id must have its original structure.
            VisibleBlock::Text(text, metadata) if metadata.signature.is_some() => {
                write_output_message(body, text, metadata)
            }
            VisibleBlock::Text(text, metadata) => {
                let has_same_metadata = |next: &VisibleBlock<'_>| matches!(next, VisibleBlock::Text(_, other) if *other == metadata);
                let following_texts =
                    core::iter::from_fn(|| blocks.next_if(has_same_metadata)?.text());
                body.out.write_raw(r#"{"type":"message","role":"assistant","content":"#);
                body.write_joined(None, [text].into_iter().chain(following_texts));
                body.write_metadata(metadata).write_raw("}")
            }
            VisibleBlock::Call(call, metadata) => {
                let must_be_plain = openai::requires_plain_names(body);
                if let Some(item) = &call.call.native_item {
                    body.out.write_raw("{").write_members_of(&item.json);
                } else {
                    call.write_id(
                        body.out.write_raw(r#"{"type":"function_call","call_id":"#),
                        Api::OpenaiResponses,
                    );
                    call.write_name(body.out.write_raw(r#","name":"#), must_be_plain);
                    body.out.write_raw(r#","arguments":"#).write_raw(call.arguments_string());
                }
                body.write_metadata(metadata).write_raw("}")
            }
            VisibleBlock::Native(json) => body.out.write_raw(json),
        };
    }
}

fn write_output_message<'b>(
    body: &'b mut BodyWriter<'_>,
    text: &JsonString,
    metadata: &ProviderMetadata,
) -> &'b mut Vec<u8> {
    let signature =
        metadata.signature.as_deref().filter(|json| json.starts_with(ANNOTATIONS_PREFIX));
    let signature: Option<Object<'_>> = signature.and_then(|json| json::parse(json).ok());
    let annotations = signature.as_ref().and_then(|members| members.get("annotations"));
    body.out
        .write_raw(r#"{"type":"message","role":"assistant","status":"completed","content":["#)
        .write_raw(r#"{"type":"output_text","annotations":"#)
        .write_raw(annotations.unwrap_or("[]"))
        .write_raw(r#","text":"#)
        .write_raw(text.quoted())
        .write_raw("}]");
    match signature {
        Some(members) => {
            let signature = members.select_members(|key| key != "annotations").map(Into::into);
            body.write_metadata(&ProviderMetadata { signature, other: metadata.other.clone() })
        }
        None => body.write_metadata(metadata),
    }
    .write_raw("}")
}
