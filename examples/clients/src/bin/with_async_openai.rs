//! Sends an append-only history through `async-openai`. OpenAI caches it without breakpoints.
//!
//! The argument is a model's name. The client reads `OPENAI_API_KEY` and `OPENAI_BASE_URL`.

use anyhow::{Context, Result};
use async_openai::types::chat::{
    ChatCompletionRequestAssistantMessage as AssistantMessage,
    ChatCompletionRequestSystemMessage as SystemMessage,
    ChatCompletionRequestUserMessage as UserMessage, CreateChatCompletionRequest,
};
use prompt_runtime::PromptTracker;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let model = std::env::args().nth(1).context("pass the name of an OpenAI model")?;
    let client = async_openai::Client::new();
    let turns = prompt_client_examples::build_turns();

    let mut tracker = PromptTracker::new(&turns[0].0);
    let mut request = CreateChatCompletionRequest { model, ..Default::default() };
    request.messages.push(SystemMessage::from(tracker.get_system_prompt()).into());
    for (prompt, question) in turns {
        let update = tracker.update(&prompt).map_or_else(String::new, |text| text + "\n\n");
        request.messages.push(UserMessage::from(update + &tracker.escape_text(question)).into());

        let response = client.chat().create(request.clone()).await?;
        let answer = response.choices.into_iter().find_map(|choice| choice.message.content);
        let answer = answer.context("the response has no text")?;
        println!("{answer}");
        request.messages.push(AssistantMessage::from(answer).into());
    }
    Ok(())
}
