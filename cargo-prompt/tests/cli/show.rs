use expect_test::expect;

use crate::fixture::{get_repository, run_tool, run_tool_as_json};

/// The template, with each tag between `«` and `»`.
fn mark_tags(name: &str) -> String {
    let output = run_tool_as_json(get_repository(), &format!("show {name}"));
    let mut template = output["template"].as_str().unwrap().to_owned();
    for tag in output["tags"].as_array().unwrap().iter().rev() {
        template.insert(tag["end"].as_u64().unwrap() as usize, '»');
        template.insert(tag["start"].as_u64().unwrap() as usize, '«');
    }
    template
}

#[test]
fn shows_tiers_breakpoints_and_the_report() {
    expect![[r#"
        Support::Chat  app/src/lib.rs:8

        ────── prefix: 59 tokens, cached across conversations ──────────────────────────
           1 │ You answer support tickets for a parcel depot.
           2 │
           3 │ ## Rules
           4 │
           5 │ - Look the parcel up before you answer.
           6 │ - Answer in three sentences at most, in the customer's language.
           7 │ - Never promise a delivery date.
           8 │ - Escalate a lost parcel to the depot manager.
           9 │
          10 │ Use no greeting.
          11 │
          12 │ ## Customer
        ══════ cache breakpoint ════════════════════════════════════════════════════════
        ────── session: 8 tokens, cached within a conversation ─────────────────────────
          14 │ You are talking to {{ customer }}.
        ══════ cache breakpoint ════════════════════════════════════════════════════════
        ────── context: 7 tokens, sent with each request ───────────────────────────────
          16 │ <ticket>{{ ticket }}</ticket>
        Tokens are those of the template, before any values, in o200k_base.

        The report estimates tokens from bytes.
        Support::Chat: a prefix of 273 bytes, about 69 tokens, fingerprint 0x5351ea6254cdd4eb

        section   tier       bytes  tokens  fingerprint         from
        identity  prefix        46      12  0xa8ae54621e7ce776  Agent (src/agent.md)
        rules     prefix       212      53  0x3989207ba1d8d999  Agent (src/agent.md) + Support::Chat
        customer  session       47      12  0x2765106f52934846  Agent (src/agent.md)
        context   context       29       8  0x55b4be917e561fb0  Agent

        The prefix ends before `{{ customer }}` in `customer`.
        The first 11 bytes of `customer` are in the prefix.
        Static text after the first use of each session field that is not `#[shared]`:
        - `customer`, at `{{ customer }}` in `customer`: 2 bytes
    "#]]
    .assert_eq(&run_tool("show Chat"));
}

#[test]
fn marks_tags_inherited_from_a_dependency_but_not_raw_text() {
    expect![[r#"
        ## Identity

        You work for Acme.

        ## Instructions

        - Sign as Acme, to «{{ customer }}».
          Never write «{% raw %}»{{ customer }}«{% endraw %}».

        ## Context

        <env>
        today: «{{ today }}»
        </env>"#]]
    .assert_eq(&mark_tags("shipping::Clerk"));
}

#[test]
fn resolves_constants_and_constant_conditions() {
    expect![[r#"
        You refund up to 80 euros.

        Check «{{ order }}»."#]]
    .assert_eq(&mark_tags("app::Refund"));
}

#[test]
fn numbers_the_prompts_of_functions_that_share_a_path() {
    assert!(mark_tags("Task#2").ends_with("You translate tickets."));
}

#[test]
fn shows_an_inherited_shared_breakpoint_and_document_tail() {
    let output = run_tool("show ShortDigest --examples");
    expect![[r#"
        ShortDigest  app/examples/demo.rs:14

        ────── prefix: 9 tokens, cached across conversations ───────────────────────────
           1 │ Write in {{ language }}.
           2 │
           3 │ Be brief.
        ══════ cache breakpoint, moved here by #[shared] ═══════════════════════════════
        ────── session: 5 tokens, cached within a conversation ─────────────────────────
           5 │ Address {{ reader }}.
        ══════ cache breakpoint ════════════════════════════════════════════════════════
        ────── context: 7 tokens, sent with each request ───────────────────────────────
           7 │ Summarize:
           8 │ {{ text }}
    "#]]
    .assert_eq(output.split_once("Tokens are").unwrap().0);
}

#[test]
fn marks_the_tags_of_jinja_and_format_sources() {
    expect![[r#"
        You route tickets.

        «{% set limit = 3 %}»
        «{% for queue in queues[:limit] if queue %}»
          - «{{ queue | upper }}»
        «{% else %}»
          There are no queues.
        «{% endfor %}»

        {"score": «{score:.2}»}"#]]
    .assert_eq(&mark_tags("Router"));
}
