//! The requests that each way of handling a change sends for one script.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use prompt_runtime::{Conversation, Request, Tool};

use crate::script::{Script, Step};

/// The minimum that every API accepts. Only the prompt's tokens are counted.
const MAX_TOKENS: u32 = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// The whole rendered prompt, with its context, is the system prompt of each request.
    SystemPrompt,
    /// `restart` and `set_tools`.
    Restart,
    /// `update_prompt` and `update_tools`.
    Updates,
    /// The lower bound: each new text once, with no tag or explanation, and all tools from the start.
    Minimum,
}

impl Layout {
    pub fn get_name(self) -> &'static str {
        match self {
            Self::SystemPrompt => "All in the system prompt",
            Self::Restart => "restart, set_tools",
            Self::Updates => "update_prompt, update_tools",
            Self::Minimum => "Minimum",
        }
    }

    pub fn build_requests(self, script: Script) -> Result<Vec<Request>> {
        let steps = Vec::from_iter(script.iter_steps());
        let mut seen_texts = BTreeSet::from_iter(&steps[0].variable_texts);
        let mut chat = match self {
            Self::Minimum => {
                Conversation::new(steps[0].prompt.to_string()).tools(collect_all_tools(&steps))
            }
            _ => Conversation::new(""),
        };
        let mut requests = Vec::new();
        for step in &steps {
            let mut input = step.input.clone();
            match self {
                Self::SystemPrompt => chat.set_tools(&step.tools, "the mode changed"),
                Self::Restart => {
                    chat.restart(&step.prompt, "the prompt changed");
                    chat.set_tools(&step.tools, "the mode changed");
                }
                Self::Updates => {
                    chat.update_prompt(&step.prompt);
                    chat.update_tools(&step.tools);
                }
                Self::Minimum => {
                    let texts = step.variable_texts.iter();
                    input.extend(texts.filter(|text| seen_texts.insert(text)).map(String::as_str));
                }
            }
            match chat.pending().first() {
                Some(call) => chat.tool_result(&call.id, input)?,
                None => chat.user(input),
            }
            let request = chat.request()?.max_tokens(MAX_TOKENS);
            requests.push(match self {
                Self::SystemPrompt => request.system(&step.prompt),
                _ => request,
            });
            chat.push(&step.response)?;
        }
        Ok(requests)
    }
}

fn collect_all_tools(steps: &[Step]) -> Vec<Tool> {
    let tools = steps.iter().flat_map(|step| &step.tools);
    BTreeMap::from_iter(tools.map(|tool| (tool.name(), tool))).into_values().cloned().collect()
}
