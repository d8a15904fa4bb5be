//! URLs and headers. No test here opens a connection.

use prompt_runtime::{Provider, Request};
use serde_json::json;

use prompt_tests::mock_api::*;

fn build_request() -> Request {
    Request::default().user("Hi.")
}

#[test]
fn each_api_has_a_default_url_and_a_key_header() {
    let expected = [
        ("https://api.anthropic.com/v1/messages", "x-api-key", "SECRET"),
        ("https://api.openai.com/v1/chat/completions", "authorization", "Bearer SECRET"),
        ("https://api.openai.com/v1/responses", "authorization", "Bearer SECRET"),
        (
            "https://generativelanguage.googleapis.com/v1beta/models/m:generateContent",
            "x-goog-api-key",
            "SECRET",
        ),
        (
            "https://bedrock-runtime.us-east-1.amazonaws.com/model/m/converse",
            "authorization",
            "Bearer SECRET",
        ),
        ("http://127.0.0.1:8080/v1/chat/completions", "authorization", "Bearer SECRET"),
    ];
    for (api, (url, name, value)) in Api::ALL.into_iter().zip(expected) {
        let provider = api.with_model("m").api_key("SECRET\n").header("x-token", "SECRET");
        let request = provider.build_http_request(&build_request()).unwrap();
        assert_eq!((request.method().as_str(), &*request.uri().to_string()), ("POST", url));
        assert_eq!(request.headers()[name], value);
        assert_eq!(request.headers()["content-type"], "application/json");
        assert_eq!(*request.body(), provider.body(&build_request()).unwrap());
        assert!(!format!("{request:?} {provider:?}").contains("SECRET"));
    }
}

#[test]
fn a_base_url_works_as_its_documentation_prints_it() {
    let cases = [
        (Api::Chat, "/api/v1", "/api/v1/chat/completions"),
        (Api::Chat, "/api/paas/v4/", "/api/paas/v4/chat/completions"),
        (Api::Chat, "/v1beta/openai/", "/v1beta/openai/chat/completions"),
        (Api::Chat, "/v1/chat/completions", "/v1/chat/completions"),
        (
            Api::Chat,
            "/openai/deployments/d?api-version=1",
            "/openai/deployments/d/chat/completions?api-version=1",
        ),
        (Api::Local, "", "/v1/chat/completions"),
        (Api::Responses, "/openai/v1/", "/openai/v1/responses"),
        (Api::Anthropic, "/anthropic", "/anthropic/v1/messages"),
        (Api::Anthropic, "/v1", "/v1/messages"),
        (Api::Gemini, "/v1beta?a=1", "/v1beta/models/m:streamGenerateContent?alt=sse&a=1"),
        (
            Api::Gemini,
            "/v1/projects/p/locations/l/publishers/google",
            "/v1/projects/p/locations/l/publishers/google/models/m:streamGenerateContent?alt=sse",
        ),
        (Api::Bedrock, "/proxy", "/proxy/model/m/converse-stream"),
    ];
    for (api, base, expected) in cases {
        let provider = api.with_model("m").base_url(format!("https://example.com{base}"));
        let request = provider.build_http_request(&build_request().stream()).unwrap();
        assert_eq!(request.uri().to_string(), format!("https://example.com{expected}"));
    }
}

#[test]
fn an_invalid_url_or_key_is_an_error_that_does_not_contain_it() {
    let providers = [
        Provider::local("m").base_url("example.com/SECRET"),
        Provider::local("m").base_url("localhost:11434"),
        Provider::local("m").base_url("https://exa mple.com/SECRET"),
        Provider::local("m").api_key("SECRET\r\nx-other: 1"),
        Provider::local("m").api_key(" "),
    ];
    for provider in providers {
        let message = expect_invalid(provider.build_http_request(&build_request()));
        assert!(!format!("{message} {provider:?}").contains("SECRET"), "{message}");
    }
}

#[test]
fn a_bedrock_request_stays_in_the_region_of_its_model() {
    let arn = Provider::bedrock("arn:aws:bedrock:eu-west-1:1:application-inference-profile/a");
    let request = arn.build_http_request(&build_request()).unwrap();
    assert_eq!(request.uri().host(), Some("bedrock-runtime.eu-west-1.amazonaws.com"));
    let european = Provider::bedrock("eu.anthropic.claude-opus-5");
    assert!(
        expect_invalid(european.build_http_request(&build_request())).contains("needs a region")
    );
}

#[test]
fn a_beta_form_is_sent_only_with_its_header() {
    let provider = Provider::anthropic("claude-opus-5-6");
    assert_eq!(build_body_json(&provider, &build_request()).get("thinking"), None);
    for provider in [
        provider.clone().header("anthropic-beta", "own").enable_beta_features(),
        provider.enable_beta_features().header("Anthropic-Beta", "own"),
    ] {
        let request = provider.build_http_request(&build_request()).unwrap();
        assert_eq!(
            request.headers()["anthropic-beta"],
            "own,thinking-binding-controls-2026-08-01,inline-tools-2026-09-15"
        );
        let thinking = &build_body_json(&provider, &build_request())["thinking"];
        assert_eq!(thinking["block_binding"], json!({"prefix_mismatch_behavior": "drop_block"}));
    }
}
