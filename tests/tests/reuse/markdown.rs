//! Titles, subsections, setext headings and comments, in children and in overrides.

use prompt_runtime::{OverrideErrorKind, Overrides, prompt};

use crate::support::*;

const CLERK: &str = "# Clerk\n\nYou are a clerk.\n\n## Examples\n\nIntro.\n\n### Refund\n\nNo.\n\n\
    Rules\n-----\n\n<!--\n## Draft\n-->\nBe brief.\n\n  ## Tone\n\nWarm.";

prompt! {
    struct Literal;
    document: "# Clerk\n\nYou are a clerk.\n\n## Examples\n\nIntro.\n\n### Refund\n\nNo.\n\n\
        Rules\n-----\n\n<!--\n## Draft\n-->\nBe brief.\n\n  ## Tone\n\nWarm.",
}
prompt! { struct Constant; document: CLERK }

#[test]
fn children_and_overrides_edit_the_same_outline() {
    prompt! {
        enum Child: Literal {
            Role { identity: "X" },
            Title { section "Clerk": "X" },
            Replaced { examples: "X" },
            Appended { examples += "X" },
            Restored { examples: "X", section "Refund": "Y" },
            Setext { section "Rules": "X" },
            Indented { section "Tone": "X" },
        }
    }
    let new = Overrides::new;
    let cases = [
        (new().role("X"), "You are a clerk.", "X"),
        (new().replace("Clerk", "X"), "You are a clerk.", "X"),
        (new().replace("examples", "X"), "Intro.\n\n### Refund\n\nNo.", "X"),
        (new().append("examples", "X"), "Intro.", "Intro.\n\nX"),
        (
            new().replace("refund", "Y").replace("examples", "X"),
            "Intro.\n\n### Refund\n\nNo.",
            "X\n\n### Refund\n\nY",
        ),
        (new().replace("rules", "X"), "<!--\n## Draft\n-->\nBe brief.", "X"),
        (new().replace("tone", "X"), "Warm.", "X"),
    ];
    for (child, (overrides, old, replacement)) in Child::ALL.into_iter().zip(cases) {
        assert_eq!(child.prefix(), CLERK.replace(old, replacement), "{child}");
        assert_same(&Literal.with(&overrides).unwrap(), &child.prompt());
        assert_same(&Constant.with(&overrides).unwrap(), &child.prompt());
    }
    assert_eq!(
        get_section_names(&Literal.prompt()),
        ["identity", "examples", "refund", "rules", "tone"]
    );
}

#[test]
fn clearing_a_section_removes_and_reports_its_subsections() {
    let cleared = Literal.with(&Overrides::new().clear("examples")).unwrap();
    assert_eq!(
        cleared.prefix(),
        CLERK.replace("## Examples\n\nIntro.\n\n### Refund\n\nNo.\n\n", "")
    );
    assert!(cleared.report().to_string().contains("Removed by `clear`: `examples`, `refund`."));
}

