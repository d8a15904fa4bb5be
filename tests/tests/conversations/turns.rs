//! Turn order, tool calls, thinking and breakpoints.

use expect_test::expect;
use prompt_runtime::{Cache, Completion, Conversation, Part, Request, Usage};
use serde_json::json;

use crate::support::*;
use prompt_tests::mock_api::response::SIGNATURE;
use prompt_tests::mock_api::*;

#[test]
fn an_out_of_order_call_returns_an_error_and_changes_nothing() {
    let mut messages = Vec::new();
    let mut assert_rejected =
        |chat: &mut Conversation,
         step: fn(&mut Conversation) -> Result<(), prompt_runtime::Error>| {
            let before = chat.clone();
            messages.push(expect_invalid(step(chat)) + "\n");
            assert_eq!(*chat, before);
        };
    let mut chat = Conversation::new("PREFIX");
    chat.user(" ");
    assert_rejected(&mut chat, |chat| chat.request().map(drop));
    chat.user("Where?");
    assert_rejected(&mut chat, |chat| {
        let mut edited = build_calls(&["a", "b"]);
        edited.tool_calls[1].id = "a".into();
        chat.push(&edited)
    });
    chat.push(&build_calls(&["a", "b", "c"])).unwrap();
    chat.tool_result("b", "Here.").unwrap();
    assert_rejected(&mut chat, |chat| chat.request().map(drop));
    assert_rejected(&mut chat, |chat| chat.tool_result("b", "Again."));
    assert_rejected(&mut chat, |chat| chat.tool_error("z", "Who?"));
    assert_rejected(&mut chat, |chat| chat.compact("", 0));
    chat.cancel_pending("Stopped.");
    chat.push(&Completion::new("Done.")).unwrap();
    assert_rejected(&mut chat, |chat| chat.push(&Completion::new("Done.")));
    expect![[r#"
        it is the user's turn; call `user` with text that is not blank
        two tool calls of one turn have the id `a`
        a tool call has no result (pending: `a`, `c`); call `tool_result`, `tool_error` or `cancel_pending`
        tool call `b` already has a result; pending: `a`, `c`
        tool call `z` is not in this conversation; pending: `a`, `c`
        `compact` needs a summary that is not blank
        it is the user's turn; call `user` with text that is not blank
    "#]].assert_eq(&messages.concat());
}

#[test]
fn results_go_in_call_order_then_the_context_then_the_users_text() {
    let mut chat = start_conversation();
    chat.push(&build_calls(&["a", "b", "c", "d"])).unwrap();
    chat.user("Hurry.");
    chat.tool_result("c", "C").unwrap();
    chat.context(&render_context("FRESH"));
    chat.tool_result("a", "A").unwrap();
    assert_eq!(Vec::from_iter(chat.pending().into_iter().map(|call| call.id)), ["b", "d"]);
    chat.cancel_pending("Stopped.");

    let body = build_body_json(&Api::Anthropic.provider(), &chat.request().unwrap());
    let last = &body["messages"][2];
    assert_eq!(find_all(last, "tool_use_id"), ["a", "b", "c", "d"]);
    assert_eq!(
        find_all(last, "text"),
        ["A", "Stopped.", "C", "Stopped.", "<context>\nFRESH\n</context>", "Hurry."]
    );
    assert_eq!(
        Vec::from_iter(chat.messages()[2].tool_results().iter().map(|result| result.is_error())),
        [false, true, false, true]
    );
}

#[test]
fn cancel_pending_makes_an_interrupted_conversation_valid() {
    for api in Api::ALL {
        let mut chat = start_conversation();
        push_response(&mut chat, api, &MockResponse::default().call("a", "find", "{}"));
        chat.user("Never mind.");
        assert!(chat.request().is_err());
        chat.cancel_pending("The user interrupted.");
        assert!(build_next_body(&chat, api).contains("The user interrupted."));
        save_for_sdk_check(api, "interrupted", &build_next_body(&chat, api));
    }
}

#[test]
fn twelve_parallel_calls_turn_after_turn_stay_cached_with_four_breakpoints() {
    for api in Api::ALL {
        let mut chat = start_conversation();
        for turn in 0..5 {
            let earlier = view_next_body(&chat, api);
            let mock = (0..12).fold(MockResponse::text("Looking."), |mock, call| {
                mock.call(&format!("t{turn}_{call}"), "find", "{}")
            });
            for call in push_response(&mut chat, api, &mock).tool_calls {
                chat.tool_result(&call.id, "Here.").unwrap();
            }
            let later = view_next_body(&chat, api);
            earlier.assert_read_by(&later);
            if api.has_breakpoints() {
                assert_eq!(later.breakpoints.len(), 4, "{api:?}");
                assert!(
                    later.breakpoints[3] >= later.content().len(),
                    "the last block is marked: {later:?}"
                );
            }
        }
    }
}

#[test]
fn openais_own_breakpoint_is_turned_off_so_that_there_are_never_five() {
    for api in [Api::Chat, Api::Responses] {
        let request = start_conversation().request().unwrap();
        assert_eq!(
            build_body_json(&api.provider(), &request)["prompt_cache_options"],
            json!({"mode": "explicit"})
        );
        assert!(!build_body_text(&api.with_model("gpt-4o"), &request).contains("prompt_cache"));
    }
}

#[test]
fn a_long_cache_covers_the_history_too() {
    let mut chat = start_conversation();
    chat.push(&Completion::new("Here.")).unwrap();
    chat.user("Thanks.");
    for api in [Api::Anthropic, Api::Bedrock] {
        let body = build_body_json(&api.provider().cache(Cache::Long), &chat.request().unwrap());
        assert_eq!(
            Vec::from_iter(find_breakpoints(&body).iter().map(|breakpoint| &breakpoint["ttl"])),
            ["1h"; 4]
        );
        save_for_sdk_check(api, "long_conversation", &body.to_string());
    }
}

#[test]
fn the_breakpoint_goes_before_a_raw_part() {
    let mut chat = start_conversation();
    chat.user(Part::raw(json!({"type": "document"})));
    let content = &build_body_json(&Api::Anthropic.provider(), &chat.request().unwrap())["messages"]
        [0]["content"];
    assert_eq!(
        (find_breakpoints(&content[1]).len(), &content[2]),
        (1, &json!({"type": "document"}))
    );
}

#[test]
fn arguments_are_replayed_byte_for_byte_also_after_saving() {
    let arguments = r#"{"z":1,"a":123456789012345678901234567890}"#;
    for origin in Api::ALL {
        let mut chat = start_conversation();
        push_response(&mut chat, origin, &MockResponse::default().call("a", "find", arguments));
        chat.tool_result("a", "Here.").unwrap();
        let through_value: Conversation =
            serde_json::from_value(serde_json::to_value(&chat).unwrap()).unwrap();
        for (chat, api) in [&chat, &save_and_load(&chat), &through_value]
            .into_iter()
            .flat_map(|chat| Api::ALL.map(|api| (chat, api)))
        {
            let is_quoted = matches!(api, Api::Chat | Api::Responses | Api::Local);
            let expected = if is_quoted { json!(arguments).to_string() } else { arguments.into() };
            assert!(build_next_body(chat, api).contains(&expected), "{origin:?} to {api:?}");
        }
    }
}

#[test]
fn thinking_returns_only_to_the_api_and_model_that_made_it() {
    for origin in Api::ALL {
        let mut chat = start_conversation();
        push_response(
            &mut chat,
            origin,
            &MockResponse::text("Looking.").thinking("THOUGHT").call("a", "find", "{}"),
        );
        chat.tool_result("a", "Here.").unwrap();
        let own = build_next_body(&save_and_load(&chat), origin);
        assert!(
            own.contains("THOUGHT") && own.contains(SIGNATURE) == origin.sdk_supports_thinking(),
            "{own}"
        );

        let others = Api::ALL.into_iter().filter(|api| *api != origin).map(Api::provider);
        for provider in others.chain([origin.with_model("another")]) {
            let body = build_body_text(&provider, &chat.request().unwrap());
            assert!(
                body.contains("Looking.") && !body.contains("THOUGHT") && !body.contains(SIGNATURE),
                "{body}"
            );
        }
    }
}

#[test]
fn gemini_gets_a_placeholder_signature_for_another_models_first_call() {
    let mut chat = start_conversation();
    chat.push(&build_calls(&["a", "b"])).unwrap();
    chat.cancel_pending("Stopped.");
    let signatures = |model| {
        find_all(
            &build_body_json(&Api::Gemini.with_model(model), &chat.request().unwrap()),
            "thoughtSignature",
        )
        .len()
    };
    assert_eq!((signatures("gemini-3.8-flash"), signatures("gemini-2.5-pro")), (1, 0));
}

#[test]
fn a_response_with_nothing_but_thinking_adds_no_message() {
    for api in Api::ALL {
        let mut chat = start_conversation();
        let earlier = view_next_body(&chat, api);
        push_response(
            &mut chat,
            api,
            &MockResponse::default().thinking("THOUGHT").finish_reason(FinishReason::Truncated),
        );
        chat.user("Go on.");
        let later = view_next_body(&chat, api);
        earlier.assert_read_by(&later);
        assert!(
            !later.bytes.contains("THOUGHT") && !later.bytes.contains("assistant"),
            "{later:?}"
        );
    }
}

#[test]
fn a_paused_turn_is_sent_back_for_the_model_to_continue() {
    let provider = Api::Anthropic.provider();
    let paused = br#"{"content":[{"type":"server_tool_use","id":"s","name":"web_search","input":{}}],"stop_reason":"pause_turn"}"#;
    let mut chat = start_conversation();
    chat.push(&provider.completion(&Request::default(), 200, paused).unwrap()).unwrap();
    let mut chat = save_and_load(&chat);
    assert_eq!(
        build_body_json(&provider, &chat.request().unwrap())["messages"][1]["content"][0]["id"],
        "s"
    );
    push_response(&mut chat, Api::Anthropic, &MockResponse::text("It rains."));
    assert!(chat.request().is_err());
}

#[test]
fn a_stream_that_fails_leaves_a_conversation_that_sends_the_same_bytes() {
    for api in Api::ALL {
        let chat = start_conversation();
        let request = chat.request().unwrap().stream();
        let sent = build_next_body(&chat, api);
        let stream = MockResponse::text("It left today.").to_stream(api, 2);
        assert!(api.provider().completion(&request, 200, &stream[..stream.len() / 2]).is_err());
        assert_eq!((build_next_body(&chat, api), chat), (sent, start_conversation()));
    }
}

#[test]
fn a_fork_and_an_earlier_request_do_not_see_later_changes() {
    let mut chat = start_conversation();
    let fork = chat.clone();
    let request = chat.request().unwrap();
    chat.user("And 40?");
    chat.context(&render_context("FRESH"));
    assert_eq!((&fork, fork.request().unwrap()), (&start_conversation(), request));
    assert_eq!(chat.messages()[0].text(), "Where is 12?\n\nAnd 40?");
}

#[test]
fn usage_is_the_sum_of_the_responses() {
    let mut chat = start_conversation();
    for api in [Api::Anthropic, Api::Gemini] {
        push_response(&mut chat, api, &MockResponse::text("Here."));
        chat.user("Again.");
    }
    assert_eq!(chat.usage(), Usage { input: 6, cache_read: 200, cache_write: 20, output: 84 });
}
