//! This program as cargo's `RUSTC_WORKSPACE_WRAPPER`.
//!
//! A record is the value of a static, which rustc stores in a crate's `.rmeta` file. That needs no
//! code generation, and is the same for every object format. The file is empty for a binary or a
//! C library, so the wrapper checks those as Rust libraries.

use std::ffi::OsString;
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::{Context, Result};
use prompt_layout::RECORD_VARIABLE;

pub(crate) fn is_wrapper_call() -> bool {
    env::var_os(RECORD_VARIABLE).is_some()
}

pub(crate) fn run_rustc() -> Result<ExitCode> {
    let mut arguments = env::args_os().skip(1);
    let rustc = arguments.next().with_context(|| format!("{RECORD_VARIABLE} is set; unset it"))?;
    let arguments: Vec<OsString> = arguments.collect();
    // Cargo passes a command line that exceeds the system's limit in a temporary file.
    if let [argument] = &arguments[..]
        && let Some(path) = argument.to_str().and_then(|argument| argument.strip_prefix('@'))
    {
        let lines = fs::read_to_string(path)?.lines().map(OsString::from).collect();
        fs::write(path, rewrite_arguments(lines).join("\n".as_ref()).as_encoded_bytes())?;
    }
    let status = Command::new(&rustc)
        .args(rewrite_arguments(arguments))
        .status()
        .with_context(|| format!("cannot run `{}`", rustc.display()))?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn rewrite_arguments(arguments: Vec<OsString>) -> Vec<OsString> {
    let has_argument = |expected: &str| arguments.iter().any(|argument| argument == expected);
    if !has_argument("--emit=dep-info,metadata") || has_argument("proc-macro") {
        return arguments;
    }
    // As a library, all of a binary is dead code.
    let mut rewritten = vec!["--crate-type=lib".into(), "--cap-lints=allow".into()];
    let mut arguments = arguments.into_iter();
    while let Some(argument) = arguments.next() {
        if argument == "--crate-type" {
            arguments.next();
        } else {
            rewritten.push(argument);
        }
    }
    rewritten
}
