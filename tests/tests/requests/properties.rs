//! Seeded properties of bodies and responses.

use prompt_runtime::{Completion, Rendered, Request, Tool, Turn};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::streams::{concatenate_deltas, decode, read_non_streaming};
use prompt_tests::mock_api::response::MockCall;
use prompt_tests::mock_api::response::bedrock::encode_frame;
use prompt_tests::mock_api::*;

/// Arbitrary characters, with runs that span several of the escaper's blocks and exceed its
/// capacity estimate.
fn arbitrary_text() -> impl Strategy<Value = String> {
    let special_chars =
        select(vec!['"', '\\', '\n', '\0', '\u{1f}', '\u{7f}', '\u{2028}', 'u', '{', '荷', '😀']);
    let run =
        (prop_oneof![any::<char>(), special_chars], prop_oneof![9 => Just(1), 1 => 1..400_usize]);
    vec(run, 0..16).prop_map(|runs| {
        runs.into_iter().flat_map(|(c, count)| std::iter::repeat_n(c, count)).collect()
    })
}

fn arbitrary_response() -> impl Strategy<Value = MockResponse> {
    let short = || "(\\PC|[\"\\\\\n]){1,12}";
    let call = (
        "[a-c]{0,1}",
        "[a-z]{1,6}",
        prop_oneof![Just(String::new()), short().prop_map(|text| json!({"q": text}).to_string())],
    );
    let call = call.prop_map(|(id, name, arguments)| MockCall { id, name, arguments });
    let finish_reason = select(vec![
        FinishReason::Finished,
        FinishReason::Finished,
        FinishReason::Truncated,
        FinishReason::Refusal,
    ]);
    (
        proptest::option::of(short()),
        prop_oneof![Just(String::new()), short()],
        vec(call, 0..4),
        finish_reason,
    )
        .prop_map(|(thinking, text, calls, finish_reason)| MockResponse {
            thinking,
            text,
            calls,
            finish_reason,
        })
}

fn arbitrary_api() -> impl Strategy<Value = Api> {
    select(&Api::ALL[..])
}

fn collect_strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(collect_strings).collect(),
        Value::Object(members) => members.values().flat_map(collect_strings).collect(),
        _ => Vec::new(),
    }
}

/// Asserts that a parsed response serializes into a valid JSON body.
fn check_replays(api: Api, read: Result<Completion, prompt_runtime::Error>) {
    if let Ok(completion) = read {
        let request = Request::default().user("Hi.").turn(&completion).user("Continue.");
        serde_json::from_str::<serde::de::IgnoredAny>(&build_body_text(&api.provider(), &request))
            .unwrap();
    }
}

fn mutate(bytes: &mut Vec<u8>, edits: Vec<(Index, usize, &str)>) {
    for (index, removed, inserted) in edits {
        let index = index.index(bytes.len() + 1);
        bytes.splice(index..bytes.len().min(index + removed), inserted.bytes());
    }
}

fn arbitrary_edits() -> impl Strategy<Value = Vec<(Index, usize, &'static str)>> {
    let tokens = vec![
        "",
        "\"",
        "\\",
        r"\ud800",
        r"\u",
        "{",
        "}",
        "[",
        "]",
        ",",
        ":",
        "null",
        "-",
        "99999999999999999999",
        "\n\n",
        "é",
    ];
    vec((any::<Index>(), 0..3_usize, select(tokens)), 1..3)
}

/// Swaps the `target`th value, in document order, for one of another type or size.
fn replace_value(value: &mut Value, target: &mut usize, with: &Value) {
    if *target == 0 {
        *value = with.clone();
    }
    *target = target.wrapping_sub(1);
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| replace_value(item, target, with)),
        Value::Object(members) => {
            members.values_mut().for_each(|member| replace_value(member, target, with))
        }
        _ => {}
    }
}

