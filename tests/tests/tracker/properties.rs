//! Replaying what the tracker returns gives the current prompt and context.

use prompt_runtime::{PromptTracker, Rendered};
use prompt_tests::mock_api::seeded_config;
use prompt_tests::replay::Replay;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

fn arbitrary_prompt() -> impl Strategy<Value = String> {
    let heading = select(vec!["# T", "## A", "## B", "## C", "### A1", "### \"Q\""]);
    let section = (heading, select(vec!["", "\n\none", "\n\ntwo\n\n- 荷物"]));
    (select(vec!["", "Intro.", "Hello."]), vec(section, 0..7)).prop_map(|(preamble, sections)| {
        let sections = sections.into_iter().map(|(heading, body)| format!("{heading}{body}"));
        let preamble = (!preamble.is_empty()).then(|| preamble.to_owned());
        Vec::from_iter(preamble.into_iter().chain(sections)).join("\n\n")
    })
}

fn arbitrary_context() -> impl Strategy<Value = String> {
    let value = || select(vec![String::new(), "s".into(), "x".repeat(300), "y\n  y".repeat(70)]);
    (any::<bool>(), 0..3_u8, value(), value()).prop_map(|(is_list, turn, first, second)| {
        let parts = [("first", first), ("turn", turn.to_string()), ("second", second)];
        let parts = parts.into_iter().filter(|(_, value)| !value.is_empty());
        if is_list {
            let lines = String::from_iter(parts.map(|(name, value)| format!("{name}: {value}\n")));
            return format!("## Context\n\n<env>\n{lines}</env>");
        }
        Vec::from_iter(parts.map(|(name, value)| format!("<{name}>{value}</{name}>"))).join("\n")
    })
}

proptest! {
    #![proptest_config(seeded_config(400))]

    #[test]
    fn replaying_the_updates_gives_the_current_prompt_and_context(
        steps in vec((arbitrary_prompt(), arbitrary_context()), 1..8),
    ) {
        let mut tracker = PromptTracker::new(&steps[0].0.as_str().into());
        let mut replay = Replay::new(&tracker.get_system_prompt());
        for (prompt, context) in steps {
            let rendered = Rendered::from_parts(&prompt, "", &context);
            let sent_context = replay.apply_updates(&tracker.update(&rendered).unwrap_or_default());
            if !sent_context.is_empty() {
                replay.apply_context(&sent_context);
            }
            prop_assert_eq!(replay.get_system_prompt(), prompt);
            prop_assert_eq!(&replay.context, &context);
            prop_assert_eq!(tracker.update(&rendered), None);
        }
    }

    #[test]
    fn unbalanced_tags_never_cause_a_panic(
        contexts in vec(vec(select(vec!["<a>", "</a>", "<b>", "</b>", "</a", "荷", "\n", "LONG"]), 0..10), 2..5),
    ) {
        let mut tracker = PromptTracker::new(&"P".into());
        for tokens in contexts {
            let rendered = Rendered::from_parts("P", "", tokens.concat().replace("LONG", &" ".repeat(256)));
            let _ = tracker.update(&rendered);
            prop_assert_eq!(tracker.update(&rendered), None);
        }
    }
}
