//! Helpers that build a conversation and inspect its bodies.

use prompt_runtime::{Completion, Conversation, Rendered};

use prompt_tests::mock_api::*;

pub fn format_env(lines: &str) -> String {
    format!("## Context\n\n<env>\n{lines}\n</env>")
}

pub fn render_context(text: &str) -> Rendered {
    Rendered::from_parts("", "", text)
}

/// Has a prefix, a session, a context and a tool, and waits for the model.
pub fn start_conversation() -> Conversation {
    let prompt = Rendered::from_parts("PREFIX", "SESSION", format_env("day: 0"));
    let mut chat = Conversation::new(prompt).tools([build_tool("find")]);
    chat.user("Where is 12?");
    chat
}

/// Parses `mock` as a response from `api`, and pushes it.
pub fn push_response(chat: &mut Conversation, api: Api, mock: &MockResponse) -> Completion {
    let completion =
        api.provider().completion(&chat.request().unwrap(), 200, &mock.to_body(api)).unwrap();
    chat.push(&completion).unwrap();
    completion
}

pub fn build_next_body(chat: &Conversation, api: Api) -> String {
    build_body_text(&api.provider(), &chat.request().unwrap())
}

pub fn save_and_load(chat: &Conversation) -> Conversation {
    serde_json::from_str(&serde_json::to_string(chat).unwrap()).unwrap()
}

pub fn view_next_body(chat: &Conversation, api: Api) -> CacheView {
    CacheView::new(&api.provider(), &chat.request().unwrap())
}

pub fn build_calls(ids: &[&str]) -> Completion {
    ids.iter().fold(Completion::new(""), |completion, id| completion.tool_call(*id, "find", "{}"))
}
