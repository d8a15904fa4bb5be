//! A child equals the equivalent standalone prompt.

use prompt_runtime::{OverrideErrorKind, Overrides, Prompt, prompt};
use prompt_tests::parents;

use crate::support::*;

prompt! {
    pub struct Clerk;
    identity: "You are a clerk.",
    instructions: ["Look it up."],
    section "Tool use": "Scan first.",
    examples: [("Where?", "Here.")],
    context: { today: &str },
}

#[test]
fn a_child_replaces_and_appends() {
    prompt! {
        struct Night: Clerk;
        identity: "You are the night clerk.",
        instructions += ["Lock the door.", "Dim the lights,\nall of them."],
        section "Tool use" += "Then weigh.",
        examples += [("When?", "Now.")],
    }
    prompt! {
        struct Expected;
        identity: "You are the night clerk.",
        instructions: ["Look it up.", "Lock the door.", "Dim the lights,\nall of them."],
        section "Tool use": "Scan first.\n\nThen weigh.",
        examples: [("Where?", "Here."), ("When?", "Now.")],
        context: { today: &str },
    }
    const _: () = assert!(Night::FINGERPRINT == Expected::FINGERPRINT);
    const _: () = assert!(Night::TEMPLATE_FINGERPRINT == Expected::TEMPLATE_FINGERPRINT);
    const _: () = assert!(Night::ESTIMATED_TOKENS == Expected::ESTIMATED_TOKENS);
    assert_eq!((Night::PREFIX, Night::TEMPLATE), (Expected::PREFIX, Expected::TEMPLATE));
    assert_same_render(
        &Night.render(&NightContext { today: "Monday" }),
        &Expected.render(&ExpectedContext { today: "Monday" }),
    );
}

#[test]
fn a_child_with_no_entries_is_its_parent_and_shares_its_struct() {
    prompt! { struct EmptyChild: Clerk; }
    let registry: [Prompt<(), ClerkContext>; 2] = [Clerk.prompt(), EmptyChild.prompt()];
    assert_same(&registry[1], &registry[0]);
    let context: ClerkContext = EmptyChildContext { today: "Monday" };
    assert_same_render(&EmptyChild.render(&context), &Clerk.render(&context));
}

#[test]
fn one_text_joins_a_list_as_a_bullet_and_examples_as_an_example() {
    prompt! { struct Child: Clerk; instructions += "Smile.", examples += "A parcel is late." }
    assert_eq!(
        Child::PREFIX,
        "## Identity\n\nYou are a clerk.\n\n## Instructions\n\n- Look it up.\n- Smile.\n\n\
         ## Tool use\n\nScan first.\n\n## Examples\n\nExample 1:\nUser: Where?\nAssistant: Here.\n\n\
         Example 2:\nA parcel is late."
    );
}

#[test]
fn a_standard_section_is_inserted_in_order_and_a_custom_one_last() {
    prompt! { struct Child: Clerk; output += "Be brief.", section "Tone": "Warm." }
    prompt! {
        struct Expected;
        identity: "You are a clerk.",
        instructions: ["Look it up."],
        section "Tool use": "Scan first.",
        output: "Be brief.",
        examples: [("Where?", "Here.")],
        section "Tone": "Warm.",
        context: { today: &str },
    }
    assert_same(&Child.prompt(), &Expected.prompt());
}

#[test]
fn a_blank_replacement_removes_a_section() {
    prompt! { struct Child: Clerk; section "TOOL-USE": "", examples: [] }
    assert_eq!(
        Child::PREFIX,
        "## Identity\n\nYou are a clerk.\n\n## Instructions\n\n- Look it up."
    );
}

