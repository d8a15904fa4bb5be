//! Paths, headers and models.

use prompt_runtime::{Completion, Conversation, Decoder, Error, ModelTier, Provider, Request};

use prompt_tests::mock_api::*;

#[test]
fn each_api_has_its_path() {
    let paths = Api::ALL.map(|api| api.with_model("m").path(&Request::default()));
    let chat = "/v1/chat/completions";
    assert_eq!(
        paths,
        [
            "/v1/messages",
            chat,
            "/v1/responses",
            "/v1beta/models/m:generateContent",
            "/model/m/converse",
            chat
        ]
    );
}

#[test]
fn a_models_name_stays_one_segment_of_the_path() {
    let path = |provider: Provider| provider.path(&Request::default());
    assert_eq!(
        path(Provider::bedrock("arn:aws:bedrock:eu:1:profile/a.b")),
        "/model/arn%3Aaws%3Abedrock%3Aeu%3A1%3Aprofile%2Fa.b/converse"
    );
    assert_eq!(
        path(Provider::gemini("../x?key=é#\r\n")),
        "/v1beta/models/..%2Fx%3Fkey%3D%C3%A9%23%0D%0A:generateContent"
    );
    assert_eq!(
        path(Provider::gemini("models/gemini-a")),
        "/v1beta/models/gemini-a:generateContent"
    );
    for model in ["", " ", ".."] {
        assert!(
            expect_invalid(Provider::bedrock(model).body(&Request::default().user("Hi.")))
                .ends_with("is not a valid model name")
        );
    }
}

#[test]
fn a_tier_with_no_model_uses_the_constructors() {
    let provider = Provider::anthropic("a").model(ModelTier::Fast, "b");
    let model = |tier| build_body_json(&provider, &Request::new(tier).user("Hi."))["model"].clone();
    assert_eq!(
        [ModelTier::Fast, ModelTier::Balanced, ModelTier::Strong].map(model),
        ["b", "a", "a"]
    );
}

#[test]
fn a_header_replaces_the_one_of_its_name() {
    let provider = Provider::anthropic("a");
    assert_eq!(
        Vec::from_iter(provider.headers()),
        [("content-type", "application/json"), ("anthropic-version", "2026-10-21")]
    );
    let provider = provider.header("Anthropic-Version", "2023-06-01").header("anthropic-beta", "b");
    assert_eq!(
        Vec::from_iter(provider.headers().skip(1)),
        [("anthropic-version", "2023-06-01"), ("anthropic-beta", "b")]
    );
}

#[test]
fn a_header_cannot_inject_another_or_leak_its_value() {
    for (name, value) in
        [("x-note", "hunter2\r\nx-admin: 1"), ("x note", "hunter2"), ("", "hunter2")]
    {
        let provider = Provider::local("a").header(name, value);
        assert_eq!(provider.headers().count(), 1);
        let message = expect_invalid(provider.body(&Request::default().user("Hi.")));
        assert!(message.contains("header") && !message.contains("hunter2"), "{message}");
    }
    assert!(
        !format!("{:?}", Provider::local("a").header("authorization", "hunter2"))
            .contains("hunter2")
    );
}

/// It is enough that this compiles.
const _: fn() = || {
    fn assert_send_sync<T: Send + Sync + 'static>() {}
    assert_send_sync::<(Provider, Request, Completion, Decoder, Conversation, Error)>();
};
