//! The limits, in `jinja(..)` and `format(..)`.

use prompt_tests::compiler::Crate;

use crate::{assert_accepted, assert_limit, assert_rejected, concat_numbered};

fn create_crate(syntax: &str, text: &str) -> Crate {
    let fields = "{ n: u32, on: bool }";
    let input = format!(
        r#"#[prompt(allow(unused_field))] struct P; context: {fields} => {syntax}(file("t.md"))"#
    );
    Crate::prompt(input).file("t.md", text)
}

#[test]
fn tags_are_counted() {
    assert_limit(4096, "limit of 4096", |count| create_crate("jinja", &"a{# b #}".repeat(count)));
    assert_limit(4096, "limit of 4096", |count| create_crate("format", &"{n}".repeat(count)));
    assert_limit(65536, "doubled braces", |count| create_crate("format", &"{{".repeat(count)));
}

#[test]
fn jinja_nesting_is_limited() {
    let nest = |open: &str, inner: &str, close: &str, count| {
        [&open.repeat(count), inner, &close.repeat(count)].concat()
    };
    assert_limit(64, "nesting limit of 64", |count| {
        create_crate("jinja", &nest("{% if on %}", "a", "{% endif %}", count))
    });
    assert_limit(64, "nesting limit of 64", |count| {
        create_crate("jinja", &format!("{{{{ {} }}}}", nest("(", "n", ")", count)))
    });
    assert_limit(16, "nesting limit of 16", |count| {
        let user = create_crate("jinja", "{% include '1' %}").file(&count.to_string(), "a");
        (1..count).fold(user, |user, index| {
            user.file(&index.to_string(), format!("{{% include '{}' %}}", index + 1))
        })
    });
}

#[test]
fn a_long_jinja_expression_does_not_overflow_the_stack() {
    let create_chain =
        |link: &str, count| create_crate("jinja", &format!("{{{{ n{} }}}}", link.repeat(count)));
    assert_limit(255, "limit of 512 tokens", |count| create_chain(" ~ n", count));
    assert_accepted(&create_chain(" + n", 60));
    assert_accepted(&create_chain(" | upper", 90));
    for link in [" + n", " or n", " | upper", ".a"] {
        assert_rejected(&create_chain(link, 255), "limit of 192 nested brackets");
    }
    assert_rejected(
        &create_crate("jinja", &format!("{{{{ {}n }}}}", "not ".repeat(511))),
        "limit of 192",
    );
    assert_rejected(
        &create_crate("format", &format!("{{n{}}}", ".a".repeat(100_000))),
        "limit of 64 fields",
    );
}

#[test]
fn inlined_variables_cannot_grow_without_limit() {
    let double = |count| "{% set n = n + n %}".repeat(count);
    assert_accepted(&create_crate("jinja", &(double(5) + "{{ n }}")));
    assert_rejected(&create_crate("jinja", &double(100)), "tokens in one tag");
    let branches = "{% if on %}{% set n = n + 1 %}{% endif %}".repeat(100);
    assert_rejected(&create_crate("jinja", &branches), "tokens in one tag");
    let uses = concat_numbered(4000, |index| format!("{{% set a{index} = n %}}"));
    assert_rejected(&create_crate("jinja", &(double(9) + &uses)), "tokens in one template");
}
