//! Restarting, changing tools and compacting.

use prompt_runtime::{BreakKind, CacheDiff, Completion, Conversation, Rendered, Tier, Turn};

use crate::support::*;
use prompt_tests::mock_api::response::SIGNATURE;
use prompt_tests::mock_api::*;

/// Five turns: question, call, result, answer, question.
fn run_tool_loop(api: Api) -> Conversation {
    let mut chat = start_conversation();
    push_response(
        &mut chat,
        api,
        &MockResponse::text("Looking.").thinking("THOUGHT").call("a", "find", "{}"),
    );
    chat.tool_result("a", "In the van.").unwrap();
    push_response(&mut chat, api, &MockResponse::text("It is in the van.").thinking("THOUGHT"));
    chat.user("And 40?");
    chat
}

fn get_texts(chat: &Conversation) -> Vec<String> {
    chat.messages().iter().map(Turn::text).collect()
}

#[test]
fn each_break_is_recorded_and_drops_the_thinking() {
    type Break = fn(&mut Conversation);
    let cases: [(Break, _, _, _); 3] = [
        (
            |chat| chat.restart("NEW", "a deploy"),
            BreakKind::Restart,
            "a deploy",
            CacheDiff::System { tier: Tier::Prefix, line: 1 },
        ),
        (
            |chat| chat.set_tools([build_tool("find"), build_tool("weigh")], "scales"),
            BreakKind::Tools,
            "scales",
            CacheDiff::Tool("weigh".into()),
        ),
        (
            |chat| chat.compact("SUMMARY", 4).unwrap(),
            BreakKind::Compact,
            "1 of 5 turns summarised",
            CacheDiff::Turn(0),
        ),
    ];
    for api in Api::ALL {
        for (change, kind, reason, diff) in &cases {
            let mut chat = run_tool_loop(api);
            let earlier = chat.request().unwrap();
            change(&mut chat);
            let [record] = chat.breaks() else { panic!("one break") };
            assert_eq!((record.kind, record.reason.as_str(), record.turns), (*kind, *reason, 5));
            assert_eq!(chat.request().unwrap().cache_diff(&earlier).as_ref(), Some(diff));

            let body = build_next_body(&chat, api);
            // On the Chat API, a turn with calls keeps its reasoning.
            let thought_count = usize::from(!api.sdk_supports_thinking());
            assert_eq!(body.matches("THOUGHT").count(), thought_count, "{body}");
            assert!(
                [SIGNATURE, "fc_0", "msg_1"].iter().all(|removed| !body.contains(removed)),
                "{body}"
            );
            assert!(
                ["Looking.", "In the van.", "It is in the van."]
                    .iter()
                    .all(|kept| body.contains(kept)),
                "{body}"
            );
            assert_eq!(body.contains("final_answer"), api == Api::Responses);
            if api.sdk_supports_thinking() {
                save_for_sdk_check(api, &format!("after_{kind:?}"), &body);
            }
        }
    }
}

#[test]
fn a_change_that_changes_nothing_is_no_break() {
    let mut chat = run_tool_loop(Api::Anthropic);
    let before = chat.clone();
    chat.restart(Rendered::from_parts("PREFIX", "SESSION", format_env("day: 0")), "the same");
    chat.set_tools([build_tool("find")], "the same");
    chat.compact("SUMMARY", 5).unwrap();
    chat.compact("SUMMARY", usize::MAX).unwrap();
    assert_eq!(chat, before);
}

#[test]
fn the_tools_builder_cannot_break_the_cache_unrecorded() {
    assert_eq!(start_conversation().tools([build_tool("weigh")]).breaks(), []);
    assert_eq!(run_tool_loop(Api::Local).tools([build_tool("weigh")]).breaks().len(), 1);
}

#[test]
fn restart_takes_the_new_prompts_context_and_fingerprint() {
    let mut chat = run_tool_loop(Api::Local);
    let prompt = Rendered::from_parts("NEW", "", "FRESH");
    chat.restart(&prompt, "a deploy");
    assert_eq!(chat.messages()[4].context().as_deref(), Some("<context>\nFRESH\n</context>"));
    assert_eq!(chat.template_fingerprint(), prompt.template_fingerprint());
}

#[test]
fn compact_never_separates_a_call_from_its_result() {
    let mut chat = run_tool_loop(Api::Anthropic);
    chat.compact("SUMMARY", 3).unwrap();
    assert_eq!(get_texts(&chat), ["SUMMARY", "Looking.", "", "It is in the van.", "And 40?"]);
    assert_eq!(chat.messages()[2].tool_results()[0].call().id, "a");
}

#[test]
fn compact_keeps_pending_calls_and_what_the_model_has_not_seen() {
    let mut chat = run_tool_loop(Api::Anthropic);
    chat.compact("FIRST", 0).unwrap();
    assert_eq!(get_texts(&chat), ["FIRST", "And 40?"]);

    chat.push(&Completion::new("Looking.").tool_call("b", "find", "{}")).unwrap();
    chat.compact("SECOND", 0).unwrap();
    assert_eq!(
        (get_texts(&chat), chat.pending().len()),
        (vec!["SECOND".into(), "Looking.".into()], 1)
    );
    chat.tool_result("b", "Late.").unwrap();

    chat.push(&Completion::new("It is late.")).unwrap();
    chat.compact("THIRD", 0).unwrap();
    chat.user("Why?");
    assert_eq!(get_texts(&chat), ["THIRD\n\nWhy?"]);
}

#[test]
fn compact_sends_the_context_again_only_if_it_removed_it() {
    let mut chat = run_tool_loop(Api::Anthropic);
    chat.compact("SUMMARY", 2).unwrap();
    assert_eq!(
        Vec::from_iter(chat.messages().iter().map(Turn::context)),
        [None, None, Some(format_env("day: 0"))]
    );

    chat.push(&Completion::new("It is late.")).unwrap();
    chat.user("Why?");
    chat.compact("SUMMARY", 3).unwrap();
    assert_eq!(
        Vec::from_iter(chat.messages().iter().map(Turn::context)),
        [None, Some(format_env("day: 0")), None, None]
    );
}
