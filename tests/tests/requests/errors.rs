//! Responses that are errors.

use prompt_runtime::ErrorKind::{self, *};
use prompt_runtime::{Error, Request};
use serde_json::json;

use prompt_tests::mock_api::*;

/// Asserts that the bytes produce the same error with and without a decoder.
#[track_caller]
fn read_error(api: Api, status: u16, response: &[u8]) -> Error {
    let error = api.provider().completion(&Request::default(), status, response).unwrap_err();
    assert_eq!(
        api.provider().completion(&Request::default().stream(), status, response),
        Err(error.clone())
    );
    error
}

#[test]
fn each_providers_errors_have_a_kind_and_keep_their_message() {
    let anthropic =
        |kind: &str| json!({"type": "error", "error": {"type": kind, "message": "MESSAGE"}});
    let openai = |code: &str| json!({"error": {"message": "MESSAGE", "type": "invalid_request_error", "param": null, "code": code}});
    let gemini = |code: u16, status: &str| json!({"error": {"code": code, "message": "MESSAGE", "status": status}});
    let cases: [(Api, u16, _, &str, ErrorKind); 19] = [
        (Api::Anthropic, 429, anthropic("rate_limit_error"), "Slow down.", RateLimited),
        (Api::Anthropic, 529, anthropic("overloaded_error"), "Overloaded", Overloaded),
        (Api::Anthropic, 200, anthropic("overloaded_error"), "Overloaded", Overloaded),
        (
            Api::Anthropic,
            400,
            anthropic("invalid_request_error"),
            "prompt is too long: 9 tokens > 8 maximum",
            ContextOverflow,
        ),
        (Api::Anthropic, 413, anthropic("request_too_large"), "Too many bytes.", ContextOverflow),
        (Api::Anthropic, 401, anthropic("authentication_error"), "invalid x-api-key", Rejected),
        (Api::Chat, 400, openai("context_length_exceeded"), "Shorten it.", ContextOverflow),
        (Api::Chat, 429, openai("insufficient_quota"), "Check your plan.", Rejected),
        (
            Api::Chat,
            200,
            json!({"error": {"code": 502, "message": "MESSAGE"}}),
            "Upstream failed.",
            Overloaded,
        ),
        (Api::Responses, 429, openai("rate_limit_exceeded"), "Slow down.", RateLimited),
        (
            Api::Responses,
            200,
            json!({"status": "failed", "output": [], "error": {"code": "server_error", "message": "MESSAGE"}}),
            "Sorry.",
            Overloaded,
        ),
        (Api::Gemini, 429, json!([gemini(429, "RESOURCE_EXHAUSTED")]), "Quota.", RateLimited),
        (Api::Gemini, 200, gemini(503, "UNAVAILABLE"), "Busy.", Overloaded),
        (
            Api::Gemini,
            400,
            gemini(400, "INVALID_ARGUMENT"),
            "The input token count (9) exceeds the maximum number of tokens allowed (8).",
            ContextOverflow,
        ),
        (
            Api::Bedrock,
            429,
            json!({"message": "MESSAGE"}),
            "Too many tokens, please wait.",
            RateLimited,
        ),
        (
            Api::Bedrock,
            400,
            json!({"message": "MESSAGE"}),
            "Input is too long for requested model.",
            ContextOverflow,
        ),
        (Api::Bedrock, 403, json!({"Message": "MESSAGE"}), "Not authorized.", Rejected),
        (Api::Local, 404, json!({"error": "MESSAGE"}), "model not found", Rejected),
        (
            Api::Local,
            400,
            json!({"object": "error", "message": "MESSAGE", "code": 400}),
            "This model's maximum context length is 8.",
            ContextOverflow,
        ),
    ];
    for (api, status, response, message, kind) in cases {
        let error =
            read_error(api, status, response.to_string().replace("MESSAGE", message).as_bytes());
        assert_eq!((error.kind(), error.message()), (kind, message), "{api:?} {status}");
        assert_eq!(error.status(), Some(status).filter(|status| *status != 200));
    }
}

#[test]
fn a_proxys_page_is_quoted_briefly() {
    let page = format!("<html>\r\n<title>Bad Gateway</title>\r\n{}</html>", "é".repeat(5000));
    for api in Api::ALL {
        for (status, kind) in
            [(502, Overloaded), (403, Rejected), (302, Rejected), (200, Malformed)]
        {
            let error = read_error(api, status, page.as_bytes());
            assert_eq!(error.kind(), kind);
            assert!(
                error.message().contains("<html> <title>Bad Gateway</title>")
                    && error.message().len() < 400,
                "{error}"
            );
        }
        assert_eq!(
            read_error(api, 503, b"").to_string(),
            "the provider is overloaded or failed (status 503): (an empty body)"
        );
    }
}

#[test]
fn a_response_truncated_anywhere_is_incomplete() {
    for api in Api::ALL {
        let response = MockResponse::text("荷物 \"12\"")
            .thinking("Hmm.")
            .call("a", "find", r#"{"n":-1.5e3,"b":true}"#)
            .to_body(api);
        for truncated in 0..response.len() {
            assert_eq!(
                read_error(api, 200, &response[..truncated]).kind(),
                Incomplete,
                "{api:?} at {truncated}"
            );
        }
    }
}

#[test]
fn another_apis_response_is_malformed() {
    for (api, other) in Api::ALL.into_iter().zip(Api::ALL.into_iter().cycle().skip(3)) {
        let error = read_error(api, 200, &MockResponse::text("Hi.").to_body(other));
        assert!(
            error.to_string().starts_with("malformed response: not a response from "),
            "{error}"
        );
    }
}

#[test]
fn json_may_nest_100_deep_and_no_more() {
    let response = |depth: usize| {
        let nested = "[".repeat(depth - 1) + &"]".repeat(depth - 1);
        let text = json!("[{\\\"".repeat(200));
        format!(
            r#"{{"content":[{{"type":"text","text":{text}}}],"stop_reason":"end_turn","x":{nested}}}"#
        )
    };
    assert!(
        Api::Anthropic
            .provider()
            .completion(&Request::default(), 200, response(100).as_bytes())
            .is_ok()
    );
    for depth in [101, 1_000_000] {
        assert_eq!(
            read_error(Api::Anthropic, 200, response(depth).as_bytes()).message(),
            "its JSON nests deeper than the limit of 100"
        );
        let event = format!("data: {}\n\n", response(depth));
        let error = Api::Anthropic
            .provider()
            .decoder(&Request::default(), 200)
            .feed(event.as_bytes())
            .unwrap_err();
        assert_eq!(error.message(), "its JSON nests deeper than the limit of 100");
    }
}

#[test]
fn a_response_exceeding_64_mib_is_rejected() {
    let response = vec![b'a'; (64 << 20) + 1];
    for api in Api::ALL {
        assert_eq!(
            read_error(api, 200, &response).to_string(),
            "malformed response: it exceeds the limit of 64 MiB"
        );
    }
    // The limit applies to a stream's total size, even if none of its events is retained.
    let mut decoder = Api::Chat.provider().decoder(&Request::default(), 200);
    let comment = format!(":{}\n", "a".repeat((1 << 20) - 2));
    assert_eq!((0..).position(|_| decoder.feed(comment.as_bytes()).is_err()), Some(64));
}
