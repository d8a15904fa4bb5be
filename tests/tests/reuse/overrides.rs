//! Each override, and their precedence.

use prompt_runtime::{OverrideErrorKind, Overrides, prompt};

use crate::support::*;

prompt! {
    pub struct Clerk;
    identity: "Clerk.",
    instructions: ["Look."],
    section "Tool use": "Scan.",
    output: "Brief.",
}

/// The prefix with `|` for a blank line, so that a whole prompt fits on a line.
#[track_caller]
fn apply_overrides(overrides: Overrides) -> String {
    Clerk.with(&overrides).unwrap().prefix().replace("\n\n", "|")
}

/// What [`apply_overrides`] gives if only `old` changes.
#[track_caller]
fn replace_in_prefix(old: &str, new: &str) -> String {
    let built_in = Clerk::PREFIX.replace("\n\n", "|");
    assert_eq!(built_in.matches(old).count(), 1);
    built_in.replace(old, new)
}

#[test]
fn each_key_changes_its_section_alone() {
    let new = Overrides::new;
    for (overrides, old, text) in [
        (new().role("X"), "Clerk.", "X"),
        (new().system_role("X"), "Clerk.", "X"),
        (new().instructions("X"), "- Look.", "X"),
        (new().guidelines("X"), "- Look.", "- Look.|X"),
        (new().user_guidance("X"), "- Look.", "- Look.|X"),
        (new().response_style("X"), "Brief.", "X"),
        (new().extra("X"), "Brief.", "Brief.|## Additional instructions|X"),
        (new().replace("tool_use", "X"), "Scan.", "X"),
        (new().replace("## Tool Use", "X"), "Scan.", "X"),
        (new().append("tool-use", "X"), "Scan.", "Scan.|X"),
        (new().clear("Tool use"), "## Tool use|Scan.|", ""),
        (new().clear("identity"), "## Identity|Clerk.|", ""),
    ] {
        assert!(!overrides.is_empty());
        assert_eq!(apply_overrides(overrides), replace_in_prefix(old, text));
    }
}

#[test]
fn a_section_keeps_its_last_replacement_and_all_its_appends() {
    let new = Overrides::new;
    let both =
        new().guidelines("1").instructions("A").append("instructions", "2").instructions("B");
    assert_eq!(apply_overrides(both), replace_in_prefix("- Look.", "B|1|2"));
    assert_eq!(
        apply_overrides(new().append("output", "1").clear("output")),
        replace_in_prefix("Brief.", "1")
    );
    assert_eq!(
        apply_overrides(new().clear("output").response_style("A")),
        replace_in_prefix("Brief.", "A")
    );
    assert_eq!(
        apply_overrides(new().response_style("A").clear("output")),
        replace_in_prefix("|## Output|Brief.", "")
    );
    assert_eq!(apply_overrides(new().extra("A").extra("B")), apply_overrides(new().extra("B")));
}

#[test]
fn later_overrides_take_precedence_in_merge_and_in_with() {
    let file = Overrides::new().role("File.").guidelines("1").response_style("Kept.");
    let flags = Overrides::new().role("Flag.").guidelines("2");
    let stacked = Clerk.with(&file).unwrap().with(&flags).unwrap();
    let merged = file.merge(flags);
    assert_same(&stacked, &Clerk.with(&merged).unwrap());
    assert_eq!(
        apply_overrides(merged),
        "## Identity|Flag.|## Instructions|- Look.|1|2|## Tool use|Scan.|## Output|Kept."
    );
}

#[test]
fn system_prompt_overrides_every_other_key_in_any_order() {
    let slots = || Overrides::new().role("A").guidelines("B").extra("C").clear("output");
    assert_eq!(apply_overrides(slots().system_prompt("Old.").system_prompt("All.")), "All.");
    assert_eq!(apply_overrides(Overrides::new().system_prompt("All.").merge(slots())), "All.");
}

#[test]
fn blank_text_is_unset() {
    let blank =
        Overrides::new().role("").instructions(" \n").guidelines("\u{feff}").extra("\u{a0}");
    let blank = blank.system_prompt("\r\n").style("").replace("nowhere", "").clear(" ");
    assert!(blank.is_empty());
    assert_eq!(
        apply_overrides(Overrides::new().role("A").merge(blank)),
        replace_in_prefix("Clerk.", "A")
    );
}

#[test]
fn text_is_literal_and_laid_out_like_any_other() {
    let text = "\u{feff}\r\n  {{ name }} {% if %}\r\n# {x} </env> \r\n";
    assert_eq!(
        apply_overrides(Overrides::new().role(text)),
        replace_in_prefix("Clerk.", "  {{ name }} {% if %}\n# {x} </env>")
    );
}

#[test]
fn a_missing_standard_section_is_inserted_in_the_standard_order() {
    prompt! { struct Bare; identity: "A.", instructions: "B.", context: { n: u8 } }
    prompt! {
        struct Expected;
        identity: "A.",
        instructions: "B.",
        output: "C.",
        examples: ["D."],
        section "Additional instructions": "E.",
        context: { n: u8 },
    }
    let overrides = Overrides::new().extra("E.").replace("examples", "D.").append("output", "C.");
    assert_same(&Bare.with(&overrides).unwrap(), &Expected.prompt());
    assert_same(&Bare.with(&Overrides::new().clear("output")).unwrap(), &Bare.prompt());
}

prompt! {
    struct Desk;
    identity: "Clerk.",
    instructions: ["Help {{ user }}."],
    output: "Brief.",
    session: { user: &str } => "User: {{ user }}",
    context: { today: &str } => "Today: {{ today }}",
}

