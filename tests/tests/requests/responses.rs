//! Non-streaming responses.

use prompt_runtime::{Completion, ErrorKind, Request, Stop, Turn, Usage};
use serde_json::{Value, json};

use prompt_tests::mock_api::*;

fn read_bytes(api: Api, response: &[u8]) -> Completion {
    api.provider().completion(&Request::default(), 200, response).unwrap()
}

fn read(api: Api, mock: &MockResponse) -> Completion {
    read_bytes(api, &mock.to_body(api))
}

fn get_call_ids(completion: &Completion) -> Vec<&str> {
    completion.tool_calls.iter().map(|call| call.id.as_str()).collect()
}

#[test]
fn text_stop_and_usage_mean_the_same_on_every_api() {
    for api in Api::ALL {
        let mock = MockResponse::text("It left \"today\".").thinking("Hmm.");
        let completion = read(api, &mock);
        assert_eq!(
            (completion.text.as_str(), &completion.stop, &completion.json),
            ("It left \"today\".", &Stop::End, &None)
        );
        let cache_write = if api == Api::Gemini { 0 } else { 20 };
        assert_eq!(
            completion.usage,
            Usage { input: 3, cache_read: 100, cache_write, output: 42 },
            "{api:?}"
        );
        assert_eq!(completion.raw.as_bytes(), mock.to_body(api));

        assert_eq!(
            read(api, &MockResponse::default().call("a", "find", "{}")).stop,
            Stop::ToolUse,
            "{api:?}"
        );
        assert_eq!(
            read(api, &mock.clone().finish_reason(FinishReason::Truncated)).stop,
            Stop::MaxTokens,
            "{api:?}"
        );
        assert_eq!(
            read(api, &mock.finish_reason(FinishReason::Refusal)).stop,
            Stop::Refusal,
            "{api:?}"
        );
    }
}

#[test]
fn usage_adds_up_without_overflow() {
    let usage = Usage { input: 3, cache_read: 1247, cache_write: 0, output: 42 };
    assert_eq!(usage.to_string(), "in=3 cache_read=1247 cache_create=0 out=42");
    assert_eq!([usage; 2].into_iter().sum::<Usage>().prompt_tokens(), 2500);
    assert_eq!((usage + Usage { input: u64::MAX, ..usage }).input, u64::MAX);
    assert_eq!(Usage::default().hit_rate(), 0.0);
}

#[test]
fn json_truncated_by_the_token_limit_does_not_parse() {
    for api in Api::ALL {
        let expected = read(api, &MockResponse::text("123"));
        assert_eq!((expected.parse::<u32>(), expected.json), (Ok(123), Some(json!(123))));

        let truncated = read(api, &MockResponse::text("12").finish_reason(FinishReason::Truncated));
        let error = truncated.parse::<u32>().unwrap_err();
        assert_eq!(
            error.to_string(),
            "incomplete response: the output was truncated at `max_tokens`; increase that limit"
        );
        assert_eq!(truncated.json, None);
    }
}

#[test]
fn only_finished_output_parses() {
    let kind = |mock: MockResponse| read(Api::Anthropic, &mock).parse::<u32>().unwrap_err().kind();
    assert_eq!(
        kind(MockResponse::text("1").finish_reason(FinishReason::Refusal)),
        ErrorKind::Rejected
    );
    assert_eq!(kind(MockResponse::text("1").call("a", "find", "{}")), ErrorKind::Incomplete);
    assert_eq!(kind(MockResponse::text("one")), ErrorKind::Malformed);

    let unchecked =
        br#"{"content":[{"type":"text","text":"1"}],"stop_reason":"schema_enforcement_failed"}"#;
    let completion = read_bytes(Api::Anthropic, unchecked);
    assert!(
        completion.parse::<u32>().unwrap_err().message().contains("`schema_enforcement_failed`")
    );
    assert_eq!(
        (completion.stop, completion.json),
        (Stop::Other("schema_enforcement_failed".into()), None)
    );
}

#[test]
fn a_call_that_was_truncated_is_omitted() {
    // Gemini never sends a partial call. Two of the other APIs close a truncated call's JSON.
    for api in Api::ALL.into_iter().filter(|api| *api != Api::Gemini) {
        let truncated = if matches!(api, Api::Anthropic | Api::Bedrock) {
            r#"{"number":1}"#
        } else {
            r#"{"number":1"#
        };
        let mock = MockResponse::default()
            .call("a", "find", "{}")
            .call("b", "find", truncated)
            .finish_reason(FinishReason::Truncated);
        let completion = read(api, &mock);
        assert_eq!(get_call_ids(&completion), ["a"], "{api:?}");
        assert_eq!(Turn::from(&completion).tool_calls().count(), 1);
    }
}

