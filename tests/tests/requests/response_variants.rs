//! The forms in which services deviate from their API's usual response.

use prompt_runtime::{Completion, Delta, ErrorKind, Provider, Request, Stop, Turn, Usage};
use serde_json::{Value, json};

use prompt_tests::mock_api::*;

fn decode_events(api: Api, events: &[Value]) -> Completion {
    api.provider()
        .completion(&Request::default().stream(), 200, format_events(events).as_bytes())
        .unwrap()
}

fn build_chat_response(content: &str, usage: Value) -> Value {
    json!({"choices": [{"message": {"content": content}, "finish_reason": "stop"}], "usage": usage})
}

#[test]
fn a_completion_has_thinking_a_model_and_an_id() {
    for api in Api::ALL {
        let mock = MockResponse::text("Here.").thinking("It may be late.");
        let completion =
            api.provider().completion(&Request::default(), 200, &mock.to_body(api)).unwrap();
        assert_eq!(completion.thinking, "It may be late.", "{api:?}");
        assert!(!completion.model.is_empty() && !format!("{completion:?}").contains("late"));
    }
    let mut response = build_chat_response(
        "Here.",
        json!({"completion_tokens": 9, "completion_tokens_details": {"reasoning_tokens": 7}}),
    );
    response["id"] = json!("r1");
    response["model"] = json!("model-b");
    let completion = parse_response(&Api::Chat.provider(), &response);
    assert_eq!(
        (&*completion.id, &*completion.model, completion.reasoning_tokens),
        ("r1", "model-b", 7)
    );
}

#[test]
fn usage_is_read_under_each_name_and_type() {
    let cases = [
        (
            json!({"prompt_tokens": 50, "num_cached_tokens": 20, "completion_tokens": 3}),
            [30, 20, 0, 3],
        ),
        (
            json!({"prompt_tokens": "50", "completion_tokens": 3.0, "prompt_tokens_details": []}),
            [50, 0, 0, 3],
        ),
        (json!({"prompt_tokens": 50, "completion_tokens": 3, "total_tokens": 60}), [50, 0, 0, 10]),
        (
            json!({"prompt_tokens": 50, "completion_tokens": 3, "total_tokens": 60, "prompt_tokens_details": {"audio_tokens": 7}}),
            [50, 0, 0, 3],
        ),
        (
            json!({"input_tokens": 50, "input_tokens_details": {"cache_creation_input_tokens": 8}, "output_tokens": -1}),
            [42, 0, 8, 0],
        ),
        (json!(12), [0; 4]),
    ];
    for (usage, [input, cache_read, cache_write, output]) in cases {
        let completion =
            parse_response(&Api::Chat.provider(), &build_chat_response("Here.", usage));
        assert_eq!(
            (&*completion.text, completion.usage),
            ("Here.", Usage { input, cache_read, cache_write, output })
        );
    }
}

#[test]
fn members_of_an_unexpected_type_lose_no_answer() {
    for odd in [json!(null), json!(1.5), json!(""), json!([]), json!({}), json!(false)] {
        let responses = [
            (
                Api::Anthropic,
                json!({"id": odd, "usage": odd, "stop_reason": "end_turn", "content": [odd, {"type": "text", "text": "Here."}]}),
            ),
            (
                Api::Chat,
                json!({"model": odd, "choices": [{"error": odd, "finish_reason": "stop", "message": {"content": "Here.", "reasoning": odd, "tool_calls": odd, "refusal": odd}}]}),
            ),
            (
                Api::Responses,
                json!({"error": odd, "incomplete_details": odd, "status": "completed", "output": [odd, {"type": "message", "id": odd, "content": "Here."}]}),
            ),
            (
                Api::Gemini,
                json!({"promptFeedback": odd, "usageMetadata": odd, "candidates": [{"index": odd, "finishReason": "STOP", "content": {"parts": [odd, {"text": "Here."}]}}]}),
            ),
            (
                Api::Bedrock,
                json!({"usage": odd, "stopReason": "end_turn", "output": {"message": {"content": [{"citationsContent": odd}, {"text": "Here."}]}}}),
            ),
        ];
        for (api, response) in responses {
            let completion = parse_response(&api.provider(), &response);
            assert_eq!((&*completion.text, completion.stop), ("Here.", Stop::End), "{response}");
        }
    }
}

