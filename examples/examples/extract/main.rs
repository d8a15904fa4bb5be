//! Runs a typed function over a file of customers' messages.
//!
//! `cargo run --example extract [FILE]` uses a mock model. Add `-- --url http://127.0.0.1:8080` or
//! `-- --provider anthropic --model NAME` for a real one.

mod claim;
mod offline;
#[cfg(test)]
mod tests;

use std::io::{Write, stderr, stdout};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use prompt_examples::endpoint;
use prompt_runtime::{Completion, Request, Usage};
use serde_json::json;

use crate::claim::{Intake, IntakeContext};

const SAMPLE_MESSAGES: &str = include_str!("messages.txt");

/// Turns each message into a claim. Prints JSON lines to stdout, and progress to stderr.
#[derive(Parser)]
struct Arguments {
    /// A UTF-8 file with one message on each line [default: six sample messages]
    file: Option<PathBuf>,
    #[command(flatten)]
    endpoint: endpoint::Flags,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let messages = match &arguments.file {
        Some(path) => std::fs::read_to_string(path)
            .with_context(|| format!("cannot read {}", path.display()))?,
        None => SAMPLE_MESSAGES.into(),
    };
    let endpoint = arguments.endpoint.create_endpoint(|name| std::env::var(name).ok())?;
    if endpoint.is_none() {
        eprintln!("No provider was given, so a mock model answers and token counts are estimates.");
    }
    let mut mock_model = offline::MockModel::default();
    let send = |request| match &endpoint {
        Some(endpoint) => endpoint.send(request, &mut |_| {}),
        None => mock_model.send(&request),
    };
    extract_claims(&messages, send, &mut stdout(), &mut stderr())
}

/// An invalid answer is recorded and the run continues. A failed request ends it.
fn extract_claims(
    messages: &str,
    mut send: impl FnMut(Request) -> Result<Completion>,
    output: &mut impl Write,
    progress: &mut impl Write,
) -> Result<()> {
    let lines = (1..).zip(messages.trim_start_matches('\u{FEFF}').lines().map(str::trim));
    let inputs: Vec<(usize, &str)> = lines.filter(|(_, message)| !message.is_empty()).collect();
    let input_count = inputs.len();
    ensure!(input_count > 0, "the file has no messages");

    let mut total_usage = Usage::default();
    let mut failure_count = 0;
    for (position, (line, message)) in (1..).zip(inputs) {
        let request = Intake.build_request(&IntakeContext { message });
        let completion =
            send(request).with_context(|| format!("the request for line {line} failed"))?;
        let record = match Intake.parse_output(&completion) {
            Ok(claim) => json!({"line": line, "claim": claim}),
            Err(error) => {
                failure_count += 1;
                json!({"line": line, "error": error.message()})
            }
        };
        writeln!(output, "{record}")?;

        total_usage += completion.usage;
        writeln!(
            progress,
            "[{position}/{input_count}] {} of {} prompt tokens cached; hit rate so far {:.0}%",
            completion.usage.cache_read,
            completion.usage.prompt_tokens(),
            total_usage.hit_rate() * 100.0,
        )?;
    }
    ensure!(failure_count == 0, "{failure_count} of {input_count} answers were invalid");
    Ok(())
}
