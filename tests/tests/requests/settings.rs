//! A setting is sent, or `body` fails and names it.

use expect_test::expect;
use prompt_runtime::{Completion, DEFAULT_MAX_TOKENS, Part, Request, Tool, ToolChoice, Turn};
use serde_json::{Value, json};

use prompt_tests::mock_api::*;

fn build_hello_request() -> Request {
    Request::default().user("Hi.")
}

#[test]
fn what_an_api_does_not_support_is_named() {
    let called = Completion::new("").tool_call("a", "find", "{}");
    let without_tools =
        build_hello_request().turn(&called).turn(Turn::tool_result(&called.tool_calls[0], "Here."));
    let cases = [
        (Api::Anthropic, build_hello_request().temperature(0.5)),
        (Api::Bedrock, build_hello_request().temperature(1.5)),
        (Api::Chat, build_hello_request().temperature(2.5)),
        (Api::Responses, build_hello_request().stop(["END"])),
        (Api::Chat, build_hello_request().stop(["a", "b", "c", "d", "e"])),
        (Api::Responses, build_hello_request().max_tokens(15)),
        (Api::Gemini, build_hello_request().max_tokens(0)),
        (Api::Bedrock, without_tools),
        (Api::Chat, build_hello_request().user(Part::image("image/heic", [0]))),
        (Api::Gemini, build_hello_request().tools([build_tool("1st")])),
    ];
    let messages = cases.map(|(api, request)| expect_invalid(api.provider().body(&request)) + "\n");
    expect![[r#"
        `temperature(0.5)` cannot be sent to Anthropic; its API has no such setting, so remove it
        `temperature(1.5)` cannot be sent to Bedrock; the maximum is 1
        `temperature(2.5)` cannot be sent to OpenAI Chat; the maximum is 2
        `stop` cannot be sent to OpenAI Responses; its API has no such setting, so remove it
        `stop` with 5 sequences cannot be sent to OpenAI Chat; the maximum is 4
        `max_tokens(15)` cannot be sent to OpenAI Responses; the minimum is 16
        `max_tokens(0)` cannot be sent to Gemini; the minimum is 1
        a history with tool calls but no `tools` cannot be sent to Bedrock; keep at least one tool
        an image of type `image/heic` cannot be sent to OpenAI Chat; use image/png, image/jpeg, image/gif or image/webp
        "1st" is not a valid tool name; start with a letter or `_`, and use up to 128 ASCII letters, digits, `_`, `.`, `:` or `-`
    "#]].assert_eq(&messages.concat());
}

#[test]
fn invalid_inputs_fail_identically_on_every_api() {
    let cases = [
        Request::default().system("You are a clerk.").user(" "),
        build_hello_request().temperature(-0.1),
        build_hello_request().temperature(f64::NAN),
        build_hello_request().temperature(f64::INFINITY),
        build_hello_request().tools([build_tool("find"), build_tool("weigh"), build_tool("find")]),
        build_hello_request().tools([Tool::new("find", "", json!({"type": "string"}))]),
        build_hello_request().tools([Tool::raw("find", json!("search"))]),
        build_hello_request().tool_choice(ToolChoice::Required),
        build_hello_request()
            .tools([build_tool("find")])
            .tool_choice(ToolChoice::Tool("fnid".into())),
        build_hello_request().user(Part::raw(json!("text"))),
        build_hello_request().extra(json!([1])),
    ];
    let messages = cases.map(|request| {
        let messages = Api::ALL.map(|api| expect_invalid(api.provider().body(&request)));
        assert!(messages.iter().all(|message| *message == messages[0]), "{messages:?}");
        messages[0].clone() + "\n"
    });
    expect![[r#"
        the request has no message that is not blank; call `user`
        `temperature(-0.1)` must be a finite number, 0 or more
        `temperature(NaN)` must be a finite number, 0 or more
        `temperature(inf)` must be a finite number, 0 or more
        two tools are named `find`; rename or drop one
        tool `find`: its schema must have "type": "object"; for a Rust type, use a struct with braces
        tool `find`: its definition must be a JSON object
        `tool_choice` needs tools; call `tools` too
        `tool_choice` names `fnid`, but the tools are ["find"]
        `Part::raw` takes a JSON object; for text, use `Part::text`
        `extra` takes a JSON object to merge into the body
    "#]].assert_eq(&messages.concat());
}

#[test]
fn an_invalid_tool_name_or_an_empty_stop_fails() {
    for api in Api::ALL {
        for name in ["", "find parcel", "naïve", "a\"b", &"x".repeat(129)] {
            let message = expect_invalid(
                api.provider().body(&build_hello_request().tools([build_tool(name)])),
            );
            assert!(
                message.starts_with(&format!("{name:?} is not a valid tool name")),
                "{message}"
            );
        }
        assert!(
            expect_invalid(api.provider().body(&build_hello_request().stop([""])))
                .starts_with("`stop`")
        );
    }
}

#[test]
fn the_token_limit_has_a_default() {
    assert_eq!(
        build_body_json(&Api::Anthropic.with_model("model-a"), &build_hello_request())["max_tokens"],
        DEFAULT_MAX_TOKENS
    );
}

#[test]
fn a_tools_schema_is_never_made_strict() {
    #[derive(schemars::JsonSchema)]
    #[expect(dead_code)]
    struct Find {
        /// On the label.
        number: u8,
        note: Option<String>,
    }

    let request = build_hello_request().tools([Tool::of::<Find>("find", "Looks it up.")]);
    let mut schema = json!({
        "type": "object",
        "properties": {
            "number": {"description": "On the label.", "type": "integer", "format": "uint8", "minimum": 0, "maximum": 255},
            "note": {"type": ["string", "null"]},
        },
        "required": ["number"],
    });
    schema.sort_all_objects();
    for api in Api::ALL {
        let body = build_body_text(&api.provider(), &request);
        assert!(body.contains(&schema.to_string()) && !body.contains(r#""strict":true"#), "{body}");
        save_for_sdk_check(api, "typed_tool", &body);
    }
}

#[test]
fn patches_merge_remove_and_replace_in_order() {
    let provider = Api::Gemini
        .provider()
        .extra(json!({"generationConfig": {"topK": 1, "seed": 7}, "labels": {"a": "1"}}));
    let request = build_hello_request()
        .temperature(0.5)
        .extra(json!({"generationConfig": {"topK": 2, "temperature": null}, "labels": null}))
        .extra(json!({"labels": {"b": "2", "c": null}, "quo\"te": [null]}));
    let body = build_body_json(&provider, &request);
    assert_eq!(body["generationConfig"], json!({"maxOutputTokens": 16_384, "topK": 2, "seed": 7}));
    assert_eq!((&body["labels"], &body["quo\"te"]), (&json!({"b": "2"}), &json!([null])));
}

#[test]
fn a_patch_can_remove_any_member_or_all() {
    for api in Api::ALL {
        let request = build_hello_request().system("P").tools([build_tool("find")]).max_tokens(300);
        let Value::Object(complete) = build_body_json(&api.provider(), &request) else {
            panic!("an object")
        };
        let mut emptied = request.clone();
        for name in complete.keys() {
            let mut rest = complete.clone();
            rest.remove(name);
            assert_eq!(
                build_body_json(&api.provider(), &request.clone().extra(json!({name: null}))),
                Value::Object(rest)
            );
            emptied = emptied.extra(json!({name: null}));
        }
        assert_eq!(build_body_text(&api.provider(), &emptied), "{}");
    }
}

#[test]
fn a_patch_changes_no_byte_of_the_history() {
    let arguments = r#"{"z":1,"a":123456789012345678901234567890}"#;
    let request =
        build_hello_request().turn(&Completion::new("").tool_call("a", "find", arguments));
    let patched = build_body_text(
        &Api::Anthropic.provider(),
        &request.extra(json!({"max_tokens": 9, "thinking": {}})),
    );
    assert!(patched.contains(arguments), "{patched}");
}