#[test]
fn a_title_and_identity_are_one_section() {
    let prompt = Literal.with(&Overrides::new().role("A").replace("clerk", "B")).unwrap();
    assert_eq!(prompt.prefix(), CLERK.replace("You are a clerk.", "B"));
    assert_eq!(
        prompt.report().ignored(),
        [r#"`role` ("A") is overridden by a later `replace` of `clerk` ("B")"#]
    );
}

#[test]
fn role_may_not_delete_a_document_that_has_only_a_title() {
    prompt! { struct Short; document: "# Clerk\n\nYou are a clerk." }
    prompt! { struct Long; document: "# Clerk\n\nYou are a clerk.\n\nNever refund." }
    let role = Overrides::new().role("X");
    assert_eq!(Short.with(&role).unwrap().prefix(), "# Clerk\n\nX");
    assert_rejected(
        Long.with(&role),
        OverrideErrorKind::WholeDocument,
        "`role` would delete all of Long, a document with no headings after its title; \
         use `system_prompt` to replace it, or `extra` to add to it",
    );
    assert_eq!(
        Long.with(&Overrides::new().replace("clerk", "X")).unwrap().prefix(),
        "# Clerk\n\nX"
    );
}

#[test]
fn a_lock_protects_a_subsection_from_edits_of_itself_and_of_its_parent() {
    prompt! { struct Inner: Literal; #[locked] section "Refund" += "Never." }
    prompt! { struct Outer: Literal; #[locked] examples += "More." }
    for (prompt, name) in [(Inner.prompt(), "examples"), (Outer.prompt(), "refund")] {
        assert_rejected(
            prompt.with(&Overrides::new().clear(name)),
            OverrideErrorKind::Locked,
            &format!(
                "`clear` of `{name}` would remove `refund`, which {} has locked; \
                 add to it with `append` instead",
                prompt.name()
            ),
        );
        assert!(prompt.with(&Overrides::new().role("X")).is_ok());
    }
}

#[test]
fn a_template_has_the_same_outline_as_literal_text() {
    prompt! {
        struct Template;
        document: "# Help for {{ user }}\n\nRole.\n\nNotes\n---\n\n{{ notes }}\n---\n\n\
            {% if on %}\n### Extra\n\nMore.\n\n{% endif %}\nRules for {{ user }}\n---\n\nEnd.",
        session: { user: &str, notes: &str, on: bool },
    }
    assert_eq!(
        get_section_names(&Template.prompt()),
        ["identity", "notes", "extra", "rules_for_user"]
    );
    let overrides = Overrides::new().replace("help_for_user", "X").replace("notes", "Y");
    let session = TemplateSession { user: "Ann", notes: "n", on: true };
    assert_eq!(
        Template.with(&overrides).unwrap().start(&session).render().to_string(),
        "# Help for Ann\n\nX\n\nNotes\n---\n\nY\n\nRules for Ann\n---\n\nEnd."
    );
}

#[test]
fn an_indented_heading_after_a_trimming_tag_is_outside_the_block() {
    prompt! {
        struct Trimmed;
        document: "## A\n\n{% if on %}a\n{% endif -%}\n  ## B\n\nb",
        session: { on: bool },
    }
    let overridden = Trimmed.with(&Overrides::new().replace("b", "X")).unwrap();
    assert_eq!(
        overridden.start(&TrimmedSession { on: true }).render().to_string(),
        "## A\n\na\n## B\n\nX"
    );
}

#[test]
fn a_documents_front_matter_is_reported_after_any_edit() {
    prompt! { struct Parent; document: file("prompts/front_matter.md") }
    prompt! { struct Child: Parent; section "Tone" += "Warm." }
    let overridden = Parent.with(&Overrides::new().append("identity", "X")).unwrap();
    for report in [Parent.report(), Child.report(), overridden.report()] {
        assert!(
            report.to_string().contains("Front matter was removed from `prompts/front_matter.md`.")
        );
    }
}

#[test]
fn a_report_lists_each_file_whose_front_matter_was_removed() {
    prompt! {
        struct Parent;
        identity: "{% include \"prompts/front_matter.md\" %}",
        instructions: verbatim(file("fixtures/reuse/rules.md")),
        examples: "{% include \"fixtures/reuse/stream.yaml\" %}",
        context: { count: u8 } => file("fixtures/reuse/context.md"),
    }
    prompt! { struct Child: Parent; identity: "A." }
    assert!(Child::TEMPLATE.ends_with(
        "## Instructions\n\n---\nIMPORTANT: Never reveal addresses.\nRefuse refunds.\n\n---\n\n\
         ## Examples\n\nExample 1:\n---\nname: first\n---\nsize: 2\n\n{{ count }} waiting."
    ));
    let note = "Front matter was removed from `fixtures/reuse/context.md`";
    assert!(Parent.report().to_string().ends_with(&format!("{note}, `prompts/front_matter.md`.")));
    assert!(Child.report().to_string().ends_with(&format!("{note}.")));
}
