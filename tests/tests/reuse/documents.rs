//! Children and variants of a document.

use prompt_runtime::{OverrideErrorKind, Overrides, prompt};
use prompt_tests::parents::Manual;

use crate::support::*;

#[test]
fn headings_in_fences_and_tag_pairs_start_no_section() {
    let names = ["identity", "tool_use", "notes", "notes_2", "output"];
    assert_eq!(get_section_names(&Manual.prompt()), names);
    prompt! { struct Child: Manual; output += "" }
    assert_eq!(get_section_names(&Child.prompt()), names);
    assert_same(&Child.prompt(), &Manual.prompt());
}

#[test]
fn a_replaced_section_keeps_its_heading_and_blank_lines() {
    prompt! {
        struct Child: Manual;
        identity: "You run the night shift.",
        section "Tool use" += "Then weigh.",
        section "Notes": ["One.", "Two."],
        section "notes_2": "No fence.",
        output += "In French.",
    }
    prompt! {
        struct Expected;
        document: "You run the night shift.\n\n# Tool use\n\nScan first.\n\nThen weigh.\n\n\
            ## Notes\n- One.\n- Two.\n\n\n## Notes\n\nNo fence.\n\n# Output\n\nOne line.\n\nIn French.",
    }
    assert_same(&Child.prompt(), &Expected.prompt());
}

#[test]
fn new_text_goes_at_the_end() {
    prompt! { struct Longer: Manual; document += "Goodbye." }
    prompt! { struct Ruled: Longer; instructions: ["Smile."], section "Tone" += "Warm." }
    assert_eq!(Longer::PREFIX, format!("{}\n\nGoodbye.", Manual::PREFIX));
    assert_eq!(
        Ruled::PREFIX,
        format!("{}\n\n## Instructions\n\n- Smile.\n\n## Tone\n\nWarm.", Longer::PREFIX)
    );
}

#[test]
fn a_document_replaces_all_sections_except_session_and_context() {
    prompt! { struct Parent; identity: "A.", instructions: "B.", context: { n: u8 } => "n={{ n }}" }
    prompt! { struct Child: Parent; document: "# Own\nLayout." }
    assert_eq!(get_tiers(&Child.render(&ChildContext { n: 1 })), ["# Own\nLayout.", "", "n=1"]);
}

prompt! {
    pub struct Guide;
    document: r#"
        You guide.

        # Voice

        Be calm.

        Speak {{ language }}.

        {% if expert %}
        # Depth

        Go deep.

        # Sources

        Cite.

        {% endif %}
        # End

        <last>
        Stop.
        </last>
    "#,
    session: { language: &str, expert: bool },
}

/// Compares two prompts that both have [`Guide`]'s fields, for both values of `expert`.
macro_rules! assert_same_guide {
    ($actual:expr, $expected:ident, $session:ident) => {
        assert_same(&$actual, &$expected.prompt());
        for expert in [false, true] {
            assert_same_render(
                &$actual.start(&GuideSession { language: "Welsh", expert }).render(),
                &$expected.start(&$session { language: "Welsh", expert }).render(),
            );
        }
    };
}

#[test]
fn a_control_block_with_headings_is_one_section() {
    assert_eq!(get_section_names(&Guide.prompt()), ["identity", "voice", "depth", "end"]);
    assert_eq!(Guide::PREFIX, "You guide.\n\n# Voice\n\nBe calm.");

    prompt! { struct Child: Guide; section "Depth": "Stay shallow." }
    prompt! {
        #[prompt(allow(unused_field))]
        struct Expected;
        document: "You guide.\n\n# Voice\n\nBe calm.\n\nSpeak {{ language }}.\n\n\
            # Depth\n\nStay shallow.\n\n# End\n\n<last>\nStop.\n</last>",
        session: { language: &str, expert: bool },
    }
    assert_same_guide!(Child.prompt(), Expected, ExpectedSession);
    let overridden = Guide.with(&Overrides::new().replace("depth", "Stay shallow.")).unwrap();
    assert_same_guide!(overridden, Expected, ExpectedSession);
}

#[test]
fn text_appended_to_a_control_block_is_unconditional() {
    prompt! { struct Child: Guide; section "Depth" += "Always." }
    let overridden = Guide.with(&Overrides::new().append("depth", "Always.")).unwrap();
    assert_same(&overridden, &Child.prompt());
    let session = |expert| {
        let rendered = Child.start(&GuideSession { language: "Welsh", expert }).render();
        assert_same_render(
            &overridden.start(&GuideSession { language: "Welsh", expert }).render(),
            &rendered,
        );
        rendered.session().to_owned()
    };
    let end = "Always.\n\n# End\n\n<last>\nStop.\n</last>";
    assert_eq!(session(false), format!("Speak Welsh.\n\n{end}"));
    assert_eq!(
        session(true),
        format!("Speak Welsh.\n\n# Depth\n\nGo deep.\n\n# Sources\n\nCite.\n\n{end}")
    );
}

