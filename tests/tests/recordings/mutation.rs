//! A member that the answer does not depend on may have any form.

use aws_smithy_eventstream::frame::{read_message_from, write_message_to};
use aws_smithy_types::event_stream::Message;
use prompt_tests::mock_api::Api;
use serde_json::{Value, json};

use prompt_tests::recordings::{RECORDS, Record, report};

/// The members that contain the text or the calls, or that determine their meaning.
const STRUCTURE_KEYS: &[&str] = &[
    "candidates",
    "choices",
    "citationsContent",
    "content",
    "content_block",
    "contentBlockIndex",
    "delta",
    "finish_reason",
    "finishReason",
    "function",
    "functionCall",
    "incomplete_details",
    "index",
    "item",
    "message",
    "name",
    "output",
    "partial_json",
    "parts",
    "promptFeedback",
    "blockReason",
    "refusal",
    "response",
    "start",
    "status",
    "stop_reason",
    "stopReason",
    "text",
    "thought",
    "tool_calls",
    "toolUse",
    "type",
    "willContinue",
];

/// The members whose values are a call's arguments.
const ARGUMENT_KEYS: &[&str] = &["args", "arguments", "input", "partialArgs"];

/// Replaces each other member with `replacement`, and adds an unknown member to each object and an
/// unknown element to each list of blocks.
fn mutate(value: &mut Value, replacement: &Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| mutate(item, replacement)),
        Value::Object(members) => {
            for (key, member) in members.iter_mut() {
                if STRUCTURE_KEYS.contains(&&**key) {
                    mutate(member, replacement);
                } else if key == "usage" && member.is_object() && replacement.is_null() {
                    // Its presence ends some streams.
                    member
                        .as_object_mut()
                        .unwrap()
                        .values_mut()
                        .for_each(|count| *count = json!(null));
                } else if !ARGUMENT_KEYS.contains(&&**key) && key != "error" {
                    *member = replacement.clone();
                }
                if let ("content" | "output" | "parts", Value::Array(blocks)) = (&**key, member)
                    && !blocks.is_empty()
                {
                    blocks.insert(0, json!({"type": "hologram", "hologram": replacement}));
                    blocks.push(Value::Null);
                }
            }
            members.insert("zz_unknown".into(), replacement.clone());
        }
        _ => {}
    }
}

fn mutate_json(json: &[u8], replacement: &Value) -> Option<Vec<u8>> {
    let mut value: Value = serde_json::from_slice(json).ok()?;
    mutate(&mut value, replacement);
    Some(serde_json::to_vec(&value).unwrap())
}

fn mutate_body(record: &Record, replacement: &Value) -> Vec<u8> {
    let body = record.get_body();
    if let Some(mutated) = mutate_json(&body, replacement) {
        return mutated;
    }
    let mut mutated = Vec::new();
    if record.get_api() == Api::Bedrock {
        let mut unread = &body[..];
        while !unread.is_empty() {
            let frame = read_message_from(&mut unread).unwrap();
            let payload = mutate_json(frame.payload(), replacement).unwrap();
            write_message_to(
                &Message::new_from_parts(frame.headers().to_vec(), payload),
                &mut mutated,
            )
            .unwrap();
        }
        return mutated;
    }
    let unknown_event = json!({"type": "hologram", "index": replacement, "delta": replacement, "item": replacement});
    mutated.extend(format!("data: {unknown_event}\n\n").bytes());
    for line in body.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_prefix(b"data:").and_then(|json| mutate_json(json, replacement)) {
            Some(json) => mutated.extend([b"data: ", &json[..], b"\n"].concat()),
            None => mutated.extend(line),
        }
    }
    mutated
}

/// Each record gets one replacement, or all of them if `PROMPT_TEST_ALL_MUTATIONS` is set.
#[test]
fn unexpected_members_lose_no_answer() {
    let replacements = [
        json!(null),
        json!(-1.5),
        json!("n/a"),
        json!([1, {}]),
        json!({"a": [true]}),
        json!(false),
    ];
    let count_per_record = if std::env::var_os("PROMPT_TEST_ALL_MUTATIONS").is_some() {
        replacements.len()
    } else {
        1
    };
    let mut checked_count = 0;
    let mut failures = Vec::new();
    for (index, record) in RECORDS.iter().filter(|record| !record.expected.error).enumerate() {
        for replacement in
            replacements.iter().cycle().skip(index % replacements.len()).take(count_per_record)
        {
            checked_count += 1;
            let difference = match record.parse(&mutate_body(record, replacement), 4093) {
                Ok((completion, _)) => record.find_answer_difference(&completion),
                Err(error) => Some(error.to_string()),
            };
            failures.extend(
                difference.map(|difference| {
                    format!("{} with {replacement}: {difference}", record.source)
                }),
            );
        }
    }
    report("mutated responses", checked_count, &failures);
}
