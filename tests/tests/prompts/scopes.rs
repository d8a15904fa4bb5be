//! Where `prompt!` can be used, and the structs that it declares.

use std::borrow::Cow;

use prompt_runtime::prompt;

#[test]
fn a_macro_can_supply_any_part() {
    macro_rules! agent {
        ($vis:vis $name:ident, $role:literal, [$($rule:expr),*], $field:ident: $type:ty) => {
            prompt! {
                $vis struct $name;
                identity: $role,
                instructions: [$($rule),*],
                context: { $field: $type } => "{% for item in items %}{{ item }}{% endfor %}",
            }
        };
    }
    const RULE: &str = "C.";
    agent!(pub(crate) Clerk, "A.", ["B.", RULE, verbatim("{{")], items: &[u8]);
    assert_eq!(
        Clerk.render_to_string(&ClerkContext { items: &[1, 2] }),
        "## Identity\n\nA.\n\n## Instructions\n\n- B.\n- C.\n- {{\n\n12"
    );
}

#[test]
fn a_file_template_works_inside_a_macro() {
    let text = text!(file("prompts/parcels.md"), parcels: [u8; 1] = [7]);
    assert_eq!(text, "- <parcel n=\"1\">7</parcel>;");
}

#[test]
fn no_name_is_reserved() {
    fn start(n: &u8) -> u8 {
        n + 1
    }
    let text = text!(
        "{% for item in items %}{% for out in fields | fit(budget) %}{{ start(out) }}{{ item }}{% endfor %}{% endfor %}\
         {% if let Some(loop_index) = r#type %}{{ loop_index | truncate(budget) }}{% endif %}",
        items: [u8; 1] = [1],
        fields: [u8; 1] = [2],
        budget: usize = 9,
        r#type: Option<u8> = Some(4),
    );
    assert_eq!(text, "314");
}

#[no_implicit_prelude]
mod no_prelude {
    pub(crate) use ::prompt_runtime as renamed;

    /// Hides the crate, so that only the `crate` option can reach it.
    mod prompt_runtime {}

    const N: u8 = 1;

    renamed::prompt! {
        #[prompt(crate = crate::scopes::no_prelude::renamed)]
        pub(crate) struct NoPrelude;
        identity: "{{ N }}",
        instructions: "B",
        session: { a: u8 },
        context: { b: &[u8] } => r#"{% for n in b | sorted | fit(9) %}{% if loop.last %}{{ n | json }}{% endif %}{% endfor %}{{ b | join("") }}"#,
    }
}

#[test]
fn the_macro_needs_no_prelude_and_accepts_a_crate_path() {
    let started = no_prelude::NoPrelude.start(&no_prelude::NoPreludeSession { a: 1 });
    assert_eq!(started.render(&no_prelude::NoPreludeContext { b: &[2, 1] }).suffix(), "221");
}

#[test]
fn structs_borrow_only_if_a_field_does_and_take_attributes() {
    prompt! {
        identity: "A.",
        instructions: "B.",
        #[derive(Debug, Default, PartialEq, serde::Deserialize)]
        session: {
            /// How many.
            #[serde(rename = "n")]
            count: u8,
            #[serde(skip)]
            unit: &'static str,
        },
        #[derive(Clone)]
        context: { a: Option<&str>, b: Cow<'_, str> },
    }
    fn borrow_context<'a>(text: &'a str) -> SystemPromptContext<'a> {
        SystemPromptContext { a: Some(text), b: text.into() }
    }
    let session: SystemPromptSession = serde_json::from_reader(&br#"{"n": 2}"#[..]).unwrap();
    assert_eq!(session, SystemPromptSession { count: 2, ..Default::default() });
    let rendered = SystemPrompt.start(&session).render(&borrow_context(&String::from("x")).clone());
    assert_eq!(rendered.suffix(), "## Context\n\n<env>\na: x\nb: x\n</env>");
}
