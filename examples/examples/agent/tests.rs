//! Runs the agent offline, against a scripted server on loopback and, with `--ignored`, against a real one.

use std::fs;
use std::sync::mpsc;

use prompt_runtime::Completion;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::directory::{LIST_FILES, READ_FILE};

/// A directory `notes` for the agent, with a secret beside it and one hidden in it.
fn create_workspace() -> TempDir {
    let root = TempDir::new().unwrap();
    fs::create_dir_all(root.path().join("notes/old")).unwrap();
    for (path, text) in [
        ("secret.txt", "SECRET"),
        ("notes/.env", "SECRET"),
        ("notes/README.md", "The van leaves at nine."),
    ] {
        fs::write(root.path().join(path), text).unwrap();
    }
    root
}

/// Runs with `--directory` and `--save` inside `root`, and returns the result and the output.
fn run_agent(root: &TempDir, flags: &[&str]) -> (Result<()>, String) {
    let [directory, file] =
        ["notes", "chat.json"].map(|name| root.path().join(name).display().to_string());
    let arguments = Arguments::parse_from(
        [&["agent", "--directory", &directory, "--save", &file], flags].concat(),
    );
    let mut output = Vec::new();
    let result = run(
        &arguments,
        |name| (name == "OPENAI_API_KEY").then(|| "test-key\n".into()),
        &mut output,
    );
    (result, String::from_utf8(output).unwrap())
}

/// Sends the next response for each request, and forwards its API key and body to the receiver.
fn start_server(responses: Vec<(u16, String)>) -> (String, mpsc::Receiver<(String, String)>) {
    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let url = format!("http://{}/v1/", server.server_addr());
    let (sender, received) = mpsc::channel();
    std::thread::spawn(move || {
        for (status, body) in responses {
            let mut request = server.recv().unwrap();
            assert_eq!(request.url(), "/v1/chat/completions");
            let key = request.headers().iter().find(|header| header.field.equiv("authorization"));
            let key = key.map(|header| header.value.to_string()).unwrap_or_default();
            sender.send((key, io::read_to_string(request.as_reader()).unwrap())).unwrap();
            let response = tiny_http::Response::from_string(body).with_status_code(status);
            request
                .respond(
                    response.with_header("retry-after: 0".parse::<tiny_http::Header>().unwrap()),
                )
                .unwrap();
        }
    });
    (url, received)
}

fn stream_response(delta: Value) -> (u16, String) {
    let usage = json!({"prompt_tokens": 1250, "prompt_tokens_details": {"cached_tokens": 1247}, "completion_tokens": 42});
    let events = [
        json!({"choices": [{"delta": delta}]}),
        json!({"choices": [{"finish_reason": "stop"}], "usage": usage}),
    ];
    (200, format!("data: {}\n\ndata: {}\n\ndata: [DONE]\n\n", events[0], events[1]))
}

fn tool_call_response(calls: &[(&str, &str)]) -> (u16, String) {
    let call = |(index, (name, arguments))| json!({"index": index, "function": {"name": name, "arguments": arguments}});
    stream_response(
        json!({"tool_calls": Vec::from_iter(calls.iter().copied().enumerate().map(call))}),
    )
}

fn error_response(status: u16, message: &str) -> (u16, String) {
    (status, json!({"error": {"message": message}}).to_string())
}

#[test]
fn offline_mode_prints_a_notice_and_reads_a_file() {
    let (result, output) = run_agent(&create_workspace(), &["When?"]);
    result.unwrap();
    assert!(
        output.starts_with("Running offline")
            && output.contains("The van leaves at nine.\n[turn 3] in=0"),
        "{output}"
    );
}

