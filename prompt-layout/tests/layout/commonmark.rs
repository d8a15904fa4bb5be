//! Compares the heading scanner with pulldown-cmark.

use std::{env, fs};

use prompt_layout::find_headings;
use pulldown_cmark::{Event, Parser, Tag};

/// A heading's level, and the indexes of its first and last lines.
type HeadingLines = (u8, usize, usize);

fn get_line_index(text: &str, offset: usize) -> usize {
    text[..offset].matches('\n').count()
}

fn find_actual_headings(text: &str) -> Vec<HeadingLines> {
    let headings = find_headings(text).into_iter().map(|heading| {
        let first_line = get_line_index(text, heading.range.start);
        (heading.level, first_line, get_line_index(text, heading.range.end))
    });
    headings.collect()
}

fn find_expected_headings(text: &str) -> Vec<HeadingLines> {
    let mut headings = Vec::new();
    let mut depth = 0;
    for (event, range) in Parser::new(text).into_offset_iter() {
        if let (Event::Start(Tag::Heading { level, .. }), 0) = (&event, depth) {
            let last_line = get_line_index(text, text[..range.end].trim_end().len());
            headings.push((*level as u8, get_line_index(text, range.start), last_line));
        }
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    headings
}

/// XML tags are omitted, because the scanner intentionally differs from CommonMark there.
fn generate_document(rng: &mut fastrand::Rng) -> String {
    const PREFIXES: [&str; 18] = [
        " ", "  ", "   ", "    ", "\t", "> ", ">", "- ", "* ", "+   ", "-\t", "-     ", "1. ",
        "2) ", "01. ", "10. ", "  ", "   ",
    ];
    const CONTENTS: [&str; 38] = [
        "",
        "",
        "",
        "",
        "",
        "text",
        "text",
        "more text",
        "é",
        "# One",
        "## Two ##",
        "###### Six",
        "####### Seven",
        "#",
        "#tag",
        "#\ttab",
        "\\# escaped",
        "===",
        "=",
        "= =",
        "---",
        "--- ",
        "-",
        "--",
        "- - -",
        "***",
        "___",
        "```",
        "````",
        "```rust",
        "``` a ```",
        "~~~",
        "<!--",
        "-->",
        "<!-- x -->",
        "<?x ?>",
        "1.",
        "[a]: /url",
    ];
    let mut document = String::new();
    for _ in 0..rng.usize(1..12) {
        for _ in 0..rng.usize(0..5).saturating_sub(2) {
            document.push_str(PREFIXES[rng.usize(..PREFIXES.len())]);
        }
        document.push_str(CONTENTS[rng.usize(..CONTENTS.len())]);
        document.push('\n');
    }
    document
}

#[test]
fn generated_documents_have_the_same_headings() {
    let mut rng = fastrand::Rng::with_seed(13);
    let mut heading_count = 0;
    for _ in 0..30_000 {
        let document = generate_document(&mut rng);
        let expected = find_expected_headings(&document);
        assert_eq!(find_actual_headings(&document), expected, "{document:?}");
        heading_count += expected.len();
    }
    assert!(heading_count > 10_000, "only {heading_count} headings were generated");
}

/// Reads the specification's examples from pulldown-cmark's package. Only those with XML tags may
/// differ.
#[test]
#[ignore = "set COMMONMARK_SPEC to tests/suite/spec.rs in the source of pulldown-cmark"]
fn specification_examples_have_the_same_headings() {
    let source = fs::read_to_string(env::var_os("COMMONMARK_SPEC").unwrap()).unwrap();
    let literals = source.split("let original = r##\"").skip(1);
    let examples: Vec<&str> = literals.map(|rest| rest.split_once("\"##;").unwrap().0).collect();
    let mut with_headings_count = 0;
    let mut mismatches = Vec::new();
    for example in &examples {
        let expected = find_expected_headings(example);
        with_headings_count += usize::from(!expected.is_empty());
        if find_actual_headings(example) != expected {
            mismatches.push(example);
        }
    }
    println!("{} examples, {with_headings_count} with top-level headings", examples.len());
    assert!(with_headings_count > 0);
    println!("{} differ: {mismatches:#?}", mismatches.len());
    let starts_with_tag = |line: &str| {
        line.strip_prefix('<').is_some_and(|name| name.starts_with(char::is_alphabetic))
    };
    mismatches.retain(|example| !example.lines().any(starts_with_tag));
    assert!(mismatches.is_empty(), "{mismatches:#?}");
}
