//! Overrides on documents, however their text is given.

use prompt_runtime::{OverrideErrorKind, Overrides, Prompt, prompt};
use prompt_tests::parents::Manual;

use crate::documents::{Guide, GuideSession};
use crate::support::*;

prompt! { struct Constant; document: include_str!("../../fixtures/reuse/manual.md") }
prompt! { struct Descendant: Constant; }
prompt! { struct Split: Manual; output += "" }

/// The same text: whole, as a constant, as an inherited constant, and split by the macro.
fn build_manuals() -> [Prompt; 4] {
    [Manual.prompt(), Constant.prompt(), Descendant.prompt(), Split.prompt()]
}

#[test]
fn each_key_changes_its_section_alone() {
    let new = Overrides::new;
    let fenced = "```sh\n# not a heading\nscan --all\n```\n\n<policy>\n# Not one either\n</policy>";
    for (overrides, old, text) in [
        (new().role("X"), "You run the depot.", "X"),
        (new().clear("identity"), "You run the depot.\n\n", ""),
        (new().append("Tool use", "X"), "Scan first.", "Scan first.\n\nX"),
        (new().replace("notes", "X"), "Tight under its heading.", "X"),
        (new().clear("notes"), "## Notes\nTight under its heading.\n\n\n", ""),
        (new().clear("notes").append("notes", "X"), "Tight under its heading.", "X"),
        (new().replace("notes_2", "X"), fenced, "X"),
        (new().response_style("X"), "One line.", "X"),
        (new().clear("output"), "\n\n# Output\n\nOne line.", ""),
        (new().guidelines("X"), "One line.", "One line.\n\n## Instructions\n\nX"),
        (new().extra("X"), "One line.", "One line.\n\n## Additional instructions\n\nX"),
        (new().system_prompt("X"), Manual::PREFIX, "X"),
    ] {
        assert_eq!(Manual::PREFIX.matches(old).count(), 1);
        for manual in build_manuals() {
            assert_eq!(
                manual.with(&overrides).unwrap().prefix(),
                Manual::PREFIX.replace(old, text)
            );
        }
    }
}

#[test]
fn a_heading_in_a_fence_cannot_be_named() {
    for manual in build_manuals() {
        let error = manual.with(&Overrides::new().clear("not a heading")).unwrap_err();
        assert_eq!(error.kind(), OverrideErrorKind::UnknownSection);
    }
}

#[test]
fn a_constant_saved_on_windows_has_the_same_sections() {
    const TEXT: &str = "\u{feff}# One\r\n\r\n1\r\n\r\n# Two\r\n\r\n2\r\n";
    prompt! { struct Windows; document: TEXT }
    let overridden = Windows.with(&Overrides::new().replace("one", "X")).unwrap();
    assert_eq!(overridden.prefix(), "# One\n\nX\n\n# Two\n\n2");
}

#[test]
fn a_section_with_no_body_gets_one() {
    prompt! { struct Empty; document: "# Title\n\n## İş\n## Last" }
    let names = get_section_names(&Empty.prompt());
    let overrides = names.iter().fold(Overrides::new(), |all, name| all.replace(name, "X"));
    assert_eq!(
        Empty.with(&overrides).unwrap().prefix(),
        "# Title\n\nX\n\n## İş\n\nX\n## Last\n\nX"
    );
}

#[test]
fn role_is_added_at_the_end_of_a_document_that_starts_with_a_section() {
    prompt! { struct Untitled; document: "# One\n\nText.\n\n# Two\n" }
    let overridden = Untitled.with(&Overrides::new().role("X")).unwrap();
    assert_eq!(overridden.prefix(), "# One\n\nText.\n\n# Two\n\n## Identity\n\nX");
}

#[test]
fn role_may_not_delete_a_document_with_no_headings() {
    prompt! { struct Prose; document: "All of it.\n\n```\n# code\n```" }
    prompt! { struct Longer: Prose; output: "Brief." }
    assert_rejected(
        Prose.with(&Overrides::new().role("X")),
        OverrideErrorKind::WholeDocument,
        "`role` would delete all of Prose, a document with no headings; \
         use `system_prompt` to replace it, or `extra` to add to it",
    );
    let error = Longer.with(&Overrides::new().clear("identity")).unwrap_err();
    assert_eq!(error.kind(), OverrideErrorKind::WholeDocument);

    let prefix = |overrides| Prose.with(&overrides).unwrap().prefix().to_owned();
    assert_eq!(prefix(Overrides::new().role("X").system_prompt("Y")), "Y");
    assert_eq!(prefix(Overrides::new().append("identity", "X")), format!("{}\n\nX", Prose::PREFIX));
}

#[test]
fn the_tiers_of_a_document_with_interpolations_are_recomputed() {
    let get_tiers = |overrides: Overrides| {
        let started = Guide
            .with(&overrides)
            .unwrap()
            .start(&GuideSession { language: "Welsh", expert: false });
        let rendered = started.render();
        [rendered.prefix(), rendered.session()].map(|tier| tier.replace("\n\n", "|"))
    };
    let end = "# End|<last>\nStop.\n</last>";
    assert_eq!(
        get_tiers(Overrides::new().role("X").extra("Y")),
        ["X|# Voice|Be calm.".into(), format!("Speak Welsh.|{end}|## Additional instructions|Y")]
    );
    assert_eq!(get_tiers(Overrides::new().clear("voice")), ["You guide.", end]);
    assert_eq!(get_tiers(Overrides::new().clear("voice").clear("identity")), ["", end]);
    assert_eq!(
        get_tiers(Overrides::new().clear("voice").clear("depth")),
        [format!("You guide.|{end}"), String::new()]
    );
    assert_eq!(get_tiers(Overrides::new().system_prompt("X")), ["X", ""]);
}
