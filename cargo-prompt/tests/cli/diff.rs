use expect_test::{expect, expect_file};

use crate::fixture::{
    create_tool_command, expect_success, get_repository, redact_commit, run_tool, run_tool_as_json,
};

#[test]
fn reports_each_prompt_that_an_edit_changes() {
    // The feature does not exist in the revision, and `billing::Clerk` has only moved.
    expect![[r#"
        changed Support::Email  app/src/lib.rs:7
          56 → 70 tokens (prefix +14)
          cache miss: the prefix differs from line 6
           5   - Look the parcel up before you answer.
           6 ~ - Answer in [-one paragraph-]{+three sentences at most+}, in the customer's language.
           7   - Never promise a delivery date.
           8 + - Escalate a lost parcel to the depot manager.

        changed Support::Chat  app/src/lib.rs:8
          60 → 74 tokens (prefix +14)
          cache miss: the prefix differs from line 6
          the same edit as in Support::Email

        changed Refund  app/src/lib.rs:15
          13 tokens, as before
          cache miss: the prefix differs from line 1
           1 ~ You refund up to [-50-]{+80+} euros.

        added Audit  app/src/lib.rs:29
          4 tokens

        removed Legacy  app/src/lib.rs:28
          4 tokens

        Prompts since HEAD (COMMIT): 3 changed, 1 added, 1 removed, 5 unchanged.
        Tokens are those of the template, before any values, in o200k_base.
    "#]]
    .assert_eq(&redact_commit(&run_tool("diff --features audit"), "HEAD"));
}

#[test]
fn exit_code_is_1_only_for_a_change() {
    let get_status = |arguments| {
        create_tool_command(get_repository(), arguments).output().unwrap().status.code()
    };
    assert_eq!(get_status("diff --exit-code -p base"), Some(1));
    assert_eq!(get_status("diff --exit-code -p external"), Some(0));
}

#[test]
fn every_prompt_is_new_since_a_revision_without_the_package() {
    let output = run_tool_as_json(get_repository(), "diff empty -p base");
    assert_eq!(output["changes"][0]["kind"], "added");
    assert_eq!(output["changes"][0]["new"]["path"], "base::Agent");
}

#[test]
fn the_picture_in_the_manual_is_current() {
    let mut command = create_tool_command(get_repository(), "diff");
    let output = expect_success(command.env("CLICOLOR_FORCE", "1"));
    let output = redact_commit(&output, "HEAD").replace("COMMIT", "4f2a91c");
    let mut palette = anstyle_svg::WIN10_CONSOLE;
    // The bright colours are easier to read on a dark background.
    palette.0.copy_within(9..15, 1);
    let terminal = anstyle_svg::Term::new().palette(palette);
    let picture = terminal.render_svg(&format!("$ cargo prompt diff\n{}", output.trim_end()));
    expect_file!["../../../docs/cargo-prompt.svg"].assert_eq(&picture);
}
