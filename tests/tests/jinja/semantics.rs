//! Scopes, unwrapping, and the edge cases of the syntax and of filters.

use prompt_runtime::prompt;

use crate::oracle::assert_same_text;

#[test]
fn set_outlives_an_if_but_not_a_loop() {
    for is_on in [false, true] {
        assert_same_text!(
            "{% if on %}{% set a = 'x' %}{% set b = 1 %}{% else %}{% set a = 2 %}{% endif %}{{ a }}{{ b }}{{ b is defined }}\
             {% set n = 0 %}{% for i in items %}{% set n = n + i %}{{ n }}{% endfor %}{{ n }}\
             {% for i in items if on %}{% else %}{% set n = 'empty' %}{% endfor %}{{ n }}\
             {% if not name %}{% set name = 'anonymous' %}{% endif %}{{ name | upper }}\
             {% set c = none %}{% if on %}{% set c = 'c' %}{% endif %}{% if c %}{{ c }}{% endif %}",
            on: bool = is_on, items: &[u8] = &[1, 2], name: Option<&str> = is_on.then_some("Ada"),
        );
    }
}

#[test]
fn a_variable_keeps_its_value_when_a_loop_shadows_its_names() {
    assert_same_text!(
        "{% set saved = x %}{% for x in rows %}{% set row = x %}{% set outer = loop.index %}\
         {% for x in x %}{{ saved }}{{ row }}{{ outer }}{{ x }}{{ loop.index }};{% endfor %}{% endfor %}\
         {% for _ in rows %}.{% endfor %}{% for X in rows %}{{ X }}{% endfor %}{% for type in rows[0] %}{{ type }}{% endfor %}",
        x: &str = "field", rows: &[&[u8]] = &[&[1, 2], &[3, 4]],
    );
}

#[test]
fn a_failed_test_unwraps_in_the_other_branch() {
    for value in [None, Some(""), Some("a")] {
        assert_same_text!(
            "{% if a is none %}-{% else %}[{{ a }}]{% endif %}{% if not a %}-{% elif a == 'b' %}b{% else %}{{ a }}{% endif %}\
             {{ '-' if a == none else a }}{{ a is none or a.startswith('a') }}{% if a == 'a' %}{{ a }}{% endif %}\
             {% set has_a = a is not none %}{% if has_a %}{{ a }}{% endif %}.",
            a: Option<&str> = value,
        );
    }
}

#[test]
fn none_is_also_undefined() {
    prompt! {
        context: { a: Option<&[&str]> } =>
            jinja("{{ a is none }} {{ a is defined }} {{ a | default('d') }} {{ a | length }} {{ a[0] | default('e') }}")
    }
    assert_eq!(SystemPrompt.render_to_string(&SystemPromptContext { a: None }), "True False d 0 e");
}

#[test]
fn an_index_that_is_out_of_range_is_undefined() {
    for index in [i64::MIN + 1, -3, -2, 1, 2, i64::MAX] {
        assert_same_text!(
            "[{{ a[i] }}|{{ b[i] }}|{{ a[i] is none }}|{{ a[i][:1] }}|{{ a[i] | length }}|{{ b[i:] }}|{{ b[:i] }}|{{ a[i::-1] }}]",
            a: &[&str] = &["xy", "z"], b: &str = "é荷", i: i64 = index,
        );
    }
}

#[test]
fn an_operation_that_fails_in_minijinja_renders_a_marker() {
    prompt! {
        context: { zero: u8, huge: u64 } => jinja(
            "{{ 1 / zero }} {{ 1 // zero + 1 }} {{ 1.5 % zero }} {{ huge ** 3 }} {{ 'x' | int + zero }} {{ 'x' * huge }} \
             {{ 'a' | indent(huge) }} {{ range(huge) | join }} {{ range(1, 2, zero) | join }}"
        )
    }
    let text = SystemPrompt.render_to_string(&SystemPromptContext { zero: 0, huge: u64::MAX });
    assert_eq!(text, ["[invalid operation]"; 9].join(" "));
}

#[test]
fn literals_and_precedence_are_those_of_jinja() {
    assert_same_text!(
        r#"{{ 'a' "b" '\'\101\q\ud83d\ude00}}' }} {{ 1_000 }} {{ 0b11 }} {{ 1. }} {{ 1e-2 }} {{ 2 ** 3 ** n }} {{ -n ** 2 }} {{ 1 + n * 3 == 7 if n ~ 2 * 3 == '26' else 0 }} {{ not n in [1] }} {{ -n | abs }} {{ rows.0.1 }} {{ '=' * 3 }}{{ '' }}{#-#} {#+#} {{ n if n else 1 if n else 2 }} {{ [1, 2,][1] }}"#,
        n: u8 = 2, rows: &[[u8; 2]] = &[[1, 2]],
    );
}

#[test]
fn case_filters_agree_for_every_cased_character() {
    let is_cased = |c: &char| c.to_uppercase().ne([*c]) || c.to_lowercase().ne([*c]);
    let words =
        Vec::from_iter(('\0'..=char::MAX).filter(is_cased).map(|c| format!("{c}Σ {c}{c}Σ-ΣaΣ")));
    assert_same_text!(
        "{% for word in words %}{{ word | capitalize }}{{ word | title }}{% endfor %}",
        words: &[String] = &words,
    );
}