#[test]
fn missing_and_repeated_ids_are_made_unique_also_against_the_history() {
    let request =
        Request::default().user("Hi.").turn(&Completion::new("").tool_call("old", "find", "{}"));
    let mock = ["", "a", "a", "old", "call_2"]
        .iter()
        .fold(MockResponse::default(), |mock, id| mock.call(id, "find", "{}"));
    for api in Api::ALL {
        let expected = api.provider().completion(&request, 200, &mock.to_body(api)).unwrap();
        assert_eq!(
            get_call_ids(&expected),
            ["call_2", "a", "call_3", "call_4", "call_5"],
            "{api:?}"
        );
        assert_eq!(
            api.provider().completion(&request.clone().stream(), 200, &mock.to_stream(api, 3)),
            Ok(expected)
        );
    }
    assert_eq!(
        get_call_ids(&Completion::new("").tool_call("a", "find", "").tool_call(
            "a",
            "find",
            json!({})
        )),
        ["a", "call_1"]
    );
}

#[test]
fn arguments_that_are_not_json_fail_in_parse_and_the_call_can_get_a_result() {
    let completion = read(
        Api::Chat,
        &MockResponse::default().call("a", "find", "{number: 12}").call("b", "find", " "),
    );
    let [broken, empty] = &completion.tool_calls[..] else { panic!("two calls") };
    assert_eq!(empty.arguments, "{}");
    let error = broken.parse::<Value>().unwrap_err();
    assert!(
        error.message().starts_with("the arguments of `find` are not valid: key must be a string"),
        "{error}"
    );

    let request = Request::default().tools([build_tool("find")]).user("Hi.").turn(&completion);
    let request = request
        .turn(Turn::tool_error(broken, error.message()))
        .turn(Turn::tool_result(empty, "None."));
    for api in Api::ALL {
        let body = build_body_json(&api.provider(), &request).to_string();
        assert!(body.contains("invalid_json") && body.contains("{number: 12}"), "{body}");
        save_for_sdk_check(api, "broken_arguments", &body);
    }
}

#[test]
fn a_refusal_keeps_its_text() {
    let chat = json!({"choices": [{"message": {"content": null, "refusal": "No."}, "finish_reason": "stop"}]});
    let responses = json!({"status": "completed", "output": [{"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}]});
    for (api, response) in [(Api::Chat, chat), (Api::Responses, responses)] {
        let completion = read_bytes(api, response.to_string().as_bytes());
        assert_eq!((completion.text.as_str(), completion.stop), ("No.", Stop::Refusal));
    }
    let blocked = read_bytes(
        Api::Gemini,
        br#"{"promptFeedback":{"blockReason":"SAFETY"},"usageMetadata":{"promptTokenCount":9}}"#,
    );
    assert_eq!((blocked.stop, blocked.usage.input), (Stop::Refusal, 9));
}

#[test]
fn a_bom_a_lone_surrogate_or_invalid_utf8_does_not_lose_the_response() {
    for api in Api::ALL {
        let response = String::from_utf8(MockResponse::text("TEXT").to_body(api)).unwrap();
        let (before, after) = response.split_once("TEXT").unwrap();
        let text = |middle: &[u8]| {
            read_bytes(
                api,
                &["\u{feff}".as_bytes(), before.as_bytes(), middle, after.as_bytes()].concat(),
            )
            .text
        };
        assert_eq!(
            text(br"a\ud83db\uDE00\ud83d\ud83d\ude00\\ud83d"),
            "a\u{fffd}b\u{fffd}\u{fffd}😀\\ud83d"
        );
        assert_eq!(text(b"a\xffb"), "a\u{fffd}b");
    }
}

#[test]
fn blocks_and_members_that_the_library_does_not_model_are_sent_to_their_origin() {
    let search = r#"{"type":"server_tool_use","id":"s","name":"web_search","input":{"z":1,"a":2}}"#;
    let cited = r#"{"type":"text","text":"It rains.","citations":[{"type":"char_location"}]}"#;
    let response = format!(r#"{{"content":[{search},{cited}],"stop_reason":"end_turn"}}"#);
    let completion = read_bytes(Api::Anthropic, response.as_bytes());
    assert_eq!((completion.text.as_str(), completion.tool_calls.len()), ("It rains.", 0));

    let request = Request::default().user("Weather?").turn(&completion).user("Thanks.");
    assert!(
        build_body_text(&Api::Anthropic.provider(), &request)
            .contains(&format!("[{search},{cited}]"))
    );
    let elsewhere = build_body_text(&Api::Anthropic.with_model("another"), &request);
    assert!(elsewhere.contains(r#"[{"type":"text","text":"It rains."}]"#), "{elsewhere}");
}

#[test]
fn a_turn_takes_the_completion_as_it_was_edited() {
    let mut completion = read(
        Api::Anthropic,
        &MockResponse::text("The code is 1234.").call("a", "find", "{}").call("b", "weigh", "{}"),
    );
    completion.text = "The code is hidden.".into();
    completion.tool_calls.remove(0);
    let turn = Turn::from(&completion);
    assert_eq!(turn.text(), "The code is hidden.");
    assert_eq!(Vec::from_iter(turn.tool_calls().map(|call| &call.name)), ["weigh"]);
}