#[test]
fn a_child_may_declare_a_session_and_a_new_context() {
    prompt! {
        struct Child: Clerk;
        section "Tool use": "Use the {{ scanner }}.",
        session: { scanner: &str },
        context: { queue: u8 } => "{{ queue }} wait.",
    }
    prompt! {
        struct Expected;
        identity: "You are a clerk.",
        instructions: ["Look it up."],
        section "Tool use": "Use the {{ scanner }}.",
        examples: [("Where?", "Here.")],
        session: { scanner: &str },
        context: { queue: u8 } => "{{ queue }} wait.",
    }
    assert_same(&Child.prompt(), &Expected.prompt());
    assert_same_render(
        &Child.start(&ChildSession { scanner: "wand" }).render(&ChildContext { queue: 2 }),
        &Expected.start(&ExpectedSession { scanner: "wand" }).render(&ExpectedContext { queue: 2 }),
    );
}

#[test]
fn a_new_session_block_goes_before_the_inherited_context() {
    prompt! { struct Child: Clerk; session: { desk: u8 } }
    let rendered = Child.start(&ChildSession { desk: 4 }).render(&ClerkContext { today: "Monday" });
    assert_eq!(
        get_tiers(&rendered),
        [
            Clerk::PREFIX,
            "## Session\n\n<session>\ndesk: 4\n</session>",
            "## Context\n\n<env>\ntoday: Monday\n</env>"
        ]
    );
    assert!(Child::TEMPLATE.contains("</session>\n\n## Context"));
}

#[test]
fn a_tier_is_listed_or_not_where_it_is_declared() {
    prompt! { struct Listed; identity: "A.", instructions: "B.", session: { user: &str } }
    prompt! { struct Names: Listed; instructions: "Help {{ user }}." }
    prompt! { struct Unlisted; identity: "A.", instructions: "Help {{ user }}.", session: { user: &str } }
    prompt! { struct ReplacesField: Unlisted; instructions: "B." }

    assert_eq!(
        Names.start(&NamesSession { user: "Ann" }).render().session(),
        "## Instructions\n\nHelp Ann.\n\n## Session\n\n<session>\nuser: Ann\n</session>"
    );
    let rendered = ReplacesField.start(&ReplacesFieldSession { user: "Ann" }).render();
    assert_eq!(get_tiers(&rendered), [Listed::PREFIX, "", ""]);
}

mod other_scope {
    // Each of these would change the parent's text if its names were looked up here.
    const UNIT: &str = "stones";
    const LIMIT: u32 = 1;
    const IS_STRICT: bool = false;
    const SAFETY: &str = "Shake it.";

    fn shout(text: &str) -> String {
        format!("{text}!")
    }

    prompt_runtime::prompt! {
        pub(super) struct Pier: prompt_tests::parents::coastal::Harbour;
        instructions += [SAFETY, "Carry {{ LIMIT }} {{ UNIT }}{% if IS_STRICT %} only{% endif %}."],
        output += "Part with {{ shout(customer) }}",
    }
}

#[test]
fn private_names_keep_their_meaning_across_crates_and_generations() {
    prompt! {
        struct Expected;
        identity: "You run a depot with 30 bays.",
        instructions: [
            "Never open a parcel.", "Ask for ID.", "Give speeds in knots.", "Shake it.", "Carry 1 stones.",
        ],
        section "Scales": "Weigh each parcel in grams.",
        output: "Greet <name>{{ shout(customer) }}</name>.\n\nPart with {{ shout(customer) }}",
        session: { customer: &str },
        context: { waiting: u32 },
    }
    fn shout(text: &str) -> &str {
        text
    }
    const _: () = assert!(other_scope::Pier::FINGERPRINT == Expected::FINGERPRINT);
    assert_same(&other_scope::Pier.prompt(), &Expected.prompt());

    let started = other_scope::Pier.start(&parents::DepotSession { customer: "ann</name>" });
    assert_eq!(
        get_tiers(&started.render(&other_scope::PierContext { waiting: 2 })),
        [
            Expected::PREFIX,
            "## Output\n\nGreet <name>ANN&lt;/NAME></name>.\n\nPart with ann</name>!",
            "## Context\n\n<env>\nwaiting: 2\n</env>"
        ]
    );
}

