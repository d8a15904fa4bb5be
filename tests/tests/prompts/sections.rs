//! How sections are laid out, and which tier each belongs to.

use prompt_runtime::prompt;

#[test]
fn custom_sections_keep_their_position_and_get_a_name() {
    prompt! {
        struct Agent;
        identity: ["One.", "Two."],
        section "Tool use (beta)!": "Three.",
        instructions: "Four.",
        examples: ["Five.\nSix.", ("Seven\nlines?", "Eight.")],
        section "Règles 规则": ["Nine."],
    }
    assert_eq!(
        Agent::PREFIX,
        "## Identity\n\n- One.\n- Two.\n\n## Tool use (beta)!\n\nThree.\n\n## Instructions\n\nFour.\n\n\
         ## Examples\n\nExample 1:\nFive.\nSix.\n\nExample 2:\nUser: Seven\nlines?\nAssistant: Eight.\n\n\
         ## Règles 规则\n\n- Nine."
    );
    let report = Agent.report();
    let names: Vec<&str> = report.sections().iter().map(|row| row.name.as_str()).collect();
    assert_eq!(names, ["identity", "tool_use_beta", "instructions", "examples", "règles_规则"]);
}

#[test]
fn leading_blank_lines_and_trailing_whitespace_are_trimmed() {
    prompt! { identity: "\n \n  One. \n\n", instructions: ["\nTwo.\n\n  Three.\t\u{a0}"] }
    assert_eq!(
        SystemPrompt::PREFIX,
        "## Identity\n\n  One.\n\n## Instructions\n\n- Two.\n\n    Three."
    );
}

prompt! {
    struct Tiered;
    identity: "One.",
    instructions: ["Two.", "{{ rule }}", "Three."],
    section "Notes": "\n{{ note }} \n",
    output: "Four.",
    examples: ["{{ note }}", ("Five?", "Six.")],
    session: { rule: &str, note: &str },
}

#[test]
fn the_prefix_ends_before_the_first_section_with_a_session_field() {
    assert_eq!(Tiered::PREFIX, "## Identity\n\nOne.");
}

#[test]
fn a_blank_bullet_section_or_example_is_omitted() {
    assert_eq!(
        Tiered.start(&TieredSession { rule: "", note: " \n" }).session(),
        "## Instructions\n\n- Two.\n- Three.\n\n## Output\n\nFour.\n\n\
         ## Examples\n\nExample 1:\nUser: Five?\nAssistant: Six."
    );
}

#[test]
fn a_value_is_never_trimmed_and_is_indented_only_in_a_bullet() {
    assert_eq!(
        Tiered.start(&TieredSession { rule: "a\n- b\n\nc\r\nd ", note: "\n e\nf\n" }).session(),
        "## Instructions\n\n- Two.\n- a\n  - b\n\n  c\r\n  d \n- Three.\n\n## Notes\n\n\n e\nf\n\n\n\
         ## Output\n\nFour.\n\n## Examples\n\nExample 1:\n\n e\nf\n\n\n\
         Example 2:\nUser: Five?\nAssistant: Six."
    );
}

#[test]
fn a_field_in_the_first_section_leaves_no_prefix() {
    prompt! { identity: "{{ who }}", instructions: ["Two."], session: { who: &str } }
    let rendered = SystemPrompt.start(&SystemPromptSession { who: "One." }).render();
    assert_eq!(rendered.prefix(), "");
    assert_eq!(rendered.to_string(), "## Identity\n\nOne.\n\n## Instructions\n\n- Two.");
}

#[test]
fn the_session_block_follows_the_sections_that_use_the_session() {
    prompt! {
        identity: "One.",
        instructions: ["{{ a }}"],
        session: { a: u8, b: u8 } => "{# why #}B is {{ b }}.",
        context: { a: u8 } => "A is {{ a }}.",
    }
    let started = SystemPrompt.start(&SystemPromptSession { a: 1, b: 2 });
    assert_eq!(started.session(), "## Instructions\n\n- 1\n\nB is 2.");
    assert_eq!(started.render(&SystemPromptContext { a: 3 }).suffix(), "A is 3.");
    assert_eq!(
        SystemPrompt::TEMPLATE,
        "## Identity\n\nOne.\n\n## Instructions\n\n- {{ a }}\n\nB is {{ b }}.\n\nA is {{ a }}."
    );
}

#[test]
fn a_prompt_may_be_only_a_context_template() {
    let rendered = rendered!("Find {{ what }}.", what: &str = "it");
    assert_eq!((rendered.prefix(), rendered.to_string().as_str()), ("", "Find it."));
}

#[test]
fn static_text_in_any_tier_changes_the_template_fingerprint() {
    macro_rules! fingerprints {
        ($session:literal, $context:literal) => {{
            prompt! { document: "One.", session: { a: u8 } => $session, context: { b: u8 } => $context }
            (SystemPrompt::FINGERPRINT, SystemPrompt::TEMPLATE_FINGERPRINT)
        }};
    }
    let base = fingerprints!("{{ a }}", "{{ b }}");
    assert_eq!(fingerprints!("{{ a }}{# a comment #}", "{{ b }}"), base);
    for changed in [
        fingerprints!("{{ a }}.", "{{ b }}"),
        fingerprints!("{{ a }}", "{{ b }}."),
        fingerprints!("{{ a }}", "{{ b + 1 }}"),
    ] {
        assert_eq!(changed.0, base.0);
        assert_ne!(changed.1, base.1);
    }
}
