//! The settings whose form or validity depends on the model.

use expect_test::expect;
use prompt_runtime::ReasoningEffort::{High, Low, Max, Off};
use prompt_runtime::{
    Availability, Cache, Capabilities, ModelFamily, ModelTier, Provider, Request, ToolChoice,
};
use serde_json::{Value, json};

use prompt_tests::mock_api::*;

fn build_request() -> Request {
    Request::default().system("You are a clerk.").user("Hi.")
}

fn build_tool_request() -> Request {
    build_request().tools([build_tool("find")])
}

#[test]
fn prefixes_dates_and_letter_case_do_not_change_the_lookup() {
    let groups: [&[&str]; 4] = [
        &[
            "claude-haiku-4-5",
            "claude-haiku-4-5-20251001",
            "eu.anthropic.claude-haiku-4-5-20251001-v1:0",
            "claude-haiku-4.5",
            "claude-haiku-4-5@20251001",
        ],
        &[
            "claude-sonnet-4",
            "claude-sonnet-4-20250514",
            "arn:aws:bedrock:us-east-1:1:inference-profile/us.anthropic.claude-sonnet-4-20250514-v1:0",
        ],
        &[
            "gpt-5.6-sol",
            "GPT-5.6-Sol",
            "global.openai.gpt-5.6-sol",
            "ft:gpt-5.6-sol:depot::a1",
            "openai.gpt-5-6-sol",
        ],
        &["gpt-5", "gpt-5-2025-08-07", "gpt-5-mini"],
    ];
    for names in groups {
        for name in names {
            assert_eq!(Capabilities::for_model(name), Capabilities::for_model(names[0]), "{name}");
        }
    }
    assert_eq!(
        Capabilities::for_model("anthropic/claude-opus-5.5").forced_tool_choice,
        Availability::Never
    );
    assert_eq!(Capabilities::for_model("our-deployment").family, ModelFamily::Unknown);
    let has_system_messages = |name| Capabilities::for_model(name).system_messages_in_history;
    assert_eq!(
        ["claude-opus-4-8", "claude-sonnet-5", "claude-haiku-5-5"].map(has_system_messages),
        [true, false, true]
    );
}

#[test]
fn reasoning_has_the_form_of_each_model() {
    let gemini = "/generationConfig/thinkingConfig";
    let bedrock = "/additionalModelRequestFields";
    let cases = [
        (
            Api::Anthropic,
            "claude-haiku-4-5",
            Low,
            "/thinking",
            json!({"type": "enabled", "budget_tokens": 2048}),
        ),
        (Api::Anthropic, "claude-haiku-4-5", Low, "/output_config", Value::Null),
        (Api::Anthropic, "claude-opus-5-6", Max, "/output_config", json!({"effort": "max"})),
        (Api::Anthropic, "claude-sonnet-5", Off, "/thinking", json!({"type": "disabled"})),
        (Api::Chat, "gpt-6.1-sol", Max, "/reasoning_effort", json!("xhigh")),
        (Api::Chat, "deepseek-v4-pro", Max, "/reasoning_effort", json!("max")),
        (Api::Chat, "gpt-4o", Off, "/reasoning_effort", Value::Null),
        (Api::Responses, "gpt-6.1-sol", Max, "/reasoning/effort", json!("max")),
        (Api::Responses, "gpt-5.4", Off, "/reasoning/effort", json!("none")),
        (Api::Responses, "o3", Max, "/reasoning/effort", json!("high")),
        (Api::Gemini, "gemini-2.5-flash", Off, gemini, json!({"thinkingBudget": 0})),
        (
            Api::Gemini,
            "gemini-4-neon",
            Max,
            gemini,
            json!({"thinkingLevel": "XHIGH", "includeThoughts": true}),
        ),
        (
            Api::Bedrock,
            "us.anthropic.claude-sonnet-4-5",
            Low,
            bedrock,
            json!({"thinking": {"type": "enabled", "budget_tokens": 2048}}),
        ),
        (
            Api::Bedrock,
            "us.openai.gpt-6-sol",
            High,
            bedrock,
            json!({"reasoning": {"effort": "high"}}),
        ),
        (Api::Bedrock, "zai.glm-4.7", High, bedrock, json!({"reasoning_effort": "high"})),
        (Api::Bedrock, "model-a", High, "/outputConfig", json!({"effort": "high"})),
        (Api::Local, "qwen3", Off, "/reasoning_effort", json!("none")),
    ];
    for (index, (api, model, effort, pointer, expected)) in cases.into_iter().enumerate() {
        let body = build_body_json(&api.with_model(model), &build_request().reasoning(effort));
        assert_eq!(body.pointer(pointer).unwrap_or(&Value::Null), &expected, "{model}: {body}");
        save_for_sdk_check(api, &format!("effort-{index}"), &body.to_string());
    }
}

