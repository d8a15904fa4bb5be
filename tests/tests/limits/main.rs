//! Each limit of `docs/limits.md` at its value and one above it, and inputs that stress the compiler.

// The limits on memory and time are set with Linux's `ulimit`.
#![cfg(target_os = "linux")]

mod counts;
mod depth;
mod front_ends;
mod fuzz_regressions;
mod sizes;

use prompt_tests::compiler::Crate;

/// The parts for `0..count`, joined.
fn concat_numbered(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

/// A prompt that is only this template.
fn create_template_crate(text: &str) -> Crate {
    let input =
        r#"#[prompt(allow(unused_field))] struct P; context: { n: u32, on: bool } => file("t.md")"#;
    Crate::prompt(input).file("t.md", text)
}

#[track_caller]
fn assert_accepted(user: &Crate) {
    let errors = user.check().concat();
    assert!(errors.is_empty(), "{errors:.2000}");
}

/// There is one error, it is short, and it says `expected_message`.
#[track_caller]
fn assert_rejected(user: &Crate, expected_message: &str) {
    let errors = user.check();
    let all = errors.concat();
    assert!(
        errors.len() == 1 && all.contains(expected_message),
        "{} errors: {all:.2000}",
        errors.len()
    );
    assert!(all.len() < 1500, "an error of {} bytes: {all:.2000}", all.len());
}

/// `limit` is accepted. One more is rejected, and so are ten times as many.
#[track_caller]
fn assert_limit(limit: usize, expected_message: &str, user: impl Fn(usize) -> Crate) {
    assert_accepted(&user(limit));
    assert_rejected(&user(limit + 1), expected_message);
    assert_rejected(&user(limit * 10), expected_message);
}
