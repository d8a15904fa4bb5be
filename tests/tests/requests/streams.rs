//! Streaming responses.

use prompt_runtime::{Completion, Delta, Error, ErrorKind, Request, Stop};
use serde_json::{Value, json};

use prompt_tests::mock_api::response::bedrock::encode_frame;
use prompt_tests::mock_api::*;

pub fn decode<'a>(
    api: Api,
    chunks: impl IntoIterator<Item = &'a [u8]>,
) -> Result<(Completion, Vec<Delta>), Error> {
    let mut decoder = api.provider().decoder(&Request::default().stream(), 200);
    let mut deltas = Vec::new();
    for chunk in chunks {
        deltas.extend(decoder.feed(chunk)?);
    }
    Ok((decoder.finish()?, deltas))
}

pub fn read_non_streaming(api: Api, mock: &MockResponse) -> Completion {
    api.provider().completion(&Request::default(), 200, &mock.to_body(api)).unwrap()
}

/// Concatenates `deltas` into the thinking, the text, and each call's name and arguments.
pub fn concatenate_deltas(deltas: &[Delta]) -> (String, String, Vec<(String, String)>) {
    let mut thinking = String::new();
    let mut text = String::new();
    let mut calls = Vec::new();
    for delta in deltas {
        match delta {
            Delta::Thinking(more) => thinking += more,
            Delta::Text(more) => text += more,
            Delta::ToolCall { index, name, arguments, .. } => {
                calls.extend(name.clone().map(|name| (name, String::new())));
                calls[*index].1 += arguments;
            }
            other => panic!("{other:?}"),
        }
    }
    (thinking, text, calls)
}

fn encode_events(encode_events: impl IntoIterator<Item = Value>) -> Vec<u8> {
    encode_events.into_iter().flat_map(|event| format!("data: {event}\n\n").into_bytes()).collect()
}

fn build_chat_stream(deltas: impl IntoIterator<Item = Value>) -> Vec<u8> {
    let deltas = deltas.into_iter().map(|delta| json!({"choices": [{"delta": delta}]}));
    [
        encode_events(deltas.chain([json!({"choices": [{"finish_reason": "stop"}]})])),
        b"data: [DONE]\n\n".to_vec(),
    ]
    .concat()
}

fn build_rich_response() -> MockResponse {
    MockResponse::text("荷物は🚚で\n\"配達中\"").thinking("考え中🤔").call(
        "a",
        "find",
        r#"{"q":"箱📦"}"#,
    )
}

