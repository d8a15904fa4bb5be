//! Fences and tags.

use prompt_layout::*;

/// A character for each line: `(` if it opens a fence, `)` if it closes one.
fn format_events(text: &str) -> String {
    let mut fences = FenceTracker::new();
    let symbol = |line: &str| match fences.feed_line(line.as_bytes()) {
        FenceEvent::Opened => '(',
        FenceEvent::Closed => ')',
        _ => '.',
    };
    text.split_inclusive('\n').map(symbol).collect()
}

#[test]
fn a_fence_closes_on_a_delimiter_of_at_least_its_length() {
    for (text, expected) in [
        ("```rust\na\n \t``` \n", "(.)"),
        ("````\n```\n~~~~\n````x\n`````", "(...)"),
        ("~~~ a`b~\n~~~", "()"),
        ("``\n`` `\na ```\n``` a ```\n```a`\n~~`", "......"),
        ("``` ~\n```", "()"),
    ] {
        assert_eq!(format_events(text), expected, "{text:?}");
    }
}

#[test]
fn a_list_item_may_open_a_fence_but_not_close_one() {
    for marker in ["-", "*", "+", "1.", "12)", "- 1."] {
        assert_eq!(format_events(&format!("{marker} ```\n{marker} ```\n  ```")), "(.)", "{marker}");
    }
    assert_eq!(format_events("-```\n1 ```\n1- ```\n-- ```"), "....");
}

#[test]
fn a_fence_can_be_read_a_byte_at_a_time() {
    let mut fences = FenceTracker::new();
    let states = b" ```a\nb"
        .map(|byte| (fences.feed_byte(byte), fences.is_on_fence_line(), fences.is_open()));
    let inside = (FenceEvent::None, true, false);
    assert_eq!(
        states,
        [
            (FenceEvent::None, false, false),
            (FenceEvent::RunStarted, true, false),
            inside,
            inside,
            inside,
            (FenceEvent::Opened, false, true),
            (FenceEvent::None, false, true),
        ]
    );
}

#[test]
fn an_interpolation_ends_a_delimiter_run() {
    for (before, after, opens) in [("``", "`", false), ("```", "", true), ("", "```", true)] {
        let mut fences = FenceTracker::new();
        for byte in before.bytes() {
            fences.feed_byte(byte);
        }
        fences.end_run();
        fences.feed_line(after.as_bytes());
        assert_eq!(fences.is_open(), opens, "{before} {after}");
    }
}

#[test]
fn the_last_blank_line_is_outside_fences() {
    for (text, expected) in [
        ("", None),
        ("\na\nb\n \nc", None),
        ("\n\n", Some(0)),
        ("a\n\nb\n\n\nc\n", Some(5)),
        ("a\n\n```\n\nb", Some(1)),
        ("```\n\n```\n\nb", Some(8)),
    ] {
        assert_eq!(find_last_blank_line(text.as_bytes()), expected, "{text:?}");
    }
}

#[test]
fn a_tags_name_has_these_characters() {
    let kept: String = "aé9_-.: />=\"".chars().filter(|c| is_tag_name_char(*c)).collect();
    assert_eq!(kept, "aé9_-.:");
}

#[test]
fn outermost_elements_are_paired_and_inside_no_other_pair() {
    let find = |text: &'static str| -> Vec<(&str, &str)> {
        find_outermost_elements(text)
            .into_iter()
            .map(|(range, name)| (&text[range], name))
            .collect()
    };
    assert_eq!(
        find("<z k=1><b></b></z > <_a.b></_a.b>"),
        [("<z k=1><b></b></z >", "z"), ("<_a.b></_a.b>", "_a.b")]
    );
    assert_eq!(find("<open> <b></b> </close> <1></1> < c></c> <"), [("<b></b>", "b")]);
}
