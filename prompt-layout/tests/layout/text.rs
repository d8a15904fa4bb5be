//! Normalization, concatenation, whitespace and newlines.

use std::borrow::Cow;

use prompt_layout::*;

const NEWLINES: [char; 7] = ['\n', '\u{b}', '\u{c}', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

#[test]
fn normalization_drops_a_leading_bom_and_the_cr_of_crlf() {
    for (text, normalized) in [
        ("\u{feff}a\u{feff}", "a\u{feff}"),
        ("\r\na\r\n\r\nb\r\n", "\na\n\nb\n"),
        ("a\rb\n\r", "a\rb\n\r"),
        ("\u{feff}", ""),
    ] {
        assert_eq!(normalize_newlines(text), normalized);
        assert_eq!(ConstString::<16>::normalize(text).as_str(), normalized);
        assert!(needs_normalizing(text));
    }
    assert!(matches!(normalize_newlines("a\nb"), Cow::Borrowed("a\nb")));
}

#[test]
fn a_text_table_returns_each_run_of_texts() {
    const PARTS: &[&[&str]] = &[&["ab", ""], &[], &["cd", "é"]];
    const TABLE: TextTable = TextTable {
        joined: ConstString::<6>::join(PARTS).as_str(),
        offsets: &compute_text_offsets::<4>(PARTS),
    };
    assert_eq!(
        [TABLE.get(0, 0), TABLE.get(1, 1), TABLE.get(1, 2), TABLE.get(0, 2)],
        ["ab", "", "cdé", "abcdé"]
    );
}

#[test]
#[should_panic(expected = "mid > len")]
fn a_string_over_its_capacity_cannot_be_read() {
    ConstString::<1>::join(&[&["é"]]).as_str();
}

#[test]
fn a_fence_marker_is_found_at_every_offset() {
    let text = "\u{e0}_a\u{7f}}\0".repeat(8);
    assert!(!contains_fence_marker(&[&text, ""]));
    for (offset, _) in text.char_indices() {
        for marker in ["`", "~"] {
            assert!(contains_fence_marker(&[
                "",
                &[&text[..offset], marker, &text[offset..]].concat()
            ]));
        }
    }
}

#[test]
fn str_eq_is_equality() {
    let texts = ["", "a", "ab", "ac", "é"];
    for left in texts {
        assert_eq!(texts.map(|right| str_eq(left, right)), texts.map(|right| left == right));
    }
}

#[test]
fn token_estimates_round_up() {
    assert_eq!([0, 1, 4, 5, 9].map(estimated_tokens), [0, 1, 1, 2, 3]);
}

#[test]
fn whitespace_and_newlines_follow_unicode() {
    for c in '\0'..='\u{3100}' {
        let text = format!("a{c}b");
        assert_eq!(is_blank(&format!(" {c}\n")), c.is_whitespace(), "{c:?}");
        let newline_len = if NEWLINES.contains(&c) { c.len_utf8() } else { 0 };
        assert_eq!(newline_len_at(text.as_bytes(), 1), newline_len, "{c:?}");
        assert_eq!(
            find_next_indent(text.as_bytes(), 0),
            (newline_len > 0).then_some(1 + newline_len)
        );
    }
    assert!(is_blank(""));
    let last_bytes: Vec<u8> = (0..=255).filter(|byte| may_end_newline(*byte)).collect();
    assert_eq!(last_bytes, [10, 11, 12, 13, 0x85, 0xA8, 0xA9]);
}

#[test]
fn a_block_loses_blank_lines_at_its_start_and_whitespace_at_its_end() {
    for (text, kept) in [
        (" \n\u{a0}\n  a\n b \u{3000}\n", "  a\n b"),
        (" \n ", ""),
        ("é", "é"),
        (" 😀\u{85}", " 😀"),
    ] {
        assert_eq!(&text[trim_block(text, TrimLimits::ALL)], kept);
    }
}

#[test]
fn trimming_stops_at_a_value() {
    let text = "\n\n\nabc\n\n\n";
    for (trim_limits, kept) in [(0, 0..9), (1, 1..8), (2, 2..7), (3, 3..6), (4, 3..6)] {
        assert_eq!(trim_block(text, TrimLimits { start: trim_limits, end: trim_limits }), kept);
    }
}

#[test]
fn an_indent_goes_before_the_next_line_that_is_not_empty() {
    assert_eq!(find_next_indent(b"a\n\r\nb\nc", 0), Some(4));
    assert_eq!(find_next_indent(b"a\n\r\nb\nc", 4), Some(6));
    for text in ["", "a", "a\n", "a\n\n"] {
        assert_eq!(find_next_indent(text.as_bytes(), 0), None);
    }
    for len in 0..50 {
        let (line, next) = ("a".repeat(len), "b".repeat(40));
        assert_eq!(find_next_indent(format!("{line}\n{next}").as_bytes(), 0), Some(len + 1));
        assert_eq!(find_next_indent(line.as_bytes(), 0), None);
    }
}