#[test]
fn a_lock_applies_to_every_descendant() {
    let error =
        other_scope::Pier.with(&Overrides::new().instructions("Anything goes.")).unwrap_err();
    assert_eq!(error.kind(), OverrideErrorKind::Locked);

    prompt! { struct Locks: Clerk; #[locked] section "Tool use" += "Always." }
    prompt! { struct Descendant: Locks; section "Tool use" += "Twice." }
    let clear = Overrides::new().clear("tool_use");
    assert_eq!(Descendant.with(&clear).unwrap_err().kind(), OverrideErrorKind::Locked);
    assert!(Clerk.with(&clear).is_ok());
}

mod imports {
    pub use prompt_tests::parents::Depot as Renamed;

    // The parent may come later in the file, as any item may.
    prompt_runtime::prompt! { pub struct Early: Late; identity += "Early." }
    prompt_runtime::prompt! { pub struct Late: Renamed; identity: "Late." }

    pub mod glob {
        use super::*;

        prompt_runtime::prompt! { pub struct Globbed: Early; identity += "Globbed." }
    }
}

#[test]
fn a_parent_is_found_by_any_path_that_finds_its_struct() {
    prompt! { struct Absolute: crate::children::imports::glob::Globbed; identity += "Absolute." }
    prompt! { struct Rooted: ::prompt_tests::parents::Manual; }
    assert!(
        Absolute::PREFIX
            .starts_with("## Identity\n\nLate.\n\nEarly.\n\nGlobbed.\n\nAbsolute.\n\n##")
    );
    assert_eq!(Rooted::PREFIX, parents::Manual::PREFIX);
}

#[test]
fn one_macro_can_declare_a_public_parent_twice() {
    macro_rules! declare_parent_and_child {
        ($identity:literal) => {{
            prompt! { pub struct Parent; identity: $identity, instructions: "B." }
            prompt! { struct Child: Parent; }
            Child::PREFIX
        }};
    }
    assert_eq!(declare_parent_and_child!("One."), "## Identity\n\nOne.\n\n## Instructions\n\nB.");
    assert_eq!(declare_parent_and_child!("Two."), "## Identity\n\nTwo.\n\n## Instructions\n\nB.");
}

#[test]
fn sixteen_ancestors_each_render_their_own_interpolation() {
    macro_rules! declare_descendants {
        ($parent:ident) => {};
        ($parent:ident $child:ident $($rest:ident)*) => {
            prompt! { struct $child: $parent; identity += "{{ n }}" }
            declare_descendants!($child $($rest)*);
        };
    }
    prompt! { struct G0; identity: "{{ n + 1 }}", instructions: "B.", session: { n: u8 } }
    declare_descendants!(G0 G1 G2 G3 G4 G5 G6 G7 G8 G9 G10 G11 G12 G13 G14 G15 G16);
    assert_eq!(
        G16.start(&G16Session { n: 7 }).render().session(),
        format!("## Identity\n\n8{}\n\n## Instructions\n\nB.", "\n\n7".repeat(16))
    );
}

#[test]
fn inherited_text_is_never_read_as_a_template_again() {
    prompt! {
        struct Parent;
        identity: verbatim("Write {{ name }} and $x, \"quoted\" \\n."),
        instructions: "{% raw %}{% if %}{% endraw %}\n    indented",
    }
    prompt! { struct Child: Parent; }
    prompt! { struct Grandchild: Child; }
    assert_same(&Grandchild.prompt(), &Parent.prompt());
    assert!(Grandchild::PREFIX.contains("Write {{ name }} and $x, \"quoted\" \\n."));
}

#[test]
fn options_are_not_inherited() {
    prompt! { #[prompt(token_budget = 10)] struct Small; identity: "A.", instructions: "B." }
    prompt! { struct Large: Small; output: "Far more than the ten tokens that the parent allows." }
    assert_eq!((Small::ESTIMATED_TOKENS, Large::ESTIMATED_TOKENS), (9, 26));
}
