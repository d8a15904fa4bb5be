//! Invariants of every completion and conversation that the library accepts.

use prompt_runtime::{Completion, Conversation, Provider, Turn};
use serde::de::IgnoredAny;

/// One provider for each API format. The last is Bedrock.
pub fn create_providers() -> [Provider; 6] {
    [
        Provider::anthropic("claude-sonnet-5-5"),
        Provider::openai_chat("gpt-6-sol"),
        Provider::openai_responses("gpt-6.1-sol"),
        Provider::gemini("gemini-3.8-flash"),
        Provider::local("llama"),
        Provider::bedrock("us.anthropic.claude-sonnet-5-5"),
    ]
}

/// Asserts that a parsed `completion` can be pushed to a conversation.
pub fn check_completion(completion: &Completion) {
    let _ = completion.parse::<IgnoredAny>();
    let saved = serde_json::to_string(completion).expect("a completion can be saved");
    let loaded: Completion = serde_json::from_str(&saved).expect("what was saved can be loaded");
    assert_eq!(Turn::from(&loaded), Turn::from(completion));
    let mut conversation = Conversation::new("You are a clerk.");
    conversation.user("Where is 12?");
    conversation.push(completion).expect("a parsed completion can be pushed");
    check_conversation(conversation);
}

/// Asserts that `conversation` round-trips through serde and can continue, and that each provider
/// either writes valid JSON or returns an error.
pub fn check_conversation(mut conversation: Conversation) {
    let saved = serde_json::to_string(&conversation).expect("a conversation can be saved");
    let loaded: Conversation = serde_json::from_str(&saved).expect("what was saved can be loaded");
    assert_eq!(loaded, conversation);

    conversation.cancel_pending("Cancelled.");
    conversation.user("And 40?");
    let request = conversation.request().expect("it is the model's turn");
    for body in create_providers().iter().filter_map(|provider| provider.body(&request).ok()) {
        let body = String::from_utf8(body).expect("a body is UTF-8");
        if let Err(error) = serde_json::from_str::<IgnoredAny>(&body) {
            panic!("a body is not JSON ({error}): {body}");
        }
    }
}
