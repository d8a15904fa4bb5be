//! `jinja(..)` with the rest of the library: tiers, constants, escaping, budgets and inheritance.

use prompt_runtime::{Cut, prompt};

struct Parcel {
    label: String,
    grams: u32,
    note: Option<String>,
}

impl Parcel {
    fn is_heavier_than(&self, grams: u32) -> bool {
        self.grams > grams
    }

    fn get_note(&self) -> Option<&str> {
        self.note.as_deref()
    }
}

mod filters {
    pub fn shorten(text: &str, len: usize) -> &str {
        &text[..text.floor_char_boundary(len)]
    }

    pub fn to_kilograms(grams: &u32) -> f64 {
        f64::from(*grams) / 1000.0
    }

    pub fn describe(parcel: &super::Parcel, prefix: &str, is_loud: bool) -> String {
        format!("{prefix}{}{}", parcel.label, if is_loud { "!" } else { "" })
    }

    pub fn collect_labels(parcels: &[super::Parcel]) -> Vec<String> {
        parcels.iter().map(|parcel| parcel.label.clone()).collect()
    }
}

#[test]
fn another_filter_calls_the_function_in_filters() {
    prompt! {
        #[prompt(allow(unused_field))]
        context: { parcels: &[Parcel], len: u8 } => jinja(
            "{% for p in parcels %}{{ p.label | shorten(2) }} {{ p.label | upper | shorten(len) }} {{ p.grams | to_kilograms }} \
             {{ (p.grams + 500) | to_kilograms }} {{ p | describe(p.label, len > 0) }} {% if p.note %}{{ p.note | shorten(1) }}{% endif %}\
             {% endfor %} {% set labels = parcels | collect_labels %}{{ labels | map('shorten', 1) | list }} {{ parcels[1:] | collect_labels }}"
        )
    }
    let parcels = &[Parcel { label: "box".into(), grams: 1500, note: Some("wet".into()) }];
    let text = SystemPrompt.render_to_string(&SystemPromptContext { parcels, len: 1 });
    assert_eq!(text, "bo B 1.5 2.0 boxbox! w ['b'] []");
}

#[test]
fn another_method_calls_the_method_of_the_struct() {
    prompt! {
        context: { parcels: &[Parcel], limit: u8 } => jinja(
            "{{ parcels[0].is_heavier_than(limit * 10) }} {% set note = parcels[0].get_note() %}{% if note %}{{ note }}{% endif %}"
        )
    }
    let parcels = &[Parcel { label: "box".into(), grams: 1500, note: Some("wet".into()) }];
    assert_eq!(
        SystemPrompt.render_to_string(&SystemPromptContext { parcels, limit: 200 }),
        "False wet"
    );
}

#[test]
fn constants_and_literals_stay_in_the_prefix() {
    const TOOL: &str = "search";
    const CAN_WRITE: bool = true;
    const RETRY_COUNT: u8 = 0;
    prompt! {
        identity: jinja("{% set rule = '-' * 3 %}{{ rule }} {{ TOOL }} {{ CAN_WRITE }}{% if TOOL and not RETRY_COUNT %} once{% endif %}"),
        instructions: "{{ CAN_WRITE }}",
    }
    assert!(SystemPrompt::PREFIX.contains("--- search True once\n"), "{}", SystemPrompt::PREFIX);
    assert!(SystemPrompt::PREFIX.ends_with("true"));
}

#[test]
fn a_variable_crosses_sections_and_tiers() {
    prompt! {
        struct Agent;
        document: jinja("
            {% set question = text | trim %}
            {% set who = name | title %}
            # Role

            Answer briefly.

            {% for step in range(2) %}Step {{ step }} of {{ limit }}. {% endfor %}


            # User

            Serve {{ who }}.

            Question: {{ question }}
        ", trim_blocks),
        session: { #[shared] limit: u8, name: &str },
        context: { text: &str } => document,
    }
    let rendered = Agent
        .start(&AgentSession { limit: 2, name: "ada" })
        .render(&AgentContext { text: " Why? " });
    assert_eq!(Agent::PREFIX.trim_end(), "# Role\n\nAnswer briefly.");
    assert!(rendered.prefix().contains("Step 1 of 2.") && !rendered.prefix().contains("Ada"));
    assert!(rendered.to_string().ends_with("Serve Ada.\n\nQuestion: Why?"));
    assert_eq!(rendered.suffix(), "Question: Why?");
}

#[test]
fn values_are_escaped_unless_raw() {
    prompt! { context: { text: &str } => jinja(r#"<doc id="{{ text[:3] }}">{{ text | safe }} {{ text | lower | raw }}</doc>"#) }
    let text = SystemPrompt.render_to_string(&SystemPromptContext { text: "\"</DOC>" });
    assert_eq!(text, r#"<doc id="&quot;&lt;/">"&lt;/DOC> "</doc></doc>"#);
}

#[test]
fn fit_and_sorted_apply_to_a_loop() {
    prompt! { context: { lines: &[&str] } => jinja("{% for line in lines | sorted | fit(18) %}{{ line }}\n{% endfor %}") }
    let rendered = SystemPrompt
        .render(&SystemPromptContext { lines: &["apple", "Zebra", "a long third line"] });
    assert_eq!(rendered.suffix(), "Zebra\n[truncated]");
    assert_eq!(rendered.truncations()[0].cut, Cut::Items { kept: 1 });
}

#[test]
fn an_include_is_relative_to_its_file_first() {
    prompt! { context: { name: &str } => jinja(file("prompts/jinja/main.j2")) }
    let text = SystemPrompt.render_to_string(&SystemPromptContext { name: "Ada" });
    assert_eq!(text, "Sibling. Sibling. Outer.\nBye, Ada");
}

#[test]
fn a_child_edits_a_section_and_template_keeps_the_tags() {
    prompt! {
        struct Parent;
        document: jinja("# Role\n\nHelp.\n\n# Tools\n\n{%- for tool in tools %}\n- {{ tool | upper }}\n{%- endfor %}"),
        session: { tools: &[&str] },
    }
    prompt! { struct Child: Parent; section "Role": jinja("Review {{ tools | length }}.") }
    assert!(
        Parent::TEMPLATE.ends_with("{%- for tool in tools %}\n- {{ tool | upper }}\n{%- endfor %}")
    );
    let text = Child.start(&ParentSession { tools: &["grep"] }).render_to_string();
    assert_eq!(text, "# Role\n\nReview 1.\n\n# Tools\n- GREP");
}

#[test]
#[deny(warnings)]
fn lints_about_the_native_syntax_do_not_apply() {
    prompt! { context: { items: &[u8] } => jinja("{items}\n{%- for unused in items %}\nx\n{%- endfor %}\nEnd") }
    assert_eq!(
        SystemPrompt.render_to_string(&SystemPromptContext { items: &[1] }),
        "{items}\nx\nEnd"
    );
}
