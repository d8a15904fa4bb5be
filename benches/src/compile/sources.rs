//! The source of the generated crates. Each prompt has its own text, and a function that renders it.

use prompt_benches::workloads::{generate_line, generate_text};

pub const SAILFISH: &str = r#"
    #[derive(sailfish::Template)]
    #[template(path = "a.stpl")]
    pub struct A<'a> { pub name: &'a str }
"#;

pub const MINIJINJA: &str = r#"
    pub fn a(name: &str) -> String { minijinja::render!("{{ name }}", name) }
"#;

const FIELDS: &str = "today: &'a str, customer: &'a str, waiting: u32";
const CONTEXT_TEMPLATE: &str =
    "<env>\ntoday: {{ today }}\ncustomer: {{ customer }}\nwaiting: {{ waiting }}\n</env>";

fn concat_generated(count: usize, item: impl Fn(u64) -> String) -> String {
    (0..count as u64).map(item).collect()
}

fn generate_prompt(number: u64, entries: &str) -> String {
    format!(
        "prompt_runtime::prompt! {{ pub struct P{number}; {entries}, context: {{ {FIELDS} }} => {CONTEXT_TEMPLATE:?} }}
        pub fn p{number}(context: &P{number}Context) -> String {{ P{number}.render(context).to_string() }}\n"
    )
}

pub fn generate_documents(count: usize) -> String {
    concat_generated(count, |number| {
        generate_prompt(number, &format!("document: {:?}", generate_text(number, 4096)))
    })
}

/// An identity, fifteen rules and an output section.
fn generate_standard_sections(seed: u64, bytes: usize) -> String {
    let rules = concat_generated(15, |rule| {
        format!("{:?},", generate_line(1000 * seed + rule, bytes / 30))
    });
    format!(
        "identity: {:?}, instructions: [{rules}], output: {:?}",
        generate_text(seed, bytes / 4),
        generate_text(seed + 1, bytes / 4)
    )
}

pub fn generate_sections(count: usize) -> String {
    concat_generated(count, |number| {
        generate_prompt(number, &generate_standard_sections(number, 4096))
    })
}

pub fn generate_askama(count: usize) -> String {
    concat_generated(count, |number| {
        let source = format!("{}\n\n{CONTEXT_TEMPLATE}", generate_text(number, 4096));
        format!(
            "#[derive(askama::Template)] #[template(ext = \"txt\", source = {source:?})]
            pub struct P{number}<'a> {{ {FIELDS} }}
            pub fn p{number}(context: &P{number}) -> String {{ askama::Template::render(context).unwrap() }}\n"
        )
    })
}

pub fn generate_md_tmpl(count: usize) -> String {
    concat_generated(count, |number| {
        let parameters = "params:\n  - today = str\n  - customer = str\n  - waiting = int";
        let source = format!(
            "---\n{parameters}\n---\n{}\n\n{CONTEXT_TEMPLATE}",
            generate_text(number, 4096)
        );
        format!(
            "md_tmpl::template!({source:?} => t{number});
            pub fn p{number}(context: &t{number}::Params) -> String {{ context.render().unwrap() }}\n"
        )
    })
}

fn generate_template(text: &str) -> String {
    format!(
        "prompt_runtime::prompt! {{ pub struct P; context: {{ name: &str, level: u64 }} => {text:?} }}
        pub fn p(context: &PContext) -> String {{ P.render(context).to_string() }}"
    )
}

pub fn generate_interpolations(count: usize) -> String {
    generate_template(&concat_generated(count / 4, |n| {
        format!("<a>{{% if level > {n} %}}{{{{ name }}}}{{% endif %}} {{{{ level }}}}</a>\n")
    }))
}

pub fn generate_long_template(bytes: usize) -> String {
    generate_template(&format!(
        "{}\n<a>{{{{ name }}}} {{{{ level }}}}</a>",
        generate_text(1, bytes)
    ))
}

pub fn generate_variants(count: usize, bytes: usize) -> String {
    let variants = concat_generated(count, |n| {
        format!("#[keywords(\"word{n}\")] V{n} {{ instructions += [{:?}] }},", generate_line(n, 80))
    });
    format!(
        "prompt_runtime::prompt! {{ pub enum P {{ {variants} }} {} }}",
        generate_standard_sections(1, bytes)
    )
}

/// A document that a file contains, loaded by `source`: `file` or `include_str!`.
pub fn generate_loaded_document(source: &str) -> String {
    let path = if source == "file" { "src/text.md" } else { "text.md" };
    generate_prompt(0, &format!("document: {source}({path:?})"))
}

/// A document of 120 sections of 1 KB with a session, and `count` variants that each edit a section.
/// Every section names one of five tools, by a constant or as text.
pub fn generate_tool_document(count: usize, names_constants: bool) -> String {
    let constants = concat_generated(5, |n| format!("pub const TOOL_{n}: &str = \"tool_{n}\";"));
    let document = concat_generated(120, |n| {
        let tool = n % 5;
        let tool =
            if names_constants { format!("{{{{ TOOL_{tool} }}}}") } else { format!("tool_{tool}") };
        format!("## Part {n}\n\nCall `{tool}`.\n\n{}\n\n", generate_text(n, 1000))
    });
    let document = document + "You are in {{ directory }}.";
    let variants =
        concat_generated(count, |n| format!("V{n} {{ section \"Part {n}\" += \"Rule {n}.\" }},"));
    format!(
        "{constants} prompt_runtime::prompt! {{
            pub enum P {{ {variants} }} document: {document:?}, session: {{ directory: &str }}
        }}
        pub fn p(variant: P, session: &PSession) -> String {{ variant.start(session).render_to_string() }}"
    )
}
