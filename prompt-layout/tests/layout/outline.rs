//! Splitting a document into sections.

use std::ops::Range;

use prompt_layout::*;

fn get_names(text: &str) -> Vec<String> {
    parse_outline(&text).into_iter().map(|section| section.name).collect()
}

fn get_items<'a>(section: &OutlineSection, text: &'a str) -> Vec<(ItemKind, &'a str)> {
    section.item_ranges().map(|(kind, range)| (kind, &text[range])).collect()
}

/// A document with one control block.
struct TextWithBlock(&'static str, Range<usize>);

impl DocumentText for TextWithBlock {
    fn as_str(&self) -> &str {
        self.0
    }

    fn find_block_start(&self, offset: usize) -> Option<usize> {
        (self.1.start < offset && offset < self.1.end).then_some(self.1.start)
    }
}

#[test]
fn an_atx_heading_has_one_to_six_number_signs() {
    let headings = ["# a", "###### b c", "## ", "   #\td", "#"];
    assert_eq!(headings.map(parse_atx_heading), ["a", "b c", "", "d", ""].map(Some));
    assert_eq!(["####### a", "#a", "    # a", " a", "\t# a"].map(parse_atx_heading), [None; 5]);
}

#[test]
fn a_section_is_a_heading_a_body_and_trailing_whitespace() {
    use ItemKind::{Body, Heading, TrailingWhitespace};
    let text = "\n Top.\n\n# A\n\n  one \n\n  ## B\nC\n===\nthree";
    let outline = parse_outline(&text);
    assert_eq!(
        Vec::from_iter(outline.iter().map(|section| get_items(section, text))),
        [
            &[(Body, " Top."), (TrailingWhitespace, "\n\n")][..],
            &[(Heading, "# A\n\n"), (Body, "  one"), (TrailingWhitespace, " \n\n")],
            &[(Heading, "  ## B"), (TrailingWhitespace, "\n")],
            &[(Heading, "C\n===\n"), (Body, "three")],
        ]
    );
}

#[test]
fn names_are_unique() {
    assert_eq!(get_names("x\n# Identity\n# ***"), ["identity", "identity_2", "section"]);
    assert_eq!(get_names(" \n# A\n# A 3\n# A\n# A\n# A 2"), ["a", "a_3", "a_2", "a_4", "a_2_2"]);
    assert_eq!(get_names(" \n"), [""; 0]);
}

#[test]
fn a_title_is_the_only_level_1_heading_and_the_first_block() {
    for (text, names, alias, level) in [
        ("# Clerk\nx\n## Clerk", &["identity", "clerk_2"][..], "clerk", 0),
        ("\nClerk\n=====\n## Rules", &["identity", "rules"], "clerk", 0),
        ("<!-- a\nlicense -->\n\n# Clerk\n## Rules", &["identity", "rules"], "clerk", 0),
        ("# Clerk\n```\n# code\n```", &["identity"], "clerk", 0),
        ("# Clerk\n## Identity", &["clerk", "identity"], "", 0),
        ("# Instructions\n## Rules", &["instructions", "rules"], "", 0),
        ("# Clerk\n# Rules", &["clerk", "rules"], "", 1),
        ("## Clerk\n# Rules", &["clerk", "rules"], "", 2),
        ("Hello.\n# Clerk", &["identity", "clerk"], "", 0),
    ] {
        assert_eq!(get_names(text), names, "{text:?}");
        let first = &parse_outline(&text)[0];
        assert_eq!((&*first.alias, first.level), (alias, level), "{text:?}");
    }
}

#[test]
fn fences_comments_and_standalone_tag_pairs_hide_headings() {
    for (before, after) in
        [("```", "```"), ("<!--\n", "\n-->"), (" <t k=1> ", "</t>"), ("<t>\n<u>\n</u>\n", "</t>")]
    {
        let text =
            format!("# A\n{before}\n# Hidden\n{after}\n# B\n{before}\nHidden\n---\n{after}\n# C");
        assert_eq!(get_names(&text), ["a", "b", "c"], "{before}");
    }
    for (before, after) in [
        ("<t>", ""),
        ("<pre>", ""),
        ("<t/>", "</t>"),
        ("<t> x", "</t>"),
        ("<t><u>", "</t>"),
        ("```\n<t>\n```", "</t>"),
        ("<!--\n<t>\n-->", "</t>"),
    ] {
        assert_eq!(get_names(&format!("# A\n{before}\n# B\n{after}")), ["a", "b"], "{before}");
    }
}

#[test]
fn a_line_of_tags_or_placeholders_is_not_setext_heading_text() {
    let value = VALUE_PLACEHOLDER;
    let tag = BLOCK_TAG_PLACEHOLDER;
    for line in
        ["</t>", "<t>x</t>", &format!("{value}"), &format!("{tag}x{tag}"), &format!("x\n{tag}")]
    {
        assert_eq!(find_headings(&format!("{line}\n---")), [], "{line:?}");
    }
    assert_eq!(find_headings(&format!("x\n{tag}\nFor {value}\n---"))[0].range, 4..13);
}

#[test]
fn a_control_block_with_headings_is_one_section_at_their_outermost_level() {
    let document = TextWithBlock("# A\n[\n## B\n# C\n]\n# D", 4..16);
    let sections = parse_outline(&document);
    let summary = sections.iter().map(|section| {
        (&*section.name, section.level, section.conditional_heading.clone(), section.range.clone())
    });
    assert_eq!(
        Vec::from_iter(summary),
        [("a", 1, None, 0..4), ("b", 1, Some(6..10), 4..17), ("d", 1, None, 17..20)]
    );
    assert_eq!(
        get_items(&sections[1], document.0),
        [(ItemKind::Body, "[\n## B\n# C\n]"), (ItemKind::TrailingWhitespace, "\n")]
    );
}

#[test]
fn a_heading_ends_where_a_multi_line_block_opens() {
    for (text, names) in [("## A[b\n# C]", &["a", "c"][..]), ("## A[b\nc c]", &["a"])] {
        let sections = parse_outline(&TextWithBlock(text, 4..11));
        assert_eq!(Vec::from_iter(sections.iter().map(|section| &section.name)), names);
        assert_eq!(get_items(&sections[0], text)[0], (ItemKind::Heading, "## A"));
    }
}

#[test]
fn large_and_deeply_nested_documents_take_linear_time() {
    let nested = format!("{}x{}\n# End", "- ".repeat(200_000), "\n".repeat(200_000));
    assert_eq!(get_names(&nested), ["identity", "end"]);
    assert_eq!(get_names(&"A\n---\n<t>\n\n".repeat(50_000))[49_999], "a_50000");
}
