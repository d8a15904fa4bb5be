//! Literals, files and constants.

use prompt_runtime::prompt;

/// The prefix of a prompt that is one document.
macro_rules! document {
    ($($text:tt)+) => {{
        prompt! { document: $($text)+ }
        SystemPrompt::PREFIX
    }};
}

#[test]
fn a_literal_is_dedented() {
    let text = document!(
        "
        One.

          Two.
        Three \
        and four.
        "
    );
    assert_eq!(text, "One.\n\n  Two.\nThree and four.");
    let raw = document!(
        r#"One "1".
        Two \n."#
    );
    assert_eq!(raw, "One \"1\".\nTwo \\n.");
}

#[test]
fn text_after_an_escaped_newline_is_not_dedented() {
    assert_eq!(document!("One.\n    Two."), "One.\n    Two.");
    let text = document!(
        "
        One.\n Two.
        \tThree."
    );
    assert_eq!(text, "One.\n Two.\n\tThree.");
}

#[test]
fn a_value_in_an_indented_literal_is_unchanged() {
    let text = text!(
        "
        Notes:
        {{ notes }}
        End.
        ",
        notes: &str = "        one\n        two",
    );
    assert_eq!(text, "Notes:\n        one\n        two\nEnd.");
}

#[test]
fn front_matter_is_removed_from_a_file() {
    let expected = "You are the clerk of a parcel depot.\n\nBe polite.";
    assert_eq!(document!(file("prompts/front_matter.md")), expected);
    assert_eq!(document!(verbatim(file("prompts/front_matter.md"))), expected);
}

#[test]
fn verbatim_strings_and_constants_are_not_parsed() {
    const TEXT: &str = "Write {{ name }} and {% if %} as they are.";
    mod other {
        pub(super) const TEXT: &str = "Write {{ name }} and {% if %} as they are.";
    }
    assert_eq!(document!(verbatim("Write {{ name }} and {% if %} as they are.")), TEXT);
    assert_eq!(document!(verbatim(file("prompts/syntax_as_text.md"))), TEXT);
    assert_eq!(document!(include_str!("../../prompts/syntax_as_text.md")), TEXT);
    assert_eq!(document!(TEXT), TEXT);
    assert_eq!(document!(other::TEXT), TEXT);
    assert_eq!(document!(env!("CARGO_PKG_NAME")), "prompt-tests");
    assert_eq!(document!(concat!("{{ a }}", 1)), "{{ a }}1");
}

#[test]
fn line_endings_and_a_bom_give_one_fingerprint() {
    assert!(include_str!("../../prompts/saved_crlf.md").contains("\r\n"));
    assert!(include_str!("../../prompts/saved_bom.md").starts_with('\u{feff}'));
    macro_rules! fingerprint {
        ($($text:tt)+) => {{
            prompt! { document: $($text)+ }
            SystemPrompt::FINGERPRINT
        }};
    }
    let clean = "# Clerk\n\nYou work at a dépôt.\n\n## Rules\n\n- Be brief.";
    let fingerprints = [
        fingerprint!(file("prompts/saved_lf.md")),
        fingerprint!(file("prompts/saved_crlf.md")),
        fingerprint!(file("prompts/saved_bom.md")),
        fingerprint!(include_str!("../../prompts/saved_lf.md")),
        fingerprint!(include_str!("../../prompts/saved_crlf.md")),
        fingerprint!(include_str!("../../prompts/saved_bom.md")),
        fingerprint!(r#"{% include "prompts/saved_bom.md" %}"#),
    ];
    assert_eq!(fingerprints, [xxhash_rust::xxh3::xxh3_64(clean.as_bytes()); 7]);
}