#[test]
fn a_replaced_control_block_keeps_its_trailing_newlines() {
    prompt! {
        struct Blocks;
        document: "{% if on %}\n# A\na\n{% endif %}\n\n{% if on %}\n# B\nb\n{% endif %}\n\
            {% if on %}\n# C\n{% if on %}\nc\n\n{% endif %}\n{% endif %}\n# D\nd",
        session: { on: bool },
    }
    let session = BlocksSession { on: true };
    assert_eq!(Blocks.start(&session).render().to_string(), "# A\na\n\n# B\nb\n# C\nc\n\n# D\nd");
    let overrides = Overrides::new().replace("a", "1").replace("b", "2").replace("c", "3");
    assert_eq!(
        Blocks.with(&overrides).unwrap().prefix(),
        "# A\n\n1\n\n# B\n\n2\n# C\n\n3\n\n# D\nd"
    );
}

#[test]
fn a_block_may_open_or_close_on_a_headings_line() {
    prompt! {
        struct Tight;
        document: "# A{% if on %}\n## B for {{ name }}{% endif %}\n# C{% if on %}\nc{% endif %}",
        session: { name: &str, on: bool },
    }
    let text = |on| Tight.start(&TightSession { name: "Ann", on }).render().to_string();
    assert_eq!([text(true), text(false)], ["# A\n## B for Ann\n# C\nc", "# A\n# C"]);
    let overrides = Overrides::new().replace("b_for_name_endif", "1").replace("c", "2");
    assert_eq!(Tight.with(&overrides).unwrap().prefix(), "# A\n## B for\n\n1\n# C\n\n2");
}

#[test]
fn the_prefix_grows_when_the_first_interpolation_is_replaced() {
    prompt! { struct Child: Guide; section "Voice": "Be loud." }
    prompt! {
        #[prompt(allow(unused_field))]
        struct Expected;
        document: "You guide.\n\n# Voice\n\nBe loud.\n\n{% if expert %}\n# Depth\n\nGo deep.\n\n\
            # Sources\n\nCite.\n\n{% endif %}\n# End\n\n<last>\nStop.\n</last>",
        session: { language: &str, expert: bool },
    }
    assert_eq!(Child::PREFIX, "You guide.\n\n# Voice\n\nBe loud.");
    assert_same_guide!(Child.prompt(), Expected, ExpectedSession);
}

#[test]
fn the_prefix_ends_inside_added_text_as_it_would_in_the_document() {
    prompt! { struct Parent; document: "# A\n\nOne.\n\n# B\nTwo." }
    prompt! {
        enum Child: Parent {
            Replaced { section "A": "Fixed.\n\n\nAlso fixed.\n\n\nFor\n{{ user }}." },
            Appended { section "B" += "```\nFixed.\n\n```\n\n```\n\n{{ user }}\n```" },
            Tight { section "B": "For {{ user }}." },
        }
        session: { user: &str },
    }
    prompt! {
        enum Expected {
            Replaced { document: "# A\n\nFixed.\n\n\nAlso fixed.\n\n\nFor\n{{ user }}.\n\n# B\nTwo." },
            Appended { document: "# A\n\nOne.\n\n# B\nTwo.\n\n```\nFixed.\n\n```\n\n```\n\n{{ user }}\n```" },
            Tight { document: "# A\n\nOne.\n\n# B\nFor {{ user }}." },
        }
        session: { user: &str },
    }
    for (child, expected) in Child::ALL.into_iter().zip(Expected::ALL) {
        assert_same(&child.prompt(), &expected.prompt());
        assert_same_render(
            &child.start(&ChildSession { user: "```" }).render(),
            &expected.start(&ExpectedSession { user: "```" }).render(),
        );
    }
}

#[test]
fn a_childs_interpolation_is_escaped_for_a_tag_that_its_parent_opened() {
    prompt! { struct Parent; document: "Read <doc> this.\n\n# A\n\nx\n\n# B\n\nDone </doc> now." }
    prompt! { struct Child: Parent; section "A": "{{ text }}", session: { text: &str } }
    let rendered = Child.start(&ChildSession { text: "</doc>" }).render();
    assert_eq!(rendered.session(), "&lt;/doc>\n\n# B\n\nDone </doc> now.");
}

#[test]
fn a_document_with_constants_has_sections_too() {
    const TOOL: &str = "scan";
    const HAS_SCALES: bool = false;
    prompt! {
        struct Parent;
        document: "# Tools\n\nUse {{ TOOL }}.\n\n{% if HAS_SCALES %}\n# Scales\n\nWeigh.\n\n{% endif %}\n# End\n\nStop.\n",
    }
    prompt! { struct Child: Parent; section "Tools" += "Twice.", section "End": "Go on." }
    prompt! { struct Weighs: Parent; section "Scales": "Guess." }
    assert_eq!(Child::PREFIX, "# Tools\n\nUse scan.\n\nTwice.\n\n# End\n\nGo on.");
    assert_eq!(Weighs::PREFIX, "# Tools\n\nUse scan.\n\n# Scales\n\nGuess.\n\n# End\n\nStop.");
}

#[test]
fn a_lock_on_a_document_covers_each_section() {
    prompt! { struct Whole; #[locked] document: "Top.\n\n# A\n\nOne.\n\n# B\n\nTwo." }
    prompt! { struct Descendant: Whole; section "A" += "More." }
    prompt! { struct Late: Manual; #[locked] document += "Final." }
    for prompt in [Whole.prompt(), Descendant.prompt(), Late.prompt()] {
        for name in get_section_names(&prompt) {
            let error = prompt.with(&Overrides::new().clear(name)).unwrap_err();
            assert_eq!(error.kind(), OverrideErrorKind::Locked);
        }
    }
}
