//! The saved format. The files `fixtures/conversation-v*.json` must load in every later release: never
//! rewrite one that was released.

use expect_test::{expect, expect_file};
use prompt_runtime::{Completion, Conversation, Part, Provider, Request, Tool, Turn};
use serde_json::{Value, json};

use crate::support::*;
use prompt_tests::mock_api::*;

const VERSION_1: &str = include_str!("../../fixtures/conversation-v1.json");

/// What the fixture contains: every kind of tool, part, block and break, and a call still pending.
fn build_full_conversation() -> Conversation {
    let mut chat = start_conversation();
    chat.push(&Completion::new("Hello.")).unwrap();
    chat.user("Where is it?");
    chat.compact("The user asked about parcel 12.", 2).unwrap();
    chat.restart(
        prompt_runtime::Rendered::from_parts(
            "You are a clerk.",
            "The depot is in Zürich.",
            format_env("day: 1"),
        ),
        "a deploy",
    );
    chat.set_tools(
        [
            build_tool("find"),
            Tool::raw("web_search", json!({"type": "web_search_20250305", "name": "web_search"})),
        ],
        "search",
    );
    chat.user([
        Part::image("image/png", b"\x89PNG"),
        Part::raw(json!({"type": "text", "text": "A raw part."})),
    ]);

    let searched = br#"{"stop_reason":"end_turn","content":[
        {"type":"redacted_thinking","data":"AA=="},
        {"type":"server_tool_use","id":"s","name":"web_search","input":{"query":"parcel 12"}},
        {"type":"text","text":"It has left.","citations":[{"type":"web_search_result_location","url":"u"}]}]}"#;
    chat.push(&Api::Anthropic.provider().completion(&Request::default(), 200, searched).unwrap())
        .unwrap();
    chat.user("Check.");
    for api in Api::ALL {
        let id = format!("{api:?}");
        let arguments = r#"{"z":1,"a":123456789012345678901234567890}"#;
        let provider =
            if api == Api::Chat { api.with_model("gpt-6.1-sol") } else { api.provider() };
        let mock =
            MockResponse::text("Looking.").thinking("It may be late.").call(&id, "find", arguments);
        chat.push(&provider.completion(&chat.request().unwrap(), 200, &mock.to_body(api)).unwrap())
            .unwrap();
        chat.tool_result(&id, [Part::text("In the van."), Part::image("image/png", b"\x89PNG")])
            .unwrap();
    }
    chat.push(
        &Completion::new("")
            .tool_call("broken", "find", "{oops")
            .tool_call("pending", "find", "{}"),
    )
    .unwrap();
    chat.tool_error("broken", "Not JSON.").unwrap();
    chat.context(&render_context(""));
    chat
}

#[test]
fn a_version_1_file_resumes_with_the_same_bytes() {
    let mut loaded = serde_json::from_str::<Conversation>(VERSION_1).unwrap();
    let mut original = build_full_conversation();
    assert_eq!(loaded, original);
    assert_eq!(loaded.template_fingerprint(), original.template_fingerprint());
    for chat in [&mut loaded, &mut original] {
        chat.tool_result("pending", "Here.").unwrap();
    }
    for api in Api::ALL {
        assert_eq!(build_next_body(&loaded, api), build_next_body(&original, api));
    }
}

/// Adds everything that version 2 introduced.
fn build_version_2_conversation() -> Conversation {
    let mut chat = start_conversation().tools([build_tool("find").strict()]);
    chat.user([
        Part::verbatim("<env>"),
        Part::image_url("https://example.com/label.png"),
        Part::document("application/pdf", b"%PDF"),
    ]);
    chat.push(&parse_native_call_response()).unwrap();
    chat.tool_result("shell", "12").unwrap();
    chat.tool_result("a", "In the van.").unwrap();
    chat.context(&render_context(&format_env("day: 1")));
    chat.push(&Completion::new("It is in the van.")).unwrap();
    chat.replace_tool_result("shell", "13").unwrap();
    chat.user("And 13?");
    chat.push(&Completion::new("It has left.")).unwrap();

    let context = format_env("day: 2");
    chat.update_prompt(prompt_runtime::Rendered::from_parts(
        "PREFIX",
        "SESSION\n\n## Mode",
        context,
    ));
    chat.update_tools([build_tool("weigh")]);
    chat.append_system_message("Be brief.");
    let mut completion = Completion::new("Yes.");
    completion.usage.input = 90;
    chat.push(&completion).unwrap();
    chat
}

