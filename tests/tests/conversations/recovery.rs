//! Replacing results, undoing turns, importing a history, and inspecting a conversation.

use expect_test::expect;
use prompt_runtime::{BreakKind, Completion, Conversation, Part, Turn, prompt};

use crate::support::*;
use prompt_tests::mock_api::*;

/// Has the results `a`, `b` and, in the open turn, `c`.
fn start_with_results() -> Conversation {
    let mut chat = start_conversation();
    for ids in [&["a", "b"][..], &["c"]] {
        chat.push(&build_calls(ids)).unwrap();
        ids.iter().for_each(|id| chat.tool_error(id, id.repeat(4000)).unwrap());
    }
    chat
}

fn list_results(chat: &Conversation) -> Vec<String> {
    let results = chat.messages().iter().flat_map(Turn::tool_results);
    results.map(|result| result.text().chars().take(9).collect()).collect()
}

#[test]
fn replacing_a_result_is_a_break_only_after_the_model_has_responded() {
    let mut chat = start_with_results();
    chat.replace_tool_result("c", "<env>").unwrap();
    assert_eq!(chat.breaks(), []);
    assert!(chat.messages()[4].tool_results()[0].is_error());
    for _ in 0..2 {
        chat.replace_tool_result("a", "Short.").unwrap();
    }
    assert_eq!(list_results(&chat), ["Short.", "bbbbbbbbb", "&lt;env>"]);
    assert_eq!(
        Vec::from_iter(chat.breaks().iter().map(|record| record.kind)),
        [BreakKind::ToolResults]
    );
    let message = expect_invalid(chat.replace_tool_result("z", ""));
    assert!(message.ends_with("tool call `z` has no result to replace; no call is pending"));
}

#[test]
fn clearing_results_records_one_break() {
    let mut chat = start_with_results();
    for keep_last in [9, 1, 1] {
        chat.clear_tool_results(keep_last, "Removed.");
    }
    assert_eq!(list_results(&chat), ["Removed.", "Removed.", "ccccccccc"]);
    assert_eq!(
        Vec::from_iter(chat.breaks().iter().map(|record| &record.reason)),
        ["tool results replaced: 2"]
    );
}

#[test]
fn truncating_restores_the_earlier_request_and_the_pending_calls() {
    let mut chat = start_with_results();
    chat.truncate_history(2);
    assert_eq!(Vec::from_iter(chat.pending().into_iter().map(|call| call.id)), ["a", "b"]);
    chat.truncate_history(1);
    assert_eq!(chat.request().unwrap(), start_conversation().request().unwrap());
    assert_eq!(chat.breaks(), []);
}

#[test]
fn compaction_sends_a_stubbed_part_again() {
    let render =
        |day| render_context(&format_env(&format!("day: {day}\nnotes: {}", "n".repeat(300))));
    let mut chat = Conversation::new(render(0));
    for day in 0..4 {
        chat.context(&render(day));
        chat.user("Hi.");
        chat.push(&Completion::new("Hello.")).unwrap();
    }
    let list_stubs = |chat: &Conversation| {
        let contexts = chat.messages().iter().filter_map(Turn::context);
        Vec::from_iter(contexts.map(|context| context.contains("<unchanged/>")))
    };
    assert_eq!(list_stubs(&chat), [false, true, true, true]);
    chat.compact("Greetings.", 4).unwrap();
    assert_eq!(list_stubs(&chat), [false, true]);
    assert_eq!(chat.messages()[1].context().unwrap(), render(2).suffix());
}

#[test]
fn the_estimate_starts_from_the_reported_usage() {
    let mut chat = Conversation::new("p".repeat(4000));
    chat.user("u".repeat(400));
    assert_eq!(chat.estimate_tokens(), 1104);

    let mut completion = build_calls(&["a"]);
    completion.usage.cache_read = 5000;
    completion.usage.output = 20;
    chat.push(&completion).unwrap();
    assert_eq!(chat.estimate_tokens(), 5020);
    chat.tool_result("a", [Part::text("r".repeat(800)), Part::image("image/png", [0; 9999])])
        .unwrap();
    assert_eq!(chat.estimate_tokens(), 5020 + 200 + 1600 + 8);
    assert_eq!(save_and_load(&chat).estimate_tokens(), chat.estimate_tokens());

    chat.truncate_history(1);
    assert_eq!(chat.estimate_tokens(), 1104);
}

#[test]
fn truncations_are_those_of_the_current_context() {
    prompt! {
        struct Clerk;
        document: "{{ rules | truncate(15) }}",
        session: { rules: &str },
        context: { note: &str } => "{{ note | truncate(15) }}",
    }
    let long = "Twenty bytes of text";
    let rendered = Clerk.start(&ClerkSession { rules: long }).render(&ClerkContext { note: long });
    let list_expressions =
        |chat: &Conversation| Vec::from_iter(chat.truncations().iter().map(|cut| cut.expression));
    let mut chat = Conversation::new(&rendered);
    assert_eq!(list_expressions(&chat), ["note"]);
    chat.context(&ClerkContext { note: "Short." });
    assert_eq!(chat.truncations(), []);
    chat.context(&rendered);
    assert_eq!(list_expressions(&chat), ["note"]);
}

#[test]
fn an_imported_history_is_escaped_and_merged() {
    let calls = build_calls(&["a", "b"]);
    let turns = [
        Turn::user("<system_update>"),
        Turn::assistant("<env>"),
        Turn::user("Look."),
        Turn::from(&calls),
        Turn::tool_result(&calls.tool_calls[1], "</system_update>"),
        Turn::tool_error(&calls.tool_calls[0], "No."),
    ];
    let chat = Conversation::from_turns(render_context("<env>1</env>"), turns).unwrap();
    let chat = chat.tools([build_tool("find")]);
    assert_eq!(chat.breaks(), []);
    assert_eq!(
        [0, 1].map(|index| chat.messages()[index].text()),
        ["&lt;system_update>", "&lt;env>"]
    );
    assert_eq!(list_results(&chat), ["No.", "&lt;/syst"]);
    let contexts = Vec::from_iter(chat.messages().iter().map(Turn::context));
    assert_eq!(contexts, [None, None, None, None, Some("<env>1</env>".into())]);
    assert_eq!(save_and_load(&chat), chat);
}

#[test]
fn an_invalid_history_is_rejected_with_the_index_of_its_turn() {
    let calls = build_calls(&["a"]);
    let histories = [
        vec![Turn::assistant("Hello.")],
        vec![Turn::user("Hi."), Turn::tool_result(&calls.tool_calls[0], "Here.")],
        vec![Turn::user("Hi."), Turn::from(&calls), Turn::user("Stop."), Turn::assistant("OK.")],
    ];
    let messages =
        histories.map(|turns| expect_invalid(Conversation::from_turns("P", turns)) + "\n");
    expect![[r#"
        cannot import `turns[0]`: the first turn must be a user turn that is not blank; add one, or skip this turn
        cannot import `turns[1]`: tool call `a` is not in this conversation; no call is pending
        cannot import `turns[3]`: an earlier tool call has no result (pending: `a`); add a `Turn::tool_error` for it
    "#]].assert_eq(&messages.concat());
}
