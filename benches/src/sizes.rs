//! The size of each workload and the cost of copying it, a lower bound for any engine that copies.

use std::hint::black_box;

use crate::table::{self, Comparison};
use crate::timing::{self, Benchmark};
use prompt_benches::workloads;

pub fn run() {
    let workloads = [
        ("S", workloads::SHORT_PREFIX, serde_json::to_string(&workloads::create_small())),
        ("M", workloads::LONG_PREFIX, serde_json::to_string(&workloads::create_medium())),
        ("L", workloads::LONG_PREFIX, serde_json::to_string(&workloads::create_large())),
    ];
    let mut rows = Vec::new();
    let mut noise =
        Comparison::new("Noise: one operation measured twice", &["copy", "the same copy"]);
    for (name, prefix, context) in workloads {
        let context = context.expect("a workload is JSON");
        let copy = || black_box([prefix, &context]).concat();
        let sizes = [prefix.len(), context.len()].map(table::format_size);
        rows.push(
            [&[name.into()], &sizes[..], &[table::format_duration(timing::measure(copy))]].concat(),
        );
        noise.add_row(name, Benchmark::new().candidate(copy).candidate(copy).run());
    }
    table::print("The workloads", &["Workload", "Prefix", "Context, as JSON", "One copy"], &rows);
    noise.print();
}
