//! Applies each step to a conversation and to the reference model.

use prompt_runtime::{Completion, Conversation, Part, Role, Turn};
use prompt_tests::mock_api::response::SIGNATURE;
use prompt_tests::mock_api::*;
use proptest::sample::Index;

use super::bodies::{Target, list_targets};
use super::steps::{Step, ToolSet, build_tools, escape_text, render_prompt, select_tools};
use crate::support::*;

#[derive(Clone, Debug, PartialEq)]
pub struct ModelTurn {
    pub role: Role,
    pub texts: Vec<&'static str>,
    pub system_messages: Vec<&'static str>,
    /// The ids of the turn's calls or results.
    pub calls: Vec<String>,
}

impl ModelTurn {
    fn new(role: Role, texts: Vec<&'static str>) -> Self {
        Self { role, texts, system_messages: Vec::new(), calls: Vec::new() }
    }
}

/// A request that the model has responded to, since the last break.
pub struct AnsweredRequest {
    turn_count: usize,
    /// One for each target.
    pub bodies: Vec<CacheView>,
    /// The latest definition of every tool that it contains.
    pub known_tools: ToolSet,
}

pub struct Simulation {
    pub chat: Conversation,
    pub targets: Vec<Target>,
    pub turns: Vec<ModelTurn>,
    pub pending: Vec<String>,
    pub day: u8,
    pub version: u8,
    pub tools: ToolSet,
    pub answered: Vec<AnsweredRequest>,
    /// The length of `breaks()` after the last explicit break.
    pub break_count: usize,
}

impl Simulation {
    pub fn new() -> Self {
        let tools = select_tools(2);
        Self {
            chat: Conversation::new(render_prompt(0, 1)).tools(build_tools(&tools)),
            targets: list_targets(),
            turns: Vec::new(),
            pending: Vec::new(),
            day: 1,
            version: 0,
            tools,
            answered: Vec::new(),
            break_count: 0,
        }
    }

    fn is_open(&self) -> bool {
        self.turns.last().is_some_and(|turn| turn.role == Role::User)
    }

    pub fn is_assistant_next(&self) -> bool {
        self.is_open() && self.pending.is_empty()
    }

    fn open_turn(&mut self) -> &mut ModelTurn {
        if !self.is_open() {
            self.turns.push(ModelTurn::new(Role::User, Vec::new()));
        }
        self.turns.last_mut().unwrap()
    }

    fn record_result(&mut self, id: &str) {
        self.pending.retain(|pending| pending != id);
        self.open_turn();
        let [.., call_turn, open] = &mut self.turns[..] else { unreachable!("a call came first") };
        open.calls =
            call_turn.calls.iter().filter(|call| !self.pending.contains(call)).cloned().collect();
    }

