//! `#[shared]` session fields, and `context: { .. } => document`.

use prompt_runtime::{Context, Overrides, Rendered, prompt};
use proptest::collection::vec;
use proptest::prelude::*;

#[derive(Debug)]
struct Values {
    text: String,
    flag: bool,
    count: u8,
}

const WORD: &str = "word";
const LINES: &str = "one\n\ntwo\n";
const EMPTY: &str = "";
const FENCE: &str = "~~~\n\n~~~";

/// A document's source, and a function that renders it with one tier and with three.
type Case = (&'static str, fn([&Values; 3]) -> (String, Rendered, &'static str));

macro_rules! case {
    ($document:literal) => {
        ($document, |[shared, own, turn]| {
            prompt! {
                #[prompt(allow(unused_field, joined_lines))]
                struct Plain;
                document: $document,
                session: { shared: &Values, own: &Values, turn: &Values },
            }
            prompt! {
                #[prompt(allow(unused_field, joined_lines))]
                struct Tiered;
                document: $document,
                session: { #[shared] shared: &Values, own: &Values },
                context: { turn: &Values } => document,
            }
            assert_eq!(Plain::TEMPLATE, Tiered::TEMPLATE);
            // The report lays out each item at run time, and constant evaluation merges them.
            assert!(
                Plain
                    .report()
                    .to_string()
                    .contains(&format!("fingerprint {:#018x}", Plain::FINGERPRINT))
            );
            assert_eq!(Tiered.prompt().template_fingerprint(), Tiered::TEMPLATE_FINGERPRINT);
            let started = Tiered.start(&TieredSession { shared, own });
            let rendered = started.render(&TieredContext { turn });
            assert_eq!(started.render_to_string(&TieredContext { turn }), rendered.to_string());
            let plain = Plain.start(&PlainSession { shared, own, turn }).render_to_string();
            (plain, rendered, Tiered::PREFIX)
        })
    };
}

const CASES: &[Case] = &include!(concat!(env!("OUT_DIR"), "/tiers.rs"));

fn generate_values() -> impl Strategy<Value = Values> {
    let parts =
        prop::sample::select(&["a", "a", " ", "\n", "\n\n", "```", "</part>", "<part", ">"][..]);
    (vec(parts, 0..4), any::<bool>(), 0..3_u8).prop_map(|(parts, flag, count)| Values {
        text: parts.concat(),
        flag,
        count,
    })
}

#[test]
fn tiers_never_change_the_whole_text() {
    assert!(!CASES.is_empty());
    for (source, render) in CASES {
        proptest!(crate::seeded(64), |([shared, own, turn] in [generate_values(), generate_values(), generate_values()])| {
            let (plain, rendered, _) = render([&shared, &own, &turn]);
            let is_blank = |text: &str| text.trim().is_empty();
            if is_blank(rendered.suffix()) || is_blank(rendered.prefix()) && is_blank(rendered.session()) {
                // A blank first or last tier is omitted, also if its whitespace comes from a value.
                let text = rendered.to_string();
                prop_assert_eq!(text.trim(), plain.trim(), "{:?}", source);
            } else {
                prop_assert_eq!(&rendered.to_string(), &plain, "{:?}", source);
                prop_assert_eq!(format!("{rendered}"), plain);
            }
        });
    }
}

#[test]
fn equal_shared_values_give_equal_prefixes() {
    for (source, render) in CASES {
        proptest!(crate::seeded(64), |([shared, first, second] in [generate_values(), generate_values(), generate_values()])| {
            let (_, left, constant_prefix) = render([&shared, &first, &second]);
            let (_, right, _) = render([&shared, &second, &first]);
            prop_assert_eq!(left.prefix(), right.prefix(), "{:?}", source);
            prop_assert_eq!(left.prefix_fingerprint(), xxhash_rust::xxh3::xxh3_64(left.prefix().as_bytes()));
            prop_assert!(left.prefix().starts_with(constant_prefix));
        });
    }
}

prompt! {
    struct Agent;
    document: "
        You are an agent.

        {% if can_edit %}
        Edit at most {{ max_files }} files.

        They are in {{ directory }}.
        {% endif %}

        ## Rules

        Be brief.


        <task>
        Read this:

        {{ task }}
        </task>
    ",
    session: { #[shared] can_edit: bool, #[shared] max_files: u8, directory: &str },
    context: { task: &str } => document,
}

const TAIL: &str = "<task>\nRead this:\n\nSort.\n</task>";

#[test]
fn the_prefix_extends_into_a_block_whose_condition_is_shared() {
    let started = Agent.start(&AgentSession { can_edit: true, max_files: 3, directory: "src" });
    assert_eq!(Agent::PREFIX, "You are an agent.");
    assert_eq!(started.prefix(), "You are an agent.\n\nEdit at most 3 files.");
    assert_eq!(started.session(), "They are in src.\n\n## Rules\n\nBe brief.");
}

#[test]
fn an_unshared_field_in_a_skipped_arm_does_not_end_the_prefix() {
    let started = Agent.start(&AgentSession { can_edit: false, max_files: 3, directory: "src" });
    assert_eq!(started.prefix(), "You are an agent.\n\n\n## Rules\n\nBe brief.");
    assert_eq!(started.session(), "");
}

#[test]
fn the_tail_starts_outside_the_enclosing_element() {
    assert_eq!(AgentContext { task: "Sort." }.render_alone().suffix(), TAIL);
    assert!(AgentContext { task: "</task>" }.render_alone().suffix().contains("&lt;/task>"));
}

#[test]
fn a_child_and_overrides_keep_the_shared_fields_and_the_tail() {
    prompt! { struct Child: Agent; section "Rules" += "Stop after {{ max_files }} files." }
    let session = AgentSession { can_edit: false, max_files: 3, directory: "src" };
    let context = AgentContext { task: "Sort." };
    let overridden = Agent.with(&Overrides::new().append("rules", "Stop after 3 files.")).unwrap();
    for prompt in [Child.prompt(), overridden] {
        let rendered = prompt.start(&session).render(&context);
        assert!(rendered.prefix().ends_with("Be brief.\n\nStop after 3 files."));
        assert_eq!(rendered.to_string(), format!("{}\n\n\n{TAIL}", rendered.prefix()));
    }
}

#[test]
fn a_document_without_a_session_keeps_the_whitespace_before_its_tail() {
    const NAME: &str = "Summarise";
    prompt! { struct Literal; document: "Summarise.\n\n\n{{ text }}", context: { text: &str } => document }
    prompt! { struct Constant; document: "{{ NAME }}.\n\n\n{{ text }}", context: { text: &str } => document }
    assert_eq!(Literal::PREFIX, "Summarise.");
    assert_eq!(Literal.render(&LiteralContext { text: "A" }).to_string(), "Summarise.\n\n\nA");
    assert_eq!(Constant.render_to_string(&ConstantContext { text: "A" }), "Summarise.\n\n\nA");
    let extended = Literal.with(&Overrides::new().extra("Be kind.")).unwrap();
    let rendered = extended.render(&LiteralContext { text: "A" });
    assert!(rendered.prefix().ends_with("Be kind.") && rendered.suffix() == "A");
}

#[test]
fn a_document_can_be_all_tail() {
    prompt! { struct Question; document: "Translate {{ text }}.", context: { text: &str } => document }
    let rendered = Question.render(&QuestionContext { text: "this" });
    assert_eq!((rendered.prefix(), rendered.suffix()), ("", "Translate this."));
    let extended = Question.with(&Overrides::new().extra("Be kind.")).unwrap();
    assert!(
        extended
            .render_to_string(&QuestionContext { text: "this" })
            .ends_with("kind.\n\nTranslate this.")
    );
}

#[test]
fn shared_fields_work_in_sections() {
    prompt! {
        struct Clerk;
        identity: "You are a clerk.",
        instructions: ["Answer in {{ language }}."],
        section "Customer": "{{ name }}",
        session: { #[shared] language: &str, name: &str },
    }
    for name in ["", "Ada"] {
        let started = Clerk.start(&ClerkSession { language: "Welsh", name });
        assert!(started.prefix().ends_with("- Answer in Welsh."), "{name:?}");
        assert_eq!(started.session().is_empty(), name.is_empty());
    }
}

#[test]
fn the_report_shows_what_each_field_keeps_out_of_the_prefix() {
    let report = Agent.report().to_string();
    let notes = report.split_once("\n\nThe prefix ends").unwrap().1;
    expect_test::expect![[r#"
         before `{% if can_edit %}` in `identity`.
        The first 17 bytes of `identity` are in the prefix.
        With its `#[shared]` fields, the prefix ends before `{{ directory }}` in `identity`.
        Static text after the first use of each session field that is not `#[shared]`:
        - `directory`, at `{{ directory }}` in `identity`: 25 bytes
        The context starts at the blank line before `{{ task }}`, and has 28 bytes of static text."#]].assert_eq(notes);
}
