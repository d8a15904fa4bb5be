//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

/// Lists and shows a package's prompts, and compares them with a git revision
#[derive(Parser)]
#[command(bin_name = "cargo prompt", version)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) action: Action,
    /// The output format
    #[arg(long, global = true, default_value = "text")]
    pub(crate) format: Format,
    #[command(flatten, next_help_heading = "Cargo options")]
    pub(crate) cargo_options: CargoOptions,
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// List each prompt and variant, with its tokens and fingerprint
    List,
    /// Print a prompt's template, with its tiers marked, and its report
    Show {
        /// A name such as `Coder::Plan`, with as much of its module path as needed
        name: String,
    },
    /// Compare the working tree's prompts with those of a git revision
    Diff {
        /// The revision to compare with
        #[arg(value_name = "REV", default_value = "HEAD")]
        revision: String,
        /// Exit with 1 if a prompt was added, removed or changed
        #[arg(long)]
        exit_code: bool,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Format {
    Text,
    Markdown,
    Json,
}

#[derive(Args)]
pub(crate) struct CargoOptions {
    /// A package to read
    #[arg(short, long = "package", value_name = "SPEC", global = true)]
    pub(crate) packages: Vec<String>,
    /// Read every package in the workspace
    #[arg(long, global = true)]
    pub(crate) workspace: bool,
    /// Also read the packages' examples
    #[arg(long, global = true)]
    pub(crate) examples: bool,
    /// Features to activate, separated by spaces or commas
    #[arg(short = 'F', long, global = true)]
    pub(crate) features: Vec<String>,
    /// Activate all features
    #[arg(long, global = true)]
    pub(crate) all_features: bool,
    /// Do not activate the `default` feature
    #[arg(long, global = true)]
    pub(crate) no_default_features: bool,
    /// The path of Cargo.toml
    #[arg(long, value_name = "PATH", global = true)]
    pub(crate) manifest_path: Option<PathBuf>,
    /// Do not access the network
    #[arg(long, global = true)]
    pub(crate) offline: bool,
    /// Do not print cargo's progress
    #[arg(short, long, global = true)]
    pub(crate) quiet: bool,
}

impl Arguments {
    /// Parses the process's arguments, with or without the subcommand name that cargo passes first.
    pub(crate) fn read() -> Self {
        let mut arguments: Vec<_> = std::env::args_os().collect();
        if arguments.get(1).is_some_and(|argument| argument == "prompt") {
            arguments.remove(1);
        }
        Self::parse_from(arguments)
    }
}
