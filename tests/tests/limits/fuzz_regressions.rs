//! Inputs on which fuzzing found a panic, or an expansion that was not Rust.

use crate::{Crate, assert_accepted, assert_rejected};

#[test]
fn a_block_may_open_on_a_heading_and_contain_another() {
    assert_accepted(&Crate::prompt(
        r##"document: "# A{% if on %}\n## B\n{{ name }}{% endif %}", session: { name: &str, on: bool }"##,
    ));
}

#[test]
fn a_keyword_cannot_name_a_prompt() {
    assert_rejected(&Crate::prompt(r#"pub struct super; document: "Hi.""#), "is a Rust keyword");
}

#[test]
fn a_mistyped_visibility_is_one_error() {
    assert_rejected(
        &Crate::prompt(r#"pub(crat) enum P { A } document: "Hi.", context: { n: u8 }"#),
        "pub(crate)",
    );
}
