//! The invariants that hold after every step.

use prompt_runtime::Request;
use prompt_tests::mock_api::*;
use serde_json::Value;

use super::bodies::{NewToolSupport, Target, check_pairs, check_system_positions, replay_body};
use super::simulation::{AnsweredRequest, Simulation};
use super::steps::{escape_text, render_prompt};

impl Simulation {
    pub fn check(&self) {
        assert_eq!(
            Vec::from_iter(self.chat.pending().into_iter().map(|call| call.id)),
            self.pending
        );
        assert_eq!(
            self.chat.breaks().len(),
            self.break_count,
            "only an explicit break is recorded"
        );
        assert_eq!(self.chat.messages().len(), self.turns.len());
        for (turn, expected) in self.chat.messages().iter().zip(&self.turns) {
            let calls =
                turn.tool_calls().chain(turn.tool_results().iter().map(|result| result.call()));
            let calls = Vec::from_iter(calls.map(|call| call.id.clone()));
            assert_eq!(
                (turn.role(), turn.text(), &calls),
                (expected.role, escape_text(&expected.texts.join("\n\n")), &expected.calls)
            );
        }
        assert_eq!(self.chat.request().is_ok(), self.is_assistant_next());
        let Ok(request) = self.chat.request() else { return };
        let contexts = Vec::from_iter(request.messages.iter().filter_map(|turn| turn.context()));
        assert!(contexts.windows(2).all(|pair| pair[0] != pair[1]), "{contexts:?}");
        for (index, target) in self.targets.iter().enumerate() {
            self.check_cache(index, target, &request);
            self.check_replay(target, &build_body_json(&target.provider, &request));
        }
    }

    fn check_cache(&self, index: usize, target: &Target, request: &Request) {
        let cached = CacheView::new(&target.provider, request);
        assert!(cached.breakpoints.len() <= 4, "{cached:?}");
        if let Some(previous) = self.answered.last()
            && !self.must_declare_again(target, previous)
        {
            previous.bodies[index].assert_read_by(&cached);
        }
        if matches!(target.api, Api::Anthropic | Api::Bedrock) {
            let after_last_breakpoint = &cached.bytes[*cached.breakpoints.last().unwrap()..];
            assert!(after_last_breakpoint.chars().all(|c| "]}".contains(c)), "{cached:?}");
        }
    }

    /// Whether a current tool has a definition that `target` cannot add inside the history.
    fn must_declare_again(&self, target: &Target, previous: &AnsweredRequest) -> bool {
        self.tools.iter().any(|(name, description)| match previous.known_tools.get(name) {
            Some(known) if known == description => false,
            Some(_) => target.new_tools != NewToolSupport::Any,
            None => target.new_tools == NewToolSupport::None,
        })
    }

    fn check_replay(&self, target: &Target, body: &Value) {
        check_pairs(target.api, body);
        if target.api == Api::Anthropic {
            check_system_positions(body);
        }
        let (replay, tools) = replay_body(target.api, body);
        let expected = render_prompt(self.version, self.day);
        assert_eq!(
            replay.get_system_prompt(),
            format!("PREFIX\n\n{}", expected.session()),
            "{body}"
        );
        let context = replay.context.replace("## Context\n\n<env>\n</env>", "");
        assert_eq!(context, escape_text(expected.suffix()), "{body}");
        assert_eq!(tools, self.tools, "{body}");
        let messages = self.turns.iter().flat_map(|turn| turn.system_messages.iter().copied());
        assert_eq!(replay.messages, Vec::from_iter(messages), "{body}");
    }
}