#[test]
fn a_model_that_reasons_gets_a_larger_default_limit() {
    let get_limit = |model, request| {
        build_body_json(&Provider::anthropic(model), &request)["max_tokens"].clone()
    };
    assert_eq!(get_limit("claude-sonnet-5", build_request()), 16_384);
    assert_eq!(get_limit("claude-sonnet-5", build_request().max_tokens(4096)), 4096);
    assert_eq!(get_limit("claude-sonnet-5", build_request().reasoning(Off)), 4096);
    assert_eq!(get_limit("claude-haiku-4-5", build_request()), 4096);
    assert_eq!(get_limit("claude-haiku-4-5", build_request().reasoning(Max)), 24_576 + 4096);
    let mut request = build_request();
    request.max_tokens = 50;
    assert_eq!(get_limit("claude-sonnet-5", request), 50);
}

#[test]
fn tools_on_chat_turn_reasoning_off_where_openai_requires_it() {
    let get_effort = |model, request| {
        build_body_json(&Provider::openai_chat(model), &request)["reasoning_effort"].clone()
    };
    assert_eq!(get_effort("gpt-5.6-sol", build_tool_request()), "none");
    assert_eq!(get_effort("gpt-5.6-sol", build_request()), Value::Null);
    assert_eq!(get_effort("gpt-5", build_tool_request()), Value::Null);
    assert_eq!(get_effort("openai/gpt-6.1-sol", build_tool_request().reasoning(Low)), "low");
}

