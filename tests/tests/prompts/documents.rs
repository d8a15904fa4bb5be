//! Prompts with their own layout.

use prompt_runtime::prompt;

/// The prefix and the session of a document whose one field, `a`, has this value.
macro_rules! tiers {
    ($document:expr, $value:expr) => {{
        prompt! { document: $document, session: { a: &str } }
        let started = SystemPrompt.start(&SystemPromptSession { a: $value });
        assert_eq!(started.prefix(), SystemPrompt::PREFIX);
        [started.prefix(), started.session()].map(str::to_owned)
    }};
}

#[test]
fn renders_as_written_apart_from_its_ends() {
    prompt! { document: "\n\n# One\n\n\n\n## Empty\n## Two  \n\ttext \n\n" }
    assert_eq!(SystemPrompt::PREFIX, "# One\n\n\n\n## Empty\n## Two  \n\ttext");
}

#[test]
fn the_prefix_ends_at_the_last_blank_line_before_a_field() {
    assert_eq!(tiers!("A\n\nB\n\nC\nD {{ a }}\n\nE", "x"), ["A\n\nB", "C\nD x\n\nE"]);
    assert_eq!(tiers!("# A\n\nB\n# C\n{{ a }}", "x"), ["# A", "B\n# C\nx"]);
    assert_eq!(tiers!("A\n\n# B {{ a }}\n\nC", "x"), ["A", "# B x\n\nC"]);
    assert_eq!(tiers!("A\n\n\n{{ a }}", "x"), ["A\n", "x"]);
    assert_eq!(tiers!("A\n{{ a }}\n\nB", "x"), ["", "A\nx\n\nB"]);
}

#[test]
fn the_prefix_never_ends_inside_a_fence_or_a_block() {
    assert_eq!(tiers!("A\n\n```\nB\n\n{{ a }}\n```", "x"), ["A", "```\nB\n\nx\n```"]);
    assert_eq!(tiers!("A\n\n{% if true %}B\n\n{{ a }}{% endif %}", "x"), ["A", "B\n\nx"]);
    assert_eq!(tiers!("A\n\nB\n\n{%- if a == \"x\" %}C{% endif %}", "x"), ["A", "BC"]);
}

#[test]
fn constants_before_the_first_field_stay_in_the_prefix() {
    const RULES: &str = "B\n\nC";
    assert_eq!(tiers!("A\n\n{{ RULES }}\n\n{{ a }}", "x"), ["A\n\nB\n\nC", "x"]);
    assert_eq!(tiers!("A\n\n{% if true %}\nB\n{% endif %}\n\n{{ a }}", "x"), ["A\n\nB", "x"]);
}

#[test]
fn empty_sections_are_kept_and_values_keep_their_whitespace() {
    assert_eq!(tiers!("A\n\n# B\n\n{{ a }}\n\n# C", ""), ["A\n\n# B", "\n\n# C"]);
    assert_eq!(tiers!("\n{{ a }}\n", "\n x \n"), ["", "\n x \n"]);
    assert_eq!(tiers!("A\n\n{{ a }}\n", ""), ["A", ""]);
}

#[test]
fn a_tag_that_opens_in_the_prefix_still_causes_escaping() {
    let tiers = tiers!("<doc>\n\n# A\n\n{{ a }}\n\n# B\n</doc>", "</doc>");
    assert_eq!(tiers, ["<doc>\n\n# A", "&lt;/doc>\n\n# B\n</doc>"]);
}

#[test]
fn headings_name_its_sections() {
    prompt! {
        document: "
            Preamble.
            # Tool use
            ```
            # fenced
            ```
            <example>
            # tagged
            </example>
            #hashtag
            ####### seven
            ###### Tool use
            {% if a %}
            ## Optional
            ## Hidden
            {% endif %}
            ## Tool use
        ",
        session: { a: bool },
    }
    let report = SystemPrompt.report();
    let names: Vec<&str> = report.sections().iter().map(|row| row.name.as_str()).collect();
    assert_eq!(names, ["identity", "tool_use", "tool_use_2", "optional", "tool_use_3"]);
}

#[test]
fn a_file_with_nested_includes() {
    prompt! { document: file("prompts/depot.md"), session: { parcels: &[&str] } }
    assert_eq!(SystemPrompt::PREFIX, "# Depot\n\nYou work in a depot.\n\n## Parcels");
    assert_eq!(
        SystemPrompt.start(&SystemPromptSession { parcels: &["a", "</parcel>"] }).session(),
        "- <parcel n=\"1\">a</parcel>;\n- <parcel n=\"2\">&lt;/parcel></parcel>;\nThat is all."
    );
    assert_eq!(SystemPrompt.start(&SystemPromptSession { parcels: &[] }).session(), "That is all.");
    assert!(SystemPrompt::TEMPLATE.contains("{% for parcel in parcels %}\n- <parcel n="));
}
