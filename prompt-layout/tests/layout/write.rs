//! The layout routine.

use prompt_layout::ItemKind::{Heading, *};
use prompt_layout::*;

const DOCUMENT: LayoutItem<'_> = LayoutItem::Section(SectionInfo::unnamed(SectionKind::Document));

fn build_section(heading: &str) -> LayoutItem<'_> {
    LayoutItem::Section(SectionInfo { heading, ..SectionInfo::unnamed(SectionKind::Headed) })
}

fn text(kind: ItemKind, text: &str) -> LayoutItem<'_> {
    LayoutItem::text(kind, text)
}

fn dynamic(kind: ItemKind, text: &str) -> LayoutItem<'_> {
    LayoutItem::dynamic(
        kind,
        text,
        Dynamic { render_fn_index: 0, interpolation: "", field_names: "", field_uses: "" },
    )
}

/// A text that is all one value, which nothing trims.
fn value(kind: ItemKind, text: &str) -> LayoutItem<'_> {
    LayoutItem::Text(TextItem {
        kind,
        text,
        trim_limits: TrimLimits { start: 0, end: 0 },
        dynamic: None,
    })
}

/// The text, with `|` where the prefix ends if that is before the end.
fn format_layout(items: &[LayoutItem<'_>]) -> String {
    let (mut text, layout) = layout_to_string(items, &mut []);
    assert_eq!(write_layout(items, &mut [], &mut []).len, text.len());
    let prefix_len = layout.prefix(&text).len();
    if prefix_len < text.len() {
        text.insert(prefix_len, '|');
    }
    text
}

#[test]
fn blank_lines_separate_all_items_except_bullets() {
    let items = [
        build_section("## A"),
        text(Paragraph, "\n one \n"),
        text(Bullet, "two\n\nthree\nfour"),
        text(Bullet, " "),
        text(Bullet, "five"),
        text(Paragraph, "six"),
        build_section("## Blank"),
        text(Paragraph, " \n"),
        build_section(""),
        text(Paragraph, "seven"),
        text(Paragraph, ""),
    ];
    assert_eq!(
        format_layout(&items),
        "## A\n\n one\n\n- two\n\n  three\n  four\n- five\n\nsix\n\nseven"
    );
    assert_eq!(format_layout(&[]), "");
}

#[test]
fn examples_are_numbered_and_a_blank_one_takes_no_number() {
    let exchange = |user, assistant| [text(User, user), text(Assistant, assistant)];
    let items = [
        &[build_section("")][..],
        &exchange("q", "a"),
        &exchange("", " "),
        &exchange("", "b"),
        &exchange("c", ""),
    ];
    assert_eq!(
        format_layout(&items.concat()),
        "Example 1:\nUser: q\nAssistant: a\n\nExample 2:\nUser:\nAssistant: b\n\nExample 3:\nUser: c\nAssistant:"
    );
    let many = [&[build_section("")][..], &[text(Example, "x\ny"); 120]].concat();
    let expected: Vec<_> = (1..=120).map(|number| format!("Example {number}:\nx\ny")).collect();
    assert_eq!(format_layout(&many), expected.join("\n\n"));
}

#[test]
fn a_values_whitespace_is_kept_and_is_not_a_separator() {
    assert_eq!(
        format_layout(&[build_section(""), value(Paragraph, "\na\n"), text(Paragraph, "b")]),
        "\na\n\n\nb"
    );
    assert_eq!(format_layout(&[DOCUMENT, value(Body, " a ")]), " a ");
}

#[test]
fn text_that_exceeds_the_size_estimate_is_complete() {
    let lines = "a\n".repeat(500);
    assert_eq!(
        format_layout(&[build_section(""), text(Bullet, &lines)]),
        format!("- a{}", "\n  a".repeat(499))
    );
}

#[test]
fn the_prefix_ends_before_the_first_section_that_needs_fields() {
    let (a, b) = (text(Paragraph, "a"), dynamic(Paragraph, "b"));
    assert_eq!(
        format_layout(&[build_section(""), a, build_section("#"), a, b, a, build_section(""), b]),
        "a|\n\n#\n\na\n\nb\n\na\n\nb"
    );
    assert_eq!(format_layout(&[build_section(""), b]), "|b");
    assert_eq!(
        format_layout(&[
            build_section(""),
            a,
            LayoutItem::Section(SectionInfo::unnamed(SectionKind::Context)),
            a
        ]),
        "a|\n\na"
    );
}

#[test]
fn a_document_is_verbatim_except_for_outer_whitespace() {
    let items = [
        DOCUMENT,
        text(Body, "\n a "),
        text(TrailingWhitespace, "\n\n\n"),
        DOCUMENT,
        text(Heading, " # B\n"),
        text(Body, "b \n"),
    ];
    assert_eq!(format_layout(&items), "a \n\n\n # B\nb");
    assert_eq!(
        format_layout(&[&items[..], &[build_section("## C"), text(Bullet, "c")]].concat()),
        "a \n\n\n # B\nb\n\n## C\n\n- c"
    );
}

#[test]
fn a_documents_prefix_ends_at_the_last_blank_line_before_an_interpolation() {
    assert_eq!(
        format_layout(&[DOCUMENT, text(Body, "a\n\nb\n\nc\n"), dynamic(Body, "d\n\ne")]),
        "a\n\nb|\n\nc\nd\n\ne"
    );
    assert_eq!(format_layout(&[DOCUMENT, text(Body, "a\n"), dynamic(Body, "b")]), "|a\nb");
    assert_eq!(format_layout(&[DOCUMENT, text(Body, "a"), dynamic(Paragraph, "b")]), "a|\n\nb");
    assert_eq!(format_layout(&[DOCUMENT, text(Body, "a\n\nb\n\n"), dynamic(Body, "")]), "a|\n\nb");
}

#[test]
fn text_added_to_a_document_gets_the_missing_newlines() {
    for (before, expected) in [
        (&[text(Heading, "# A")][..], "# A\n\nx"),
        (&[text(Heading, "# A\n")], "# A\nx"),
        (&[text(Heading, "# A\n"), text(Paragraph, " ")], "# A\nx"),
        (&[text(Body, "a\n")], "a\n\nx"),
        (&[text(Body, "a\n\n")], "a\n\nx"),
        (&[text(Body, "a\n"), text(Body, "")], "a\n\nx"),
        (&[text(Body, "a\n"), text(Body, "\n")], "a\n\nx"),
        (&[text(Body, "a\n"), text(Body, " ")], "a\n \n\nx"),
        (&[text(Body, "a"), text(Paragraph, "b")], "a\n\nb\n\nx"),
    ] {
        assert_eq!(
            format_layout(&[&[DOCUMENT], before, &[text(Paragraph, "x")]].concat()),
            expected
        );
    }
    let blank = [
        DOCUMENT,
        text(Body, "a"),
        text(Paragraph, " "),
        text(TrailingWhitespace, "\n"),
        DOCUMENT,
        text(Body, "b"),
    ];
    assert_eq!(format_layout(&blank), "a\nb");
}

#[test]
fn a_replaced_control_block_gets_its_heading_and_closing_whitespace_once() {
    let block = LayoutItem::Section(SectionInfo {
        heading: "# B",
        closing_whitespace: "\n",
        ..SectionInfo::unnamed(SectionKind::Document)
    });
    let around = |texts: &[LayoutItem<'_>]| {
        format_layout(
            &[&[DOCUMENT, text(Body, "a"), block], texts, &[DOCUMENT, text(Body, "c")]].concat(),
        )
    };
    assert_eq!(around(&[text(Bullet, "x"), text(Bullet, "y")]), "a\n# B\n\n- x\n- y\nc");
    assert_eq!(around(&[text(Paragraph, "x"), text(TrailingWhitespace, "\n")]), "a\n# B\n\nx\n\nc");
    assert_eq!(around(&[text(Paragraph, ""), text(Paragraph, "x")]), "a\n# B\n\nx\nc");
}

#[test]
fn section_starts_are_recorded_up_to_the_slice_length() {
    let (a, empty) = (text(Paragraph, "a"), build_section("## Empty"));
    let items = [
        DOCUMENT,
        text(Body, "a\n"),
        DOCUMENT,
        text(Body, "b"),
        empty,
        build_section("#"),
        a,
        build_section(""),
        a,
    ];
    let mut starts = [9; 4];
    assert_eq!(layout_to_string(&items, &mut starts).0, "a\nb\n\n#\n\na\n\na");
    assert_eq!(starts, [0, 2, 3, 5]);
}
