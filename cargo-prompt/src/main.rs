//! `cargo prompt` lists, shows and compares the prompts of a package.
//!
//! `build` runs `cargo check` so that the macro emits records, `prompt` decodes them, `diff`
//! compares two lists of prompts, and `output` formats the results.

mod arguments;
mod build;
mod diff;
mod output;
mod prompt;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use anyhow::{Result, bail};

use crate::arguments::{Action, Arguments};
use crate::build::{Revision, Workspace};
use crate::diff::Comparison;
use crate::prompt::Prompt;

/// The status of every failure. As in `diff`, 1 means only that something changed.
const ERROR_STATUS: u8 = 2;

fn main() -> ExitCode {
    let result = if build::is_wrapper_call() { build::run_rustc() } else { run(Arguments::read()) };
    result.unwrap_or_else(|error| {
        anstream::eprintln!("{}", output::format_error(&error));
        ExitCode::from(ERROR_STATUS)
    })
}

fn run(Arguments { action, cargo_options, format }: Arguments) -> Result<ExitCode> {
    let workspace = Workspace::open(&cargo_options)?;
    prompt::preload_tokenizer();
    let formatter = output::create_formatter(format);
    let mut status = ExitCode::SUCCESS;
    let text = match action {
        Action::List => formatter.format_list(&read_prompts(&workspace)?),
        Action::Show { name } => {
            let prompts = read_prompts(&workspace)?;
            let prompt = prompt::find_prompt(&prompts, &name)?;
            formatter.format_prompt(prompt, prompt.get_details()?)
        }
        Action::Diff { revision, exit_code } => {
            let revision = Revision::resolve(workspace.get_root(), &revision)?;
            let new_prompts = workspace.read_prompts()?;
            let old_prompts = workspace.read_prompts_at(&revision)?;
            if old_prompts.is_empty() && new_prompts.is_empty() {
                bail!(workspace.describe_missing_prompts());
            }
            let comparison = Comparison::new(&revision, &old_prompts, &new_prompts);
            if exit_code && !comparison.changes.is_empty() {
                status = ExitCode::FAILURE;
            }
            formatter.format_comparison(&comparison)
        }
    };
    match anstream::AutoStream::always(std::io::stdout()).write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(status),
    }
}

fn read_prompts(workspace: &Workspace<'_>) -> Result<Vec<Prompt>> {
    let prompts = workspace.read_prompts()?;
    if prompts.is_empty() {
        bail!(workspace.describe_missing_prompts());
    }
    Ok(prompts)
}
