//! What each feature looks like on each API. `UPDATE_EXPECT=1` rewrites the files in `fixtures/bodies`.

use expect_test::expect_file;
use prompt_runtime::{
    Availability, Cache, Capabilities, Completion, Part, ReasoningEffort, Rendered, Request, Tool,
    ToolChoice, Turn,
};
use serde_json::{Value, json};

use prompt_tests::mock_api::*;

const PNG: &[u8] = b"\x89PNG\r\n";

fn build_clerk_request() -> Request {
    Request::default().system(Rendered::from_parts("PREFIX", "SESSION", "CONTEXT"))
}

fn build_raw_part(api: Api) -> Value {
    let url = "https://example.com/label.png";
    match api {
        Api::Anthropic => json!({"type": "image", "source": {"type": "url", "url": url}}),
        Api::Chat | Api::Local => json!({"type": "image_url", "image_url": {"url": url}}),
        Api::Responses => json!({"type": "input_image", "detail": "low", "image_url": url}),
        Api::Gemini => json!({"fileData": {"mimeType": "image/png", "fileUri": url}}),
        Api::Bedrock => {
            json!({"image": {"format": "png", "source": {"s3Location": {"uri": "s3://depot/label.png"}}}})
        }
    }
}

fn build_raw_tool(api: Api) -> Value {
    match api {
        Api::Anthropic => json!({"type": "web_search_20250305", "name": "web_search"}),
        Api::Chat | Api::Local => json!({"type": "custom", "custom": {"name": "web_search"}}),
        Api::Responses => json!({"type": "web_search"}),
        Api::Gemini => json!({"googleSearch": {}}),
        Api::Bedrock => json!({"systemTool": {"name": "nova_grounding"}}),
    }
}

fn build_extra(api: Api) -> Value {
    match api {
        Api::Anthropic => json!({"thinking": {"type": "adaptive"}}),
        Api::Chat | Api::Local => json!({"reasoning_effort": "low"}),
        Api::Responses => json!({"reasoning": {"effort": "low"}}),
        Api::Gemini => json!({"generationConfig": {"thinkingConfig": {"includeThoughts": true}}}),
        Api::Bedrock => json!({"inferenceConfig": {"topP": 0.9}}),
    }
}

