//! Prompt text stays text in every format.

use expect_test::expect;
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::fixture::{
    create_tool_command, expect_success, get_repository, redact_commit, run_tool, run_tool_as_json,
};

const MARKUP: &str = "\u{1b}[31mRed\u{9b}\u{202e}\n\n````\n</pre><b>\"new\" | & {{ text }}\n````";

#[test]
fn no_format_prints_a_control_character() {
    for format in ["text", "markdown", "json"] {
        let output = run_tool(&format!("show Markup --examples --format {format}"));
        assert!(output.contains("[31mRed"), "{output}");
        assert!(!output.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{output:?}");
    }
}

#[test]
fn json_has_the_exact_text() {
    let output = run_tool_as_json(get_repository(), "show Markup --examples");
    assert_eq!(output["template"], MARKUP);
    assert_eq!(output["tags"], serde_json::json!([]));
}

#[test]
fn a_markdown_code_block_contains_the_whole_text() {
    let output = run_tool("show Markup --examples --format markdown");
    let mut events = Parser::new_ext(&output, Options::all());
    events.find(|event| matches!(event, Event::Start(Tag::CodeBlock(_))));
    let Some(Event::Text(text)) = events.next() else { panic!("no code block in {output}") };
    assert_eq!(
        text.split_once('\n').unwrap().1,
        format!("{}\n", MARKUP.split_once('\n').unwrap().1)
    );
}

#[test]
fn markdown_diff_escapes_html() {
    expect![[r#"
        **Prompts since HEAD (COMMIT): 4 changed, 1 removed, 7 unchanged.**

        | Prompt | Source | Change | Size | Cache |
        |---|---|---|---|---|
        | `Markup` | app/examples/demo.rs:3 | changed | 25 tokens, as before | cache miss: the prefix differs from line 4 |
        | `Support::Email` | app/src/lib.rs:7 | changed | 56 → 70 tokens (prefix +14) | cache miss: the prefix differs from line 6 |
        | `Support::Chat` | app/src/lib.rs:8 | changed | 60 → 74 tokens (prefix +14) | cache miss: the prefix differs from line 6 |
        | `Refund` | app/src/lib.rs:15 | changed | 13 tokens, as before | cache miss: the prefix differs from line 1 |
        | `Legacy` | app/src/lib.rs:28 | removed | 4 tokens |  |

        Tokens are those of the template, before any values, in o200k_base.

        ### `Markup`

        <pre>
           3   ````
           4 ~ &lt;/pre&gt;&lt;b&gt;"<del>old</del><ins>new</ins>" | &amp; {{ text }}
           5   ````
        </pre>

        ### `Support::Email`

        <pre>
           5   - Look the parcel up before you answer.
           6 ~ - Answer in <del>one paragraph</del><ins>three sentences at most</ins>, in the customer's language.
           7   - Never promise a delivery date.
           8 + <ins>- Escalate a lost parcel to the depot manager.</ins>
        </pre>

        ### `Support::Chat`

        The same edit as in `Support::Email`.

        ### `Refund`

        <pre>
           1 ~ You refund up to <del>50</del><ins>80</ins> euros.
        </pre>
    "#]].assert_eq(&redact_commit(&run_tool("diff --examples --format markdown"), "HEAD"));
}

#[test]
fn markdown_list_is_a_table() {
    expect![[r#"
        | Prompt | Source | Prefix | Session | Context | Cached | Fingerprint |
        |---|---|--:|--:|--:|---|---|
        | `Agent` | base/src/lib.rs:3 | 55 | 8 | 7 | `███████▒▒·` 90% | `0xa6c9bdb059733d09` |

        Tokens are those of the template, before any values, in o200k_base.
    "#]]
    .assert_eq(&run_tool("list -p base --format markdown"));
}

#[test]
fn no_color_overrides_forced_color() {
    let mut command = create_tool_command(get_repository(), "show Refund");
    let output = expect_success(command.env("CLICOLOR_FORCE", "1"));
    assert!(output.contains("\u{1b}[35m{{ order }}\u{1b}[0m"), "{output:?}");
    assert!(!expect_success(command.env("NO_COLOR", "1")).contains('\u{1b}'));
}
