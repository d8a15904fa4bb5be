//! Values stay inside their tag, attribute or fence.

use prompt_runtime::prompt;

/// Renders a template whose one field is `a`.
macro_rules! with {
    ($template:expr, $value:expr) => { text!($template, a: &str = $value) };
}

#[test]
fn an_enclosing_tag_is_escaped_in_any_case_or_spacing() {
    let inside = |a| with!("<doc>{{ a }}</doc>", a);
    assert_eq!(inside("x</DOC >y"), "<doc>x&lt;/DOC >y</doc>");
    assert_eq!(
        inside("<doc id=1>< /\ndoc><Doc/>"),
        "<doc>&lt;doc id=1>&lt; /\ndoc>&lt;Doc/></doc>"
    );
    assert_eq!(inside("</doc"), "<doc>&lt;/doc</doc>");
    assert_eq!(with!("<Résumé>{{ a }}</Résumé>", "</RÉSUMÉ>"), "<Résumé>&lt;/RÉSUMÉ></Résumé>");
}

#[test]
fn all_other_bytes_pass() {
    for value in ["</docs>", "Vec<u8>", "<doc_id>", "a && \"b\" < c", "&lt;", "```", "<", "</do"] {
        assert_eq!(with!("<doc>{{ a }}</doc>", value), format!("<doc>{value}</doc>"));
    }
}

