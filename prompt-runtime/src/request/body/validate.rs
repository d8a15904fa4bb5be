//! Rejects settings that an API or a model does not support, and resolves those that depend on the model.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::cache::Cache;
use super::message::{Message, VisibleBlock};
use super::writer::BodyWriter;
use crate::request::api_id::Api;
use crate::request::capabilities::{Availability, ModelFamily, ReasoningEffort};
use crate::request::error::{Error, Result};
use crate::request::tool::ToolChoice;

/// The settings that an API accepts.
pub(crate) struct SettingLimits {
    pub(crate) min_max_tokens: u32,
    /// `None` if the API has no temperature setting.
    pub(crate) max_temperature: Option<f64>,
    pub(crate) max_stop_sequences: usize,
}

/// A reasoning effort that the model supports.
#[derive(Clone, Copy)]
pub(crate) struct Reasoning {
    pub(crate) effort: ReasoningEffort,
    /// The provider's name for it.
    pub(crate) name: &'static str,
}

impl Reasoning {
    pub(crate) fn is_off(self) -> bool {
        self.effort == ReasoningEffort::Off
    }
}

/// The tokens for the answer that a default limit adds to a reasoning budget.
const ANSWER_TOKENS: u32 = 4096;

impl BodyWriter<'_> {
    /// Validates the request's settings, and sets `reasoning` and `max_tokens`.
    pub(crate) fn validate_settings(&mut self, limits: &SettingLimits) -> Result<()> {
        self.resolve_reasoning()?;
        self.resolve_max_tokens()?;
        let max_tokens = self.max_tokens;
        let minimum = limits.min_max_tokens;
        if max_tokens < minimum {
            let setting = format!("`max_tokens({max_tokens})`");
            return Err(self.unsupported_error(&setting, &format!("the minimum is {minimum}")));
        }
        if let Some(temperature) = self.request.temperature {
            self.check_temperature(temperature, limits.max_temperature)?;
        }
        self.check_stop(limits.max_stop_sequences)?;
        if let Some(schema) = &self.request.json_schema {
            schema.check_patterns()?;
        }
        self.check_tool_choice()
    }

    fn resolve_reasoning(&mut self) -> Result<()> {
        let capabilities = self.capabilities;
        let get_reasoning =
            |effort| Some(Reasoning { effort, name: capabilities.get_effort_name(effort)? });
        if let Some(effort) = self.request.reasoning {
            self.reasoning = get_reasoning(effort);
            let is_already_off =
                effort == ReasoningEffort::Off && capabilities.reasoning_efforts.is_empty();
            if self.reasoning.is_none() && !is_already_off {
                let efforts =
                    Vec::from_iter(capabilities.reasoning_efforts.iter().map(|(effort, _)| effort));
                let suggestion = match efforts[..] {
                    [] => "it does not reason, so remove the setting".into(),
                    _ => format!("use one of {efforts:?}"),
                };
                return Err(self.model_error(&format!("`reasoning({effort:?})`"), &suggestion));
            }
        }
        if self.target.api == Api::OpenaiChat
            && !self.tools.declared.is_empty()
            && !self.is_available(capabilities.chat_tools)
        {
            if self.reasoning.is_none() {
                self.reasoning = get_reasoning(ReasoningEffort::Off);
            }
            if !self.is_available(capabilities.chat_tools) {
                return Err(self.model_error(
                    "tools with reasoning",
                    "the Chat API does not support that, so use the Responses API: `Provider::openai_responses`",
                ));
            }
        }
        Ok(())
    }

    fn resolve_max_tokens(&mut self) -> Result<()> {
        let budget = self.reasoning.map_or(0, |reasoning| reasoning.effort.token_budget());
        match self.request.get_max_tokens() {
            None if self.is_reasoning() => {
                self.max_tokens =
                    self.capabilities.reasoning_max_tokens.max(budget + ANSWER_TOKENS);
            }
            Some(limit @ 1..)
                if limit <= budget
                    && self.capabilities.reasoning_budget
                    && self.is_claude_api() =>
            {
                return Err(self.model_error(
                    &format!("`max_tokens({limit})`"),
                    &format!(
                        "it must exceed the reasoning budget of {budget}, so raise or remove it"
                    ),
                ));
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether the recipient is Anthropic's API, or Claude on Bedrock.
    fn is_claude_api(&self) -> bool {
        self.target.api == Api::Anthropic
            || (self.target.api == Api::Bedrock && self.capabilities.family == ModelFamily::Claude)
    }

    fn is_reasoning(&self) -> bool {
        self.reasoning.map_or(self.capabilities.reasons_by_default, |reasoning| !reasoning.is_off())
    }

    fn is_available(&self, availability: Availability) -> bool {
        // A patch that sets reasoning may turn it off, so the provider decides.
        let has_reasoning_patch = || {
            let mut patches = self.provider_patches.iter().chain(&self.request.extra);
            patches.any(|patch| {
                ["reasoning", "reasoning_effort", "thinking"]
                    .iter()
                    .any(|key| patch.get(key).is_some())
            })
        };
        match availability {
            Availability::Always => true,
            Availability::WithoutReasoning => !self.is_reasoning() || has_reasoning_patch(),
            Availability::Never => false,
        }
    }

    fn require_available(
        &self,
        availability: Availability,
        setting: impl FnOnce() -> String,
    ) -> Result<()> {
        if self.is_available(availability) {
            return Ok(());
        }
        let can_stop_reasoning = availability == Availability::WithoutReasoning
            && self.capabilities.get_effort_name(ReasoningEffort::Off).is_some();
        let suggestion = if can_stop_reasoning {
            "remove it, or set `reasoning(ReasoningEffort::Off)`"
        } else {
            "remove it"
        };
        Err(self.model_error(&setting(), suggestion))
    }

    /// The error for a setting that the capability table rejects.
    pub(crate) fn model_error(&self, setting: &str, suggestion: &str) -> Error {
        let model = &self.target.model;
        Error::invalid(format!(
            "{setting} cannot be sent to `{model}`; {suggestion}. If the model does support it, override \
             `Provider::capabilities`"
        ))
    }

    /// Validates an assistant message that ends the history.
    pub(super) fn check_prefill(&self, message: Message<'_>) -> Result<()> {
        // A paused turn, which has the provider's own blocks, is sent back as it is.
        if self.request.caches_history || message.blocks().any(|block| block.native().is_some()) {
            return Ok(());
        }
        // The model would continue the last example, if the input after it is blank.
        let turns = &self.request.messages;
        if !self.request.cache_breakpoints.is_empty()
            && turns.last().is_some_and(|turn| turn.as_user().is_some())
        {
            return Err(Error::invalid(
                "the last user turn is blank; give the context a template with text of its own, such as an XML tag",
            ));
        }
        let Some(VisibleBlock::Text(text, _)) = message.blocks().last() else { return Ok(()) };
        if !self.capabilities.prefill {
            return Err(
                self.model_error("a history that ends with an assistant turn", "add a user turn")
            );
        }
        if self.is_claude_api() && text.decode().ends_with(char::is_whitespace) {
            return Err(self
                .unsupported_error("a final assistant turn that ends with whitespace", "trim it"));
        }
        Ok(())
    }

    /// For APIs on which the caller cannot choose a lifetime.
    pub(crate) fn reject_long_cache(&self) -> Result<()> {
        if self.cache == Some(Cache::Long) {
            return Err(self.unsupported_error(
                "`Cache::Long`",
                "it has one lifetime only, so use `Cache::Short`",
            ));
        }
        Ok(())
    }

    fn check_temperature(&self, temperature: f64, maximum: Option<f64>) -> Result<()> {
        let setting = || format!("`temperature({temperature})`");
        match maximum {
            _ if !temperature.is_finite() || temperature < 0.0 => {
                Err(Error::invalid(format!("{} must be a finite number, 0 or more", setting())))
            }
            None => {
                Err(self.unsupported_error(&setting(), "its API has no such setting, so remove it"))
            }
            Some(maximum) if temperature > maximum => {
                Err(self.unsupported_error(&setting(), &format!("the maximum is {maximum}")))
            }
            Some(_) if temperature == 1.0 => Ok(()),
            Some(_) => self.require_available(self.capabilities.temperature, setting),
        }
    }

    fn check_stop(&self, maximum: usize) -> Result<()> {
        match self.request.stop.len() {
            1.. if maximum == 0 => {
                Err(self.unsupported_error("`stop`", "its API has no such setting, so remove it"))
            }
            count if count > maximum => {
                let setting = format!("`stop` with {count} sequences");
                Err(self.unsupported_error(&setting, &format!("the maximum is {maximum}")))
            }
            _ if self.request.stop.iter().any(|sequence| sequence.is_empty()) => {
                Err(Error::invalid("`stop` has an empty sequence; remove it"))
            }
            1.. if self.is_claude_api()
                && self.request.stop.iter().any(|sequence| sequence.trim().is_empty()) =>
            {
                Err(self.unsupported_error(
                    "a `stop` sequence of only whitespace",
                    "add another character, or remove it",
                ))
            }
            _ => Ok(()),
        }
    }

    fn check_tool_choice(&self) -> Result<()> {
        let tools = &*self.tools.available;
        match &self.request.tool_choice {
            ToolChoice::Auto => Ok(()),
            ToolChoice::None if !self.tools.declared.is_empty() => Ok(()),
            _ if tools.is_empty() => {
                Err(Error::invalid("`tool_choice` needs tools; call `tools` too"))
            }
            ToolChoice::Tool(name) if !tools.iter().any(|tool| tool.name() == name) => {
                Err(Error::invalid(format!(
                    "`tool_choice` names `{name}`, but the tools are {tools:?}"
                )))
            }
            ToolChoice::None => Ok(()),
            choice => self.require_available(self.capabilities.forced_tool_choice, || {
                format!("`tool_choice({choice:?})`")
            }),
        }
    }
}
