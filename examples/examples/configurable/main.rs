//! An agent whose users adjust its prompt with a config file and flags.
//!
//! ```text
//! cargo run --example configurable -- "Walk me through this bug"
//! cargo run --example configurable -- "Look at main.rs" --agent auditor --role "You test." --explain
//! ```

mod assistant;
mod config;
#[cfg(test)]
mod tests;

use std::io::{Write, stderr, stdout};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use prompt_runtime::Overrides;

use assistant::{Assistant, AssistantContext};
use config::Config;

/// Prints the system prompt that an agent would send with a message. Flags override the config file.
#[derive(Parser)]
#[command(name = "configurable")]
struct Arguments {
    /// The user's first message, whose keywords select the style unless one is set
    message: String,
    /// A YAML file with `agents.NAME.prompt` [default: examples/examples/configurable/agents.yaml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The agent in that file [default: the only one, or `default`]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Replaces the identity
    #[arg(long, value_name = "TEXT")]
    role: Option<String>,
    /// Adds to the instructions; may be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    instruction: Vec<String>,
    /// general, step-by-step, supervisor or review
    #[arg(long, value_name = "NAME")]
    style: Option<String>,
    /// Prints where each section came from and what was ignored, instead of the prompt
    #[arg(long)]
    explain: bool,
}

impl Arguments {
    fn overrides(&self) -> Overrides {
        let overrides = self.role.iter().fold(Overrides::new(), Overrides::role);
        let overrides = self.style.iter().fold(overrides, Overrides::style);
        self.instruction.iter().fold(overrides, Overrides::guidelines)
    }
}

fn main() -> ExitCode {
    let Err(error) = run(&Arguments::parse(), &mut stdout(), &mut stderr()) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("{error:#}");
    ExitCode::FAILURE
}

fn run(arguments: &Arguments, output: &mut impl Write, warnings: &mut impl Write) -> Result<()> {
    let config = Config::load(arguments.config.as_deref())?;
    let agent = config.into_agent(arguments.agent.as_deref())?;
    let overrides = agent.prompt.merge(arguments.overrides());
    let prompt = Assistant::choose(&overrides, &arguments.message)?;

    let report = prompt.report();
    if arguments.explain {
        if let Some(model) = &agent.model {
            writeln!(output, "Model: {model}")?;
        }
        return Ok(writeln!(output, "{report}")?);
    }
    for reason in report.ignored() {
        writeln!(warnings, "note: {reason}")?;
    }
    Ok(writeln!(output, "{}", prompt.render(&AssistantContext { os: std::env::consts::OS }))?)
}
