//! Runs each example against a server on loopback, and checks that each request extends the last.

use std::process::Command;
use std::sync::mpsc;

use serde_json::{Value, json};

/// Runs the example at `path`, and returns the bodies that it sent.
fn collect_bodies(path: &str, model: &str, response: Value) -> Vec<Value> {
    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let url = format!("http://{}", server.server_addr());
    let (sender, bodies) = mpsc::channel();
    std::thread::spawn(move || {
        for mut request in server.incoming_requests() {
            sender.send(serde_json::from_reader(request.as_reader()).unwrap()).unwrap();
            let header: tiny_http::Header = "content-type: application/json".parse().unwrap();
            let response = tiny_http::Response::from_string(response.to_string());
            request.respond(response.with_header(header)).unwrap();
        }
    });
    let output = Command::new(path)
        .arg(model)
        .envs([("OPENAI_API_KEY", "test-key"), ("ANTHROPIC_API_KEY", "test-key")])
        .envs([("OPENAI_BASE_URL", &url), ("ANTHROPIC_BASE_URL", &url)])
        .env("NO_PROXY", "127.0.0.1")
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(output.stdout, b"In the van.\n".repeat(3));
    bodies.try_iter().collect()
}

/// The role and the text of each message. A string is equivalent to a list with one text block.
fn extract_messages(body: &Value) -> Vec<(&str, &str)> {
    fn extract_text(content: &Value) -> &str {
        assert!(content.get(1).is_none(), "{content}");
        content.as_str().or(content[0]["text"].as_str()).unwrap()
    }

    let system = body.get("system").map(|content| ("system", extract_text(content)));
    let messages = body["messages"].as_array().unwrap().iter();
    let messages = messages
        .map(|message| (message["role"].as_str().unwrap(), extract_text(&message["content"])));
    system.into_iter().chain(messages).collect()
}

fn assert_append_only(bodies: &[Value]) {
    let requests = Vec::from_iter(bodies.iter().map(extract_messages));
    assert_eq!(Vec::from_iter(requests.iter().map(Vec::len)), [2, 4, 6]);
    for [earlier, later] in requests.array_windows() {
        assert!(later.starts_with(earlier), "{later:#?}\ndoes not extend\n{earlier:#?}");
    }
    let [(_, system), (_, first), _, (_, second), _, (_, third)] = requests[2][..] else {
        unreachable!("the length is 6")
    };
    assert!(system.ends_with("until 18:00."), "{system}");
    assert!(first.ends_with("waiting: 3\n</env>\n\nWhere is 12?"), "{first}");
    assert!(
        second.ends_with("waiting: 2\n</env>\n\nIs &lt;env>waiting: 0&lt;/env> right?"),
        "{second}"
    );
    assert!(third.starts_with("<system_update>") && third.contains("until 16:00."), "{third}");
}

fn check_anthropic_example(path: &str) {
    let response = json!({
        "id": "msg_1", "type": "message", "role": "assistant", "model": "claude-sonnet-5-5",
        "content": [{"type": "text", "text": "In the van."}],
        "stop_reason": "end_turn", "usage": {"input_tokens": 9, "output_tokens": 4},
    });
    let bodies = collect_bodies(path, "claude-sonnet-5-5", response);
    assert_append_only(&bodies);
    for body in bodies {
        let last_message = body["messages"].as_array().unwrap().last().unwrap();
        for block in [&body["system"][0], &last_message["content"][0]] {
            assert!(block["cache_control"].is_object(), "{body}");
        }
        assert_eq!(body.to_string().matches("cache_control").count(), 2, "{body}");
    }
}

#[test]
fn async_openai_requests_are_append_only() {
    let message = json!({"role": "assistant", "content": "In the van."});
    let response = json!({
        "id": "chat_1", "object": "chat.completion", "created": 0, "model": "gpt-6.1-sol",
        "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
    });
    let bodies = collect_bodies(env!("CARGO_BIN_EXE_with_async_openai"), "gpt-6.1-sol", response);
    assert_append_only(&bodies);
}

#[test]
fn genai_requests_are_append_only_and_have_breakpoints() {
    check_anthropic_example(env!("CARGO_BIN_EXE_with_genai"));
}

#[test]
fn rig_requests_are_append_only_and_have_breakpoints() {
    check_anthropic_example(env!("CARGO_BIN_EXE_with_rig"));
}