fn build_tool_loop(api: Api) -> Request {
    let request =
        build_clerk_request().tools([build_tool("weigh"), build_tool("find")]).user("Where is 12?");
    let mut mock = MockResponse::text("Let me look.");
    if api.sdk_supports_thinking() {
        mock = mock.thinking("It may be late.");
    }
    let mock =
        mock.call("a", "find", r#"{"number":12}"#).call("b", "weigh", "{}").call("c", "find", "{}");
    let response = api.provider().completion(&request, 200, &mock.to_body(api)).unwrap();
    let [found, weighed, empty] = &response.tool_calls[..] else { panic!("three calls") };
    request
        .turn(&response)
        .turn(Turn::tool_result(found, [Part::text("In the van."), Part::image("image/png", PNG)]))
        .turn(Turn::tool_error(weighed, "No scales."))
        .turn(Turn::tool_result(empty, ""))
        .user("Quickly.")
}

/// Each feature that the API has, as a request.
fn list_features(api: Api) -> Vec<(&'static str, Request)> {
    let build_hello_request = || build_clerk_request().user("Hi.");
    let with_choice =
        |choice| Request::default().user("Hi.").tools([build_tool("find")]).tool_choice(choice);
    let schema = json!({"type": "object", "properties": {"late": {"type": "boolean"}}, "required": ["late"]});
    let mut features = vec![
        ("bare", Request::default().user("Hi.")),
        (
            "turns",
            build_hello_request().user("Again.").assistant("Hello.").assistant("Yes?").user("Bye."),
        ),
        (
            "parts",
            Request::default().user([
                Part::image("image/png", PNG),
                Part::raw(build_raw_part(api)),
                Part::text("Read it."),
            ]),
        ),
        ("tool_loop", build_tool_loop(api)),
        (
            "raw_tool",
            Request::default()
                .user("Hi.")
                .tools([Tool::raw("web_search", build_raw_tool(api)), build_tool("find")]),
        ),
        ("choice_required", with_choice(ToolChoice::Required)),
        ("choice_named", with_choice(ToolChoice::Tool("find".into()))),
        ("choice_none", with_choice(ToolChoice::None)),
        ("strict_tool", Request::default().user("Hi.").tools([build_tool("find").strict()])),
        ("reasoning", Request::default().user("Hi.").reasoning(ReasoningEffort::High)),
        (
            "reasoning_max",
            Request::default().user("Hi.").reasoning(ReasoningEffort::Max).json_schema(&schema),
        ),
        ("cache_key", Request::default().user("Hi.").cache_key("tenant-12")),
        (
            "cache_breakpoint",
            build_hello_request().assistant("Hello.").cache_breakpoint().user("Bye."),
        ),
        (
            "image_url",
            Request::default().user(Part::image_url(if api == Api::Bedrock {
                "s3://depot/label.png"
            } else {
                "https://example.com/label.png"
            })),
        ),
        ("schema", Request::default().user("Hi.").json_schema(schema)),
        ("extra", Request::default().user("Hi.").max_tokens(300).extra(build_extra(api))),
    ];
    if api != Api::Local {
        features.push((
            "document",
            Request::default().user(Part::document("application/pdf", b"%PDF")).cache_breakpoint(),
        ));
    }
    if api != Api::Anthropic {
        features.push(("temperature", Request::default().user("Hi.").temperature(0.7)));
    }
    if api != Api::Responses {
        features.push(("stop", Request::default().user("Hi.").stop(["END", "\nQ:"])));
    }
    features
}

#[test]
fn every_feature_on_every_api() {
    for api in Api::ALL {
        // The snapshots show each API's form, so no restriction of the model applies.
        let mut capabilities = Capabilities::for_model(api.get_default_model());
        capabilities.forced_tool_choice = Availability::Always;
        capabilities.temperature = Availability::Always;
        let provider = api.provider().capabilities(capabilities);
        let build_hello_request = build_clerk_request().user("Hi.");
        let mut bodies: Vec<_> = list_features(api)
            .iter()
            .map(|(name, request)| (*name, build_body_text(&provider, request)))
            .collect();
        bodies.push((
            "cache_off",
            build_body_text(&provider.clone().cache(Cache::Off), &build_hello_request),
        ));
        if matches!(api, Api::Anthropic | Api::Responses | Api::Bedrock) {
            bodies.push((
                "cache_long",
                build_body_text(&provider.clone().cache(Cache::Long), &build_hello_request),
            ));
        }
        let streamed = Request::default().user("Hi.").stream();
        let mut page = format!(
            "stream: {}\n{}\n",
            provider.path(&streamed),
            build_body_text(&provider, &streamed)
        );
        for (name, body) in bodies {
            save_for_sdk_check(api, name, &body);
            serde_json::from_str::<Value>(&body).expect(name);
            page += &format!("\n{name}\n{body}\n");
        }
        // The SDKs' non-streaming request types have every member of a streaming request except
        // `stream`.
        save_for_sdk_check(
            api,
            "stream",
            &build_body_text(&provider, &streamed.extra(json!({"stream": null}))),
        );
        let file = format!(
            "{}/fixtures/bodies/{}.txt",
            env!("CARGO_MANIFEST_DIR"),
            format!("{api:?}").to_lowercase()
        );
        expect_file![file].assert_eq(&page);
    }
}

#[test]
fn code_and_backslashes_survive_one_decode() {
    for text in [r#"if a < b && c { "x" }"#, r"C:\new\table"] {
        for api in Api::ALL {
            let body =
                build_body_json(&api.provider(), &Request::default().system(text).user(text));
            let collect_strings = [find_all(&body, "text"), find_all(&body, "content")].concat();
            assert_eq!(
                collect_strings.iter().filter(|found| **found == text).count(),
                2,
                "{api:?}: {body}"
            );
        }
    }
}

#[test]
fn blank_text_adds_no_block_and_splits_no_message() {
    for api in Api::ALL {
        let plain = Request::default().user("a").user("b");
        let padded = Request::default()
            .system(Rendered::from_parts(" ", "\n", "\u{3000}"))
            .user([Part::text(""), Part::text("a")])
            .assistant(" \n")
            .user("b")
            .user("\t");
        let body = build_body_json(&api.provider(), &padded);
        assert_eq!(body, build_body_json(&api.provider(), &plain), "{api:?}");
        assert_eq!(body[api.history_key()].as_array().unwrap().len(), 1, "{api:?}");
    }
}

#[test]
fn a_rendered_prompt_can_be_the_users_turn() {
    let request = Request::default().user(Rendered::from_parts("Sum up:", "", "It rained."));
    assert_eq!(request.messages[0].text(), "Sum up:\n\nIt rained.");
}

#[test]
fn results_come_before_the_users_text_however_they_were_added() {
    let response = Completion::new("").tool_call("a", "find", "{}");
    let start = Request::default().tools([build_tool("find")]).user("Where?").turn(&response);
    let result = Turn::tool_result(&response.tool_calls[0], "Here.");
    for api in Api::ALL {
        let late =
            build_body_text(&api.provider(), &start.clone().user("Well?").turn(result.clone()));
        assert_eq!(
            late,
            build_body_text(&api.provider(), &start.clone().turn(result.clone()).user("Well?"))
        );
    }
}

#[test]
fn an_id_that_an_api_may_reject_is_replaced_in_both_call_and_result() {
    let id = "functions.find:0";
    let request = Request::default().tools([build_tool("find")]).user("Where?");
    let response = MockResponse::default().call(id, "find", "{}").to_body(Api::Chat);
    let response = Api::Chat.provider().completion(&request, 200, &response).unwrap();
    let request = request.turn(&response).turn(Turn::tool_result(&response.tool_calls[0], "Here."));

    assert_eq!(build_body_text(&Api::Chat.provider(), &request).matches(id).count(), 2);
    let body = build_body_json(&Api::Anthropic.provider(), &request);
    let replaced = body["messages"][1]["content"][0]["id"].as_str().unwrap();
    assert!(replaced.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'), "{replaced}");
    assert_eq!(body["messages"][2]["content"][0]["tool_use_id"], replaced);
}

#[test]
fn body_into_replaces_the_buffer_and_leaves_nothing_after_an_error() {
    let provider = Api::Anthropic.provider();
    let request = build_clerk_request().user("Hi.");
    let mut buffer = b"stale".to_vec();
    provider.body_into(&request, &mut buffer).unwrap();
    assert_eq!(buffer, provider.body(&request).unwrap());
    provider.body_into(&request.user(Part::image("image/bmp", b"BM")), &mut buffer).unwrap_err();
    assert_eq!(buffer, b"");
}

#[test]
fn a_large_body_is_allocated_close_to_its_size() {
    let text = "He said \"no\".\nThen a < b, and nothing more happened that day. ".repeat(20_000);
    let request = Request::default().system(Rendered::from_parts("PREFIX", "", &*text)).user(text);
    for api in Api::ALL {
        let body = api.provider().body(&request).unwrap();
        assert!(
            body.capacity() < body.len() * 5 / 4,
            "{api:?}: {} for {}",
            body.capacity(),
            body.len()
        );
    }
}

#[test]
fn debug_shows_no_text() {
    let debug_output =
        format!("{:?}", build_clerk_request().user("my password").assistant("noted it"));
    assert!(
        ["PREFIX", "CONTEXT", "password", "noted"].iter().all(|text| !debug_output.contains(text)),
        "{debug_output}"
    );
}
