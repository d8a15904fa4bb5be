//! Sends an append-only history through `rig`, which adds the cache breakpoints.
//!
//! The argument is the name of an Anthropic model. The client reads `ANTHROPIC_API_KEY` and
//! `ANTHROPIC_BASE_URL`.

use anyhow::{Context, Result};
use prompt_runtime::PromptTracker;
use rig_core::completion::{CompletionRequest, Message};
use rig_core::providers::anthropic::Anthropic;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let name = std::env::args().nth(1).context("pass the name of a Claude model")?;
    let mut model = Anthropic::from_env()?.completion(name);
    model.wire = model.wire.with_prompt_caching();
    let turns = prompt_client_examples::build_turns();

    let mut tracker = PromptTracker::new(&turns[0].0);
    let mut history = vec![Message::system(tracker.get_system_prompt())];
    for (prompt, question) in turns {
        let update = tracker.update(&prompt).map_or_else(String::new, |text| text + "\n\n");
        let message = Message::user(update + &tracker.escape_text(question));

        let request = CompletionRequest::new(message.clone()).messages(history.clone());
        let response = model.call(request).await?;
        println!("{}", response.text());
        history.push(message);
        history.extend(response.message());
    }
    Ok(())
}