#[test]
fn a_response_without_output_keeps_its_usage() {
    let input_message = json!({"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Hi."}]});
    let responses = [
        (
            Api::Anthropic,
            json!({"content": null, "stop_reason": "max_tokens", "usage": {"input_tokens": 9}}),
        ),
        (
            Api::Chat,
            json!({"choices": [{"finish_reason": "content_filter"}], "usage": {"prompt_tokens": 9}}),
        ),
        (
            Api::Responses,
            json!({"output": null, "status": "incomplete", "usage": {"input_tokens": 9}}),
        ),
        (Api::Responses, json!({"output": [input_message], "usage": {"input_tokens": 9}})),
        (Api::Gemini, json!({"usageMetadata": {"promptTokenCount": 9}})),
    ];
    for (api, response) in responses {
        let completion = parse_response(&api.provider(), &response);
        assert_eq!((&*completion.text, completion.usage.input), ("", 9), "{response}");
    }
}

#[test]
fn a_refusal_or_a_schema_failure_has_no_calls() {
    for (reason, block_count) in [("refusal", 1), ("schema_enforcement_failed", 0)] {
        let call = json!({"type": "tool_use", "id": "a", "name": "find", "input": {}});
        let response =
            json!({"stop_reason": reason, "content": [call, {"type": "text", "text": "No."}]});
        let completion = parse_response(&Api::Anthropic.provider(), &response);
        assert_eq!(
            (completion.tool_calls.len(), Turn::from(&completion).parts().len()),
            (0, block_count)
        );
    }
}

#[test]
fn anthropic_streams_keep_initial_calls_and_compaction() {
    let call = json!({"type": "tool_use", "id": "a", "name": "find", "input": {"number": 12}});
    let start =
        json!({"type": "message_start", "message": {"content": [call], "stop_reason": "tool_use"}});
    let repeated = json!({"type": "content_block_start", "index": 0, "content_block": call});
    let stop = json!({"type": "message_stop"});
    let completion = decode_events(Api::Anthropic, &[start.clone(), stop.clone()]);
    assert_eq!(decode_events(Api::Anthropic, &[start, repeated, stop]), completion);
    assert_eq!(
        (completion.stop, &*completion.tool_calls[0].arguments),
        (Stop::ToolUse, r#"{"number":12}"#)
    );

    let build_delta = |text| json!({"type": "content_block_delta", "index": 0, "delta": {"type": "compaction_delta", "content": text}});
    let iterations = json!([{"type": "compaction", "input_tokens": 900, "output_tokens": 30}, {"type": "message", "input_tokens": 40, "output_tokens": 2}]);
    let completion = decode_events(
        Api::Anthropic,
        &[
            json!({"type": "content_block_start", "index": 0, "content_block": {"type": "compaction", "content": null}}),
            build_delta("Parcel "),
            build_delta("12."),
            json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"input_tokens": 40, "output_tokens": 2, "iterations": iterations}}),
            json!({"type": "message_stop"}),
        ],
    );
    assert_eq!((completion.usage.input, completion.usage.output), (940, 32));
    let body = build_body_json(
        &Api::Anthropic.provider(),
        &Request::default().user("Hi.").turn(&completion),
    );
    assert_eq!(
        body["messages"][1]["content"],
        json!([{"type": "compaction", "content": "Parcel 12."}])
    );
}

#[test]
fn gemini_arguments_are_assembled_from_paths() {
    let build_event =
        |call| json!({"candidates": [{"content": {"parts": [{"functionCall": call}]}}]});
    let build_arguments =
        |arguments| build_event(json!({"partialArgs": arguments, "willContinue": true}));
    let completion = decode_events(
        Api::Gemini,
        &[
            build_event(json!({"name": "find", "willContinue": true})),
            build_arguments(
                json!([{"jsonPath": "$.stops[0].town", "stringValue": "Le", "willContinue": true}]),
            ),
            build_arguments(
                json!([{"jsonPath": "$.stops[0].town", "stringValue": "eds"}, {"jsonPath": "$.stops[1]", "nullValue": null}]),
            ),
            build_arguments(
                json!([{"jsonPath": "$['a.b']", "numberValue": 2}, {"jsonPath": "$.late", "boolValue": false}]),
            ),
            build_event(json!({})),
            json!({"candidates": [{"finishReason": "STOP"}]}),
        ],
    );
    let [call] = &completion.tool_calls[..] else { panic!("one call") };
    assert_eq!(call.arguments, r#"{"stops":[{"town":"Leeds"},null],"a.b":2,"late":false}"#);
}

#[test]
fn a_server_may_ignore_the_stream_setting() {
    let mock = MockResponse::text("A \"}\" left.");
    for api in Api::ALL {
        let mut decoder = api.provider().decoder(&Request::default().stream(), 200);
        let deltas: Vec<Delta> =
            mock.to_body(api).chunks(3).flat_map(|chunk| decoder.feed(chunk).unwrap()).collect();
        assert_eq!(deltas, [Delta::Text(mock.text.clone())]);
        assert_eq!(decoder.finish().unwrap().text, mock.text);
    }
    let stream = mock.to_stream(Api::Responses, 4);
    assert_eq!(
        Api::Responses.provider().completion(&Request::default(), 200, &stream).unwrap().text,
        mock.text
    );
}

#[test]
fn a_failed_stream_reports_what_it_delivered() {
    let events = [
        json!({"type": "message_start", "message": {"usage": {"input_tokens": 40}}}),
        json!({"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": "SECRET"}}),
        json!({"type": "error", "error": {"type": "overloaded_error", "message": "Busy."}}),
    ];
    for (event_count, kind) in [(2, ErrorKind::Incomplete), (3, ErrorKind::Overloaded)] {
        let stream = "data: keep-alive\n\n".to_owned() + &format_events(&events[..event_count]);
        let error = Api::Anthropic
            .provider()
            .completion(&Request::default().stream(), 200, stream.as_bytes())
            .unwrap_err();
        assert_eq!((error.kind(), error.is_retryable()), (kind, true));
        assert_eq!((error.partial_text(), error.partial_usage().input), ("SECRET", 40));
        assert!(!format!("{error} {error:?}").contains("SECRET"));
    }
}

