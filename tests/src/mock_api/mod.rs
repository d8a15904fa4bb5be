//! Mock provider responses and helpers for the request and conversation tests.

pub mod apis;
pub mod cache_view;
pub mod response;

use std::path::PathBuf;

use prompt_runtime::{Completion, Error, ErrorKind, Provider, Request, Tool};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

pub use self::apis::Api;
pub use self::cache_view::CacheView;
pub use self::response::{FinishReason, MockResponse};

pub fn build_body_text(provider: &Provider, request: &Request) -> String {
    String::from_utf8(provider.body(request).unwrap()).unwrap()
}

/// The keys are sorted, also with serde_json's `preserve_order`.
pub fn build_body_json(provider: &Provider, request: &Request) -> Value {
    let mut body: Value = serde_json::from_str(&build_body_text(provider, request)).unwrap();
    body.sort_all_objects();
    body
}

/// Asserts that `result` is an `Invalid` error, and returns its message.
#[track_caller]
pub fn expect_invalid<T>(result: Result<T, Error>) -> String {
    let error = result.err().expect("an error");
    assert_eq!(error.kind(), ErrorKind::Invalid, "{error}");
    error.to_string()
}

/// Parses a successful, non-streaming response.
#[track_caller]
pub fn parse_response(provider: &Provider, response: &Value) -> Completion {
    provider.completion(&Request::default(), 200, response.to_string().as_bytes()).unwrap()
}

/// Formats `events` as server-sent events.
pub fn format_events(events: &[Value]) -> String {
    events.iter().map(|event| format!("data: {event}\n\n")).collect()
}

pub fn build_tool(name: &str) -> Tool {
    let schema = json!({"type": "object", "properties": {"number": {"type": "integer"}}});
    Tool::new(name, "Looks it up.", schema)
}

pub fn seeded_config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(12), failure_persistence: None, ..Config::default() }
}

/// Saves `body` for `.ci/requests`, which validates it against the provider's SDK.
pub fn save_for_sdk_check(api: Api, name: &str, body: &str) {
    let Some(root) = std::env::var_os("PROMPT_TEST_BODIES") else { return };
    let output_directory = PathBuf::from(root).join(api.sdk());
    std::fs::create_dir_all(&output_directory).unwrap();
    std::fs::write(output_directory.join(format!("{api:?}-{name}.json")), body).unwrap();
}

/// Every value under this key, at any depth.
pub fn find_all<'a>(value: &'a Value, key: &str) -> Vec<&'a Value> {
    match value {
        Value::Array(items) => items.iter().flat_map(|item| find_all(item, key)).collect(),
        Value::Object(members) => {
            let nested = members.values().flat_map(|member| find_all(member, key));
            members.get(key).into_iter().chain(nested).collect()
        }
        _ => Vec::new(),
    }
}

pub const BREAKPOINT_KEYS: [&str; 3] = ["cache_control", "prompt_cache_breakpoint", "cachePoint"];

pub fn find_breakpoints(body: &Value) -> Vec<&Value> {
    BREAKPOINT_KEYS.iter().flat_map(|key| find_all(body, key)).collect()
}
