//! Compile times, measured on generated crates under `benches/target/compile`.

mod project;
mod sources;

use project::Project;

use crate::table::{self, Comparison};

const RUNTIME_DEPENDENCY: &str =
    concat!("prompt-runtime = { path = '", env!("CARGO_MANIFEST_DIR"), "/../prompt-runtime' }");
const ASKAMA_DEPENDENCY: &str = "askama = '0.16.1'";
/// Its lightest configuration. The generated code names serde.
const MD_TMPL_DEPENDENCY: &str =
    "md-tmpl = { version = '0.10.6', default-features = false, features = ['std', 'macros'] }
    serde = { version = '1', features = ['derive'] }";

pub fn measure_cold_build() {
    let projects = [
        Project::new("cold_ours", RUNTIME_DEPENDENCY, &sources::generate_documents(1)),
        Project::new("cold_sailfish", "sailfish = '0.11.9'", sources::SAILFISH)
            .with_file("templates/a.stpl", "<%- self.name %>"),
        Project::new("cold_askama", ASKAMA_DEPENDENCY, &sources::generate_askama(1)),
        Project::new("cold_md_tmpl", MD_TMPL_DEPENDENCY, &sources::generate_md_tmpl(1)),
        Project::new("cold_minijinja", "minijinja = '3.1.0'", sources::MINIJINJA),
    ];
    let mut table = Comparison::new(
        "Cold debug build, default features",
        &["ours", "sailfish", "askama", "md-tmpl", "minijinja"],
    );
    table.add_row("One template", measure_minimum(3, &projects, Project::cold_build));
    table.print();
}

pub fn measure_check() {
    let mut table = Comparison::new(
        "`cargo check` after an edit, not incremental",
        &["ours", "askama", "md-tmpl"],
    );
    for (form, ours) in [
        ("documents", sources::generate_documents(200)),
        ("sections", sources::generate_sections(200)),
    ] {
        let projects = [
            Project::new("check_ours", RUNTIME_DEPENDENCY, &ours),
            Project::new("check_askama", ASKAMA_DEPENDENCY, &sources::generate_askama(200)),
            Project::new("check_md_tmpl", MD_TMPL_DEPENDENCY, &sources::generate_md_tmpl(200)),
        ];
        table.add_row(
            format!("200 prompts of 4 KB, as {form}"),
            measure_minimum(5, &projects, |project| project.rebuild(&["check"])),
        );
    }
    table.print();

    type Source = fn(usize) -> String;
    let cases: [(&str, &[&str], Source); 5] = [
        ("20 prompts of 4 KB", &["check"], |scale| sources::generate_sections(20 * scale)),
        ("400 interpolations and block tags", &["check"], |scale| {
            sources::generate_interpolations(400 * scale)
        }),
        ("The same, built with `--release`", &["build", "--release"], |scale| {
            sources::generate_interpolations(400 * scale)
        }),
        ("A template of 100 KB", &["check"], |scale| {
            sources::generate_long_template(100 * 1024 * scale)
        }),
        ("20 variants of 20 KB", &["check"], |scale| {
            sources::generate_variants(20 * scale, 20 * 1024)
        }),
    ];
    let rows = cases.map(|(label, command, source)| {
        let time = |scale| {
            let project = Project::new("check_ours", RUNTIME_DEPENDENCY, &source(scale));
            table::format_duration(
                measure_minimum(3, &[project], |project| project.rebuild(command))[0],
            )
        };
        vec![label.to_owned(), time(1), time(10)]
    });
    table::print(
        "`cargo check` as a crate grows",
        &["Operation", "Base size", "10 times the size"],
        &rows,
    );
}

pub fn measure_constants() {
    let mut table =
        Comparison::new("A prompt that names constants", &["with constants", "without"]);
    for command in ["check", "build"] {
        let mut add_row = |label: String, sources: [String; 2], text: &str| {
            let projects = [("check_ours", &sources[0]), ("check_literal", &sources[1])].map(
                |(name, source)| {
                    Project::new(name, RUNTIME_DEPENDENCY, source).with_file("src/text.md", text)
                },
            );
            let times = measure_minimum(4, &projects, |project| project.rebuild(&[command]));
            table.add_row(format!("`cargo {command}`: {label}"), times);
        };
        for count in [8, 32] {
            let sources = [true, false].map(|flag| sources::generate_tool_document(count, flag));
            add_row(format!("120 KB, 5 constants used 120 times, {count} variants"), sources, "");
        }
        for kilobytes in [100, 1000] {
            let sources = ["include_str!", "file"].map(sources::generate_loaded_document);
            let text = prompt_benches::workloads::generate_text(1, kilobytes * 1000);
            add_row(format!("{kilobytes} KB by `include_str!`, or by `file`"), sources, &text);
        }
    }
    table.print();
}

/// Returns the minimum duration of each project over `rounds` interleaved rounds.
fn measure_minimum(
    rounds: usize,
    projects: &[Project],
    time: impl Fn(&Project) -> f64,
) -> Vec<f64> {
    (0..rounds).fold(vec![f64::INFINITY; projects.len()], |best, _| {
        projects.iter().zip(best).map(|(project, best)| time(project).min(best)).collect()
    })
}