#[test]
fn runs_tools_and_retries_after_a_429_and_a_truncated_stream() {
    let answer = stream_response(json!({"content": "At nine."}));
    let truncated = (200, answer.1[..answer.1.len() / 2].to_owned());
    let first = tool_call_response(&[
        (LIST_FILES, ""),
        (READ_FILE, r#"{"path":"README.md"}"#),
        (READ_FILE, r#"{"path":"../secret.txt"}"#),
    ]);
    let (url, received) =
        start_server(vec![first, error_response(429, "Slow down."), truncated, answer]);

    let (result, output) = run_agent(
        &create_workspace(),
        &["--provider", "openai-chat", "--model", "a", "--url", &url, "When?"],
    );
    result.unwrap();
    let expected = r#"[turn 1] in=3 cache_read=1247 cache_create=0 out=42
> list_files {}
> read_file {"path":"README.md"}
> read_file {"path":"../secret.txt"}

[retrying: rate limited (status 429): Slow down.]
At nine.
[retrying: incomplete response: the stream stopped before its last event]
At nine.
[turn 2] in=3 cache_read=1247 cache_create=0 out=42
"#;
    assert_eq!(output, expected);

    let (keys, bodies): (Vec<String>, Vec<String>) = received.iter().unzip();
    assert_eq!(keys, ["Bearer test-key"; 4]);
    assert!(
        bodies[1].starts_with(bodies[0].trim_end_matches("]}")),
        "the second body extends the first"
    );
    assert!(bodies[1] == bodies[2] && bodies[2] == bodies[3], "a retry sends the same bytes");
    assert!(
        bodies[1].contains(r"README.md\nold/") && bodies[1].contains("The van leaves at nine.")
    );
    assert!(bodies[1].contains("The tool failed.") && !bodies[1].contains("SECRET"));
}

#[test]
fn resumes_after_an_error_and_accepts_a_second_question() {
    let root = create_workspace();
    let answer = |text: &str| stream_response(json!({"content": text}));
    let (url, received) = start_server(vec![
        tool_call_response(&[(LIST_FILES, "{}")]),
        error_response(401, "Bad key."),
        answer("At nine."),
        answer("By van."),
    ]);

    let error = run_agent(&root, &["--url", &url, "When?"]).0.unwrap_err();
    assert_eq!(error.to_string(), "the provider rejected the request (status 401): Bad key.");
    assert!(run_agent(&root, &["--url", &url]).1.starts_with("At nine.\n[turn 2]"));
    assert_eq!(
        run_agent(&root, &["--url", &url]).0.unwrap_err().to_string(),
        "there is no question to answer"
    );
    assert!(run_agent(&root, &["--url", &url, "How?"]).1.starts_with("By van.\n[turn 3]"));

    let (keys, bodies): (Vec<String>, Vec<String>) = received.iter().unzip();
    assert_eq!(keys, [""; 4], "another provider's API key is not sent");
    assert!(bodies[3].starts_with(bodies[2].trim_end_matches("]}")) && bodies[3].contains("When?"));
}

fn load_conversation(root: &TempDir) -> Conversation {
    serde_json::from_slice(&fs::read(root.path().join("chat.json")).unwrap()).unwrap()
}

fn assert_append_only(bodies: &[String]) {
    for [earlier, later] in bodies.array_windows() {
        assert!(later.starts_with(earlier.trim_end_matches("]}")), "{earlier}\n{later}");
    }
}

#[test]
fn leaves_plan_mode_without_a_cache_break_also_after_resuming() {
    let root = create_workspace();
    let read = || tool_call_response(&[(READ_FILE, r#"{"path":"README.md"}"#)]);
    let (url, received) = start_server(vec![
        read(),
        error_response(401, "Bad key."),
        tool_call_response(&[(SUBMIT_PLAN, r#"{"plan":"Read README.md."}"#)]),
        read(),
        stream_response(json!({"content": "At nine."})),
    ]);
    run_agent(&root, &["--url", &url, "--plan", "When?"]).0.unwrap_err();
    run_agent(&root, &["--url", &url]).0.unwrap();

    let bodies = Vec::from_iter(received.iter().map(|(_, body)| body));
    assert!(bodies[0].contains("Do not answer yet.") && !bodies[0].contains("Answer in a few"));
    assert!(bodies[2].contains("`read_file` is not available now."));
    assert!(!bodies[2].contains("Answer in a few") && bodies[3].contains("Answer in a few"));
    assert!(bodies[4].contains("The van leaves at nine."));
    // The second request failed, so its open turn could change.
    assert_append_only(&[&bodies[..1], &bodies[2..]].concat());
    assert_eq!(load_conversation(&root).breaks(), []);
}

#[test]
fn offline_mode_submits_a_plan() {
    let (result, output) = run_agent(&create_workspace(), &["--plan", "When?"]);
    result.unwrap();
    assert!(output.contains("> submit_plan") && output.contains("at nine.\n[turn 4]"), "{output}");
}

#[test]
fn recovers_from_a_context_overflow_until_nothing_is_left_to_remove() {
    let root = create_workspace();
    fs::write(root.path().join("notes/long.txt"), "LONG ".repeat(2000)).unwrap();
    let overflow = || error_response(400, "This model's maximum context length is 8192 tokens.");
    let (url, received) = start_server(vec![
        tool_call_response(&[(READ_FILE, r#"{"path":"long.txt"}"#)]),
        overflow(),
        tool_call_response(&[(READ_FILE, r#"{"path":"README.md"}"#)]),
        stream_response(json!({"content": "At nine."})),
        overflow(),
        stream_response(json!({"content": "By van."})),
        overflow(),
    ]);

    let (result, output) = run_agent(&root, &["--url", &url, "When?"]);
    result.unwrap();
    assert!(output.contains("[context overflow: dropped the result of read_file]"), "{output}");
    assert_eq!(load_conversation(&root).breaks(), []);
    let (result, output) = run_agent(&root, &["--url", &url, "How?"]);
    result.unwrap();
    assert!(output.starts_with("[context overflow: cleared the earlier tool results]\nBy van."));
    assert!(overflow::is_overflow(&run_agent(&root, &["--url", &url, "Why?"]).0.unwrap_err()));

    let bodies = Vec::from_iter(received.iter().map(|(_, body)| body));
    assert!(bodies[1].contains("LONG") && !bodies[2].contains("LONG"));
    assert_append_only(&[&bodies[..1], &bodies[2..5]].concat());
    assert!(bodies[4].contains("The van leaves") && !bodies[5].contains("The van leaves"));
}

#[test]
fn a_corrupt_file_is_reported_and_not_modified() {
    let root = create_workspace();
    fs::write(root.path().join("chat.json"), "{").unwrap();
    assert!(
        run_agent(&root, &["When?"]).0.unwrap_err().to_string().starts_with("cannot resume from")
    );
    assert_eq!(fs::read_to_string(root.path().join("chat.json")).unwrap(), "{");
}

fn call_tool(root: &TempDir, tool: &str, arguments: Value) -> Result<String> {
    Directory::open(&root.path().join("notes"))?
        .run_tool(&Completion::new("").tool_call("a", tool, arguments).tool_calls[0])
}

#[cfg(unix)]
#[test]
fn paths_outside_the_directory_and_hidden_files_are_rejected() {
    let root = create_workspace();
    let secret = root.path().join("secret.txt").display().to_string();
    for (link, target) in [
        ("up", ".."),
        ("relative", "../secret.txt"),
        ("absolute", &secret),
        ("env", ".env"),
        ("inside", "README.md"),
    ] {
        std::os::unix::fs::symlink(target, root.path().join("notes").join(link)).unwrap();
    }
    for path in [
        "../secret.txt",
        "old/../../secret.txt",
        &secret,
        "up/secret.txt",
        "relative",
        "absolute",
        ".env",
        "old/../.env",
        "env",
        "old",
    ] {
        assert!(call_tool(&root, READ_FILE, json!({"path": path})).is_err(), "{path}");
    }
    for path in ["..", "old/../..", "up", &root.path().display().to_string()] {
        assert!(call_tool(&root, LIST_FILES, json!({"path": path})).is_err(), "{path}");
    }
    for path in ["inside", "old/../README.md", "./README.md"] {
        assert_eq!(
            call_tool(&root, READ_FILE, json!({"path": path})).unwrap(),
            "The van leaves at nine."
        );
    }
}

#[test]
fn a_long_file_is_paginated_at_char_boundaries() {
    let root = create_workspace();
    let text = "荷物".repeat(4000);
    fs::write(root.path().join("notes/long.txt"), &text).unwrap();
    let first = call_tool(&root, READ_FILE, json!({"path": "long.txt"})).unwrap();
    let first = first.strip_suffix("\n[more from offset 16383]").unwrap();
    assert_eq!(
        first.to_owned()
            + &call_tool(&root, READ_FILE, json!({"path": "long.txt", "offset": 16383})).unwrap(),
        text
    );
}

#[test]
#[ignore = "needs a server, with its URL in PROMPT_TEST_SERVER"]
fn against_a_real_server_a_resumed_conversation_is_read_from_the_cache() {
    let root = create_workspace();
    let url = std::env::var("PROMPT_TEST_SERVER").unwrap();
    let [_, second] = ["Say hello.", "Say goodbye."].map(|question| {
        let (result, output) = run_agent(&root, &["--url", &url, "--max-tokens", "24", question]);
        result.unwrap();
        output
    });
    let cached = second
        .split_once("cache_read=")
        .and_then(|(_, rest)| rest.split(' ').next()?.parse::<u32>().ok());
    assert!(cached.unwrap() > 100, "{second}");
}
