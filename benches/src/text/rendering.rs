//! `render`, the full text and `fingerprint`, against other template engines.

use std::hint::black_box;

use minijinja::value::Serde;
use minijinja::{Environment, context};
use xxhash_rust::xxh3::xxh3_64;

use super::engines::Workload;
use super::md_templates::{self, MdRenderer};
use crate::table::Comparison;
use crate::timing::Benchmark;
use prompt_benches::workloads;

pub fn run() {
    let mut tables = [
        Comparison::new(
            "`render`, auto-escaping, against the baselines' full text",
            &["ours", "sailfish", "askama", "`format!`", "minijinja"],
        ),
        Comparison::new(
            "Full text, `raw` interpolations",
            &[
                "`render_to_string`",
                "`render`, `to_string`",
                "sailfish",
                "md-tmpl",
                "askama",
                "`format!`",
                "minijinja",
            ],
        ),
        Comparison::new(
            "Full text, auto-escaping",
            &["`render_to_string`", "sailfish and a `memchr` scan"],
        ),
        Comparison::new(
            "`render` and `fingerprint`, against the full text and its XXH3",
            &["ours", "sailfish", "askama", "`format!`"],
        ),
    ];
    run_workload(
        "S",
        &workloads::create_small(),
        md_templates::create_small(workloads::create_small()),
        &mut tables,
    );
    run_workload(
        "M",
        &workloads::create_medium(),
        md_templates::create_medium(workloads::create_medium()),
        &mut tables,
    );
    run_workload(
        "L",
        &workloads::create_large(),
        md_templates::create_large(workloads::create_large()),
        &mut tables,
    );
    tables.iter().for_each(Comparison::print);
}

fn run_workload<L: Workload>(
    name: &str,
    workload: &L,
    md_renderer: MdRenderer,
    [render, raw_text, escaped_text, fingerprint]: &mut [Comparison; 4],
) {
    let (escaped, raw) = L::prompts();
    let mut jinja = Environment::new();
    jinja.add_template_owned("t", L::JINJA.replace("{{ prefix }}", L::PREFIX)).unwrap();
    let template = jinja.get_template("t").unwrap();

    let workload = || black_box(workload);
    let render_escaped = || escaped.render(&workload().escaped());
    let escaped_to_string = || escaped.render_to_string(&workload().escaped());
    let raw_to_string = || raw.render_to_string(&workload().raw());
    let render_then_to_string = || raw.render(&workload().raw()).to_string();
    let sailfish = || workload().sailfish();
    let text_len = sailfish().len();
    let md_tmpl = || {
        let mut text = String::with_capacity(text_len);
        md_renderer(&mut text);
        text
    };
    let askama = || workload().askama();
    let format = || workload().format();
    let minijinja = || template.render(context!(workload => Serde(workload()))).unwrap();
    let sailfish_with_scan = || {
        let brackets = workload().strings().map(|value| {
            memchr::memchr_iter(b'<', value.as_bytes()).fold(0, |sum, index| sum ^ index)
        });
        (brackets.sum::<usize>(), sailfish())
    };
    for text in [
        escaped_to_string(),
        raw_to_string(),
        render_then_to_string(),
        sailfish(),
        md_tmpl(),
        askama(),
        format(),
        minijinja(),
    ] {
        assert_eq!(text, render_escaped().to_string(), "all engines give the same text");
    }

    render.add_row(
        name,
        Benchmark::new()
            .candidate(render_escaped)
            .candidate(sailfish)
            .candidate(askama)
            .candidate(format)
            .candidate(minijinja)
            .run(),
    );
    let benchmark = Benchmark::new().candidate(raw_to_string).candidate(render_then_to_string);
    raw_text.add_row(
        name,
        benchmark
            .candidate(sailfish)
            .candidate(md_tmpl)
            .candidate(askama)
            .candidate(format)
            .candidate(minijinja)
            .run(),
    );
    escaped_text.add_row(
        name,
        Benchmark::new().candidate(escaped_to_string).candidate(sailfish_with_scan).run(),
    );
    let hash = |text: String| xxh3_64(text.as_bytes());
    let benchmark = Benchmark::new()
        .candidate(|| render_escaped().fingerprint())
        .candidate(|| hash(sailfish()));
    fingerprint
        .add_row(name, benchmark.candidate(|| hash(askama())).candidate(|| hash(format())).run());
}