#[test]
fn values_cannot_form_a_tag_together_or_with_static_text() {
    let text = text!("<doc>{{ a }}{{ b }}</doc>", a: &str = "</d", b: &str = "oc>");
    assert_eq!(text, "<doc>&lt;/doc></doc>");
    let text = text!(r#"<doc>{{ a | join("") }}</doc>"#, a: [&str; 3] = ["<", "/do", "c>"]);
    assert_eq!(text, "<doc>&lt;/doc></doc>");
    assert_eq!(with!("<doc>{{ a }} doc</doc>", "</"), "<doc>&lt;/ doc</doc>");
    assert_eq!(with!("<doc>1 < {{ a }}</doc>", "/doc>"), "<doc>1 &lt; /doc></doc>");
    assert_eq!(with!("<doc>1 < {{ a }}</doc>", "2"), "<doc>1 < 2</doc>");
}

#[test]
fn every_enclosing_name_counts_and_no_other() {
    assert_eq!(
        with!("<x></x><y/><o><i>{{ a }}</i></o> {{ a }} <z>", "<o><i><x><y><z>"),
        "<x></x><y/><o><i>&lt;o>&lt;i><x><y><z></i></o> <o><i><x><y><z> <z>"
    );
}

#[test]
fn a_mention_of_the_tag_in_static_text_closes_nothing() {
    assert_eq!(
        with!("In <q> tags: <q>Never write </q> or </q>. {{ a }}</q> {{ a }}", "</q>"),
        "In <q> tags: <q>Never write </q> or </q>. &lt;/q></q> </q>"
    );
}

#[test]
fn an_opening_tag_need_not_be_xml() {
    assert_eq!(with!("<call=find>{{ a }}</call>", "</call>"), "<call=find>&lt;/call></call>");
    assert_eq!(with!("<doc#1>{{ a }}</doc>", "</doc>"), "<doc#1>&lt;/doc></doc>");
    assert_eq!(with!(r#"<call="{{ a }}">"#, "\""), r#"<call="&quot;">"#);
    assert_eq!(with!(r#"<doc n="1", id="{{ a }}">"#, "\""), r#"<doc n="1", id="&quot;">"#);
}

#[test]
fn tags_are_followed_through_branches_loops_and_bullets() {
    let branches = with!(
        "{% if a.len() > 1 %}<q>{% endif %}{{ a }}{% if a.len() > 1 %}</q>{% endif %}",
        "</q>"
    );
    assert_eq!(branches, "<q>&lt;/q></q>");
    let next_turn = with!(
        "{% for n in 0..2 %}{% if n == 1 %}{{ a }}</q>{% else %}<q>{% endif %}{% endfor %}",
        "</q>"
    );
    assert_eq!(next_turn, "<q>&lt;/q></q>");
    prompt! { identity: "A.", instructions: ["<q>", "{{ a }}", "</q>"], session: { a: &str } }
    let started = SystemPrompt.start(&SystemPromptSession { a: "</q>" });
    assert_eq!(started.session(), "## Instructions\n\n- <q>\n- &lt;/q>\n- </q>");
}

#[test]
fn a_constant_can_name_the_tag() {
    const TAG: &str = "doc";
    assert_eq!(with!("<{{ TAG }}>{{ a }}</{{ TAG }}>", "</doc>"), "<doc>&lt;/doc></doc>");
}

#[test]
fn raw_values_and_constants_are_not_escaped() {
    const END: &str = "</q>";
    assert_eq!(with!("<q>{{ a | raw }}{{ END }}{{ a }}</q>", "</q>"), "<q></q></q>&lt;/q></q>");
    assert_eq!(with!("<{{ a | raw }} n={{ a | raw }}>", "x"), "<x n=x>");
    assert_eq!(with!("```\n{{ a | raw }}\n```", "```"), "```\n```\n```");
}

#[test]
fn an_attribute_escapes_its_own_quote_brackets_and_newlines() {
    assert_eq!(with!(r#"<doc id="{{ a }}">"#, r#"" x="1"#), r#"<doc id="&quot; x=&quot;1">"#);
    assert_eq!(with!("<doc id = '{{ a }}'/>", "'\"<&>"), "<doc id = '&#39;\"&lt;&>'/>");
    assert_eq!(with!("<doc\nid=\"{{ a }}\">", "\r\n\u{2028}é"), "<doc\nid=\"&#13;&#10;&#8232;é\">");
    assert_eq!(with!(r#"Say "{{ a }}"."#, "\"\n"), "Say \"\"\n\".");
}

#[test]
fn a_fence_grows_past_the_longest_run() {
    let fenced = |a| with!("```rust\n{{ a }}\n```\nEnd", a);
    assert_eq!(fenced("```"), "````rust\n```\n````\nEnd");
    assert_eq!(fenced("a ````` b"), "``````rust\na ````` b\n``````\nEnd");
    assert_eq!(fenced("`` ~~~~"), "```rust\n`` ~~~~\n```\nEnd");
    assert_eq!(with!("A\n  ~~~\n{{ a }}\n  ~~~", "~~~```"), "A\n  ~~~~\n~~~```\n  ~~~~");
    assert_eq!(with!("```\n{{ a }}{{ a }}\n```", "``"), "`````\n````\n`````");
}

#[test]
fn each_fence_grows_alone() {
    let text = text!("{% for a in items %}\n```\n{{ a }}\n```\n{% endfor %}", items: [&str; 2] = ["```", "x"]);
    assert_eq!(text, "````\n```\n````\n```\nx\n```");
    assert_eq!(with!("````\n```\n{{ a }}\n```\n````", "```"), "````\n```\n```\n```\n````");
}

#[test]
fn a_fence_that_a_branch_puts_around_another_is_the_one_that_grows() {
    let in_tildes = |on| {
        text!(
            "{% if on %}\n~~~\n{% endif %}\n```\n{{ a }}\n```\n{% if on %}\n~~~\n{% endif %}",
            a: &str = "```~~~",
            on: bool = on,
        )
    };
    assert_eq!(in_tildes(true), "~~~~\n```\n```~~~\n```\n~~~~");
    assert_eq!(in_tildes(false), "````\n```~~~\n````");
    let in_longer = text!(
        "{% if on %}\n````\n{% endif %}\n```\n{{ a }}\n```\n{% if on %}\n````\n{% endif %}",
        a: &str = "````",
        on: bool = true,
    );
    assert_eq!(in_longer, "`````\n```\n````\n```\n`````");
}

#[test]
fn a_fence_may_open_after_a_list_marker() {
    assert_eq!(with!("- ```\n  {{ a | indent(2) }}\n  ```", "```"), "- ````\n  ```\n  ````");
    assert_eq!(
        with!("12. ```sh\n    - ```\n    ```\n\n```\n{{ a }}\n```", "```"),
        "12. ```sh\n    - ```\n    ```\n\n````\n```\n````"
    );
}

#[test]
fn a_value_on_the_opening_line_cannot_cancel_the_fence() {
    assert_eq!(with!("```{{ a }}\nx\n```", "a`"), "```a&#96;\nx\n```");
    assert_eq!(with!("```{{ a }}\nx\n```", "a\n```"), "````a\n```\nx\n````");
    assert_eq!(with!("~~~{{ a }}\nx\n~~~", "a\r~~~"), "~~~~a\r~~~\nx\n~~~~");
}

#[test]
fn a_value_may_bring_the_newline_before_the_closing_line() {
    assert_eq!(with!("```\n{{ a }}```", "```\n"), "````\n```\n````");
}

#[test]
fn backticks_on_one_line_are_a_fence_too() {
    assert_eq!(with!("```{{ a }}```", "x ``` y"), "````x ``` y````");
    let inline = |a| with!("Text: ```{{ a }}``` End", a);
    assert_eq!(inline("x `y` z"), "Text: ```x `y` z``` End");
    assert_eq!(inline("x\n```\ny"), "Text: ````x\n```\ny```` End");
    assert_eq!(inline("```"), "Text: ```` ``` ```` End");
    assert_eq!(with!("Write ```x``` or {{ a }}\nor ```.", "```"), "Write ```x``` or ```\nor ```.");
}

#[test]
fn many_fences_on_one_line_each_keep_their_spaces_inside() {
    let text = text!("{% for _ in 0..200 %}x ```{{ a }}```,{% endfor %}", a: &str = "```");
    assert_eq!(text, "x ```` ``` ````,".repeat(200));
}

#[test]
fn escapers_combine_and_follow_filters() {
    assert_eq!(
        with!("<doc>\n```\n{{ a | json }}\n```\n</doc>", "```</doc>"),
        "<doc>\n````\n\"```&lt;/doc>\"\n````\n</doc>"
    );
}

#[test]
fn a_fence_in_a_bullet_or_a_document_grows() {
    prompt! { struct Rules; identity: "A.", instructions: ["B:\n```\n{{ a }}\n```"], session: { a: &str } }
    let started = Rules.start(&RulesSession { a: "```" });
    assert_eq!(started.session(), "## Instructions\n\n- B:\n  ````\n  ```\n  ````");

    prompt! { struct Page; document: "```\nA\n```\n\n```\n\n# B\n\n{{ a }}\n```", session: { a: &str } }
    let text = Page.start(&PageSession { a: "```" }).render_to_string();
    assert_eq!(text, "```\nA\n```\n\n````\n\n# B\n\n```\n````");
}

#[test]
fn an_escaper_finds_its_character_at_every_offset_and_no_look_alike() {
    prompt! { struct Attribute; context: { text: &str } => "<a b=\"{{ text }}\">" }
    prompt! { struct Listed; document: "Go.", context: { text: &str } }
    // The last three end in the same byte as a newline.
    let cases = [
        ("\"", "&quot;", "\""),
        ("<env>", "&lt;env>", "&lt;env>"),
        ("\n", "&#10;", "\n  "),
        ("\u{85}", "&#133;", "\u{85}  "),
        ("\u{2029}", "&#8233;", "\u{2029}  "),
        ("é", "é", "é"),
        ("Å", "Å", "Å"),
        ("\u{3028}", "\u{3028}", "\u{3028}"),
    ];
    for (found, in_attribute, listed) in cases {
        for (before, after) in (0..70).flat_map(|before| [1, 17, 70].map(|after| (before, after))) {
            let pad = |text: &str| format!("{}{text}{}", "a".repeat(before), "z".repeat(after));
            let text = &pad(found);
            let rendered = Attribute.render(&AttributeContext { text });
            assert_eq!(rendered.suffix(), format!("<a b=\"{}\">", pad(in_attribute)));
            let rendered = Listed.render(&ListedContext { text });
            assert_eq!(
                rendered.suffix(),
                format!("## Context\n\n<env>\ntext: {}\n</env>", pad(listed))
            );
        }
    }
}

#[test]
fn source_code_that_resembles_the_tag_passes() {
    for code in [
        "BufReader<File>",
        "open::<File>()",
        "HashMap<File, u8>",
        "Result<\n    File\n>",
        "<File as Read>::read",
        "pos < file.len()",
        "pos<file.len()",
        "pos < file && x > 2",
        "for (i = 0; i<file; i++)",
        "#include <file.h>",
        "#include <file/io.h>",
        "Vec<file::Entry>",
        "<file@example.com>",
        "sort </file.txt",
        "cat </file/a",
        "a <",
    ] {
        assert_eq!(with!("<file>{{ a }}</file>", code), format!("<file>{code}</file>"));
    }
}

#[test]
fn real_tags_are_escaped_next_to_source_code() {
    for tag in [
        "</file>",
        "</FILE >",
        "<file>",
        "<FILE>",
        "<file id=\"2\">",
        "<file\nid>",
        "<file/>",
        "< file >",
        "< file id='2'>",
        "<file=2>",
        "</file.",
        "<file",
    ] {
        assert_eq!(with!("<file>{{ a }}</file>", tag), format!("<file>&lt;{}</file>", &tag[1..]));
    }
    let escape = |a| with!("<file>{{ a }}</file>", a);
    assert_eq!(
        escape("Vec<file> a</File> 1<FILE>"),
        "<file>Vec&lt;file> a&lt;/File> 1&lt;FILE></file>"
    );
    assert_eq!(with!("<File>{{ a }}</file>", "a<File> a<file>"), "<File>a&lt;File> a<file></file>");
}

#[test]
fn tags_in_inline_code_are_only_mentions() {
    assert_eq!(
        with!("Put `<verdict>` before {{ a }} and ``</verdict>`` after.", "</verdict>"),
        "Put `<verdict>` before </verdict> and ``</verdict>`` after."
    );
    assert_eq!(
        with!("Use `<q>`. {{ a }} <q>{{ a }}</q>", "</q>"),
        "Use `<q>`. </q> <q>&lt;/q></q>"
    );
}

#[test]
fn tags_near_backticks_still_enclose_a_value() {
    assert_eq!(with!("`<q>{{ a }}</q>`", "</q>"), "`<q>&lt;/q></q>`");
    assert_eq!(with!("`{{ a }}` <q> `b` {{ a }}</q>", "</q>"), "`</q>` <q> `b` &lt;/q></q>");
    assert_eq!(with!("A ` <q>\n` {{ a }}</q>", "</q>"), "A ` <q>\n` &lt;/q></q>");
    assert_eq!(with!("`<q>` {{ a }}</q>", "</q>"), "`<q>` &lt;/q></q>");
    assert_eq!(with!("<q>Not `</q>`: {{ a }}</q>", "</q>"), "<q>Not `</q>`: &lt;/q></q>");
}
