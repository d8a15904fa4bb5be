//! Documents, images, and what may follow a tool result.

use prompt_runtime::{
    Cache, Completion, Conversation, Part, PartView, Provider, Rendered, Request, Turn,
};
use serde_json::{Value, json};

use prompt_tests::mock_api::*;

const CONTEXT: &str = "<env>day: 1</env>";

fn build_pdf() -> Part {
    Part::document("application/pdf", b"%PDF")
}

/// Returns a conversation whose one call has the result `content`.
fn start_tool_loop(content: Vec<Part>) -> Conversation {
    let mut chat = Conversation::new("You are a clerk.").tools([build_tool("find")]);
    chat.user("Where is 12?");
    chat.push(&Completion::new("").tool_call("a", "find", "{}")).unwrap();
    chat.tool_result("a", content).unwrap();
    chat
}

fn build_history(api: Api, model: &str, chat: &Conversation, name: &str) -> Vec<Value> {
    let body = build_body_json(&api.with_model(model).cache(Cache::Off), &chat.request().unwrap());
    save_for_sdk_check(api, name, &body.to_string());
    body[api.history_key()].as_array().unwrap().clone()
}

#[test]
fn a_context_is_appended_to_the_last_result() {
    let mut chat = start_tool_loop(vec![Part::text("In the van.")]);
    chat.context(&Rendered::from_parts("", "", CONTEXT));
    let joined = format!("In the van.\n\n{CONTEXT}");
    for api in Api::ALL {
        let (pointer, expected) = match api {
            Api::Anthropic => ("/content/0/content/1/text", CONTEXT),
            Api::Chat => ("/content/1/text", CONTEXT),
            Api::Responses => ("/output/1/text", CONTEXT),
            Api::Gemini => ("/parts/0/functionResponse/response/output", &*joined),
            Api::Bedrock => ("/content/0/toolResult/content/1/text", CONTEXT),
            Api::Local => ("/content", &*joined),
        };
        let history = build_history(api, api.get_default_model(), &chat, "context_in_result");
        assert_eq!(history.last().unwrap().pointer(pointer), Some(&json!(expected)), "{api:?}");
        assert_eq!(json!(history).to_string().matches("day: 1").count(), 1);
    }
    let history = build_history(Api::Anthropic, "model-a", &chat, "context_after_result");
    assert_eq!(history[2]["content"][1]["text"], CONTEXT);
}

#[test]
fn content_after_results_is_a_separate_message_where_required() {
    let mut chat = start_tool_loop(vec![Part::text("In the van.")]);
    chat.user("Quickly.");
    let gemini = build_history(Api::Gemini, "gemini-3.8-flash", &chat, "text_after_result");
    assert_eq!(gemini[3], json!({"role": "user", "parts": [{"text": "Quickly."}]}));
    let llama = build_history(Api::Bedrock, "us.meta.llama4-maverick", &chat, "text_after_result");
    assert_eq!(
        (&llama[3]["role"], &llama[4]["content"]),
        (&json!("assistant"), &json!([{"text": "Quickly."}]))
    );
    assert_eq!(
        build_history(Api::Bedrock, "anthropic.claude-sonnet-5", &chat, "text_beside_result").len(),
        3
    );
    chat.user(build_pdf());
    assert_eq!(
        build_history(Api::Bedrock, "anthropic.claude-sonnet-5", &chat, "document_after_result")
            .len(),
        5
    );
}

#[test]
fn media_leaves_a_result_that_cannot_contain_it() {
    let chat = start_tool_loop(vec![Part::image("image/png", b"\x89PNG")]);
    let gemini = build_history(Api::Gemini, "gemini-2.5-flash", &chat, "moved_media");
    assert_eq!(
        (find_all(&gemini[2], "inlineData").len(), find_all(&gemini[3], "inlineData").len()),
        (0, 1)
    );
    let bedrock = build_history(Api::Bedrock, "us.openai.gpt-6-sol", &chat, "moved_media");
    assert_eq!(
        bedrock[2]["content"][0]["toolResult"]["content"],
        json!([{"text": "The tool returned no text."}])
    );
    assert_eq!(bedrock[2]["content"][2]["image"]["format"], "png");
}

#[test]
fn bedrock_documents_have_text_unique_names_and_a_valid_breakpoint() {
    let csv = Part::document("text/csv; charset=utf-8", "a,b");
    let raw =
        Part::raw(json!({"document": {"format": "txt", "name": "c", "source": {"bytes": "YQ=="}}}));
    let request = Request::default().user([build_pdf(), csv, raw]).cache_breakpoint();
    let body = build_body_json(&Api::Bedrock.provider(), &request);
    let blocks = body["messages"][0]["content"].as_array().unwrap().iter();
    let kinds: Vec<_> =
        blocks.map(|block| block.as_object().unwrap().keys().next().unwrap()).collect();
    assert_eq!(kinds, ["text", "document", "cachePoint", "document", "document"]);
    assert_eq!(find_all(&body, "name"), ["Document 1", "Document 2", "c"]);
}

#[test]
fn content_that_an_api_rejects_is_an_error() {
    let cases = [
        (Api::Local, build_pdf(), "application/pdf"),
        (Api::Chat, Part::document("text/csv", "a,b"), "text/csv"),
        (Api::Anthropic, Part::document("application/zip", "PK"), "application/zip"),
        (Api::Bedrock, Part::image_url("https://example.com/a.png"), "s3://"),
        (Api::Gemini, Part::image_url("label.png"), "absolute URL"),
    ];
    for (api, part, expected) in cases {
        let message = expect_invalid(api.provider().body(&Request::default().user(part)));
        assert!(message.contains(expected), "{message}");
    }
    let text = Request::default().user(Part::document("text/markdown", "# \"A\""));
    let body = build_body_json(&Provider::anthropic("model-a"), &text);
    assert_eq!(body["messages"][0]["content"][0]["source"]["data"], "# \"A\"");
    save_for_sdk_check(Api::Anthropic, "text_document", &body.to_string());
}

#[test]
fn parts_can_be_read_back_with_the_type_of_their_bytes() {
    let turn = Turn::user([
        Part::image("image/jpg", b"GIF89a"),
        Part::image_url("data:image/png;base64,iVBORw=="),
        build_pdf(),
        Part::verbatim("SECRET"),
    ]);
    let expected = [
        PartView::Image { media_type: "image/gif".into(), bytes: b"GIF89a".into() },
        PartView::Image { media_type: "image/png".into(), bytes: b"\x89PNG".into() },
        PartView::Document { media_type: "application/pdf".into(), bytes: b"%PDF".into() },
        PartView::Verbatim("SECRET".into()),
    ];
    assert_eq!(turn.parts(), expected);
    let url = Part::image_url("https://example.com/a.png?token=SECRET");
    assert!(!format!("{expected:?} {url:?}").contains("SECRET"));
}

#[test]
fn an_empty_error_and_an_invented_name_are_sent_in_a_valid_form() {
    let response = Completion::new("").tool_call("a", "depot/find it", "{}");
    let request = Request::default()
        .tools([build_tool("find")])
        .user("Where is 12?")
        .turn(&response)
        .turn(Turn::tool_error(&response.tool_calls[0], ""));
    for api in [Api::Anthropic, Api::Bedrock, Api::Chat, Api::Responses] {
        let body = build_body_text(&api.provider(), &request);
        assert!(body.contains("The tool failed."), "{body}");
        assert_eq!(body.contains("depot_find_it"), api != Api::Anthropic, "{body}");
    }
}
