//! What a response contains returns to the model that needs it, and to no other.

use prompt_runtime::{Cache, Completion, Conversation, Part, Provider, Request, Stop};
use serde_json::{Value, json};

use prompt_tests::mock_api::*;

fn start_conversation(completion: &Completion) -> Conversation {
    let mut chat = Conversation::new("You are a clerk.").tools([build_tool("find")]);
    chat.user("Where is 12?");
    chat.push(completion).unwrap();
    chat
}

fn build_next_body(provider: &Provider, mut chat: Conversation) -> Value {
    chat.cancel_pending("Stopped.");
    chat.user("Continue.");
    build_body_json(&provider.clone().cache(Cache::Off), &chat.request().unwrap())
}

fn replay(provider: &Provider, response: &Value) -> Value {
    build_next_body(provider, start_conversation(&parse_response(provider, response)))
}

#[test]
fn anthropic_blocks_keep_their_boundaries_and_unknown_members() {
    let content = json!([
        {"type": "text", "text": "\n\n"},
        {"type": "thinking", "thinking": "", "signature": "s"},
        {"type": "text", "text": "One."},
        {"type": "text", "text": "Two.", "tone": "dry"},
        {"type": "hologram", "size": 1},
        {"type": "tool_use", "id": "a", "name": "find", "input": {}, "priority": 2},
    ]);
    let body =
        replay(&Api::Anthropic.provider(), &json!({"content": content, "stop_reason": "tool_use"}));
    assert_eq!(body["messages"][1]["content"], content);
}

#[test]
fn unknown_chat_members_return_only_to_their_model() {
    let call = json!({"id": "a", "type": "function", "function": {"name": "find", "arguments": "{}"}, "seal": {"a": 1}});
    let thinking = json!({"type": "thinking", "thinking": [{"type": "text", "text": "Look."}]});
    let mut message = json!({
        "role": "assistant", "content": [thinking, {"type": "text", "text": "Looking."}], "reasoning_content": "",
        "trace": [1], "tool_calls": [call],
    });
    let expected = message.clone();
    message["annotations"] = json!([]);
    let provider = Provider::openai_chat("model-a");
    let completion = parse_response(
        &provider,
        &json!({"choices": [{"message": message, "finish_reason": "stop"}]}),
    );
    assert_eq!((&*completion.text, &*completion.thinking), ("Looking.", "Look."));
    assert_eq!(
        build_next_body(&provider, start_conversation(&completion))["messages"][2],
        expected
    );

    let other =
        build_next_body(&Provider::openai_chat("deepseek-v4-pro"), start_conversation(&completion));
    let message = &other["messages"][2];
    assert_eq!((message.get("trace"), message["tool_calls"][0].get("seal")), (None, None));
    assert_eq!(message["reasoning_content"], "");
}

#[test]
fn streamed_reasoning_details_are_joined() {
    let build_chunk = |delta| json!({"choices": [{"delta": delta}]});
    let details = [
        json!({"type": "reasoning.text", "index": 0, "text": "Lo", "signature": ""}),
        json!({"type": "reasoning.text", "index": 0, "text": "ok."}),
        json!({"type": "reasoning.text", "index": 0, "signature": "s"}),
        json!({"type": "reasoning.encrypted", "index": 0, "data": "d"}),
    ];
    let mut events = Vec::from(
        details.clone().map(|detail| build_chunk(json!({"reasoning_details": [detail]}))),
    );
    events.push(build_chunk(json!({"tool_calls": [{"index": 0, "id": "a", "function": {"name": "find", "arguments": "{}"}, "extra_content": {"a": 1}}]})));
    let provider = Provider::openai_chat("vendor/model-a");
    let stream = format_events(&events) + "data: [DONE]\n\n";
    let completion =
        provider.completion(&Request::default().stream(), 200, stream.as_bytes()).unwrap();
    let message = &build_next_body(&provider, start_conversation(&completion))["messages"][2];
    let joined = json!({"type": "reasoning.text", "index": 0, "text": "Look.", "signature": "s"});
    assert_eq!(message["reasoning_details"], json!([joined, details[3]]));
    assert_eq!(message["tool_calls"][0]["extra_content"], json!({"a": 1}));
}

#[test]
fn trailing_responses_items_and_citations_are_kept() {
    let citation = json!({"type": "url_citation", "url": "https://example.com", "title": "A", "start_index": 0, "end_index": 2});
    let message = json!({"type": "message", "id": "m", "role": "assistant", "status": "completed", "phase": "final_answer",
        "content": [{"type": "output_text", "text": "Hi.", "annotations": [citation]}]});
    for item in [
        json!({"type": "compaction", "encrypted_content": "e"}),
        json!({"type": "hologram", "id": "h"}),
    ] {
        let body = replay(
            &Api::Responses.provider(),
            &json!({"status": "completed", "output": [message, item]}),
        );
        assert_eq!((&body["input"][2], &body["input"][3]), (&message, &item));
    }
}

