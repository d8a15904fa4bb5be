//! Interpolations, control blocks and the Rust expressions in them.

use std::collections::BTreeMap;
use std::fmt;

struct User {
    name: String,
    tags: Vec<String>,
    admin: bool,
}

fn create_user() -> User {
    User { name: "Ann".into(), tags: vec!["a".into(), "b".into()], admin: true }
}

#[test]
fn single_braces_are_text() {
    prompt_runtime::prompt! {
        identity: "A.", instructions: ["B."], output: r#"Reply as {"a": {"b": 1}}"#,
    }
    assert!(SystemPrompt::PREFIX.ends_with(r#"Reply as {"a": {"b": 1}}"#));
    assert_eq!(text!(r#"{"n":{{ n }}}"#, n: u8 = 3), r#"{"n":3}"#);
    assert_eq!(text!("{{{ n }}} {{{{n}}}} %} #} { {", n: u8 = 3), "{3} {{3}} %} #} { {");
}

#[test]
fn an_interpolation_ends_outside_literals_and_delimiters() {
    assert_eq!(text!(r#"{{ a.replace("}}", "|") }}"#, a: &str = "x}}"), "x|");
    assert_eq!(text!("{{ a.trim_matches('}') }}", a: &str = "}x"), "x");
    assert_eq!(text!("{{ if n > 1 { if true { 1 } else { 2 }} else { 3 } }}", n: u8 = 2), "1");
    assert_eq!(text!("{{ (n | 4) }} {{ n == 0 || n == 1 }}", n: u8 = 1), "5 true");
}

#[test]
fn a_value_is_never_parsed_as_a_template() {
    assert_eq!(text!("{{ a }} {{ b }}", a: &str = "{{ b }}", b: &str = "{% x"), "{{ b }} {% x");
}

#[test]
fn a_value_passes_unchanged() {
    for value in ["    indented\n", r#"if a < b && c { "x" }"#, r"C:\new\table", "\u{feff}a\r\n"] {
        assert_eq!(text!("{{ a }}", a: &str = value), value);
    }
}

#[test]
fn interpolations_accept_rust_expressions() {
    fn to_uppercase(text: &str) -> String {
        text.to_uppercase()
    }
    let text = text!(
        r#"{{ user.name }} {{ user.tags[1] }} {{ user.tags.len() + 1 }} {{ to_uppercase(&user.name) }}
        {{ format!("{price:.2}") }} {{ format_args!("{:>3}", user.admin as u8) }} {{ -price }}
        {{ user.tags.iter().filter(|price| price.as_str() == "a").count() }} {{ note.unwrap_or("-") }}"#,
        user: &User = &create_user(),
        price: f64 = 1.5,
        note: Option<&str> = None,
    );
    assert_eq!(text, "Ann b 3 ANN\n1.50   1 -1.5\n1 -");
}

#[test]
fn if_blocks_select_the_first_true_branch() {
    let text = |a, b, c: Option<&str>| {
        text!(
            "{% if a && !b %}1{% elif let Some(x) = c && x.len() > 1 %}{{ x }}{% else if b %}3{% else %}4{% endif %}",
            a: bool = a,
            b: bool = b,
            c: Option<String> = c.map(String::from),
        )
    };
    assert_eq!(text(true, false, Some("xy")), "1");
    assert_eq!(text(true, true, Some("xy")), "xy");
    assert_eq!(text(true, true, Some("x")), "3");
    assert_eq!(text(false, false, None), "4");
}

#[test]
fn loops_expose_their_index_and_support_else() {
    let text = |items: &[char]| {
        text!(
            "{% for c in items %}{% if loop.first %}[{% endif %}{{ loop.index }}{{ c }}\
             {% if loop.last %}]{% else %}, {% endif %}{% else %}none{% endfor %}",
            items: &[char] = items,
        )
    };
    assert_eq!([text(&[]), text(&['a']), text(&['a', 'b'])], ["none", "[1a]", "[1a, 2b]"]);
}

#[test]
fn loops_borrow_nest_and_shadow() {
    let text = text!(
        "{% for user in users %}{% for user in user.tags %}{{ loop.index }}{{ user }}{% endfor %}\
         /{{ loop.index }}{{ user.name }}{% if user.admin %}!{% endif %} {% endfor %}{{ user }}\
         {% for User { name, .. } in users %}{{ name }}{% endfor %}",
        users: Vec<User> = vec![create_user(), create_user()],
        user: u8 = 0,
    );
    assert_eq!(text, "1a2b/1Ann! 1a2b/2Ann! 0AnnAnn");
}

#[test]
fn loops_accept_maps_ranges_and_iterators() {
    let text = text!(
        "{% for (k, v) in map %}{{ k }}={{ v }} {% endfor %}{% for i in 0..n %}{{ i }}{% endfor %} \
         {% for line in text.to_uppercase().lines().rev() %}{{ line }}{% endfor %}",
        map: BTreeMap<&str, u8> = [("b", 2), ("a", 1)].into(),
        n: u8 = 3,
        text: &str = "x\ny",
    );
    assert_eq!(text, "a=1 b=2 012 YX");
}

#[test]
fn match_blocks_destructure_enums() {
    enum Mode {
        Plan,
        Ask,
        Edit { path: String },
        Run(u8),
    }
    let text = |mode| {
        text!(
            "
            {% match mode %}
            {% when Mode::Plan | Mode::Ask %}
            Look.
            {% when Mode::Edit { path } %}
            Edit {{ path }}.
            {% when Mode::Run(n) if *n > 1 %}
            Run {{ n }} times.
            {% when _ %}
            Wait.
            {% endmatch %}
            ",
            mode: Mode = mode,
        )
    };
    let modes =
        [Mode::Plan, Mode::Ask, Mode::Edit { path: "a".into() }, Mode::Run(2), Mode::Run(1)];
    assert_eq!(modes.map(text), ["Look.", "Look.", "Edit a.", "Run 2 times.", "Wait."]);
}

#[test]
fn match_blocks_accept_literals() {
    let text = text!(
        r#"{% match a %}{% when "x" %}X{% when other %}{{ other }}{% endmatch %}
        {% match n %}{% when 0 %}0{% when k @ 1..=5 %}{{ k }}{% else %}many{% endmatch %}
        {% if matches!(n, 1..=5) %}few{% endif %}."#,
        a: &str = "y",
        n: u8 = 2,
    );
    assert_eq!(text, "y\n2\nfew.");
}

#[test]
fn comments_raw_blocks_and_literal_interpolations() {
    let text = text!(
        r#"a{# {{ b }} {% if %} #}{% raw %}{{ n }} {# c #} {% if %}{% endraw %} {{ "{{" }}{{ n }}"#,
        n: u8 = 1,
    );
    assert_eq!(text, "a{{ n }} {# c #} {% if %} {{1");
}

#[test]
fn a_failing_display_is_visible_and_does_not_panic() {
    let value = fmt::from_fn(|f| f.write_str("12:").and(Err(fmt::Error)));
    assert_eq!(text!("{{ a }}.", a: &dyn fmt::Display = &value), "12:[formatting failed].");
}