proptest! {
    #![proptest_config(seeded_config(512))]

    #[test]
    fn any_text_survives_serialization_into_a_body(api in arbitrary_api(), text in arbitrary_text()) {
        let [prefix, session, context, user, assistant_text, result, description] =
            ["p", "s", "c", "u", "a", "r", "d"].map(|label| format!("{text}{label}{text}"));
        let rendered = Rendered::from_parts(&prefix, &session, &context);
        let response = Completion::new(&assistant_text).tool_call("a", "find", json!({"q": text}));
        let request = Request::default()
            .system(&rendered)
            .tools([Tool::new("find", &description, json!({"type": "object"}))])
            .user(&user)
            .turn(&response)
            .turn(Turn::tool_result(&response.tool_calls[0], &result));

        let body = build_body_json(&api.provider(), &request);
        let system = if api == Api::Local { vec![rendered.to_string()] } else { vec![prefix, session, context] };
        let found = collect_strings(&body);
        for expected in system.iter().chain([&user, &assistant_text, &result, &description]) {
            prop_assert!(found.contains(&expected.as_str()), "{expected:?} is not in {body}");
        }
        prop_assert!(found.contains(&&*text) || found.contains(&&*response.tool_calls[0].arguments));
        prop_assert_eq!(request.messages[0].text(), user);
    }

    #[test]
    fn a_stream_split_anywhere_returns_the_non_streaming_completion(
        api in arbitrary_api(), mock in arbitrary_response(), step in 1..8_usize, split_offsets in vec(any::<Index>(), 0..12),
    ) {
        let stream = mock.to_stream(api, step);
        let mut split_offsets: Vec<usize> = split_offsets.iter().map(|truncated| truncated.index(stream.len())).chain([0, stream.len()]).collect();
        split_offsets.sort_unstable();
        let (completion, deltas) = decode(api, split_offsets.windows(2).map(|ends| &stream[ends[0]..ends[1]])).unwrap();
        let expected = read_non_streaming(api, &mock);
        let replayed = |response| build_body_json(&api.provider(), &Request::default().user("Hi.").turn(response).user("Continue."));
        prop_assert_eq!((&completion, replayed(&completion)), (&expected, replayed(&expected)));
        let (thinking, text, calls) = concatenate_deltas(&deltas);
        prop_assert_eq!((thinking, text, calls.len()), (mock.thinking.unwrap_or_default(), completion.text, mock.calls.len()));
    }

    #[test]
    fn no_bytes_cause_a_panic(api in arbitrary_api(), status in select(vec![200, 400, 0]), bytes in vec(any::<u8>(), 0..64)) {
        for request in [Request::default(), Request::default().stream()] {
            prop_assert!(api.provider().completion(&request, status, &bytes).is_err());
        }
    }
}

proptest! {
    #![proptest_config(seeded_config(3000))]

    #[test]
    fn no_corrupt_response_causes_a_panic(api in arbitrary_api(), mock in arbitrary_response(), is_streamed: bool, edits in arbitrary_edits()) {
        let (mut response, request) = match is_streamed {
            true => (mock.to_stream(api, 6), Request::default().stream()),
            false => (mock.to_body(api), Request::default()),
        };
        mutate(&mut response, edits);
        check_replays(api, api.provider().completion(&request, 200, &response));
    }

    #[test]
    fn no_response_of_the_wrong_shape_causes_a_panic(
        api in arbitrary_api(), mock in arbitrary_response(), mut target in 0..40_usize,
        with in select(vec![json!(null), json!(""), json!("text"), json!(u64::MAX), json!(-1), json!([]), json!([{}]), json!({})]),
    ) {
        let mut response: Value = serde_json::from_slice(&mock.to_body(api)).unwrap();
        replace_value(&mut response, &mut target, &with);
        check_replays(api, api.provider().completion(&Request::default(), 200, response.to_string().as_bytes()));
    }

    /// A checksum rejects corrupt bytes early on Bedrock, so here the frames are valid and their
    /// events are not.
    #[test]
    fn no_bedrock_events_cause_a_panic(events in vec((0..2_usize, 0..8_usize), 0..8), edits in arbitrary_edits()) {
        let mut stream = Vec::new();
        for (number, (index, kind)) in events.into_iter().enumerate() {
            let (name, key, payload) = [
                ("contentBlockStart", "start", json!({"toolUse": {"toolUseId": "a", "name": "find"}})),
                ("contentBlockStart", "start", json!({"toolResult": {"toolUseId": "a"}})),
                ("contentBlockDelta", "delta", json!({"text": "Hi"})),
                ("contentBlockDelta", "delta", json!({"toolUse": {"input": "{}"}})),
                ("contentBlockDelta", "delta", json!({"toolResult": [{"text": "x"}]})),
                ("contentBlockDelta", "delta", json!({"reasoningContent": {"redactedContent": "AA=="}})),
                ("messageStop", "stopReason", json!("end_turn")),
                ("metadata", "usage", json!({})),
            ][kind].clone();
            let mut payload = json!({"contentBlockIndex": index, key: payload}).to_string().into_bytes();
            if number == 6 {
                mutate(&mut payload, edits.clone());
            }
            stream.extend(encode_frame(&[(":event-type", name)], &String::from_utf8_lossy(&payload)));
        }
        check_replays(Api::Bedrock, decode(Api::Bedrock, [&stream[..]]).map(|(completion, _)| completion));
    }
}
