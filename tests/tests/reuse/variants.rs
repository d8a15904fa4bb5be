//! An enum's constants and traits, and `choose`.

use std::collections::HashSet;

use prompt_runtime::{OverrideErrorKind, Overrides, prompt};
use prompt_tests::parents;

use crate::support::*;

prompt! {
    pub enum Coder {
        #[keywords("plan", "design")]
        StepByStep { instructions += ["Change no file."] },
        #[default]
        General,
        #[keywords("review")]
        Review { identity: "You review code.", #[locked] section "Verdict": "Say yes or no." },
        HTTPExpert { #[locked] output: "Quote the RFC." },
    }
    identity: "You write code.",
    #[locked]
    instructions: ["Read first."],
    output: "Be brief.",
    context: { branch: &str },
}

#[test]
fn a_variant_equals_the_equivalent_standalone_prompt() {
    prompt! {
        struct Review;
        identity: "You review code.",
        instructions: ["Read first."],
        output: "Be brief.",
        section "Verdict": "Say yes or no.",
        context: { branch: &str },
    }
    const CONSTANTS: (&str, u64, &str, u64, usize) = (
        Coder::Review.prefix(),
        Coder::Review.fingerprint(),
        Coder::Review.template(),
        Coder::Review.template_fingerprint(),
        Coder::Review.estimated_tokens(),
    );
    assert_eq!(
        CONSTANTS,
        (
            Review::PREFIX,
            Review::FINGERPRINT,
            Review::TEMPLATE,
            Review::TEMPLATE_FINGERPRINT,
            Review::ESTIMATED_TOKENS
        )
    );
    assert_same(&Coder::Review.prompt(), &Review.prompt());
    assert_same_render(
        &Coder::Review.render(&CoderContext { branch: "main" }),
        &Review.render(&ReviewContext { branch: "main" }),
    );
}

#[test]
fn one_variants_entries_do_not_affect_another() {
    assert!(Coder::StepByStep.prefix().contains("- Read first.\n- Change no file.\n\n"));
    assert_eq!(
        Coder::General.prefix(),
        "## Identity\n\nYou write code.\n\n## Instructions\n\n- Read first.\n\n## Output\n\nBe brief."
    );
}

#[test]
fn an_enum_has_its_traits() {
    assert_eq!(Coder::ALL, [Coder::StepByStep, Coder::General, Coder::Review, Coder::HTTPExpert]);
    assert_eq!(Coder::default(), Coder::General);
    assert_eq!(HashSet::from(Coder::ALL).len(), 4);
    assert_eq!(format!("{:?} {:>8}", Coder::StepByStep, Coder::Review), "StepByStep   review");
    let names = Coder::ALL.map(|style| style.to_string());
    assert_eq!(names, ["step_by_step", "general", "review", "http_expert"]);
    assert_eq!(names.map(|name| name.parse::<Coder>().unwrap()), Coder::ALL);
    assert_eq!(Coder::Review.prompt().name(), "Coder::Review");
}

#[test]
fn a_name_is_parsed_in_any_case_or_gets_a_suggestion() {
    for name in ["StepByStep", "STEP-BY-STEP", "stepbystep", " step by step\n"] {
        assert_eq!(name.parse(), Ok(Coder::StepByStep));
    }
    let kind = OverrideErrorKind::UnknownStyle;
    assert_rejected(
        "reveiw".parse::<Coder>(),
        kind,
        "there is no style `reveiw`; did you mean `review`?",
    );
    assert_rejected(
        "poet".parse::<Coder>(),
        kind,
        "there is no style `poet`; use one of `step_by_step`, `general`, `review`, `http_expert`",
    );
}

#[test]
fn each_variant_has_its_own_pin() {
    const NAME: &str = "C.";
    prompt! {
        enum Pinned {
            #[prompt(pin = 0x94d76381d6926387)]
            First,
            #[prompt(pin = 0x1c747c112e66b348)]
            Second { identity: NAME },
        }
        identity: "A.",
        instructions: "B.",
    }
    assert_eq!(Pinned::default(), Pinned::First);
    assert_eq!(Pinned::Second.template(), "## Identity\n\nC.\n\n## Instructions\n\nB.");
}

#[test]
fn an_enum_extends_a_parent_from_another_crate() {
    prompt! {
        enum Shift: parents::Depot {
            Day,
            Night { identity: "You guard {{ customer }}'s parcel." },
        }
        instructions += ["Log each visit."],
    }
    let session = ShiftSession { customer: "Ann" };
    let render = |shift: Shift| shift.start(&session).render(&ShiftContext { waiting: 0 });
    let middle = "## Instructions\n\n- Never open a parcel.\n- Ask for ID.\n- Log each visit.\n\n\
        ## Scales\n\nWeigh each parcel in grams.";
    let output = "## Output\n\nGreet <name>ANN</name>.";
    assert_eq!(
        get_tiers(&render(Shift::Day))[..2],
        [&format!("## Identity\n\nYou run a depot with 30 bays.\n\n{middle}"), output]
    );
    assert_eq!(
        get_tiers(&render(Shift::Night))[..2],
        ["", &format!("## Identity\n\nYou guard Ann's parcel.\n\n{middle}\n\n{output}")]
    );
}

#[test]
fn a_field_whose_only_section_is_replaced_appears_nowhere() {
    prompt! {
        enum Greeter { Personal, Anonymous { output: "Greet nobody." } }
        identity: "A.",
        instructions: "B.",
        output: "Greet {{ name }}.",
        session: { name: &str },
    }
    let render = |greeter: Greeter| greeter.start(&GreeterSession { name: "Ann" }).render();
    assert_eq!(render(Greeter::Personal).session(), "## Output\n\nGreet Ann.");
    assert_eq!(
        get_tiers(&render(Greeter::Anonymous)),
        ["## Identity\n\nA.\n\n## Instructions\n\nB.\n\n## Output\n\nGreet nobody.", "", ""]
    );
}

#[test]
fn choose_takes_the_style_and_else_detects() {
    let chosen = |overrides: Overrides, message| Coder::choose(&overrides, message).unwrap().name();
    assert_eq!(chosen(Overrides::new(), "hello"), "Coder::General");
    assert_eq!(chosen(Overrides::new(), "plan it"), "Coder::StepByStep");
    assert_eq!(chosen(Overrides::new().style(" "), "plan it"), "Coder::StepByStep");
    assert_eq!(chosen(Overrides::new().style("Review"), "plan it"), "Coder::Review");
    assert_eq!(chosen(Overrides::new().style("review").style("general"), "plan"), "Coder::General");

    let role = Overrides::new().role("You audit.");
    assert_same(&Coder::choose(&role, "review").unwrap(), &Coder::Review.with(&role).unwrap());
}

#[test]
fn choose_rejects_an_unknown_style_even_if_shadowed() {
    for overrides in
        [Overrides::new().style("revue"), Overrides::new().style("revue").style("general")]
    {
        assert_eq!(
            Coder::choose(&overrides, "").unwrap_err().kind(),
            OverrideErrorKind::UnknownStyle
        );
    }
}

#[test]
fn choose_fails_for_every_message_if_it_would_for_one() {
    let verdict = Overrides::new().append("verdict", "Explain.");
    for message in ["hello", "plan", "review"] {
        assert_eq!(
            Coder::choose(&verdict, message).unwrap_err().kind(),
            OverrideErrorKind::UnknownSection
        );
    }
    assert!(Coder::choose(&verdict.style("review"), "hello").is_ok());

    prompt! {
        enum Mode { #[keywords("a")] Open, #[default] Locked { #[locked] identity += "C." } }
        identity: "A.",
        instructions: "B.",
    }
    assert_rejected(
        Mode::choose(&Overrides::new().role("D."), "a"),
        OverrideErrorKind::Locked,
        "`role` would remove `identity`, which Mode::Locked has locked; add to it with `append` instead",
    );
}

#[test]
fn choose_skips_a_variant_that_no_message_can_select() {
    let terse = Overrides::new().response_style("One word.");
    assert!(Coder::choose(&terse, "http expert").is_ok());
    let error = Coder::choose(&terse.style("http_expert"), "").unwrap_err();
    assert_eq!(error.kind(), OverrideErrorKind::Locked);
}

#[test]
fn choose_checks_each_distinct_document() {
    prompt! {
        enum Docs {
            Shared,
            #[keywords("a")]
            AlsoShared,
            #[keywords("b")]
            Locked { #[locked] document: "# One\n1\n# Two\n2" },
            #[keywords("c")]
            Short { document: "# One\n1" },
        }
        document: "# One\n1\n# Two\n2",
    }
    let kind = |overrides: Overrides| Docs::choose(&overrides, "a").map(drop).map_err(|e| e.kind());
    assert_eq!(kind(Overrides::new().append("one", "x")), Ok(()));
    assert_eq!(kind(Overrides::new().extra("x")), Ok(()));
    assert_eq!(kind(Overrides::new().append("two", "x")), Err(OverrideErrorKind::UnknownSection));
    assert_eq!(kind(Overrides::new().clear("one")), Err(OverrideErrorKind::Locked));
    assert_eq!(kind(Overrides::new().system_prompt("x")), Err(OverrideErrorKind::Locked));
}