#[test]
fn items_that_wait_for_the_client_can_be_answered() {
    let screenshot = Part::image("image/png", b"\x89PNG");
    let raw_output = json!({"type": "shell_call_output", "call_id": "c", "output": []});
    let shell_call = json!({"type": "shell_call", "call_id": "c", "action": {"commands": ["ls"]}});
    let cases = [
        (
            json!({"type": "custom_tool_call", "call_id": "c", "name": "sql", "input": "SELECT 1"}),
            Part::text("1"),
            "/output/0/text",
            json!("1"),
        ),
        (shell_call.clone(), Part::text("a.txt"), "/output/0/stdout", json!("a.txt")),
        (shell_call.clone(), Part::raw(raw_output.clone()), "", raw_output.clone()),
        (
            json!({"type": "local_shell_call", "call_id": "c", "status": "completed", "action": {"type": "exec", "command": ["ls"], "env": {}}}),
            Part::text("a.txt"),
            "/output",
            json!("a.txt"),
        ),
        (
            json!({"type": "apply_patch_call", "call_id": "c", "status": "completed", "operation": {"type": "delete_file", "path": "a"}}),
            Part::text("Done."),
            "/status",
            json!("completed"),
        ),
        (
            json!({"type": "computer_call", "call_id": "c", "status": "completed", "pending_safety_checks": []}),
            screenshot,
            "/output/image_url",
            json!("data:image/png;base64,iVBORw=="),
        ),
        (
            json!({"type": "tool_search_call", "call_id": "c", "execution": "client", "arguments": {}}),
            Part::raw(json!({"type": "web_search"})),
            "/tools/0/type",
            json!("web_search"),
        ),
        (
            json!({"type": "mcp_approval_request", "name": "find", "arguments": "{}", "server_label": "depot"}),
            Part::text("Yes."),
            "/approve",
            json!(true),
        ),
    ];
    let provider = Api::Responses.provider();
    for (index, (mut item, result, pointer, expected)) in cases.into_iter().enumerate() {
        item["id"] = json!("c");
        let completion =
            parse_response(&provider, &json!({"status": "completed", "output": [item]}));
        assert_eq!((&completion.stop, completion.native_calls().count()), (&Stop::ToolUse, 1));
        let mut chat = start_conversation(&completion);
        assert!(chat.request().is_err());

        // A caller that reads only `tool_calls` still gets a valid request, and approves nothing.
        let mut ignoring = chat.clone();
        ignoring.user("Continue.");
        let body = build_body_json(&provider, &ignoring.request().unwrap());
        assert_eq!(
            (body["input"].as_array().unwrap().len(), body["input"][3]["approve"] == true),
            (5, false)
        );
        save_for_sdk_check(
            Api::Responses,
            &format!("ignored_native_call-{index}"),
            &body.to_string(),
        );
        ignoring.push(&Completion::new("Fine.")).unwrap();

        chat.tool_result("c", result).unwrap();
        let body = build_next_body(&provider, chat);
        assert_eq!(
            (&body["input"][2], body["input"][3].pointer(pointer)),
            (&item, Some(&expected))
        );
        save_for_sdk_check(Api::Responses, &format!("native_call-{index}"), &body.to_string());
    }
    let run_by_provider = parse_response(
        &provider,
        &json!({"status": "completed", "output": [shell_call, raw_output]}),
    );
    assert_eq!(run_by_provider.stop, Stop::End);
}

#[test]
fn thinking_is_sent_to_a_related_model_where_the_api_allows_it() {
    let cases = [
        (Api::Anthropic, "claude-opus-5-6", true),
        (Api::Anthropic, "MiniMax-M3", false),
        (Api::Responses, "gpt-6.1-terra", true),
        (Api::Responses, "gpt-4o", false),
        (Api::Gemini, "gemini-4-neon", false),
    ];
    for (api, model, is_sent) in cases {
        let mock = MockResponse::text("Here.").thinking("THOUGHT").to_body(api);
        let completion = api.provider().completion(&Request::default(), 200, &mock).unwrap();
        let body = build_next_body(&api.with_model(model), start_conversation(&completion));
        assert_eq!(body.to_string().contains("THOUGHT"), is_sent, "{model}");
    }
}

#[test]
fn bound_thinking_is_omitted_after_the_prompt_changes() {
    for (model, is_bound) in [("claude-opus-5-6", true), ("claude-haiku-4-5", false)] {
        let provider = Provider::anthropic(model);
        let request = Request::default().system("You are a clerk.").user("Hi.");
        let mock = MockResponse::text("Hello.").thinking("THOUGHT").to_body(Api::Anthropic);
        let completion = provider.completion(&request, 200, &mock).unwrap();
        let next = request.turn(&completion).user("Bye.");
        let has_thinking =
            |request: Request| build_body_text(&provider, &request).contains("THOUGHT");
        assert!(has_thinking(next.clone().max_tokens(300)));
        assert_eq!(has_thinking(next.clone().system("You are a porter.")), !is_bound);
        assert_eq!(has_thinking(next.tools([build_tool("find")])), !is_bound);
    }
}
