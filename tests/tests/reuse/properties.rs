//! Seeded properties of overrides.

use prompt_runtime::{OverrideError, OverrideErrorKind, Overrides, Prompt, Rendered, prompt};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::support::*;

prompt! {
    enum Subject: Headed {
        Headed,
        Locked { #[locked] instructions += ["LOCKED"] },
        LockedDynamic { #[locked] section "Tools" += "LOCKED for {{ user }}" },
        Document { document: "Top.\n\n# Instructions\nRule.\n\n\n# Tools\n\n```\n# x\n```\n" },
        LockedDocument { #[locked] document: "LOCKED\n\n# Tools\n\nLOCKED" },
        Branching {
            document: "# Instructions\n\nRule.\n\n{% if user.len() > 1 %}\n# Tools\n\n{{ user }}\n\n{% endif %}\n# Output\nEnd.",
        },
    }
}

prompt! {
    struct Headed;
    identity: "Clerk.",
    instructions: ["Rule."],
    section "Tools": "Scan for {{ user }}.",
    examples: [("Q", "A")],
    session: { user: &str } => "SESSION {{ user }}",
    context: { n: u8 } => "CONTEXT {{ n }}",
}

const SECTION_NAMES: [&str; 5] = ["identity", "instructions", "Tools", "output", "examples"];

type SubjectPrompt = Prompt<SubjectSession<'static>, SubjectContext>;

fn render_prompt(prompt: &SubjectPrompt) -> Rendered {
    prompt.start(&SubjectSession { user: "Ann" }).render(&SubjectContext { n: 1 })
}

fn render_result(
    prompt: Result<SubjectPrompt, OverrideError>,
) -> Result<(Rendered, String), OverrideError> {
    prompt.map(|prompt| (render_prompt(&prompt), prompt.template().to_owned()))
}

fn generate_text() -> impl Strategy<Value = String> {
    let fragments =
        ["a", "é", " ", "\n", "\n\n", "\r\n", "\u{2028}", "# Tools", "```", "{{ user }}", "- "];
    vec(select(fragments.to_vec()), 0..6).prop_map(|fragments| fragments.concat())
}

fn generate_setting(text: impl Strategy<Value = String>) -> impl Strategy<Value = Overrides> {
    let name = select(&SECTION_NAMES[..]);
    (0..24, name, text).prop_map(|(key, name, text)| {
        let new = Overrides::new();
        match key {
            0 => new.system_prompt(text),
            1 => new.role(text),
            2 => new.instructions(text),
            3 => new.response_style(text),
            4 | 5 => new.guidelines(text),
            6 | 7 => new.extra(text),
            8..12 if text.trim().is_empty() => new,
            8..12 => new.clear(name),
            12..17 => new.replace(name, text),
            _ => new.append(name, text),
        }
    })
}

fn merge_all(settings: Vec<Overrides>) -> Overrides {
    settings.into_iter().fold(Overrides::new(), Overrides::merge)
}

fn generate_overrides() -> impl Strategy<Value = Overrides> {
    vec(generate_setting(generate_text()), 0..4).prop_map(merge_all)
}

fn generate_subject() -> impl Strategy<Value = Subject> {
    select(&Subject::ALL[..])
}

/// An edit that a variant made at compile time, and the override that must be equivalent.
#[derive(Clone, Debug)]
struct EditCase {
    parent: SubjectPrompt,
    child: SubjectPrompt,
    overrides: Overrides,
}

/// The cases for one text and one operator: each section of a headed parent and of a document.
macro_rules! build_cases {
    ($text:literal, $operator:tt, $method:ident) => {{
        prompt! {
            #[prompt(allow(unclosed_fence))]
            enum OfHeaded: Headed {
                Instructions { instructions $operator verbatim($text) },
                Tools { section "Tools" $operator verbatim($text) },
                Output { output $operator verbatim($text) },
                Examples { examples $operator verbatim($text) },
            }
        }
        const TEXT: &str = $text;
        prompt! {
            enum OfDocument: Document {
                Identity { identity $operator TEXT },
                Instructions { instructions $operator TEXT },
                Tools { section "Tools" $operator TEXT },
                Output { output $operator TEXT },
                Examples { examples $operator TEXT },
            }
        }
        let build_case = |parent, child, name: String| EditCase {
            parent,
            child,
            overrides: Overrides::new().$method(name, TEXT),
        };
        let headed = OfHeaded::ALL
            .map(|child| build_case(Headed.prompt(), child.prompt(), child.to_string()));
        let document = OfDocument::ALL
            .map(|child| build_case(Document.prompt(), child.prompt(), child.to_string()));
        [&headed[..], &document].concat()
    }};
}

macro_rules! define_edit_cases {
    ($($text:literal),* $(,)?) => {
        fn build_replace_cases() -> Vec<EditCase> {
            [$(build_cases!($text, :, replace)),*].concat()
        }

        fn build_append_cases() -> Vec<EditCase> {
            [$(build_cases!($text, +=, append)),*].concat()
        }
    };
}

prompt! {
    struct Document: Headed;
    document: "Top.\n\n# Instructions\nRule.\n\n\n{% if user.len() > 1 %}\n# Tools\n\n{{ user }}\n\n{% endif %}\n# End\n",
}

define_edit_cases! {
    "Plain.",
    "\n \n  Indented,\n\n\n\tand spaced. \u{a0}\n",
    "\u{feff}From\r\nWindows\r\n",
    "# Heading\n\n- {{ user }} {% if %}\u{2028}荷",
    "```\nunclosed\n\nfence",
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn merge_is_associative(subject in generate_subject(), a in generate_overrides(), b in generate_overrides(), c in generate_overrides()) {
        let left = a.clone().merge(b.clone()).merge(c.clone());
        let right = a.clone().merge(b.clone().merge(c.clone()));
        prop_assert_eq!(&left, &right);
        let whole = render_result(subject.with(&left));
        prop_assert_eq!(&whole, &render_result(subject.with(&right)));
        if let Ok(first) = subject.with(&a) {
            prop_assert_eq!(whole, render_result(first.with(&b.merge(c))));
        }
    }

    #[test]
    fn empty_overrides_change_no_byte(
        subject in generate_subject(),
        earlier in generate_overrides(),
        blank in vec(generate_setting("[ \t\r\n\u{a0}]{0,3}"), 0..6).prop_map(merge_all),
    ) {
        prop_assert!(blank.is_empty());
        prop_assert_eq!(render_result(subject.with(&blank)), render_result(Ok(subject.prompt())));
        prop_assert_eq!(render_result(subject.with(&earlier.clone().merge(blank))), render_result(subject.with(&earlier)));
        // These are not empty, so the prompt is split and laid out again.
        let no_op = Overrides::new().style(subject.to_string());
        let no_op = if subject.template().contains("## Examples") { no_op.clear("output") } else { no_op.clear("examples") };
        prop_assert_eq!(render_result(subject.with(&no_op)), render_result(Ok(subject.prompt())));
    }

    #[test]
    fn no_override_removes_locked_text_or_a_block(subject in generate_subject(), a in generate_overrides(), b in generate_overrides()) {
        let locked = |rendered: &Rendered| rendered.to_string().matches("LOCKED").count();
        let built_in = locked(&render_prompt(&subject.prompt()));
        match subject.with(&a).and_then(|first| first.with(&b)) {
            Ok(overridden) => {
                let rendered = render_prompt(&overridden);
                prop_assert_eq!(locked(&rendered), built_in);
                prop_assert!(rendered.session().ends_with("SESSION Ann"));
                prop_assert_eq!(rendered.suffix(), "CONTEXT 1");
            }
            Err(error) => prop_assert!(error.kind() == OverrideErrorKind::Locked && built_in > 0, "{error}"),
        }
    }

    /// Compile-time text cannot be generated, so the later overrides are the random input.
    #[test]
    fn a_replacement_is_the_same_at_run_time_as_at_compile_time(
        case in select(build_replace_cases()),
        later in generate_overrides(),
    ) {
        let edited = case.parent.with(&case.overrides).unwrap();
        assert_same(&edited, &case.child);
        prop_assert_eq!(render_result(edited.with(&later)), render_result(case.child.with(&later)));
    }

    /// The later overrides only append, because a replacement keeps an override's appended text.
    #[test]
    fn an_append_is_the_same_at_run_time_as_at_compile_time(
        case in select(build_append_cases()),
        later in vec((select(&SECTION_NAMES[..]), generate_text()), 0..4),
    ) {
        let edited = case.parent.with(&case.overrides).unwrap();
        assert_same(&edited, &case.child);
        let later = later.iter().fold(Overrides::new(), |all, (name, text)| all.append(name, text));
        prop_assert_eq!(render_result(edited.with(&later)), render_result(case.child.with(&later)));
    }
}
