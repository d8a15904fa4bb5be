//! `Decoder::partial_json`.

use prompt_runtime::Request;
use prompt_tests::mock_api::*;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::properties::arbitrary_json;

/// The distinct values of `partial_json` while `stream` arrives.
fn list_partial_values(api: Api, stream: &[u8]) -> Vec<Value> {
    let mut decoder = api.provider().decoder(&Request::default().stream(), 200);
    let mut values = Vec::new();
    for chunk in stream.chunks(16) {
        decoder.feed(chunk).unwrap();
        values.extend(decoder.partial_json());
    }
    values.dedup();
    values
}

#[test]
fn every_api_gives_each_complete_value_and_the_unfinished_string() {
    let text =
        "<think>{}</think>Sure:\n```json\n{\"n\": 123, \"s\": [\"a\\ud83d\\ude00\", true]}\n```";
    let expected = [
        json!({}),
        json!({"n": 123}),
        json!({"n": 123, "s": []}),
        json!({"n": 123, "s": [""]}),
        json!({"n": 123, "s": ["a"]}),
        json!({"n": 123, "s": ["a😀"]}),
        json!({"n": 123, "s": ["a😀", true]}),
    ];
    let response = MockResponse::text(text).thinking("[1]");
    for api in Api::ALL {
        assert_eq!(list_partial_values(api, &response.to_stream(api, 1)), expected, "{api:?}");
        assert_eq!(list_partial_values(api, &response.to_body(api)), expected[6..], "{api:?}");
    }
}

#[test]
fn commentary_is_not_the_answer() {
    let start = |phase| json!({"type": "response.output_item.added", "item": {"type": "message", "phase": phase}});
    let delta = |text| json!({"type": "response.output_text.delta", "delta": text});
    let events = [start("commentary"), delta("[1, 1, 1]"), start("final_answer"), delta("[2,")];
    assert_eq!(
        list_partial_values(Api::Responses, format_events(&events).as_bytes()),
        [json!([2])]
    );

    let start = |index, block| json!({"type": "content_block_start", "index": index, "content_block": block});
    let events = [
        start(0, json!({"type": "text", "text": "[1, 1, 1]"})),
        start(1, json!({"type": "server_tool_use"})),
        start(2, json!({"type": "text", "text": "[2,"})),
    ];
    let values = list_partial_values(Api::Anthropic, format_events(&events).as_bytes());
    assert_eq!(values.last(), Some(&json!([2])));
}

fn is_prefix(partial: &Value, whole: &Value) -> bool {
    match (partial, whole) {
        (Value::String(partial), Value::String(whole)) => whole.starts_with(partial),
        (Value::Array(partial), Value::Array(whole)) => {
            partial.len() <= whole.len() && partial.iter().zip(whole).all(|(a, b)| is_prefix(a, b))
        }
        (Value::Object(partial), Value::Object(whole)) => {
            partial.iter().all(|(key, a)| whole.get(key).is_some_and(|b| is_prefix(a, b)))
        }
        _ => partial == whole,
    }
}

proptest! {
    #![proptest_config(seeded_config(100))]

    #[test]
    fn a_partial_value_only_grows(value in arbitrary_json()) {
        let text = json!([value]).to_string();
        let values = list_partial_values(Api::Local, &MockResponse::text(&text).to_stream(Api::Local, 1));
        prop_assert!(values.is_sorted_by(is_prefix), "{values:?}");
        prop_assert_eq!(values.last(), Some(&serde_json::from_str(&text).unwrap()));
    }
}
