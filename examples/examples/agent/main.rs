//! A research agent that answers a question from the files in one directory.
//!
//! ```text
//! cargo run --example agent -- "What is this project?"
//! cargo run --example agent -- --plan "What is this project?"
//! cargo run --example agent -- --provider anthropic --model NAME --save chat.json "What is this project?"
//! ```

mod directory;
mod modes;
mod offline;
mod overflow;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Parser;
use prompt_examples::endpoint;
use prompt_runtime::{Conversation, Role, Stop};

use crate::directory::Directory;
use crate::modes::{Researcher, ResearcherContext, ResearcherSession, SUBMIT_PLAN};

const TURNS_PER_QUESTION: u32 = 12;

/// Answers a question from the files in one directory. With no provider, URL or model, it runs offline.
#[derive(Parser)]
struct Arguments {
    /// The question. Omit it to finish a saved conversation that was interrupted
    #[arg(required_unless_present = "save")]
    question: Option<String>,
    /// Starts in plan mode, in which the model cannot read files until it submits a plan
    #[arg(long)]
    plan: bool,
    /// The only directory that the model may read. Hidden files stay hidden
    #[arg(long, default_value = ".")]
    directory: PathBuf,
    /// Saves the conversation to this file after each step, and resumes from it if it exists
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// The maximum number of tokens in each response
    #[arg(long, default_value_t = prompt_runtime::DEFAULT_MAX_TOKENS)]
    max_tokens: u32,
    #[command(flatten)]
    endpoint: endpoint::Flags,
}

fn main() -> Result<()> {
    run(&Arguments::parse(), |name| std::env::var(name).ok(), &mut io::stdout())
}

fn run(
    arguments: &Arguments,
    get_env: impl Fn(&str) -> Option<String>,
    output: &mut dyn Write,
) -> Result<()> {
    let endpoint = arguments.endpoint.create_endpoint(get_env)?;
    if endpoint.is_none() {
        writeln!(
            output,
            "Running offline, against scripted responses. See --help for a real model."
        )?;
    }
    let directory = Directory::open(&arguments.directory)?;
    let mut conversation = load_or_create_conversation(arguments)?;
    let mut mode =
        if arguments.plan { Researcher::Plan } else { Researcher::find_mode(&conversation) };
    conversation.user(arguments.question.as_deref().unwrap_or_default());

    for turns_left in (1..=TURNS_PER_QUESTION).rev() {
        if run_pending_calls(&mut conversation, &directory, output)? {
            mode = Researcher::Answer;
        }
        // Each call appends only what changed, so the cache survives a new mode or directory.
        let session = mode.start(&ResearcherSession { directory: &directory.name });
        conversation.update_prompt(session.render(&ResearcherContext { turns_left }));
        conversation.update_tools(mode.list_tools());
        let request = conversation
            .request()
            .context("there is no question to answer")?
            .max_tokens(arguments.max_tokens);
        save_conversation(&conversation, arguments.save.as_deref())?;

        // A closed output fails the next `writeln!`, after the response has been saved.
        let mut on_text =
            |text: &str| drop(output.write_all(text.as_bytes()).and_then(|()| output.flush()));
        let response = match &endpoint {
            Some(endpoint) => endpoint.send(request, &mut on_text),
            None => Ok(offline::generate_completion(&request, &mut on_text)),
        };
        if response.as_ref().is_err_and(overflow::is_overflow)
            && let Some(description) = overflow::shorten_conversation(&mut conversation)?
        {
            writeln!(output, "[context overflow: {description}]")?;
            continue;
        }
        let completion = response?;
        conversation.push(&completion)?;
        save_conversation(&conversation, arguments.save.as_deref())?;

        let turn =
            conversation.messages().iter().filter(|turn| turn.role() == Role::Assistant).count();
        let newline = if completion.text.is_empty() { "" } else { "\n" };
        writeln!(output, "{newline}[turn {turn}] {}", completion.usage)?;
        if completion.tool_calls.is_empty() {
            if completion.stop != Stop::End {
                writeln!(
                    output,
                    "The answer is incomplete: the model stopped with {:?}.",
                    completion.stop
                )?;
            }
            return Ok(());
        }
    }
    bail!("the model gave no answer in {TURNS_PER_QUESTION} turns")
}

/// Returns whether the model has submitted a plan.
fn run_pending_calls(
    conversation: &mut Conversation,
    directory: &Directory,
    output: &mut dyn Write,
) -> Result<bool> {
    let mut has_plan = false;
    for call in conversation.pending() {
        writeln!(output, "> {} {}", call.name, call.arguments)?;
        if !modes::is_available(conversation, &call.name) {
            conversation.tool_error(&call.id, format!("`{}` is not available now.", call.name))?;
        } else if call.name == SUBMIT_PLAN {
            conversation.tool_result(&call.id, "Submitted.")?;
            conversation.append_system_message("Plan mode has ended. Follow your plan.");
            has_plan = true;
        } else {
            match directory.run_tool(&call) {
                Ok(text) => conversation.tool_result(&call.id, text)?,
                Err(error) => conversation.tool_error(&call.id, format!("{error:#}"))?,
            }
        }
    }
    Ok(has_plan)
}

fn load_or_create_conversation(arguments: &Arguments) -> Result<Conversation> {
    let Some(file) = arguments.save.as_deref().filter(|file| file.exists()) else {
        let mode = if arguments.plan { Researcher::Plan } else { Researcher::Answer };
        // The first `update_prompt` sets the system prompt.
        return Ok(Conversation::new("").tools(mode.list_declared_tools()));
    };
    let load = || {
        anyhow::Ok(serde_json::from_str(
            std::fs::read_to_string(file)?.trim_start_matches('\u{feff}'),
        )?)
    };
    load().with_context(|| format!("cannot resume from {}", file.display()))
}

/// Writes a temporary file and renames it, so that an interruption never leaves a partial file.
fn save_conversation(conversation: &Conversation, file: Option<&Path>) -> Result<()> {
    let Some(file) = file else { return Ok(()) };
    let write = || {
        let mut temp_file =
            tempfile::NamedTempFile::new_in(std::path::absolute(file)?.with_file_name(""))?;
        temp_file.write_all(&serde_json::to_vec(conversation)?)?;
        anyhow::Ok(temp_file.persist(file).map(drop)?)
    };
    write().with_context(|| format!("cannot save to {}", file.display()))
}
