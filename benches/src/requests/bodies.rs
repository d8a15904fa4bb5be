//! `body` on each API format, and the other request builder methods.

use std::hint::black_box;

use prompt_runtime::{Part, Request, Schema, Tools};
use serde_json::{Value, json};

use super::inputs::{self, QUESTION};
use crate::table::{self, Comparison, Growth};
use crate::timing::{Benchmark, measure};
use prompt_benches::workloads;
use prompt_tests::mock_api::Api;

pub fn run() {
    compare_api_formats();
    measure_request_building();
}

/// The baselines only serialize a prebuilt tree.
fn compare_api_formats() {
    let mut table = Comparison::new(
        "`body` on each API format",
        &["ours", "serde_json, from a tree", "sonic-rs, from a tree"],
    );
    for format in Api::ALL {
        for turns in [0, 40, 400] {
            let provider = format.provider();
            let request = inputs::build_agent_conversation(format, turns).request().unwrap();
            let body = provider.body(&request).unwrap();
            let tree: Value = serde_json::from_slice(&body).unwrap();
            let sonic_tree: sonic_rs::Value = sonic_rs::from_slice(&body).unwrap();
            let benchmark = Benchmark::new()
                .candidate(|| provider.body(black_box(&request)).unwrap())
                .candidate(|| serde_json::to_vec(black_box(&tree)).unwrap())
                .candidate(|| sonic_rs::to_vec(black_box(&sonic_tree)).unwrap());
            table.add_row(
                format!("{format:?}, {turns} turns ({})", table::format_size(body.len())),
                benchmark.run(),
            );
        }
    }
    table.print();
}

#[derive(schemars::JsonSchema)]
#[expect(dead_code)]
struct Claim {
    /// The number on the label.
    parcel: Option<u32>,
    reasons: Vec<String>,
    wants_refund: bool,
}

fn measure_request_building() {
    let provider = Api::Responses.provider();
    let create_request = || Request::default().user(black_box(QUESTION));
    let body = |request: Request| provider.body(&request).unwrap();
    let mut growth = Growth::new("Building a request");
    growth.add_row("`system` with a string of 1 KB, and `body`", |scale| {
        let text = workloads::generate_text(1, 1024 * scale);
        measure(|| body(create_request().system(&text)))
    });
    growth.add_row("`user` with 1 KB, and `body`", |scale| {
        let text = workloads::generate_text(1, 1024 * scale);
        measure(|| body(Request::default().user(&text)))
    });
    growth.add_row("`Part::image` with 10 KB, and `body`", |scale| {
        let image = vec![7; 10 * 1024 * scale];
        measure(|| body(Request::default().user(Part::image("image/png", &image))))
    });
    growth.add_row("`Tool::new` 10 times", |scale| {
        let definitions = inputs::generate_tool_definitions(10 * scale as u64);
        measure(|| Tools::from_iter(definitions.iter().map(inputs::create_tool)))
    });
    growth.add_row("`tools` with a list of 10, and `body`", |scale| {
        let list = Vec::from_iter(
            inputs::generate_tool_definitions(10 * scale as u64).iter().map(inputs::create_tool),
        );
        measure(|| body(create_request().tools(&list)))
    });
    growth.add_row("`json_schema` with 10 properties, and `body`", |scale| {
        let schema = create_schema(10 * scale);
        measure(|| body(create_request().json_schema(&schema)))
    });
    growth.add_row("The same with a `Schema` that is reused", |scale| {
        let schema = Schema::from(create_schema(10 * scale));
        measure(|| body(create_request().json_schema(&schema)))
    });
    growth.add_row("`body` with `extra`, 4 turns", |scale| {
        let request =
            inputs::build_agent_conversation(Api::Responses, 4 * scale).request().unwrap();
        let request = request
            .extra(json!({"reasoning": {"effort": "low"}, "prompt_cache_options": {"ttl": "30m"}}));
        measure(|| provider.body(&request).unwrap())
    });
    growth.print();

    let request = create_request();
    let fixed = [
        (
            "`returns::<T>()` with 3 fields, and `body`",
            measure(|| body(create_request().returns::<Claim>())),
        ),
        ("A `Provider`", measure(|| Api::Anthropic.provider())),
        ("`path`, with the model in it", {
            let gemini = Api::Gemini.provider();
            measure(|| gemini.path(&request))
        }),
    ];
    table::print(
        "Fixed costs of a request",
        &["Operation", "Time"],
        &fixed.map(|(label, nanos)| vec![label.into(), table::format_duration(nanos)]),
    );
}

fn create_schema(properties: usize) -> Value {
    let property = |number| {
        (
            format!("field_{number}"),
            json!({"type": "string", "description": "A field.", "maxLength": 80}),
        )
    };
    json!({"type": "object", "properties": Value::from_iter((0..properties).map(property))})
}
