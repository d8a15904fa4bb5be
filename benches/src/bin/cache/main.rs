//! Counts the prompt tokens that miss the cache while an agent changes its mode, rules and tools.
//!
//! `cargo run --manifest-path benches/Cargo.toml --bin cache -- --chart docs/caching.svg`

mod chart;
mod layouts;
mod run;
mod script;
mod simulation;

use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Result, ensure};
use clap::Parser;
use prompt_examples::endpoint::{self, Endpoint};

use crate::layouts::Layout;
use crate::run::{Run, format_thousands};
use crate::script::Script;
use crate::simulation::{Target, list_targets, simulate_usage};

/// The limit on the uncached tokens of updates, relative to the minimum.
const MAX_RATIO: f64 = 1.1;

/// Counts the uncached tokens of an agent's run. With a server, it uses that server's own counts.
/// Otherwise it computes them from the bodies, for every API.
#[derive(Parser)]
struct Arguments {
    /// The number of requests
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u16).range(1..))]
    turns: u16,
    /// The mean size of a tool result
    #[arg(long, default_value_t = 1500)]
    result_bytes: usize,
    /// Where to write the chart of the first API, as SVG
    #[arg(long, conflicts_with_all = ["url", "provider", "model"])]
    chart: Option<PathBuf>,
    #[command(flatten)]
    endpoint: endpoint::Flags,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let script = Script {
        turn_count: arguments.turns.into(),
        result_bytes: arguments.result_bytes,
        has_new_tool: true,
        seed: 0,
    };
    if let Some(endpoint) = arguments.endpoint.create_endpoint(|name| std::env::var(name).ok())? {
        return measure_server(&endpoint, Script { has_new_tool: false, ..script });
    }
    let targets = list_targets();
    if let Some(path) = &arguments.chart {
        let simulate = |layout| simulate_run(&targets[0], layout, script);
        let runs =
            [simulate(Layout::Restart)?, simulate(Layout::Updates)?, simulate(Layout::Minimum)?];
        chart::draw(path, &runs)?;
    }
    print_billed_tokens(&targets, script)?;
    print_uncached_tokens(&targets, script)
}

fn simulate_run(target: &Target, layout: Layout, script: Script) -> Result<Run> {
    Ok(Run { layout, usage: simulate_usage(&target.provider, &layout.build_requests(script)?) })
}

fn print_uncached_tokens(targets: &[Target], script: Script) -> Result<()> {
    println!("Uncached tokens\n");
    println!(
        "| API | Minimum | Updates | Updates, no new tool | `restart` | All in the system prompt |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    let mut max_ratio: f64 = 0.0;
    for target in targets {
        let count = |layout, script| {
            anyhow::Ok(simulate_run(target, layout, script)?.count_uncached_tokens())
        };
        let mut cells = vec![format_thousands(count(Layout::Minimum, script)?)];
        for (layout, script) in [
            (Layout::Updates, script),
            (Layout::Updates, Script { has_new_tool: false, ..script }),
            (Layout::Restart, script),
            (Layout::SystemPrompt, script),
        ] {
            let tokens = count(layout, script)?;
            let ratio = tokens as f64 / count(Layout::Minimum, script)? as f64;
            cells.push(format!("{} ({ratio:.2}x)", format_thousands(tokens)));
            if layout == Layout::Updates && (target.can_add_tools || !script.has_new_tool) {
                max_ratio = max_ratio.max(ratio);
            }
        }
        println!("| {} | {} |", target.name, cells.join(" | "));
    }
    check_ratio(max_ratio)
}

fn print_billed_tokens(targets: &[Target], script: Script) -> Result<()> {
    println!("Billed input, in tokens at the uncached price\n");
    println!(
        "| API | Minimum | Updates | `restart` | All in the system prompt |\n|---|--:|--:|--:|--:|"
    );
    for target in targets {
        let Some(prices) = target.prices else { continue };
        let mut cells = Vec::new();
        for layout in [Layout::Minimum, Layout::Updates, Layout::Restart, Layout::SystemPrompt] {
            let usage = simulate_run(target, layout, script)?.sum_usage();
            cells.push(format_thousands(prices.compute_billed_tokens(usage)));
        }
        println!("| {} | {} |", target.name, cells.join(" | "));
    }
    println!();
    Ok(())
}

/// The server's responses are discarded, so that all layouts have the same history.
fn measure_server(endpoint: &Endpoint, script: Script) -> Result<()> {
    let measure = |layout: Layout| {
        let seed = SystemTime::UNIX_EPOCH.elapsed()?.as_millis() as u64;
        let mut requests = layout.build_requests(Script { seed, ..script })?;
        if layout == Layout::Minimum {
            // The last request contains each text once, however well the server caches.
            requests.drain(..requests.len() - 1);
        }
        let mut usage = Vec::new();
        for request in requests {
            let reported = endpoint.send(request, &mut |_| {})?.usage;
            usage.push(reported);
            eprintln!("{}, request {}: {reported}", layout.get_name(), usage.len());
        }
        anyhow::Ok(Run { layout, usage })
    };
    let minimum = measure(Layout::Minimum)?.sum_usage().prompt_tokens();
    let runs = [measure(Layout::Updates)?, measure(Layout::Restart)?];
    let compute_ratio = |run: &Run| run.count_uncached_tokens() as f64 / minimum as f64;
    println!("The minimum is {} tokens.\n", format_thousands(minimum));
    println!("| Layout | Uncached tokens | Read from the cache |\n|---|--:|--:|");
    for run in &runs {
        println!(
            "| {} | {} ({:.2}x) | {:.0}% |",
            run.layout.get_name(),
            format_thousands(run.count_uncached_tokens()),
            compute_ratio(run),
            100.0 * run.sum_usage().hit_rate()
        );
    }
    check_ratio(compute_ratio(&runs[0]))
}

fn check_ratio(ratio: f64) -> Result<()> {
    ensure!(
        ratio <= MAX_RATIO,
        "updates cost {ratio:.3} times the minimum; the limit is {MAX_RATIO}"
    );
    Ok(())
}