#[test]
fn a_setting_that_the_model_rejects_is_named() {
    let forced = || build_tool_request().tool_choice(ToolChoice::Required);
    let cases = [
        (Api::Chat, "gpt-6.1-sol", build_tool_request()),
        (Api::Chat, "gpt-5.6-sol", build_tool_request().reasoning(High)),
        (Api::Chat, "gpt-4o", build_request().reasoning(Low)),
        (Api::Chat, "deepseek-v4-pro", forced()),
        (Api::Responses, "gpt-6.1-sol", build_request().temperature(0.2)),
        (Api::Responses, "gpt-6.1-sol", build_request().cache_key("k".repeat(65))),
        (Api::Anthropic, "claude-opus-5-6", build_request().reasoning(Off)),
        (Api::Anthropic, "claude-opus-5-6", forced()),
        (Api::Anthropic, "claude-opus-5-6", build_request().assistant("It")),
        (Api::Anthropic, "claude-haiku-4-5", build_request().assistant("It ")),
        (Api::Anthropic, "claude-haiku-4-5", build_request().reasoning(Low).max_tokens(300)),
        (Api::Anthropic, "claude-haiku-4-5", build_request().stop([" \n"])),
        (
            Api::Bedrock,
            "us.amazon.nova-pro-v1:0",
            build_tool_request().tool_choice(ToolChoice::None),
        ),
    ];
    let messages = cases
        .map(|(api, model, request)| expect_invalid(api.with_model(model).body(&request)) + "\n");
    expect![[r#"
        tools with reasoning cannot be sent to `gpt-6.1-sol`; the Chat API does not support that, so use the Responses API: `Provider::openai_responses`. If the model does support it, override `Provider::capabilities`
        tools with reasoning cannot be sent to `gpt-5.6-sol`; the Chat API does not support that, so use the Responses API: `Provider::openai_responses`. If the model does support it, override `Provider::capabilities`
        `reasoning(Low)` cannot be sent to `gpt-4o`; it does not reason, so remove the setting. If the model does support it, override `Provider::capabilities`
        `tool_choice(Required)` cannot be sent to `deepseek-v4-pro`; remove it, or set `reasoning(ReasoningEffort::Off)`. If the model does support it, override `Provider::capabilities`
        `temperature(0.2)` cannot be sent to `gpt-6.1-sol`; remove it. If the model does support it, override `Provider::capabilities`
        a `cache_key` of more than 64 characters cannot be sent to OpenAI Responses; shorten it or hash it
        `reasoning(Off)` cannot be sent to `claude-opus-5-6`; use one of [Low, Medium, High, Max]. If the model does support it, override `Provider::capabilities`
        `tool_choice(Required)` cannot be sent to `claude-opus-5-6`; remove it. If the model does support it, override `Provider::capabilities`
        a history that ends with an assistant turn cannot be sent to `claude-opus-5-6`; add a user turn. If the model does support it, override `Provider::capabilities`
        a final assistant turn that ends with whitespace cannot be sent to Anthropic; trim it
        `max_tokens(300)` cannot be sent to `claude-haiku-4-5`; it must exceed the reasoning budget of 2048, so raise or remove it. If the model does support it, override `Provider::capabilities`
        a `stop` sequence of only whitespace cannot be sent to Anthropic; add another character, or remove it
        `tool_choice(ToolChoice::None)` cannot be sent to Bedrock; only Claude supports it there, so instruct the model not to call a tool
    "#]].assert_eq(&messages.concat());

    let deepseek = Provider::openai_chat("deepseek-v4-pro");
    assert!(deepseek.body(&forced().reasoning(Off)).is_ok());
    assert!(deepseek.body(&forced().extra(json!({"thinking": {"type": "disabled"}}))).is_ok());
}

#[test]
fn an_override_applies_to_the_model_that_was_named_last() {
    let provider = Provider::openai_chat("deployment-a")
        .capabilities(Capabilities::for_model("gpt-6-sol"))
        .model(ModelTier::Fast, "deployment-b")
        .capabilities(Capabilities::for_model("mistral-small"));
    let balanced = build_body_json(&provider, &build_request());
    assert_eq!(
        (&balanced["model"], find_breakpoints(&balanced).len()),
        (&json!("deployment-a"), 1)
    );
    let fast = build_body_json(&provider, &build_request().tier(ModelTier::Fast));
    assert_eq!(
        (&fast["max_tokens"], &fast["messages"][0]["content"]),
        (&json!(4096), &json!("You are a clerk."))
    );
}

#[test]
fn gateways_get_the_breakpoint_of_the_model() {
    let claude = build_body_json(
        &Provider::openai_chat("anthropic/claude-opus-5.5").cache(Cache::Long),
        &build_request(),
    );
    assert_eq!(find_all(&claude, "cache_control"), [&json!({"type": "ephemeral", "ttl": "1h"})]);
    assert_eq!(claude.get("prompt_cache_options"), None);
    for provider in [
        Provider::openai_chat("openai/gpt-5.6-sol"),
        Provider::openai_responses("openai.gpt-5.6-luna"),
    ] {
        let body = build_body_json(&provider, &build_request());
        assert_eq!(find_all(&body, "prompt_cache_breakpoint").len(), 1);
        assert_eq!(body["prompt_cache_options"], json!({"mode": "explicit"}));
    }
}

#[test]
fn explicit_breakpoints_are_limited_to_four() {
    let add_example = |request: Request, _| {
        request.assistant("Yes.").user("And?").cache_breakpoint().cache_breakpoint()
    };
    for api in Api::ALL.into_iter().filter(|api| api.has_breakpoints()) {
        let request = (0..3).fold(build_request(), add_example);
        assert_eq!(find_breakpoints(&build_body_json(&api.provider(), &request)).len(), 4);
        assert!(
            expect_invalid(api.provider().body(&add_example(request, 0)))
                .contains("`cache_breakpoint`")
        );
    }
}

#[test]
fn every_setting_can_be_read_back() {
    let request = build_tool_request()
        .tool_choice(ToolChoice::None)
        .temperature(0.5)
        .stop(["END"])
        .reasoning(Low)
        .cache_key("tenant-12")
        .cache_breakpoint()
        .extra(json!({"seed": 1}))
        .stream();
    assert_eq!(
        (request.get_tools()[0].name(), request.get_tool_choice()),
        ("find", &ToolChoice::None)
    );
    assert_eq!(
        (request.get_temperature(), request.get_stop()),
        (Some(0.5), &["END".to_owned()][..])
    );
    assert_eq!((request.get_reasoning(), request.get_cache_key()), (Some(Low), Some("tenant-12")));
    assert_eq!(
        (request.get_cache_breakpoints(), request.get_extra()),
        (&[1][..], &[json!({"seed": 1})][..])
    );
    assert_eq!((request.is_streaming(), request.get_max_tokens()), (true, None));
    assert!(!format!("{request:?}").contains("tenant"));
}
