use expect_test::expect;

use crate::fixture::{
    commit_all, expect_failure, get_repository, redact_commit, run_git, write_file,
};

const MANIFEST: &str = "[package]\nname = 'plain'\nedition = '2024'\n";

#[test]
fn no_manifest() {
    let directory = tempfile::tempdir().unwrap();
    assert!(
        expect_failure(directory.path(), "list").starts_with("error: found no `Cargo.toml` in")
    );
    expect![[r#"
        error: `--manifest-path` is `a/Cargo.toml`, which is not a file
    "#]]
    .assert_eq(&expect_failure(directory.path(), "list --manifest-path a/Cargo.toml"));
}

#[test]
fn no_prompts() {
    expect![[r#"
        error: found no prompts in `vendored`, outside of tests
        help: select more code with `--workspace`, `-p`, `--features` or `--examples`
    "#]]
    .assert_eq(&expect_failure(get_repository(), "list -p vendored"));
}

#[test]
fn unknown_package() {
    expect![[r#"
        error: no package matches `bsae`
        help: did you mean `base`?
    "#]]
    .assert_eq(&expect_failure(get_repository(), "list -p bsae"));
}

#[test]
fn unknown_name() {
    expect![[r#"
        error: no prompt is named `Refnud`
        help: did you mean `Refund`?
    "#]]
    .assert_eq(&expect_failure(get_repository(), "show Refnud"));
}

#[test]
fn ambiguous_name() {
    let errors = ["show Clerk", "show Support", "show Task"]
        .map(|arguments| expect_failure(get_repository(), arguments));
    expect![[r#"
        error: `Clerk` is ambiguous
        help: use one of these names:
          billing::Clerk  (app/src/lib.rs:21)
          shipping::Clerk  (app/src/lib.rs:25)
        error: `Support` is ambiguous
        help: use one of these names:
          Support::Email  (app/src/lib.rs:7)
          Support::Chat  (app/src/lib.rs:8)
        error: `Task` is ambiguous
        help: use one of these names:
          Task#1  (app/src/main.rs:4)
          Task#2  (app/src/main.rs:9)
    "#]]
    .assert_eq(&errors.concat());
}

#[test]
fn unknown_revision() {
    expect![[r#"
        error: unknown revision `release`
        help: name one commit, branch or tag; in a shallow clone, fetch it first
    "#]]
    .assert_eq(&expect_failure(get_repository(), "diff release"));
}

#[test]
fn revision_that_does_not_compile() {
    let error = redact_commit(&expect_failure(get_repository(), "diff broken"), "broken");
    assert!(error.contains("agent.md:12"), "{error}");
    expect!["error: cannot read the prompts of revision broken (COMMIT): cargo reported the errors above"].assert_eq(error.lines().last().unwrap());
}

#[test]
fn no_git_repository() {
    let directory = tempfile::tempdir().unwrap();
    write_file(&directory.path().join("Cargo.toml"), MANIFEST);
    write_file(&directory.path().join("src/lib.rs"), "");
    let error = expect_failure(directory.path(), "diff");
    assert!(error.starts_with("error: `diff` needs a git repository"), "{error}");
}

#[test]
fn revision_that_predates_the_tool() {
    let directory = tempfile::tempdir().unwrap();
    let root = directory.path();
    write_file(
        &root.join("Cargo.toml"),
        &format!("{MANIFEST}[dependencies]\nprompt-layout.path = 'old'"),
    );
    write_file(&root.join("src/lib.rs"), "");
    write_file(&root.join("old/Cargo.toml"), &MANIFEST.replace("plain", "prompt-layout"));
    write_file(&root.join("old/src/lib.rs"), "");
    run_git(root, &["init"]);
    commit_all(root, "old");
    write_file(&root.join("Cargo.toml"), MANIFEST);
    let error = expect_failure(root, "diff old");
    assert!(error.contains("prompts of revision old ("), "{error}");
    assert!(error.contains("its prompt-runtime predates `cargo prompt`"), "{error}");
}
