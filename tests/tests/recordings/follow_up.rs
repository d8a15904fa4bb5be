//! After a response, our next body returns all that the recorded, accepted next request returned.

use std::collections::BTreeSet;

use prompt_runtime::{Completion, Conversation, Stop, Tool};
use prompt_tests::mock_api::build_body_json;
use serde_json::{Value, json};

use prompt_tests::recordings::{RECORDS, Record, report};

/// A string value with the key of the member that contains it.
type Member = (String, String);

/// The length of a recorded string that was truncated, without its suffix.
const TRUNCATED_LENGTH: usize = 64;

fn collect_members(key: &str, value: &Value, members: &mut BTreeSet<Member>) {
    match value {
        // Clients reformat the arguments, and the replay compares them.
        Value::String(_) if key == "arguments" => {}
        Value::String(text) if !text.trim().is_empty() => {
            // Text is either `content` or the `text` of a part.
            let key = if key == "content" { "text" } else { key };
            members.insert((key.into(), text.chars().take(TRUNCATED_LENGTH).collect()));
        }
        Value::Array(items) => items.iter().for_each(|item| collect_members(key, item, members)),
        Value::Object(object) => {
            object.iter().for_each(|(key, value)| collect_members(key, value, members))
        }
        _ => {}
    }
}

fn get_members(value: &Value) -> BTreeSet<Member> {
    let mut members = BTreeSet::new();
    collect_members("", value, &mut members);
    members
}

fn parse_history(record: &Record) -> Option<Vec<Value>> {
    let mut request: Value = serde_json::from_str(record.request.as_ref()?.get()).ok()?;
    match request.get_mut(record.get_api().history_key())?.take() {
        Value::Array(history) => Some(history),
        text => Some(vec![text]),
    }
}

fn build_next_body(record: &Record, completion: &Completion) -> Value {
    let tool = Tool::new("find_parcel", "", json!({"type": "object"}));
    let has_tools = !completion.tool_calls.is_empty();
    let mut chat =
        Conversation::new("You are a clerk.").tools(Vec::from_iter(has_tools.then_some(tool)));
    chat.user("Where is 12?");
    chat.push(completion).unwrap();
    for call in chat.pending() {
        chat.tool_result(&call.id, "In the van.").unwrap();
    }
    if chat.request().is_err() {
        chat.user("Continue.");
    }
    let saved: Conversation = serde_json::from_str(&serde_json::to_string(&chat).unwrap()).unwrap();
    build_body_json(&record.create_provider(), &saved.request().unwrap())
}

/// Returns the members that `next` returned and our body lacks, or `None` if `next` returned none.
fn find_missing_members(record: &Record, next: &Record) -> Option<Vec<Member>> {
    let (history, next_history) = (parse_history(record)?, parse_history(next)?);
    let (completion, _) = record.parse(&record.get_body(), usize::MAX).ok()?;
    // A truncated call is deliberately not returned.
    if completion.stop == Stop::MaxTokens {
        return None;
    }
    let raw: Value = serde_json::from_str(&completion.raw).unwrap();
    let pointers = ["/content", "/output", "/choices/0/message", "/candidates/0/content"];
    let response = get_members(pointers.iter().find_map(|pointer| raw.pointer(pointer))?);
    let appended = next_history.get(history.len()..)?.iter();
    let from_model = appended.filter(|message| {
        !matches!(message["role"].as_str(), Some("user" | "tool" | "system" | "developer"))
    });
    let mut returned = get_members(&from_model.cloned().collect());
    // The structure is ours to choose, and the tests of bodies cover it.
    returned.retain(|member| {
        response.contains(member) && !["role", "status"].contains(&&*member.0) && member.1 != "text"
    });
    if returned.is_empty() {
        return None;
    }
    let sent = get_members(&build_next_body(record, &completion)[record.get_api().history_key()]);
    Some(returned.difference(&sent).cloned().collect())
}

#[test]
fn next_body_returns_what_the_recorded_request_returned() {
    let get_path = |record: &'static Record| record.source.rsplit_once('#').map(|(path, _)| path);
    let mut checked_count = 0;
    let mut failures = Vec::new();
    for [record, next] in RECORDS.array_windows() {
        if get_path(record) != get_path(next)
            || record.get_api() != next.get_api()
            || next.status != 200
        {
            continue;
        }
        let Some(missing) = find_missing_members(record, next) else { continue };
        checked_count += 1;
        if !missing.is_empty() {
            failures.push(format!("{}: {missing:?}", record.source));
        }
    }
    report("follow-up requests", checked_count, &failures);
}
