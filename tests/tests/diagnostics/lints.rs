//! Lints and errors whose inputs are generated, or whose result depends on a constant.

use prompt_tests::compiler::Crate;

/// The errors of a crate that denies warnings.
fn check_strictly(items: &str, prompt: &str) -> Vec<String> {
    Crate::new(format!("#![deny(deprecated)] {items} prompt_runtime::prompt! {{ {prompt} }}"))
        .check()
}

#[track_caller]
fn assert_one_error(errors: &[String], expected: &str) {
    assert!(matches!(errors, [error] if error.contains(expected)), "{expected}: {errors:#?}");
}

#[test]
fn stranded_text_counts_the_text_in_a_control_block() {
    let rules = "Check the label. ".repeat(800);
    for block in
        ["{% if on %}TEXT{% endif %}", "{% match on %}{% when true %}{% else %}TEXT{% endmatch %}"]
    {
        let text = format!("You are a clerk.\n\n{}", block.replace("TEXT", &rules));
        let errors = check_strictly("", &format!("document: {text:?}, session: {{ on: bool }}"));
        assert_one_error(&errors, "13600 bytes of static text");
    }
}

#[test]
fn stranded_text_compares_with_the_evaluated_prefix() {
    let rules = "Check the label. ".repeat(100);
    let check = |level: &str, identity: &str| {
        let prompt = format!(
            r#"#[prompt({level}(stranded_text))] struct Clerk;
            identity: IDENTITY, instructions: "{{{{ name }}}} {rules}", session: {{ name: &str }}"#
        );
        check_strictly(&format!("const IDENTITY: &str = {identity:?};"), &prompt)
    };
    for level in ["warn", "deny"] {
        assert_one_error(&check(level, "You are a clerk."), "allow(stranded_text)");
        assert_eq!(check(level, &rules.repeat(2)), [""; 0]);
    }
}

#[test]
fn single_braces_are_found_with_any_access_and_on_variables() {
    for (text, expected) in [
        ("{{ pair[0] }} to {pair[1]}", "write `{{ pair[1] }}`"),
        ("{{ pair[0] }} {pair['a'].b}", r#"write `{{ pair["a"].b }}`"#),
        ("{{ pair[0] }} {pair[0]:.2}", r#"write `{{ format!("{:.2}", pair[0]) }}`"#),
        ("{{ pair[0] }} {pair!r}", r#"write `{{ format!("{:?}", pair) }}`"#),
        ("{% for user in pair %}{user.name}{% endfor %}", "write `{{ user.name }}`"),
    ] {
        let errors = check_strictly("", &format!("context: {{ pair: [u8; 2] }} => {text:?}"));
        assert_one_error(&errors, expected);
    }
    let outside_loop =
        r#"context: { pair: [u8; 2] } => "{% for n in pair %}{{ n }}{% endfor %}{n}""#;
    assert_eq!(check_strictly("", outside_loop), [""; 0]);
}

#[test]
fn handlebars_file_gives_one_error_that_lists_its_tags() {
    let block = "{{#if on}}{{#each items}}{{this}}{{@index}}{{/each}}{{else}}{{/if}}\n";
    let text = format!("{{{{ upper name }}}} {{{{{{name}}}}}}\n{}", block.repeat(8));
    let errors = Crate::prompt(r#"document: file("a.hbs")"#).file("a.hbs", text).check();
    assert_one_error(&errors, "line 9: `{{#each items}}` is `{% for item in items %}`");
    assert_one_error(&errors, "line 1: `{{{name}}}` is `{{ name }}`");
    assert_eq!(errors[0].matches("  line ").count(), 58);
}