#[test]
fn a_stream_split_at_every_byte_returns_the_non_streaming_completion() {
    for api in Api::ALL {
        let mock = build_rich_response();
        let stream = build_rich_response().to_stream(api, 3);
        let expected = decode(api, [&stream[..]]).unwrap();
        assert_eq!(expected.0, read_non_streaming(api, &mock), "{api:?}");
        assert_eq!(
            concatenate_deltas(&expected.1),
            ("考え中🤔".into(), mock.text, vec![("find".into(), r#"{"q":"箱📦"}"#.into())])
        );
        assert_eq!(decode(api, stream.chunks(1)).as_ref(), Ok(&expected));
        for index in 0..stream.len() {
            assert_eq!(
                decode(api, [&stream[..index], &stream[index..]]).as_ref(),
                Ok(&expected),
                "{api:?} at {index}"
            );
        }
    }
}

#[test]
fn the_raw_json_of_a_stream_is_a_whole_response() {
    for api in Api::ALL {
        let (streamed, _) = decode(api, [&build_rich_response().to_stream(api, 3)[..]]).unwrap();
        assert_eq!(
            api.provider().completion(&Request::default(), 200, streamed.raw.as_bytes()),
            Ok(streamed)
        );
    }
}

#[test]
fn interleaved_calls_are_complete_and_no_arguments_are_an_empty_object() {
    let mock = MockResponse::default()
        .call("a", "find", r#"{"number":12}"#)
        .call("b", "weigh", r#"{"number":40}"#)
        .call("c", "list", "");
    for api in Api::ALL {
        let (completion, _) = decode(api, [&mock.to_stream(api, 2)[..]]).unwrap();
        let calls = Vec::from_iter(
            completion.tool_calls.iter().map(|call| (&*call.id, &*call.name, &*call.arguments)),
        );
        assert_eq!(
            calls,
            [
                ("a", "find", r#"{"number":12}"#),
                ("b", "weigh", r#"{"number":40}"#),
                ("c", "list", "{}")
            ]
        );
    }
}

#[test]
fn a_stream_that_stops_early_is_incomplete_unless_only_its_trailer_is_missing() {
    for api in Api::ALL {
        let stream = build_rich_response().to_stream(api, 5);
        let expected = read_non_streaming(api, &build_rich_response());
        for truncated in 0..stream.len() {
            match decode(api, [&stream[..truncated]]) {
                Err(error) => {
                    assert_eq!(
                        error.kind(),
                        ErrorKind::Incomplete,
                        "{api:?} at {truncated}: {error}"
                    )
                }
                Ok((completion, _)) => {
                    assert!(
                        stream.len() - truncated <= "\n\ndata: [DONE]\n\n".len(),
                        "{api:?} at {truncated}"
                    );
                    assert_eq!(completion, expected);
                }
            }
        }
    }
}

#[test]
fn an_error_event_after_status_200_fails_the_stream_permanently() {
    for api in Api::ALL {
        let event = match api {
            Api::Anthropic => encode_events([
                json!({"type": "error", "error": {"type": "overloaded_error", "message": "Busy."}}),
            ]),
            Api::Chat => {
                encode_events([json!({"error": {"type": "server_error", "message": "Busy."}})])
            }
            Api::Local => b"event: error\ndata: {\"code\":503,\"message\":\"Busy.\"}\n\n".to_vec(),
            Api::Responses => encode_events([
                json!({"type": "response.failed", "response": {"error": {"code": "server_error", "message": "Busy."}}}),
            ]),
            Api::Gemini => encode_events([
                json!({"error": {"code": 503, "status": "UNAVAILABLE", "message": "Busy."}}),
            ]),
            Api::Bedrock => encode_frame(
                &[
                    (":message-type", "exception"),
                    (":exception-type", "serviceUnavailableException"),
                ],
                r#"{"message":"Busy."}"#,
            ),
        };
        let mut decoder = api.provider().decoder(&Request::default().stream(), 200);
        let error = decoder.feed(&event).unwrap_err();
        assert_eq!((error.kind(), error.message()), (ErrorKind::Overloaded, "Busy."), "{api:?}");
        assert_eq!(decoder.feed(&MockResponse::text("Hi.").to_stream(api, 9)), Err(error.clone()));
        assert_eq!(decoder.finish(), Err(error));
    }
    let limited = encode_events([
        json!({"type": "error", "code": "rate_limit_exceeded", "message": "Slow down."}),
    ]);
    assert_eq!(decode(Api::Responses, [&limited[..]]).unwrap_err().kind(), ErrorKind::RateLimited);
}

#[test]
fn streamed_arguments_that_are_not_json_are_truncated_or_left_to_parse() {
    let mock = MockResponse::default().call("a", "find", r#"{"number":1"#);
    for api in Api::ALL.into_iter().filter(|api| *api != Api::Gemini) {
        let (finished, _) = decode(api, [&mock.to_stream(api, 4)[..]]).unwrap();
        assert_eq!(finished.tool_calls[0].arguments, r#"{"number":1"#);
        let (truncated, _) = decode(
            api,
            [&mock.clone().finish_reason(FinishReason::Truncated).to_stream(api, 4)[..]],
        )
        .unwrap();
        assert_eq!((truncated.tool_calls, truncated.stop), (vec![], Stop::MaxTokens), "{api:?}");
    }
}

#[test]
fn line_endings_a_bom_and_keep_alives_change_nothing() {
    for api in Api::ALL.into_iter().filter(|api| *api != Api::Bedrock) {
        let clean = String::from_utf8(build_rich_response().to_stream(api, 3))
            .unwrap()
            .replace("\r\n", "\n");
        let variants = [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            format!("\u{feff}{clean}"),
            format!("\n\n: hello\n\n{}", clean.replace("\n\n", "\n\n: ping\n\ndata:\n\n")),
            clean.replace("data: ", "data:"),
            format!("{clean}data: [DONE]\n\n"),
        ];
        for variant in variants {
            assert_eq!(
                decode(api, variant.as_bytes().chunks(7)).unwrap().0,
                read_non_streaming(api, &build_rich_response())
            );
        }
    }
}

#[test]
fn a_server_that_does_not_stream_is_still_read() {
    for api in Api::ALL {
        assert_eq!(
            decode(api, build_rich_response().to_body(api).chunks(9)).unwrap().0,
            read_non_streaming(api, &build_rich_response())
        );
    }
}

#[test]
fn a_surrogate_pair_may_span_two_events() {
    let stream = String::from_utf8(build_chat_stream([
        json!({"content": "HIGH"}),
        json!({"content": "LOW"}),
    ]))
    .unwrap();
    let stream = stream.replace("HIGH", r"\ud83d").replace("LOW", r"\ude00");
    assert_eq!(decode(Api::Chat, [stream.as_bytes()]).unwrap().0.text, "😀");
}

#[test]
fn calls_are_distinguished_when_a_server_repeats_or_omits_the_index() {
    let call = |index: Value, id: &str, name: &str| json!({"tool_calls": [{"index": index, "id": id, "function": {"name": name, "arguments": "{}"}}]});
    for (index, ids) in [(json!(0), ["a", "b"]), (Value::Null, ["a", "b"]), (Value::Null, ["", ""])]
    {
        let stream =
            build_chat_stream([call(index.clone(), ids[0], "find"), call(index, ids[1], "weigh")]);
        let (completion, _) = decode(Api::Local, [&stream[..]]).unwrap();
        assert_eq!(
            Vec::from_iter(
                completion.tool_calls.iter().map(|call| (&*call.name, &*call.arguments))
            ),
            [("find", "{}"), ("weigh", "{}")]
        );
    }
}

#[test]
fn streamed_citations_and_server_tools_are_kept() {
    let start = |index: usize, block: Value| json!({"type": "content_block_start", "index": index, "content_block": block});
    let delta = |index: usize, delta: Value| json!({"type": "content_block_delta", "index": index, "delta": delta});
    let stream = encode_events([
        start(0, json!({"type": "server_tool_use", "id": "s", "name": "web_search", "input": {}})),
        delta(0, json!({"type": "input_json_delta", "partial_json": r#"{"query":"rain"}"#})),
        start(1, json!({"type": "text", "text": ""})),
        delta(1, json!({"type": "citations_delta", "citation": {"url": "u"}})),
        delta(1, json!({"type": "text_delta", "text": "It rains."})),
        json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}}),
        json!({"type": "message_stop"}),
    ]);
    let (completion, deltas) = decode(Api::Anthropic, [&stream[..]]).unwrap();
    assert_eq!(deltas, [Delta::Text("It rains.".into())]);
    let body = build_body_json(
        &Api::Anthropic.provider(),
        &Request::default().user("Weather?").turn(&completion),
    );
    let expected = json!([
        {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {"query": "rain"}},
        {"type": "text", "text": "It rains.", "citations": [{"url": "u"}]},
    ]);
    assert_eq!(body["messages"][1]["content"], expected);
}

#[test]
fn a_corrupt_bedrock_frame_is_malformed() {
    let mut stream = MockResponse::text("Hello.").to_stream(Api::Bedrock, 9);
    let index = stream.windows(5).position(|window| window == b"Hello").unwrap();
    stream[index] = b'J';
    let error = decode(Api::Bedrock, [&stream[..]]).unwrap_err();
    assert!(
        error.to_string().starts_with("malformed response: a frame of the stream is corrupt"),
        "{error}"
    );
}

/// The decoder compares an event with the previous one before it parses it.
#[test]
fn an_event_that_resembles_the_previous_one_keeps_its_meaning() {
    let create_event = |created: &str, delta: &str| {
        format!("data: {{\"created\":{created},\"choices\":[{{\"delta\":{{{delta}}}}}]}}\n\n")
    };
    let events = [
        create_event("1", r#""content":"a""#),
        create_event("1", r#""content":"b""#),
        create_event("12", r#""content": "\"c""#),
        create_event("[]", r#""content":"d""#),
        create_event("1", r#""content":null"#),
        create_event("1", r#""content":"e""#),
        create_event("1", r#""content":"f","reasoning":"g""#),
        create_event("1", r#""content":"h","reasoning":"g""#),
        create_event("1", r#""content":"""#),
        create_event("1", r#""content":"i""#),
    ];
    let mut decoder = Api::Chat.provider().decoder(&Request::default().stream(), 200);
    decoder.feed((events.concat() + "data: [DONE]\n\n").as_bytes()).unwrap();
    let completion = decoder.finish().unwrap();
    assert_eq!(completion.text, "ab\"cdefhi");
    assert_eq!(completion.thinking, "gg");

    let mut decoder = Api::Chat.provider().decoder(&Request::default().stream(), 200);
    decoder.feed(events[0].as_bytes()).unwrap();
    let error = decoder.feed(create_event("1", r#""content":"\x""#).as_bytes()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Malformed);
}
