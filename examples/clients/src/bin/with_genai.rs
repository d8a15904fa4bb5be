//! Sends an append-only history through `genai`, with cache breakpoints after the system prompt and
//! after the last message.
//!
//! The argument is the name of an Anthropic model. It reads `ANTHROPIC_API_KEY` and `ANTHROPIC_BASE_URL`.

use anyhow::{Context, Result};
use genai::chat::{CacheControl, ChatMessage, ChatRequest};
use genai::resolver::{AuthData, Endpoint};
use prompt_runtime::PromptTracker;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let model = create_target(std::env::args().nth(1).context("pass the name of a Claude model")?);
    let client = genai::Client::new()?;
    let turns = prompt_client_examples::build_turns();

    let mut tracker = PromptTracker::new(&turns[0].0);
    let system = ChatMessage::system(tracker.get_system_prompt());
    let mut history = vec![system.with_options(CacheControl::Ephemeral)];
    for (prompt, question) in turns {
        let update = tracker.update(&prompt).map_or_else(String::new, |text| text + "\n\n");
        let message = ChatMessage::user(update + &tracker.escape_text(question));

        // The history's copy has no breakpoint, because a request can have only four.
        let request = ChatRequest::new(history.clone())
            .append_message(message.clone().with_options(CacheControl::Ephemeral));
        let response = client.exec_chat(model.clone(), request, None).await?;
        let answer = response.first_text().context("the response has no text")?;
        println!("{answer}");
        history.extend([message, ChatMessage::assistant(answer)]);
    }
    Ok(())
}

fn create_target(model: String) -> genai::ModelSpec {
    let base_url = std::env::var("ANTHROPIC_BASE_URL");
    let base_url = base_url.as_deref().unwrap_or("https://api.anthropic.com");
    genai::ModelSpec::Target(genai::ServiceTarget {
        model: genai::ModelIden::new(genai::adapter::AdapterKind::Anthropic, model),
        endpoint: Endpoint::from_owned(format!("{}/v1/", base_url.trim_end_matches('/'))),
        auth: AuthData::from_env("ANTHROPIC_API_KEY"),
    })
}
