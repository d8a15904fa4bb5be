//! From a typed context to the bytes of a request, with 10 tools. "+40" adds forty turns of 1 KB.

use std::hint::black_box;

use prompt_runtime::{Context, Provider, Rendered, Request, prompt};
use sailfish::TemplateSimple;
use sailfish::runtime::Buffer;
use serde_json::Value;

use super::baselines::{self, Handwritten, MAX_TOKENS, MODEL, Tuned};
use super::inputs::{self, QUESTION};
use crate::table::Comparison;
use crate::timing::Benchmark;
use prompt_benches::workloads::{self, Document, LONG_PREFIX, SHORT_PREFIX};

prompt! {
    struct Small;
    document: SHORT_PREFIX,
    context: { today: &str, customer: &str, waiting: u32 },
}

prompt! {
    struct Medium;
    document: LONG_PREFIX,
    context: {
        today: &str,
        customer: &str,
        waiting: u32,
        depot: &str,
        language: &str,
        parcels: u64,
        insured: bool,
        note: &str,
        scans: &[String],
    },
}

prompt! {
    struct Large;
    document: LONG_PREFIX,
    context: { documents: &[Document] } => r#"
        {% for document in documents %}
        <doc id="{{ document.id }}">
        {{ document.text }}
        </doc>
        {% endfor %}
        Answer from these documents.
    "#,
}

#[derive(TemplateSimple)]
#[template(path = "body_small.stpl", escape = false)]
struct SmallTemplate<'a> {
    workload: &'a workloads::Small,
}

#[derive(TemplateSimple)]
#[template(path = "body_medium.stpl", escape = false)]
struct MediumTemplate<'a> {
    workload: &'a workloads::Medium,
}

#[derive(TemplateSimple)]
#[template(path = "body_large.stpl", escape = false)]
struct LargeTemplate<'a> {
    workload: &'a workloads::Large,
}

pub fn run() {
    let small = workloads::create_small();
    let medium = workloads::create_medium();
    let large = workloads::create_large();
    let small_context =
        SmallContext { today: &small.today, customer: &small.customer, waiting: small.waiting };
    let medium_context = MediumContext {
        today: &medium.today,
        customer: &medium.customer,
        waiting: medium.waiting,
        depot: &medium.depot,
        language: &medium.language,
        parcels: medium.parcels,
        insured: medium.insured,
        note: &medium.note,
        scans: &medium.scans,
    };
    let large_context = LargeContext { documents: &large.documents };

    let mut tables = [
        Comparison::new(
            "Context to body, into a reused buffer",
            &["ours", "sailfish and tuned sonic-rs", "sailfish and JSON written manually"],
        ),
        Comparison::new(
            "Context to body",
            &["ours", "sailfish and `json!`", "sailfish and serde_json structs"],
        ),
        Comparison::new(
            "Of that, rendering the context",
            &["ours, auto-escaped", "sailfish, unescaped"],
        ),
    ];
    for turns in [0, 40] {
        let history = inputs::generate_turns(turns);
        let tables = &mut tables;
        run_workload(
            tables,
            "S",
            &history,
            &small_context,
            |context| Small.render(context),
            || SmallTemplate { workload: &small },
        );
        run_workload(
            tables,
            "M",
            &history,
            &medium_context,
            |context| Medium.render(context),
            || MediumTemplate { workload: &medium },
        );
        run_workload(
            tables,
            "L",
            &history,
            &large_context,
            |context| Large.render(context),
            || LargeTemplate { workload: &large },
        );
    }
    tables.iter().for_each(Comparison::print);
}

/// Our values are auto-escaped; the baselines copy theirs unescaped.
fn run_workload<C: Context, T: TemplateSimple>(
    [reused, allocating, rendering]: &mut [Comparison; 3],
    workload: &str,
    history: &[String],
    context: &C,
    render: impl Fn(&C) -> Rendered,
    template: impl Fn() -> T,
) {
    let provider = Provider::anthropic(MODEL);
    let tools = inputs::create_tools();
    let definitions = inputs::generate_tool_definitions(10);
    let prefix = &render(context).prefix().to_owned();
    let mut conversation = inputs::build_conversation(prefix, history);
    conversation.user(QUESTION);
    let mut request = || {
        let request = if history.is_empty() {
            Request::default()
                .system(render(black_box(context)))
                .tools(&tools)
                .user(black_box(QUESTION))
        } else {
            conversation.context(black_box(context));
            conversation.request().unwrap()
        };
        request.max_tokens(MAX_TOKENS)
    };

    let tuned = Tuned::new(prefix, &definitions);
    let handwritten = Handwritten::new(prefix, &definitions);
    let ([mut our_body, mut tuned_body, mut handwritten_body], mut texts) =
        ([const { Vec::new() }; 3], [Buffer::new(), Buffer::new()]);
    let [tuned_text, handwritten_text] = &mut texts;
    let times = Benchmark::new()
        .candidate(|| provider.body_into(&request(), black_box(&mut our_body)).unwrap())
        .candidate(|| {
            tuned.write(black_box(&mut tuned_body), history, render_into(template(), tuned_text))
        })
        .candidate(|| {
            handwritten.write(
                black_box(&mut handwritten_body),
                history,
                render_into(template(), handwritten_text),
            )
        })
        .run();
    let name =
        if history.is_empty() { workload.into() } else { format!("{workload}+{}", history.len()) };
    reused.add_row(&name, times);

    if history.is_empty() {
        let benchmark = Benchmark::new().candidate(|| render(black_box(context)));
        rendering.add_row(
            workload,
            benchmark.candidate(|| render_into(template(), handwritten_text).len()).run(),
        );
    }

    let rendered = || black_box(template()).render_once().unwrap();
    let serialize_json_macro =
        || baselines::serialize_json_macro(prefix, &definitions, history, &rendered());
    let serialize_structs =
        || baselines::serialize_structs(prefix, &definitions, history, &rendered());
    let parse = |body: &[u8]| serde_json::from_slice::<Value>(body).unwrap();
    for baseline in [tuned_body, handwritten_body, serialize_json_macro(), serialize_structs()] {
        assert!(parse(&baseline) == parse(&our_body), "{name}: a baseline writes a different body");
    }
    allocating.add_row(
        name,
        Benchmark::new()
            .candidate(|| provider.body(&request()).unwrap())
            .candidate(serialize_json_macro)
            .candidate(serialize_structs)
            .run(),
    );
}

fn render_into(template: impl TemplateSimple, buffer: &mut Buffer) -> &str {
    buffer.clear();
    black_box(template).render_once_to(buffer).unwrap();
    buffer.as_str()
}
