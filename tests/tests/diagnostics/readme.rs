//! The README quotes a real message.

#[test]
fn its_compile_error_is_the_one_that_the_compiler_gives() {
    let message = include_str!("../../ui/readme.stderr").split("\n -->").next().unwrap();
    assert!(message.starts_with("error: "));
    assert!(
        include_str!("../../../README.md").contains(message),
        "the README should show:\n{message}"
    );
}
