//! Benchmarks typed functions: parsing an output against serde_json, and building a request.
//!
//! `cargo run --release --manifest-path benches/Cargo.toml --bin outputs`

#[path = "../timing.rs"]
mod timing;

use std::hint::black_box;

use prompt_runtime::{Completion, Provider, prompt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::timing::{Benchmark, measure};

#[derive(Serialize, Deserialize, JsonSchema)]
struct Order {
    customer: String,
    lines: Vec<OrderLine>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct OrderLine {
    item: String,
    #[schemars(range(min = 1, max = 99))]
    quantity: u32,
    price: Option<f64>,
}

prompt! {
    struct Intake;
    identity: "You read orders.",
    instructions: ["Use only what the message says."],
    context: { message: &str } => "<message>{{ message }}</message>",
    returns: Order,
    few_shot: (0..10).map(|_| (IntakeContext { message: "Three boxes of nails, please." }, create_order(3))),
}

fn create_order(line_count: usize) -> Order {
    let create_line = |index| OrderLine {
        item: format!("Box of nails, size {index}"),
        quantity: 3,
        price: Some(4.25),
    };
    Order { customer: "Depot 12".into(), lines: (0..line_count).map(create_line).collect() }
}

fn main() {
    println!(
        "| Output | serde_json | `parse` | in prose | relaxed | `parse_output` |\n|---|--:|--:|--:|--:|--:|"
    );
    for line_count in [1, 50, 5000] {
        let json = serde_json::to_string(&create_order(line_count)).unwrap();
        let clean = Completion::new(&json);
        let prose = Completion::new(format!("Here it is:\n```json\n{json}\n```"));
        let relaxed = Completion::new(json.replace('"', "'"));
        let times = Benchmark::new()
            .candidate(|| serde_json::from_str::<Order>(black_box(&json)).unwrap())
            .candidate(|| black_box(&clean).parse::<Order>().unwrap())
            .candidate(|| black_box(&prose).parse::<Order>().unwrap())
            .candidate(|| black_box(&relaxed).parse::<Order>().unwrap())
            .candidate(|| Intake.parse_output(black_box(&clean)).unwrap())
            .run();
        let ratios =
            String::from_iter(times[1..].iter().map(|time| format!(" {:.2}x |", time / times[0])));
        println!("| {} B | {:.2} µs |{ratios}", json.len(), times[0] / 1e3);
    }

    println!("\n| Hostile output | 1 MB | 10 MB |\n|---|--:|--:|");
    for unit in ["{", "{a} ", "[1] ", "<"] {
        let [small, large] = [1_000_000, 10_000_000].map(|len| {
            let completion = Completion::new(unit.repeat(len / unit.len()));
            measure(|| completion.parse::<Order>().is_err()) / 1e6
        });
        println!("| `{unit}` | {small:.3} ms | {large:.3} ms |");
    }

    let provider = Provider::anthropic("claude-sonnet-5-5");
    let context = IntakeContext { message: "Two hammers and a saw." };
    let time = measure(|| provider.body(&Intake.build_request(black_box(&context))).unwrap());
    println!("\nA body with ten examples, from the context: {:.2} µs", time / 1e3);
}
