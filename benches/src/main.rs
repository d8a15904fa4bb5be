//! Benchmarks the library against its alternatives and prints Markdown tables.
//!
//! `cargo run --release --manifest-path benches/Cargo.toml [-- FILTER]` runs the groups whose name
//! contains FILTER, or all of them.

mod compile;
mod requests;
mod sizes;
mod table;
mod text;
mod timing;

use std::process::ExitCode;

const GROUPS: &[(&str, fn())] = &[
    ("workloads", sizes::run),
    ("context-to-body", requests::context_to_body::run),
    ("text", text::rendering::run),
    ("jinja", text::jinja::run),
    ("templates", text::growth::run),
    ("overrides", text::reuse::run),
    ("bodies", requests::bodies::run),
    ("responses", requests::responses::run),
    ("recordings", requests::responses::run_recordings),
    ("conversations", requests::conversations::run),
    ("memory", requests::memory::run),
    ("compile-check", compile::measure_check),
    ("compile-constants", compile::measure_constants),
    ("compile-cold", compile::measure_cold_build),
];

fn main() -> ExitCode {
    let filter = std::env::args().nth(1).unwrap_or_default();
    let selected: Vec<_> = GROUPS.iter().filter(|(name, _)| name.contains(&filter)).collect();
    if selected.is_empty() {
        let names: Vec<_> = GROUPS.iter().map(|(name, _)| *name).collect();
        eprintln!("no group contains `{filter}`; the groups are {}", names.join(", "));
        return ExitCode::FAILURE;
    }
    for (_, run) in selected {
        run();
    }
    ExitCode::SUCCESS
}
