//! Generated code passes strict lints, needs no prelude, and documents itself.

#![cfg(target_os = "linux")]

use prompt_tests::compiler::Crate;

/// The crate in `prompts.rs`, with `extra_source` at its end.
fn create_crate(extra_source: &str) -> Crate {
    Crate::new(include_str!("prompts.rs").to_owned() + extra_source)
        .file("page.md", include_str!("page.md"))
}

#[track_caller]
fn assert_no_errors(errors: &[String]) {
    assert!(errors.is_empty(), "{}", errors.concat());
}

#[test]
fn it_compiles_with_lints_denied_and_no_prelude() {
    assert_no_errors(&create_crate("").check());
}

#[test]
#[ignore = "needs clippy"]
fn it_passes_pedantic_clippy() {
    assert_no_errors(&create_crate("").errors("clippy-driver", &["--emit=metadata"]));
}

#[test]
fn names_from_the_prelude_may_mean_something_else() {
    let names =
        "Option Some None Result Ok Err String Vec Box Default Clone Copy Iterator Sized core std";
    let shadow = |name| format!("#[allow(dead_code, non_camel_case_types)] struct {name};");
    assert_no_errors(&create_crate(&names.split(' ').map(shadow).collect::<String>()).check());
}

#[test]
fn it_allows_no_lint_that_a_crate_may_forbid() {
    let source = r#"#![forbid(dead_code, unused_imports, unused_macros)]
        prompt_runtime::prompt! { pub struct Clerk; document: "Hi.", context: { day: u8 } }"#;
    assert_no_errors(&Crate::new(source).check());
}

#[test]
fn a_deprecated_prompt_warns_only_where_it_is_used() {
    let deprecated = r#"prompt! { #[deprecated] #[doc = "Old."] pub struct Old; document: "Hi." }"#;
    assert_no_errors(&create_crate(deprecated).check());
    assert_eq!(create_crate(&format!("{deprecated} const _: fn(Old) = |_| ();")).check().len(), 1);
}

#[test]
fn a_types_page_shows_its_prompt() {
    let user = create_crate("");
    assert_no_errors(&user.errors("rustdoc", &[]));
    for (page, expected) in [
        ("struct.Clerk.html", "## Instructions\n\n- Call {{ TOOL }} at most"),
        ("struct.NightClerk.html", "- Lock the door, {{ name }}."),
        ("enum.Coder.html", "Change no file."),
        ("struct.Page.html", "&lt;user&gt;{{ name }}&lt;/user&gt;"),
        ("struct.Fenced.html", "`````\n\n~~~\n"),
        ("struct.ClerkContext.html", "With a doc of its own."),
    ] {
        let html = std::fs::read_to_string(user.root().join("doc/user").join(page)).unwrap();
        assert!(html.contains(expected), "{page} lacks {expected:?}");
        assert!(!html.contains("__PROMPT"), "{page} shows a hidden name");
    }
}

#[test]
fn a_fence_in_a_prompt_is_no_doctest() {
    // One real doctest shows that the listing works.
    let user = create_crate("/// ```\n/// let a = 1;\n/// ```\npub struct Real;");
    let list =
        String::from_utf8(user.run("rustdoc", &["--test", "--test-args=--list"]).stdout).unwrap();
    let tests: Vec<&str> = list.lines().filter(|line| line.ends_with(": test")).collect();
    assert!(matches!(tests[..], [only] if only.contains("Real")), "{list}");
}
