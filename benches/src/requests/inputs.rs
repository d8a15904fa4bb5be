//! Tools and histories for the request groups.

use prompt_runtime::{Completion, Conversation, Rendered, Tool, Tools};
use serde_json::{Value, json};

use prompt_benches::workloads;
use prompt_tests::mock_api::Api;
use prompt_tests::mock_api::MockResponse;

pub const QUESTION: &str = "Where is parcel 12? It's marked \"fragile\".";

/// In Anthropic's format, sorted by name.
pub fn generate_tool_definitions(count: u64) -> Vec<Value> {
    let definition = |number: u64| {
        let properties = json!({
            "number": {"type": "integer", "description": workloads::generate_line(300 + number, 40)},
            "note": {"type": "string", "description": workloads::generate_line(400 + number, 40)},
        });
        json!({
            "name": format!("tool_{number:04}"),
            "description": workloads::generate_line(500 + number, 100),
            "input_schema": {"type": "object", "properties": properties, "required": ["number"]},
        })
    };
    (0..count).map(definition).collect()
}

pub fn create_tool(definition: &Value) -> Tool {
    let text = |key| definition[key].as_str().expect("a string");
    Tool::new(text("name"), text("description"), definition["input_schema"].clone())
}

pub fn create_tools() -> Tools {
    generate_tool_definitions(10).iter().map(create_tool).collect()
}

/// Generates messages of 1 KB, starting with a user message.
pub fn generate_turns(count: usize) -> Vec<String> {
    (0..count as u64).map(|turn| workloads::generate_text(1000 + turn, 1024)).collect()
}

/// Builds a conversation with `turns` and no context.
pub fn build_conversation(system: impl Into<Rendered>, turns: &[String]) -> Conversation {
    let mut conversation = Conversation::new(system).tools(create_tools());
    for [question, answer] in turns.as_chunks().0 {
        conversation.user(question);
        conversation.push(&Completion::new(answer)).expect("the model's turn");
    }
    conversation
}

/// Builds a typical agent history in `format`: the context changes, and every second response is a
/// tool call. The next message is the assistant's.
pub fn build_agent_conversation(format: Api, turn_count: usize) -> Conversation {
    let mut conversation = Conversation::new(workloads::LONG_PREFIX).tools(create_tools());
    conversation.user(QUESTION);
    for (round, [assistant_text, user_text]) in
        generate_turns(turn_count).as_chunks().0.iter().enumerate()
    {
        let mock_response = match round % 2 {
            0 => MockResponse::text(assistant_text).call(
                &format!("call_{round:024}"),
                "tool_0001",
                r#"{"number":12}"#,
            ),
            _ => MockResponse::text(assistant_text),
        };
        let response = format
            .provider()
            .completion(&conversation.request().unwrap(), 200, &mock_response.to_body(format))
            .unwrap();
        conversation.push(&response).unwrap();
        conversation.context(&create_context(round));
        match response.tool_calls.first() {
            Some(call) => conversation.tool_result(&call.id, user_text).unwrap(),
            None => conversation.user(user_text),
        }
    }
    conversation
}

pub fn create_context(waiting: usize) -> Rendered {
    Rendered::from_parts(
        "",
        "",
        format!("## Context\n\n<env>\ntoday: 2027-01-04\nwaiting: {waiting}\n</env>"),
    )
}