#[test]
fn only_an_error_that_a_retry_can_fix_is_retryable() {
    use ErrorKind::*;
    let cases = [
        (429, json!({"message": "Slow down."}), RateLimited),
        (409, json!({"message": "Locked."}), Overloaded),
        (
            429,
            json!({"type": "rate_limit_error", "message": "No.", "details": {"error_code": "enforced_spend_limit_reached"}}),
            Rejected,
        ),
        (429, json!({"code": "organization_usage_limit_exceeded", "message": "No."}), Rejected),
        (
            429,
            json!({"code": "rate_limit_exceeded", "message": "Request too large for this organization."}),
            ContextOverflow,
        ),
        (400, json!({"message": "Input Tokens Exceeded"}), ContextOverflow),
        (400, json!({"message": "You exceeded model token limit: 10"}), ContextOverflow),
        (400, json!({"message": "Prompt exceeds max length"}), ContextOverflow),
        (400, json!("The maximum prompt length is 10."), ContextOverflow),
    ];
    for (status, error, kind) in cases {
        let body = json!({"error": error}).to_string();
        let error = Api::Chat
            .provider()
            .completion(&Request::default(), status, body.as_bytes())
            .unwrap_err();
        assert_eq!(
            (error.kind(), error.is_retryable()),
            (kind, matches!(kind, RateLimited | Overloaded)),
            "{body}"
        );
    }
    let mut truncated = Completion::new("12");
    truncated.stop = Stop::MaxTokens;
    assert!(!truncated.parse::<u32>().unwrap_err().is_retryable());

    let gateway = json!({"error": {"message": "Failed", "metadata": {"raw": r#"{"error":{"message":"No videos."}}"#}}});
    let error =
        Api::Chat.provider().completion(&Request::default(), 400, gateway.to_string().as_bytes());
    assert_eq!(error.unwrap_err().message(), "Failed: No videos.");
}

#[test]
fn the_json_answer_excludes_commentary_thinking_and_fences() {
    let build_message =
        |phase, text| json!({"type": "message", "phase": phase, "content": [{"text": text}]});
    let build_text = |text| json!({"type": "text", "text": text});
    let responses = [
        (
            Api::Local,
            build_chat_response("<think>Maybe [2].</think>\n```\n[1]\n```\n", json!(null)),
        ),
        (
            Api::Responses,
            json!({"status": "completed", "output": [build_message("commentary", "[2]"), build_message("final_answer", "[1]")]}),
        ),
        (
            Api::Anthropic,
            json!({"stop_reason": "end_turn", "content": [build_text("Searching."), {"type": "server_tool_use"}, build_text("[1]")]}),
        ),
    ];
    for (api, response) in responses {
        let completion = parse_response(&api.provider(), &response);
        assert_eq!(
            (completion.parse(), &completion.json),
            (Ok([1]), &Some(json!([1]))),
            "{response}"
        );
    }
}

/// A quadratic implementation makes this test take minutes.
#[test]
fn an_object_with_many_members_is_merged() {
    let members: Value = (0..50_000).map(|index| (format!("k{index}"), json!(index))).collect();
    let delta = json!({"type": "message_delta", "delta": members});
    let completion =
        decode_events(Api::Anthropic, &[delta.clone(), delta, json!({"type": "message_stop"})]);
    assert_eq!(completion.raw.matches(r#""k49999""#).count(), 1);

    let removals: Value = (1..50_000).map(|index| (format!("k{index}"), Value::Null)).collect();
    let request = Request::default()
        .user("Hi.")
        .extra(json!({"metadata": members}))
        .extra(json!({"metadata": removals}));
    assert_eq!(build_body_json(&Provider::local("llama"), &request)["metadata"], json!({"k0": 0}));
}
