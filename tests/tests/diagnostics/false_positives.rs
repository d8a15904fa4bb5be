//! Input that no lint or check may report. A warning is a use of a deprecated item, so one fails this build.
#![deny(deprecated, unfulfilled_lint_expectations)]

use prompt_runtime::prompt;

/// Each text is both a section that others follow and a whole document, and passes unchanged.
macro_rules! no_false_positive {
    ($($test:ident: $text:literal,)*) => {$(
        #[test]
        fn $test() {
            prompt! {
                struct Sections;
                identity: $text,
                instructions: ["Answer in French."],
            }
            prompt! {
                struct Document;
                document: $text,
            }
            assert!(Sections.render().prefix().contains($text));
            assert_eq!(Document.render().prefix(), $text);
        }
    )*};
}

no_false_positive! {
    unclosed_tags_in_prose: "Think inside <thinking> tags, return Vec<u8>, and keep a < b.\n\n## Next\n\nUse <br>.",
    backticks_in_mid_line: "Wrap code in ``` marks, as in ```rust.\n\n## Next\n\nGo on.",
    inline_code_that_starts_a_line: "```ls``` lists files.\n\n## Next\n\nGo on.",
    a_fence_inside_a_longer_one: "````md\n```sh\n````\n\n## Next\n\nGo on.",
    conflict_markers: "<<<<<<< SEARCH\nold\n=======\nnew\n>>>>>>> REPLACE\n\n## Next\n\nGo on.",
    a_date_under_an_examples_heading: "## Examples\n\nToday is 2024-03-01, so Friday is in a week.",
    a_date_in_example_tags: "<example>\nCurrent date: 2024-03-01\n</example>",
    a_supposed_date: "For example, if today is March 1, 2024, tomorrow is March 2.",
    a_date_in_a_fence: "```\nCurrent date: 2024-03-01\n```",
    dates_that_are_not_today: "Your knowledge ends in June 2024. The depot opened on 2019-05-01.",
    a_date_format: "Give the current date as YYYY-MM-DD, as ISO 8601 says.",
    emoji: "Sign with 👩\u{200D}💻, ❤\u{FE0F}\u{200D}🔥 or 🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}.",
    persian: "می\u{200C}خواهم بسته\u{200C}ها را ببینم (parcel 12)\u{200F}.",
    hindi_and_thai: "क्\u{200D}ष\nสวัสดี\u{200B}ครับ",
    a_mark_named_in_quotes: "Start the reply with \"\u{200E}\".",
    placeholder_keys: "Set sk-ant-api03-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx or AKIAIOSFODNN7EXAMPLE.",
    a_key_header_alone: "Never print a file that starts with -----BEGIN PRIVATE KEY-----.",
}

#[test]
fn examples_may_state_dates_and_repeat() {
    prompt! {
        struct Clerk;
        identity: "You are a clerk.",
        instructions: ["Answer in French."],
        examples: [("Today is 2024-03-01. Is 12 late?", "No."), ("Is 40 late?", "No.")],
        section "Bad examples": ["Today is 2024-03-01.", "No.", "No."],
    }
    assert_eq!(Clerk.render().prefix().matches("No.").count(), 4);
}

#[test]
fn braces_that_hold_no_field_are_text() {
    prompt! {
        struct Note;
        context: { name: &str } => r#"{{ name }}: {"name": 1} {name: "x"} {id} {% raw %}{name}{% endraw %}"#,
    }
    let rendered = Note.render(&NoteContext { name: "Ada" });
    assert_eq!(rendered.suffix(), r#"Ada: {"name": 1} {name: "x"} {id} {name}"#);
}

#[test]
fn the_innermost_level_wins() {
    prompt! {
        #[prompt(deny(fixed_date, vague_rule))]
        struct Clerk;
        #[prompt(allow(fixed_date))]
        identity: "Today is 2024-03-01.",
        #[prompt(warn(vague_rule))]
        instructions: [#[prompt(allow(vague_rule))] "Be helpful."],
    }
    assert!(Clerk.render().prefix().ends_with("- Be helpful."));
}

/// Also shows that this file would notice a warning.
#[test]
#[expect(deprecated)]
fn a_warning_does_not_fail_the_build() {
    prompt! {
        struct Dated;
        document: "Today is 2024-03-01.",
    }
    assert_eq!(Dated.render().prefix(), "Today is 2024-03-01.");
}

#[test]
fn options_that_hold_are_silent_at_their_bounds() {
    const ROLE: &str = "clerk";
    prompt! {
        #[prompt(pin = 0x911c3d6812b31d24, token_budget = 15, min_prefix_tokens = 15)]
        struct Plain;
        identity: "You are a clerk.",
        instructions: ["Be brief."],
    }
    prompt! {
        #[prompt(pin = 0x911c3d6812b31d24, token_budget = 15, min_prefix_tokens = 15)]
        struct WithConstant;
        identity: "You are a {{ ROLE }}.",
        instructions: ["Be brief."],
    }
    assert_eq!(Plain.render().prefix(), WithConstant.render().prefix());
    assert_eq!(WithConstant::ESTIMATED_TOKENS, 15);
}

#[test]
fn a_cow_may_leave_its_lifetime_out() {
    prompt! {
        struct Note;
        context: { text: std::borrow::Cow<str> } => "{{ text }}",
    }
    let text = String::from("Late.");
    assert_eq!(Note.render(&NoteContext { text: text.as_str().into() }).suffix(), text);
}

#[test]
fn a_dash_that_joins_no_lines_or_joins_them_in_jinja_too_is_no_false_positive() {
    prompt! {
        struct Dashes;
        context: { on: bool } => "{%- if on %}\na\n{% endif %}\nb\n{%- if on -%}\nc {%- endif %}\nd\n{%- if on %} e\n{%- endif %}",
    }
    assert_eq!(Dashes.render(&DashesContext { on: true }).suffix(), "a\nbc\nd e");
}