fn parse_native_call_response() -> Completion {
    let response = br#"{"id":"r1","status":"completed","output":[
        {"type":"reasoning","id":"rs","summary":[{"type":"summary_text","text":"Look."}]},
        {"type":"web_search_call","id":"ws"},
        {"type":"message","id":"m","phase":"commentary","content":[{"type":"output_text","text":"Looking."}]},
        {"type":"shell_call","id":"sh","call_id":"shell","action":{"commands":["ls"]}},
        {"type":"function_call","call_id":"a","name":"find","arguments":"{}"}]}"#;
    Api::Responses.provider().completion(&Request::default(), 200, response).unwrap()
}

#[test]
fn this_release_writes_and_loads_version_2() {
    let chat = build_version_2_conversation();
    let saved = serde_json::to_string_pretty(&chat).unwrap() + "\n";
    expect_file![concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/conversation-v2.json")]
        .assert_eq(&saved);
    assert_eq!(serde_json::from_str::<Conversation>(&saved).unwrap(), chat);
    assert_eq!(
        postcard::from_bytes::<Conversation>(&postcard::to_vec(&chat).unwrap()).unwrap(),
        chat
    );
}

#[test]
fn a_version_1_context_that_claude_has_seen_keeps_its_position() {
    let mut chat = start_conversation();
    chat.push(&build_calls(&["a"])).unwrap();
    chat.tool_result("a", "In the van.").unwrap();
    chat.context(&render_context(&format_env("day: 1")));
    chat.push(&Completion::new("It is in the van.")).unwrap();
    chat.user("Thanks.");
    let version_1 = serde_json::to_string(&chat)
        .unwrap()
        .replace("results_with_context", "user")
        .replace(r#""version":2"#, r#""version":1"#);
    let loaded = save_and_load(&serde_json::from_str(&version_1).unwrap());
    let count_blocks = |chat: &Conversation, api: Api, key: &str| {
        let body = build_body_json(&api.provider(), &chat.request().unwrap());
        body[api.history_key()][2][key].as_array().unwrap().len()
    };
    assert_eq!(count_blocks(&chat, Api::Anthropic, "content"), 1);
    assert_eq!(count_blocks(&loaded, Api::Anthropic, "content"), 2);
    // Gemini rejects the old position.
    assert_eq!(count_blocks(&loaded, Api::Gemini, "parts"), 1);
}

#[test]
fn a_version_1_file_in_a_binary_format_loads_and_reads_nothing_after_it() {
    let chat = start_conversation();
    let mut bytes = postcard::to_vec(&chat).unwrap();
    // Version 1 is the same without `state`: `Some`, `false` and three `None`s.
    assert_eq!(bytes.split_off(bytes.len() - 5), [1, 0, 0, 0, 0]);
    bytes[0] = 1;
    bytes.push(77);
    assert_eq!(postcard::from_bytes::<(Conversation, u8)>(&bytes).unwrap(), (chat, 77));
}

#[test]
fn the_open_turn_of_a_version_1_file_gets_no_stub() {
    let notes = format!("notes: {}", "n".repeat(300));
    let render = |day| render_context(&format_env(&format!("day: {day}\n{notes}")));
    let mut chat = Conversation::new(render(0));
    chat.user("Hi.");
    chat.push(&Completion::new("Hello.")).unwrap();
    chat.context(&render(1));
    chat.user("More.");
    let mut saved = serde_json::to_value(&chat).unwrap();
    saved["version"] = json!(1);
    saved["turns"][2]["user"]["context"] = json!(render(1).suffix());
    saved.as_object_mut().unwrap().remove("state");
    let loaded = save_and_load(&serde_json::from_value(saved).unwrap());
    assert_eq!(loaded.messages()[2].context().unwrap(), render(1).suffix());
    assert_ne!(chat.messages()[2].context().unwrap(), render(1).suffix());
}

#[test]
fn a_deeply_nested_tool_schema_loads() {
    let schema =
        (0..100).fold(json!({}), |inner, _| json!({"type": "object", "properties": {"a": inner}}));
    let chat = start_conversation().tools([Tool::new("find", "", schema)]);
    assert_eq!(
        build_next_body(&save_and_load(&chat), Api::Chat),
        build_next_body(&chat, Api::Chat)
    );
}

#[test]
fn turns_and_completions_round_trip() {
    let provider = Provider::anthropic("claude-opus-5-6");
    let mock = MockResponse::text(r#"{"a":1}"#).thinking("Easy.").to_body(Api::Anthropic);
    let bound =
        provider.completion(&Request::default().system("P").user("Hi."), 200, &mock).unwrap();
    let mut turns =
        [build_full_conversation().messages(), build_version_2_conversation().messages()].concat();
    for completion in [bound, parse_native_call_response(), build_calls(&["a"])] {
        let from_json: Completion =
            serde_json::from_value(serde_json::to_value(&completion).unwrap()).unwrap();
        let from_binary: Completion =
            postcard::from_bytes(&postcard::to_vec(&completion).unwrap()).unwrap();
        for loaded in [from_json, from_binary] {
            assert_eq!((&loaded, Turn::from(&loaded)), (&completion, Turn::from(&completion)));
            assert_eq!(
                [&loaded.thinking, &loaded.id, &loaded.model, &loaded.raw],
                [&completion.thinking, &completion.id, &completion.model, &completion.raw]
            );
        }
        turns.push(Turn::from(&completion));
    }
    assert_eq!(
        serde_json::from_str::<Vec<Turn>>(&serde_json::to_string(&turns).unwrap()).unwrap(),
        turns
    );
    assert_eq!(
        postcard::from_bytes::<Vec<Turn>>(&postcard::to_vec(&turns).unwrap()).unwrap(),
        turns
    );
}

#[test]
fn other_formats_and_line_endings_load_identically() {
    let yaml = serde_saphyr::to_string(&build_full_conversation()).unwrap();
    assert_eq!(serde_saphyr::from_str::<Conversation>(&yaml).unwrap(), build_full_conversation());
    assert_eq!(
        serde_json::from_str::<Conversation>(&VERSION_1.replace('\n', "\r\n")).unwrap(),
        build_full_conversation()
    );
}

#[test]
fn a_newer_or_corrupt_file_returns_a_clear_error() {
    let with = |pointer: &str, value: Value| {
        let mut saved: Value = serde_json::from_str(VERSION_1).unwrap();
        *saved.pointer_mut(pointer).expect(pointer) = value;
        serde_json::from_value::<Conversation>(saved).unwrap_err().to_string() + "\n"
    };
    let from_text =
        |text: &str| serde_json::from_str::<Conversation>(text).unwrap_err().to_string() + "\n";
    let messages = [
        from_text(r#"{"version":3,"turns":"in a new form"}"#),
        with("/version", json!(3)),
        from_text("{}"),
        from_text("12"),
        from_text(&VERSION_1[..40]),
        with("/template_fingerprint", json!("none")),
        with("/paused", json!(true)),
        with("/tools/0/function/schema", json!("{")),
        with("/turns", json!(true)),
        with("/turns/0", json!({"assistant": {"blocks": []}})),
        with("/turns/0/user/content", json!([])),
        with("/turns/0/user/content/0/text", json!("\n")),
        with("/turns/2/user/content/1/image/base64", json!("\"}")),
        with("/turns/2/user/content/2/raw", json!("{")),
        with("/turns/3/assistant/blocks/0/thinking", json!(r#"{}]},{"role":"system""#)),
        with("/turns/6/user/results/0/id", json!("other")),
        with("/turns/6/user", json!({"results": [], "content": [{"text": "Hi."}]})),
        with("/turns/17/assistant/blocks/1/call/id", json!("broken")),
        with("/turns/18", json!({"assistant": {"blocks": []}})),
    ];
    expect![[r#"
        upgrade prompt-runtime to load this conversation: this release reads format versions up to 2, but found version 3 at line 1 column 12
        upgrade prompt-runtime to load this conversation: this release reads format versions up to 2, but found version 3
        missing field `version` at line 1 column 2
        invalid type: integer `12`, expected a saved conversation at line 1 column 2
        EOF while parsing a string at line 3 column 22
        the saved conversation is corrupt: `template_fingerprint` is not hexadecimal
        the saved conversation is corrupt: it is paused, but the last turn is not an assistant turn
        the saved conversation is corrupt: tool `find` is not JSON: EOF while parsing an object at line 1 column 1
        invalid type: boolean `true`, expected a list of turns
        the saved conversation is corrupt: in `turns[0]`, the first turn is an assistant turn
        the saved conversation is corrupt: in `turns[0]`, a user turn is empty
        the saved conversation is corrupt: in `turns[0]`, a text part is blank
        the saved conversation is corrupt: in `turns[2]`, an image is not base64
        the saved conversation is corrupt: in `turns[2]`, a raw part is not JSON: EOF while parsing an object at line 1 column 1
        the saved conversation is corrupt: in `turns[3]`, a provider's block is not a JSON object
        the saved conversation is corrupt: in `turns[6]`, result `other` has no call, or is out of order
        the saved conversation is corrupt: in `turns[7]`, an earlier call has no result
        the saved conversation is corrupt: in `turns[17]`, two tool calls of one turn have the id `broken`
        the saved conversation is corrupt: in `turns[18]`, an earlier call has no result
    "#]].assert_eq(&messages.concat());
}

#[test]
fn a_file_with_any_line_missing_fails_or_still_returns_json_bodies() {
    let lines: Vec<&str> = VERSION_1.lines().collect();
    for missing_line in 0..lines.len() {
        let text = [&lines[..missing_line], &lines[missing_line + 1..]].concat().concat();
        if let Ok(mut chat) = serde_json::from_str::<Conversation>(&text) {
            chat.cancel_pending("Stopped.");
            for api in Api::ALL {
                serde_json::from_str::<Value>(&build_next_body(&chat, api)).unwrap();
            }
        }
    }
}

#[test]
fn long_texts_load_from_binary_formats() {
    let text = "A \"long\" line.\n".repeat(1000);
    let mut chat = build_full_conversation();
    chat.restart(prompt_runtime::Rendered::from_parts(&text, &text, &text), &text);
    chat.set_tools([Tool::new("find", &text, json!({"type": "object", "title": text}))], "");
    chat.cancel_pending([
        Part::text(&text),
        Part::verbatim(&text),
        Part::image("image/png", &text),
    ]);
    chat.push(&Completion::new(&text).tool_call("long", "find", json!({"text": text}))).unwrap();

    let mut cbor = Vec::new();
    ciborium::into_writer(&chat, &mut cbor).unwrap();
    assert_eq!(ciborium::from_reader::<Conversation, _>(&cbor[..]).unwrap(), chat);
    let bytes = postcard::to_vec(&chat).unwrap();
    assert_eq!(postcard::from_bytes::<Conversation>(&bytes).unwrap(), chat);
    let text = toml::to_string(&chat).unwrap();
    assert_eq!(toml::from_str::<Conversation>(&text).unwrap(), chat);
}
