//! The items, other than function calls, that wait for the client, and the items that answer them.

use alloc::collections::BTreeSet;
use alloc::string::String;

use crate::request::api::openai;
use crate::request::api_id::Api;
use crate::request::body::{BodyWriter, VisibleResult};
use crate::request::error::Result;
use crate::request::json::{self, Object, WriteJson};
use crate::request::message::{ContentPart, NativeItem, ProviderMetadata, ToolCall};

pub(super) const CUSTOM_CALL: &str = "custom_tool_call";
const APPROVAL_REQUEST: &str = "mcp_approval_request";

/// One transparent pixel. The output of a computer call must have a screenshot, even if it failed.
const BLANK_SCREENSHOT: &str = "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAAC0lEQVR42mNgAAIAAAUAAen63NgAAAAASUVORK5CYII=";

/// Returns the call that `item` represents, if the client must answer it. `answered_ids` are the
/// calls whose output is in the same response, because the provider ran them.
pub(super) fn read_call(
    item: &Object<'_>,
    answered_ids: &BTreeSet<String>,
) -> Option<(ToolCall, ProviderMetadata)> {
    let kind = item.get_tag("type");
    let id_key = match kind {
        APPROVAL_REQUEST => "id",
        CUSTOM_CALL | "shell_call" | "local_shell_call" | "apply_patch_call" | "computer_call" => {
            "call_id"
        }
        "tool_search_call" if item.get_tag("execution") == "client" => "call_id",
        _ => return None,
    };
    let id = item.get_text(id_key);
    if id.is_empty() || answered_ids.contains(&id) {
        return None;
    }
    // An item's own id is valid only with the reasoning before it.
    let is_item_id = |key: &str| key == "id" && id_key != "id";
    let json = item.select_members(|key| !is_item_id(key))?;
    let mut call = match kind {
        CUSTOM_CALL => ToolCall::new(id, item.get_text("name"), item.get_text("input")),
        _ => ToolCall::new(id, kind.into(), json.clone()),
    };
    call.api = Some(Api::OpenaiResponses);
    call.native_item = Some(NativeItem::new(json.into()));
    Some((call, ProviderMetadata::new(item.select_members(is_item_id), None)))
}

/// Writes the item that answers `item`. A result that is a raw item of that type is sent as it is.
pub(super) fn write_output(
    body: &mut BodyWriter<'_>,
    item: &NativeItem,
    result: VisibleResult<'_>,
) -> Result<()> {
    let (output_type, id_key) = match &*item.kind {
        APPROVAL_REQUEST => ("mcp_approval_response", "approval_request_id"),
        "shell_call" => ("shell_call_output", "call_id"),
        "local_shell_call" => ("local_shell_call_output", "id"),
        "apply_patch_call" => ("apply_patch_call_output", "call_id"),
        "computer_call" => ("computer_call_output", "call_id"),
        _ => ("tool_search_output", "call_id"),
    };
    if let [ContentPart::Raw(raw)] = &result.content[..]
        && json::parse::<Object<'_>>(raw).is_ok_and(|raw| raw.get_tag("type") == output_type)
    {
        return body.write_raw_part(raw);
    }
    body.out
        .write_raw(r#"{"type":"#)
        .write_string(output_type)
        .write_raw(",")
        .write_string(id_key)
        .write_raw(":");
    result.call.write_id(body.out, Api::OpenaiResponses);
    // The JSON before and after the result's text.
    let [before, after] = match (&*item.kind, result.is_error) {
        (APPROVAL_REQUEST, false) => {
            body.out.write_raw(r#","approve":true}"#);
            return Ok(());
        }
        (APPROVAL_REQUEST, true) => [r#","approve":false,"reason":"#, "}"],
        ("shell_call", false) => {
            [r#","output":[{"stderr":"","outcome":{"type":"exit","exit_code":0},"stdout":"#, "}]}"]
        }
        ("shell_call", true) => {
            [r#","output":[{"stdout":"","outcome":{"type":"exit","exit_code":1},"stderr":"#, "}]}"]
        }
        ("local_shell_call", _) => [r#","output":"#, "}"],
        ("apply_patch_call", false) => [r#","status":"completed","output":"#, "}"],
        ("apply_patch_call", true) => [r#","status":"failed","output":"#, "}"],
        ("computer_call", _) => return write_screenshot(body, result),
        _ => {
            write_found_tools(body, result);
            return Ok(());
        }
    };
    body.out.write_raw(before);
    body.write_joined(None, result.iter_texts());
    body.out.write_raw(after);
    Ok(())
}

fn write_screenshot(body: &mut BodyWriter<'_>, result: VisibleResult<'_>) -> Result<()> {
    body.out.write_raw(r#","output":{"type":"computer_screenshot","image_url":"#);
    match result.content.iter().find(|part| part.is_media()) {
        Some(ContentPart::Image(image)) => openai::write_image_data_url(body, image)?,
        Some(ContentPart::ImageUrl(url)) => {
            body.write_image_url(url)?;
        }
        _ => {
            body.out.write_string(BLANK_SCREENSHOT).write_raw(r#"},"status":"incomplete"}"#);
            return Ok(());
        }
    }
    body.out.write_raw("}}");
    Ok(())
}

/// Each raw part of the result is the definition of a tool.
fn write_found_tools(body: &mut BodyWriter<'_>, result: VisibleResult<'_>) {
    body.out.write_raw(r#","execution":"client","tools":["#);
    for part in &result.content {
        if let ContentPart::Raw(definition) = part {
            body.out.begin_element().write_raw(&**definition);
        }
    }
    body.out.write_raw("]}");
}