fn render_desk(overrides: Overrides) -> [String; 3] {
    let started = Desk.with(&overrides).unwrap().start(&DeskSession { user: "Ann" });
    get_tiers(&started.render(&DeskContext { today: "Monday" }))
        .map(|tier| tier.replace("\n\n", "|"))
}

#[test]
fn the_session_and_context_blocks_survive_system_prompt() {
    assert_eq!(
        render_desk(Overrides::new().system_prompt("All.")),
        ["All.", "User: Ann", "Today: Monday"]
    );

    prompt! { struct Listed; identity: "A.", instructions: "B.", session: { s: u8 }, context: { c: u8 } }
    let overridden = Listed.with(&Overrides::new().system_prompt("All.")).unwrap();
    assert_eq!(
        get_tiers(&overridden.start(&ListedSession { s: 1 }).render(&ListedContext { c: 2 })),
        ["All.", "## Session\n\n<session>\ns: 1\n</session>", "## Context\n\n<env>\nc: 2\n</env>"]
    );
}

#[test]
fn tiers_are_recomputed() {
    assert_eq!(
        render_desk(Overrides::new().guidelines("{{ user }}").extra("X"))[..2],
        [
            "## Identity|Clerk.",
            "## Instructions|- Help Ann.|{{ user }}|## Output|Brief.|## Additional instructions|X|User: Ann"
        ]
    );
    assert_eq!(
        render_desk(Overrides::new().instructions("Help."))[..2],
        ["## Identity|Clerk.|## Instructions|Help.|## Output|Brief.", "User: Ann"]
    );
    assert_eq!(
        render_desk(Overrides::new().clear("identity"))[..2],
        ["", "## Instructions|- Help Ann.|## Output|Brief.|User: Ann"]
    );
}

#[test]
fn an_untouched_prefix_is_shared_but_the_template_fingerprint_changes() {
    let overridden = Desk.with(&Overrides::new().response_style("Long.")).unwrap();
    assert!(std::ptr::eq(overridden.prefix(), Desk.prompt().prefix()));
    assert_eq!(overridden.fingerprint(), Desk::FINGERPRINT);
    assert_ne!(overridden.template_fingerprint(), Desk::TEMPLATE_FINGERPRINT);
}

#[test]
fn a_section_named_like_a_block_is_edited_and_the_block_is_not() {
    prompt! { struct Both; identity: "A.", instructions: "B.", section "Context": "C.", context: { n: u8 } => "{{ n }}" }
    let overridden = Both.with(&Overrides::new().clear("context")).unwrap();
    assert_eq!(overridden.template(), "## Identity\n\nA.\n\n## Instructions\n\nB.\n\n{{ n }}");
}

#[test]
fn an_unknown_name_gets_a_suggestion() {
    let kind = OverrideErrorKind::UnknownSection;
    assert_rejected(
        Clerk.with(&Overrides::new().append("tool_use", "X").append("tools_use", "X")),
        kind,
        "Clerk has no section `tools_use`; did you mean `tool_use`?",
    );
    assert_rejected(
        Clerk.with(
            &Overrides::new().clear("tone").system_prompt("This does not suppress the error."),
        ),
        kind,
        "Clerk has no section `tone`; use one of `identity`, `instructions`, `tool_use`, `output`, `examples`",
    );
    for block in ["session", "context"] {
        assert_rejected(
            Desk.with(&Overrides::new().clear(block)),
            kind,
            &format!("Desk has no section `{block}`; overrides cannot change that section"),
        );
    }
    assert_rejected(
        Clerk.with(&Overrides::new().style("plan")),
        OverrideErrorKind::UnknownStyle,
        "there is no style `plan`; this prompt has no variants, so remove `style`",
    );
}

#[test]
fn a_locked_section_can_only_be_appended_to() {
    prompt! { struct Safe; identity: "A.", #[locked] instructions: ["B."] }
    for (overrides, key, alternative) in [
        (Overrides::new().instructions("X"), "`instructions`", "guidelines"),
        (
            Overrides::new().replace("Instructions", "X"),
            "`replace` of `instructions`",
            "guidelines",
        ),
        (Overrides::new().clear("instructions"), "`clear` of `instructions`", "guidelines"),
        (Overrides::new().system_prompt("X"), "`system_prompt`", "extra"),
    ] {
        assert_rejected(
            Safe.with(&overrides),
            OverrideErrorKind::Locked,
            &format!(
                "{key} would remove `instructions`, which Safe has locked; add to it with `{alternative}` instead"
            ),
        );
    }
    let overridden = Safe.with(&Overrides::new().role("X").guidelines("Y")).unwrap();
    assert_eq!(overridden.prefix(), "## Identity\n\nX\n\n## Instructions\n\n- B.\n\nY");
    assert!(overridden.with(&Overrides::new().clear("instructions")).is_err());
}

#[test]
fn a_plain_template_takes_overrides_above_its_block() {
    prompt! { struct Question; context: { text: &str } => "Q: {{ text }}" }
    let overridden = Question.with(&Overrides::new().role("A.")).unwrap();
    assert_eq!(
        get_tiers(&overridden.render(&QuestionContext { text: "?" })),
        ["## Identity\n\nA.", "", "Q: ?"]
    );
}

#[test]
fn debug_output_contains_no_text() {
    let overrides = Overrides::new().role("secret").append("tools", "secret").style("secret");
    assert_eq!(
        format!("{overrides:?}"),
        "Overrides [`role`: 6 bytes, `append` of `tools`: 6 bytes, `style`: 6 bytes]"
    );
}