    /// Applies `step` to the conversation and the model. Returns whether it should have failed and
    /// whether it did.
    pub fn apply_step(&mut self, step: Step) -> (bool, bool) {
        match step {
            Step::User(text) => {
                self.chat.user(text);
                if !text.is_empty() {
                    self.open_turn().texts.push(text);
                }
            }
            Step::Context(day) => {
                self.chat.context(&render_prompt(9, day));
                self.day = day;
            }
            Step::Respond { .. } if !self.is_assistant_next() => {
                return (true, self.chat.push(&Completion::new("No.")).is_err());
            }
            Step::Respond { from, text, has_thinking, calls, is_streamed } => {
                let mock = MockResponse {
                    thinking: has_thinking.then(|| "THOUGHT".into()),
                    ..MockResponse::text(text)
                };
                self.respond(
                    from,
                    text,
                    (0..calls).fold(mock, |mock, _| mock.call("same", "find", r#"{"b":1,"a":2}"#)),
                    is_streamed,
                );
            }
            Step::AddResult { call, is_error, text, has_image } if !self.pending.is_empty() => {
                let id = call.get(&self.pending).clone();
                let content = Vec::from_iter(
                    [Part::text(text)]
                        .into_iter()
                        .chain(has_image.then(|| Part::image("image/png", "PNG"))),
                );
                let add_result =
                    if is_error { Conversation::tool_error } else { Conversation::tool_result };
                add_result(&mut self.chat, &id, content).unwrap();
                self.record_result(&id);
            }
            Step::RepeatResult => {
                let answered = self
                    .turns
                    .iter()
                    .rev()
                    .find(|turn| turn.role == Role::User)
                    .and_then(|turn| turn.calls.first());
                let id = answered
                    .filter(|id| !self.pending.contains(id))
                    .map_or("unknown", String::as_str);
                return (true, self.chat.tool_result(id, "Again.").is_err());
            }
            Step::AddResult { .. } | Step::AddUnknownResult => {
                return (true, self.chat.tool_error("unknown", "Who?").is_err());
            }
            Step::Cancel => {
                self.chat.cancel_pending("Stopped.");
                self.pending.clone().iter().for_each(|id| self.record_result(id));
            }
            Step::Restart(version) => {
                self.chat.restart(render_prompt(version, self.day), "a deploy");
                self.record_break(self.version != version);
                self.version = version;
            }
            Step::SetTools(number) => {
                let tools = select_tools(number);
                self.chat.set_tools(build_tools(&tools), "new tools");
                self.record_break(self.tools != tools);
                self.tools = tools;
            }
            Step::UpdatePrompt(version) => {
                self.chat.update_prompt(render_prompt(version, self.day));
                self.version = version;
            }
            Step::UpdateTools(number) => {
                self.tools = select_tools(number);
                self.chat.update_tools(build_tools(&self.tools));
            }
            Step::SystemMessage(text) => {
                self.chat.append_system_message(text);
                if !text.is_empty() {
                    self.open_turn().system_messages.push(text);
                }
            }
            Step::ReplaceResult(index, text) => return self.replace_result(index, text),
            Step::ClearResults(keep_last) => self.clear_results(keep_last),
            Step::Truncate(index) => self.truncate(index.index(self.turns.len() + 1)),
            Step::Import => self.import(),
            Step::Compact { summary: "", keep_last } => {
                return (true, self.chat.compact("", keep_last).is_err());
            }
            Step::Compact { summary, keep_last } => self.compact(summary, keep_last),
            Step::Reload => {
                let loaded = save_and_load(&self.chat);
                assert_eq!(loaded, self.chat);
                assert_eq!(
                    serde_json::to_string(&loaded).unwrap(),
                    serde_json::to_string(&self.chat).unwrap()
                );
                if self.is_assistant_next() {
                    assert_eq!(
                        Api::ALL.map(|api| build_next_body(&loaded, api)),
                        Api::ALL.map(|api| build_next_body(&self.chat, api))
                    );
                }
                self.chat = loaded;
            }
            Step::Fork => {
                let mut fork = self.chat.clone();
                fork.cancel_pending("In the fork.");
                fork.user("In the fork.");
                fork.restart(render_prompt(7, 7), "in the fork");
            }
        }
        (false, false)
    }

    fn respond(
        &mut self,
        from: Option<Api>,
        text: &'static str,
        mock: MockResponse,
        is_streamed: bool,
    ) {
        let request = self.chat.request().unwrap();
        let declared =
            request.get_tools().iter().map(|tool| (tool.name().into(), tool.description()));
        let previous_tools = self.answered.last().map(|previous| previous.known_tools.clone());
        let mut known_tools = previous_tools.unwrap_or_else(|| declared.collect());
        known_tools.extend(self.tools.clone());
        let bodies = self.targets.iter().map(|target| CacheView::new(&target.provider, &request));
        self.answered.push(AnsweredRequest {
            turn_count: self.turns.len(),
            bodies: bodies.collect(),
            known_tools,
        });
        let completion = match from {
            Some(api) if is_streamed => {
                api.provider().completion(&request.stream(), 200, &mock.to_stream(api, 9)).unwrap()
            }
            Some(api) => api.provider().completion(&request, 200, &mock.to_body(api)).unwrap(),
            None => mock.calls.iter().fold(Completion::new(text), |response, call| {
                response.tool_call("odd.id:0", &call.name, &call.arguments)
            }),
        };
        self.chat.push(&completion).unwrap();
        self.pending = completion.tool_calls.into_iter().map(|call| call.id).collect();
        assert_eq!(self.pending.len(), mock.calls.len());
        self.turns.push(ModelTurn {
            calls: self.pending.clone(),
            ..ModelTurn::new(Role::Assistant, vec![text])
        });
    }

    fn compact(&mut self, summary: &'static str, keep_last: usize) {
        self.chat.compact(summary, keep_last).unwrap();
        let can_split_at = |index: usize| match self.turns.get(index) {
            Some(first_kept) if first_kept.role == Role::Assistant => true,
            Some(first_kept) => {
                first_kept.calls.is_empty()
                    && (index + 1 < self.turns.len() || self.pending.is_empty())
            }
            None => !self.is_open() && self.pending.is_empty(),
        };
        if let Some(index) = (1..=self.turns.len().saturating_sub(keep_last))
            .rev()
            .find(|&index| can_split_at(index))
        {
            self.turns.splice(..index, [ModelTurn::new(Role::User, vec![summary])]);
            self.record_break(true);
        }
    }

    /// Whether a result that the model had responded to differs from that in `before`.
    fn has_sent_result_changed(&self, before: &[Turn]) -> bool {
        let mut sent_turns =
            before.iter().zip(self.chat.messages()).take(before.len().saturating_sub(1));
        sent_turns.any(|(old, new)| old.tool_results() != new.tool_results())
    }

    fn replace_result(&mut self, index: Index, text: &'static str) -> (bool, bool) {
        let user_turns = self.turns.iter().filter(|turn| turn.role == Role::User);
        let ids = Vec::from_iter(user_turns.flat_map(|turn| turn.calls.clone()));
        if ids.is_empty() {
            return (true, self.chat.replace_tool_result("unknown", text).is_err());
        }
        let id = index.get(&ids);
        let before = self.chat.messages().to_vec();
        self.chat.replace_tool_result(id, text).unwrap();
        let mut stored = self.chat.messages().iter().flat_map(Turn::tool_results);
        assert_eq!(
            stored.rfind(|result| result.call().id == *id).unwrap().text(),
            escape_text(text)
        );
        self.record_break(self.has_sent_result_changed(&before));
        (false, false)
    }

    fn clear_results(&mut self, keep_last: usize) {
        let before = self.chat.messages().to_vec();
        self.chat.clear_tool_results(keep_last, "Cleared.");
        let [old, new] = [&before[..], self.chat.messages()]
            .map(|turns| Vec::from_iter(turns.iter().flat_map(Turn::tool_results)));
        let cleared_count = old.len().saturating_sub(keep_last);
        assert!(new[..cleared_count].iter().all(|result| result.text() == "Cleared."));
        assert_eq!(new[cleared_count..], old[cleared_count..]);
        self.record_break(self.has_sent_result_changed(&before));
    }

    fn truncate(&mut self, turn_count: usize) {
        self.chat.truncate_history(turn_count);
        if turn_count < self.turns.len() {
            self.turns.truncate(turn_count);
            self.answered.retain(|request| request.turn_count < turn_count);
            let call_turn = self.turns.last().filter(|turn| turn.role == Role::Assistant);
            self.pending = call_turn.map_or_else(Vec::new, |turn| turn.calls.clone());
        }
    }

    fn import(&mut self) {
        let prompt = render_prompt(self.version, self.day);
        let imported = Conversation::from_turns(prompt, self.chat.messages().to_vec()).unwrap();
        self.chat = imported.tools(build_tools(&self.tools));
        self.turns.dedup_by(|later, earlier| {
            let is_merged = later.role == Role::User && earlier.role == Role::User;
            if is_merged {
                earlier.texts.append(&mut later.texts);
                earlier.system_messages.append(&mut later.system_messages);
            }
            is_merged
        });
        self.answered.clear();
        self.break_count = 0;
    }

    fn record_break(&mut self, has_changed: bool) {
        if !has_changed {
            return;
        }
        let previous_count = std::mem::replace(&mut self.break_count, self.chat.breaks().len());
        if !std::mem::take(&mut self.answered).is_empty() {
            assert_eq!(self.break_count, previous_count + 1);
            let saved = serde_json::to_string(&self.chat).unwrap();
            // On the Chat API, a turn with calls keeps its reasoning.
            let saved = saved
                .replace(r#"reasoning_content\":\"THOUGHT"#, "")
                .replace(r#"reasoning\":\"THOUGHT"#, "");
            assert!(!saved.contains("THOUGHT") && !saved.contains(SIGNATURE), "{saved}");
        }
    }
}
