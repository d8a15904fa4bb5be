//! Which text the macro treats as enclosing an interpolation, and which as prose.

use prompt_runtime::prompt;

/// Renders a template with `on` true, and then false.
macro_rules! render_both_branches {
    ($template:expr, $value:expr) => {
        [true, false].map(|on| text!($template, a: &str = $value, on: bool = on))
    };
}

#[test]
fn a_value_between_two_elements_is_in_neither() {
    assert_eq!(text!("<q></q>{{ a }}<q></q>", a: &str = "</q>"), "<q></q></q><q></q>");
    assert_eq!(text!("<q></q></q>{{ a }}<q></q>", a: &str = "<q>"), "<q></q></q><q><q></q>");
}

#[test]
fn tags_of_one_name_nest() {
    assert_eq!(
        text!("<q><q></q>{{ a }}</q>{{ a }}<q><q></q></q>", a: &str = "</q>"),
        "<q><q></q>&lt;/q></q></q><q><q></q></q>"
    );
}

#[test]
fn a_mention_before_the_element_does_not_hide_one_inside_it() {
    assert_eq!(
        text!("Stop at </q>. <q>Not this </q>: {{ a }}</q>", a: &str = "</q>"),
        "Stop at </q>. <q>Not this </q>: &lt;/q></q>"
    );
}

#[test]
fn one_arm_does_not_affect_another() {
    assert_eq!(
        render_both_branches!("{% if on %}<q>{% else %}{{ a }}{% endif %}<q></q>", "</q>"),
        ["<q><q></q>", "</q><q></q>"]
    );
    assert_eq!(
        render_both_branches!("<q>{% if on %}</q>{{ a }}{% else %}</q>{% endif %}", "</q>"),
        ["<q></q></q>", "<q></q>"]
    );
}

#[test]
fn a_tag_that_every_arm_closes_is_closed() {
    assert_eq!(
        render_both_branches!("<q>{% if on %}1</q>{% else %}2</q>{% endif %}{{ a }}<q></q>", "<q>"),
        ["<q>1</q><q><q></q>", "<q>2</q><q><q></q>"]
    );
    assert_eq!(
        render_both_branches!(
            "<q>{% match on %}{% when true %}1</q>{% when false %}2</q>{% endmatch %}{{ a }}<q></q>",
            "<q>"
        ),
        ["<q>1</q><q><q></q>", "<q>2</q><q><q></q>"]
    );
}

#[test]
fn a_value_is_escaped_if_any_path_leaves_it_in_an_attribute() {
    assert_eq!(
        render_both_branches!(
            r#"<q id="{% if on %}">{% endif %}{{ a }}{% if !on %}">{% endif %}"#,
            "\""
        ),
        [r#"<q id="">&quot;"#, r#"<q id="&quot;">"#]
    );
    assert_eq!(
        render_both_branches!(
            r#"{% if on %}<q id="{% endif %}{{ a }}{% if on %}">{% endif %}"#,
            "\""
        ),
        [r#"<q id="&quot;">"#, "&quot;"]
    );
}

#[test]
fn a_branch_may_write_part_of_a_name() {
    let [plural, single] = render_both_branches!(
        "<doc{% if on %}s{% endif %}>{{ a }}</doc{% if on %}s{% endif %}>",
        "</docs></doc>"
    );
    assert_eq!(plural, "<docs>&lt;/docs>&lt;/doc></docs>");
    assert_eq!(single, "<doc>&lt;/docs>&lt;/doc></doc>");
    assert_eq!(
        render_both_branches!("<doc>1 <d{% if on %}{{ a }}{% endif %}</doc>", "oc>"),
        ["<doc>1 &lt;doc></doc>", "<doc>1 <d</doc>"]
    );
}

#[test]
fn a_value_cannot_finish_a_tag_that_static_text_starts() {
    assert_eq!(text!("<doc>1 <{{ a }}</doc>", a: &str = "/doc>"), "<doc>1 &lt;/doc></doc>");
    assert_eq!(text!("<doc>< / d{{ a }}</doc>", a: &str = "oc>"), "<doc>&lt; / doc></doc>");
    assert_eq!(text!("<q>< {{ a }}{{ b }}</q>", a: &str = "/", b: &str = "q>"), "<q>&lt; /q></q>");
    let [in_both, _] = render_both_branches!(
        "<p><q>< {% if on %}{{ a }}</q>{% else %}{{ a }}{% endif %}</p>",
        "/q>"
    );
    assert_eq!(in_both, "<p><q>&lt; /q></q></p>");
}

#[test]
fn a_tag_may_be_malformed() {
    assert_eq!(text!("<_q>{{ a }}</_q>", a: &str = "</_q>"), "<_q>&lt;/_q></_q>");
    assert_eq!(text!("1 <b c=<q>{{ a }}</q>", a: &str = "</q>"), "1 <b c=<q>&lt;/q></q>");
    assert_eq!(text!(r#"<q to=/?b id="{{ a }}">"#, a: &str = "\""), r#"<q to=/?b id="&quot;">"#);
}

#[test]
fn quotes_in_prose_after_a_bracket_are_no_attribute() {
    macro_rules! assert_unchanged {
        ($($template:literal),+) => {
            $(assert_eq!(text!($template, a: &str = "\"<"), $template.replace("{{ a }}", "\"<"));)+
        };
    }
    assert_unchanged!(
        r#"n <3 and s="{{ a }}""#,
        r#"n <max, s="{{ a }}""#,
        r#"n <max (s="{{ a }}")"#,
        r#"n <max m=1 says "{{ a }}""#,
        r#"<q id="1">{{ a }}</q>"#,
        "<q id=\"\n\n{{ a }}"
    );
}

#[test]
fn an_unfinished_tag_ends_with_its_bullet() {
    prompt! { identity: "A.", instructions: ["Start with <q id=\"", "{{ a }}"], session: { a: &str } }
    let started = SystemPrompt.start(&SystemPromptSession { a: "\"" });
    assert_eq!(started.session(), "## Instructions\n\n- Start with <q id=\"\n- \"");
}
