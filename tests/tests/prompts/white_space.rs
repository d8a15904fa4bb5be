//! How block tags affect the surrounding whitespace.

#[test]
fn a_line_of_block_tags_and_comments_is_removed() {
    let text = |a| text!("A\n  {% if a %} {# why #}\t\n  B\n{% endif %}{# done #}\n{# two\nlines #}\nC", a: bool = a);
    assert_eq!([text(true), text(false)], ["A\n  B\nC", "A\nC"]);
}

#[test]
fn a_line_with_text_or_an_interpolation_keeps_its_indentation_and_newline() {
    assert_eq!(text!("A\n  {% if a %}B{% endif %}\nC", a: bool = false), "A\n  \nC");
    assert_eq!(text!("A\n  {{ a }}\nC", a: &str = ""), "A\n  \nC");
    assert_eq!(text!("A {# why #}\n{{ a }}", a: u8 = 1), "A \n1");
}

#[test]
fn a_dash_trims_all_static_whitespace_on_its_side() {
    assert_eq!(text!("A \n\n {%- if a -%} \n\n B \n{%- endif %} C", a: bool = true), "AB C");
    assert_eq!(text!("{{ a }} {%- if true -%} {{ a }}{% endif %}", a: &str = " x "), " x  x ");
    assert_eq!(text!("A {%- raw -%} {{ {%- endraw -%} {{ a }}", a: u8 = 1), "A{{1");
}

#[test]
fn an_include_inserts_its_file_without_the_final_newline() {
    let text = text!(
        "{% for parcel in parcels %}\n  {% include \"prompts/parcel.md\" %}\n{% endfor %}\nEnd",
        parcels: [u8; 1] = [7],
    );
    assert_eq!(text, "  <parcel n=\"1\">7</parcel>\nEnd");
}

#[test]
fn a_block_is_trimmed_after_it_runs() {
    let text =
        |a| text!("{% if a %}\nA\n{% endif %}\n\n B\n\n{% if a %}\nC\n{% endif %}\n", a: bool = a);
    assert_eq!([text(true), text(false)], ["A\n\n B\n\nC", " B"]);
}
