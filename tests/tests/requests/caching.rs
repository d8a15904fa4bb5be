//! Cache breakpoints in one request.

use prompt_runtime::{
    Cache, CacheDiff, ModelTier, Provider, Rendered, Request, Tier, Tool, ToolChoice,
};
use serde_json::json;

use prompt_tests::mock_api::*;

fn build_request(prefix: &str, session: &str, context: &str) -> Request {
    Request::default().system(Rendered::from_parts(prefix, session, context)).user("Hi.")
}

fn count_breakpoints(provider: &Provider) -> usize {
    find_breakpoints(&build_body_json(provider, &build_request("P", "S", "C"))).len()
}

#[test]
fn the_prefix_and_the_session_have_breakpoints_and_the_context_has_none() {
    let breakpoint = json!({"type": "ephemeral"});
    assert_eq!(
        build_body_json(&Api::Anthropic.provider(), &build_request("P", "S", "C"))["system"],
        json!([
            {"type": "text", "text": "P", "cache_control": breakpoint},
            {"type": "text", "text": "S", "cache_control": breakpoint},
            {"type": "text", "text": "C"},
        ])
    );
    for api in Api::ALL {
        assert_eq!(
            count_breakpoints(&api.provider()),
            if api.has_breakpoints() { 2 } else { 0 },
            "{api:?}"
        );
        assert_eq!(count_breakpoints(&api.provider().cache(Cache::Off)), 0, "{api:?}");
    }
}

#[test]
fn the_same_tools_in_another_order_give_the_same_body() {
    let with_tools = |names: [&str; 3]| build_request("P", "", "").tools(names.map(build_tool));
    for api in Api::ALL {
        let provider = api.provider();
        assert_eq!(
            build_body_text(&provider, &with_tools(["b", "c", "a"])),
            build_body_text(&provider, &with_tools(["c", "a", "b"]))
        );
    }
}

#[test]
fn no_context_adds_no_blank_system_block() {
    let body = build_body_json(&Api::Anthropic.provider(), &build_request("P", "", ""));
    assert_eq!(body["system"].as_array().unwrap().len(), 1);
    for api in Api::ALL {
        let body = build_body_json(&api.provider(), &build_request("P", "", " \n"));
        assert!(
            find_all(&body, "text").iter().all(|text| *text == "P" || *text == "Hi."),
            "{body}"
        );
    }
}

#[test]
fn a_long_cache_gives_every_breakpoint_the_long_lifetime_or_fails() {
    for api in Api::ALL {
        let provider = api.provider().cache(Cache::Long);
        let lifetime = match api {
            Api::Anthropic | Api::Bedrock => "1h",
            Api::Responses => "12h",
            _ => {
                assert!(
                    expect_invalid(provider.body(&build_request("P", "S", "C")))
                        .starts_with("`Cache::Long` cannot be sent")
                );
                continue;
            }
        };
        let body = build_body_json(&provider, &build_request("P", "S", "C"));
        assert_eq!(
            Vec::from_iter(find_breakpoints(&body).iter().map(|breakpoint| &breakpoint["ttl"])),
            [lifetime; 2]
        );
    }
}

#[test]
fn a_local_server_gets_one_system_message_containing_one_string() {
    let rendered = Rendered::from_parts("P \"1\"", "S", "C\n2");
    let body =
        build_body_json(&Api::Local.provider(), &Request::default().system(&rendered).user("Hi."));
    let expected = json!([{"role": "system", "content": rendered.to_string()}, {"role": "user", "content": "Hi."}]);
    assert_eq!(body["messages"], expected);
}

#[test]
fn only_models_known_to_take_breakpoints_get_them_by_default() {
    let openai = [
        ("gpt-5.6-sol", 2),
        ("gpt-5.10", 2),
        ("gpt-6-luna", 2),
        ("ft:gpt-6.1-sol:depot::a1", 2),
        ("gpt-5.5-2026-04-23", 0),
        ("gpt-5", 0),
        ("gpt-4o", 0),
        ("gpt-35-turbo", 0),
        ("gpt-oss-120b", 0),
        ("o4-mini", 0),
    ];
    let bedrock = [
        ("anthropic.claude-3-7-sonnet-20250219-v1:0", 2),
        ("arn:aws:bedrock:us-east-1:1:inference-profile/us.anthropic.claude-opus-5-5", 2),
        ("anthropic.claude-3-haiku-20240307-v1:0", 0),
        ("meta.llama3-70b-instruct-v1:0", 0),
    ];
    for (api, models) in
        [(Api::Chat, &openai[..]), (Api::Responses, &openai), (Api::Bedrock, &bedrock)]
    {
        for &(model, default_provider) in models {
            assert_eq!(count_breakpoints(&api.with_model(model)), default_provider, "{model}");
            assert_eq!(count_breakpoints(&api.with_model(model).cache(Cache::Short)), 2, "{model}");
        }
    }
}

#[test]
fn an_older_openai_model_gets_no_cache_options_either() {
    for provider in
        [Provider::openai_chat("gpt-4o"), Provider::openai_chat("gpt-4o").cache(Cache::Off)]
    {
        assert!(
            !build_body_text(&provider, &build_request("P", "S", "C")).contains("prompt_cache")
        );
    }
}

#[test]
fn cache_diff_names_the_first_difference() {
    let start = |request: Request| {
        request.tools([build_tool("b"), build_tool("c")]).assistant("Yes?").user("Where?")
    };
    let earlier = start(build_request("one\ntwo", "S", "C"));
    let diff = |request: Request| request.cache_diff(&earlier);
    let system = |tier, line| Some(CacheDiff::System { tier, line });
    let named = |name: &str| Some(CacheDiff::Tool(name.into()));

    assert_eq!(diff(earlier.clone()), None);
    assert_eq!(diff(earlier.clone().assistant("Here.").user("Thanks.").max_tokens(20)), None);
    assert_eq!(diff(start(build_request("one\nTWO", "s", "C"))), system(Tier::Prefix, 2));
    assert_eq!(diff(start(build_request("one\ntwo\nthree", "S", "C"))), system(Tier::Prefix, 3));
    assert_eq!(diff(start(build_request("one\ntwo", "s", "C"))), system(Tier::Session, 1));
    assert_eq!(diff(start(build_request("one\ntwo", "S", "c"))), system(Tier::Context, 1));
    assert_eq!(
        diff(earlier.clone().system("other").tools([
            build_tool("a"),
            build_tool("b"),
            build_tool("c")
        ])),
        named("a")
    );
    assert_eq!(diff(earlier.clone().tools([build_tool("c")])), named("b"));
    assert_eq!(
        diff(
            earlier
                .clone()
                .tools([build_tool("b"), Tool::new("c", "New.", json!({"type": "object"}))])
        ),
        named("c")
    );
    assert_eq!(diff(earlier.clone().tier(ModelTier::Fast)), Some(CacheDiff::Setting("tier")));
    assert_eq!(
        diff(earlier.clone().tool_choice(ToolChoice::None)),
        Some(CacheDiff::Setting("tool_choice"))
    );
    assert_eq!(
        diff(earlier.clone().json_schema(json!({}))),
        Some(CacheDiff::Setting("json_schema"))
    );

    let mut shortened = earlier.clone();
    shortened.messages.truncate(1);
    assert_eq!(diff(shortened.clone()), Some(CacheDiff::Turn(1)));
    let edited = diff(shortened.assistant("Yes?").user("When?")).unwrap();
    assert_eq!(edited.to_string(), "`messages[2]` was changed or removed");
}
