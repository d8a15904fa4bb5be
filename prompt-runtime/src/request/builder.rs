//! A provider-independent request.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde_json::Value;

use super::capabilities::ReasoningEffort;
use super::error::Error;
use super::json::canonicalize;
use super::message::{Content, Turn};
use super::schema::Schema;
use super::tool::{ToolChoice, Tools};
use crate::render::rendered::Rendered;

/// The limit on a response's tokens, thinking included, unless [`Request::max_tokens`] sets another.
/// A model that reasons gets [`Capabilities::reasoning_max_tokens`](crate::Capabilities) instead.
pub const DEFAULT_MAX_TOKENS: u32 = 4096;

/// How capable a model the request needs. The [`Provider`](crate::Provider) maps it to a name.
///
/// ```
/// use prompt_runtime::{ModelTier, Provider, Request};
///
/// let provider = Provider::bedrock("model-a").model(ModelTier::Fast, "model-b");
/// assert_eq!(provider.path(&Request::new(ModelTier::Fast)), "/model/model-b/converse");
/// assert_eq!(provider.path(&Request::new(ModelTier::Strong)), "/model/model-a/converse");
/// ```
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    serde::Serialize,
    serde::Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum ModelTier {
    /// Low cost and latency, for routing and extraction.
    Fast,
    /// For most work.
    #[default]
    Balanced,
    /// The most capable.
    Strong,
}

/// A request that every [`Provider`](crate::Provider) can serialize.
///
/// Building one cannot fail. [`Provider::body`](crate::Provider::body) validates it for the API.
///
/// ```
/// use prompt_runtime::{ModelTier, Provider, Request};
///
/// let request = Request::new(ModelTier::Fast).system("You are a clerk.").user("Hi.").max_tokens(300);
/// let body = Provider::local("llama").body(&request)?;
/// assert_eq!(
///     str::from_utf8(&body).unwrap(),
///     concat!(
///         r#"{"model":"llama","max_tokens":300,"messages":["#,
///         r#"{"role":"system","content":"You are a clerk."},{"role":"user","content":"Hi."}]}"#,
///     ),
/// );
/// # Ok::<(), prompt_runtime::Error>(())
/// ```
#[derive(Clone, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Request {
    /// Selects one of the provider's models.
    pub tier: ModelTier,
    /// The system prompt.
    pub system: Rendered,
    /// The turns so far, oldest first.
    pub messages: Vec<Turn>,
    /// The schema that the output must match.
    pub json_schema: Option<Schema>,
    /// The limit on the response's tokens. While it has its default, a model that reasons gets more.
    pub max_tokens: u32,
    /// Distinguishes `max_tokens(DEFAULT_MAX_TOKENS)` from the default.
    has_explicit_max_tokens: bool,
    pub(crate) reasoning: Option<ReasoningEffort>,
    pub(crate) cache_key: Option<String>,
    /// The number of turns at each call of `cache_breakpoint`.
    pub(crate) cache_breakpoints: Vec<usize>,
    pub(crate) tools: Tools,
    pub(crate) tool_choice: ToolChoice,
    pub(crate) temperature: Option<f64>,
    pub(crate) stop: Vec<String>,
    pub(crate) stream: bool,
    pub(crate) extra: Vec<Value>,
    /// Set by a conversation, whose next request will repeat these turns.
    pub(crate) caches_history: bool,
    /// An invalid example of the prompt that built it, which `Provider::body` reports.
    pub(crate) error: Option<&'static Error>,
}

impl Default for Request {
    fn default() -> Self {
        Self::new(ModelTier::default())
    }
}

impl Request {
    /// An empty request for a model of this tier.
    #[inline]
    pub fn new(tier: ModelTier) -> Self {
        Self {
            tier,
            system: Rendered::default(),
            messages: Vec::new(),
            json_schema: None,
            max_tokens: DEFAULT_MAX_TOKENS,
            has_explicit_max_tokens: false,
            reasoning: None,
            cache_key: None,
            cache_breakpoints: Vec::new(),
            tools: Tools::default(),
            tool_choice: ToolChoice::Auto,
            temperature: None,
            stop: Vec::new(),
            stream: false,
            extra: Vec::new(),
            caches_history: false,
            error: None,
        }
    }

    /// Sets the tier, for example on a request that a conversation built.
    pub fn tier(mut self, tier: ModelTier) -> Self {
        self.tier = tier;
        self
    }

    /// Sets the system prompt. Its prefix and session get cache breakpoints, and its suffix does
    /// not. A plain string is a prefix.
    #[inline]
    pub fn system(mut self, prompt: impl Into<Rendered>) -> Self {
        self.system = prompt.into();
        self
    }

    /// Adds a user turn.
    #[inline]
    pub fn user(self, content: impl Into<Content>) -> Self {
        self.turn(Turn::user(content))
    }

    /// Adds an assistant turn.
    pub fn assistant(self, text: impl AsRef<str>) -> Self {
        self.turn(Turn::assistant(text))
    }

    /// Adds any turn, or a `&Completion`. Adjacent turns of one role share a message.
    #[inline]
    pub fn turn(mut self, turn: impl Into<Turn>) -> Self {
        self.messages.push(turn.into());
        self
    }

    /// Requests output that matches a JSON Schema, given as a `serde_json::Value` or a [`Schema`].
    /// A model without structured output gets [`Schema::describe`] in its system prompt instead.
    pub fn json_schema(mut self, schema: impl Into<Schema>) -> Self {
        self.json_schema = Some(schema.into());
        self
    }

    /// Requests output that [`Completion::parse`](crate::Completion::parse) can deserialize as a
    /// `T`.
    #[cfg(feature = "schema")]
    pub fn returns<T: schemars::JsonSchema>(self) -> Self {
        self.json_schema(Schema::of::<T>())
    }

    /// Limits the response's tokens, thinking included.
    #[inline]
    pub fn max_tokens(mut self, max_tokens: u32) -> Self {
        self.max_tokens = max_tokens;
        self.has_explicit_max_tokens = true;
        self
    }

    /// Sets how much the model reasons. Without it, the model's default applies.
    pub fn reasoning(mut self, effort: ReasoningEffort) -> Self {
        self.reasoning = Some(effort);
        self
    }

    /// Routes requests with the same `key`, of up to 64 characters, to the same cache. It is a hint,
    /// which is omitted on the APIs that have none: all but OpenAI's two.
    pub fn cache_key(mut self, key: impl Into<String>) -> Self {
        self.cache_key = Some(key.into());
        self
    }

    /// Adds a cache breakpoint after the turns so far, such as examples or a document that later
    /// requests repeat. A body can have four, including those of the prefix and the session.
    pub fn cache_breakpoint(mut self) -> Self {
        if self.cache_breakpoints.last() != Some(&self.messages.len()) {
            self.cache_breakpoints.push(self.messages.len());
        }
        self
    }

    /// Sets the tools that the model may call.
    #[inline]
    pub fn tools(mut self, tools: impl Into<Tools>) -> Self {
        self.tools = tools.into();
        self
    }

    /// Requires or forbids tool calls.
    pub fn tool_choice(mut self, choice: ToolChoice) -> Self {
        self.tool_choice = choice;
        self
    }

    /// Sets the sampling temperature. Anthropic does not support it.
    pub fn temperature(mut self, temperature: f64) -> Self {
        self.temperature = Some(temperature);
        self
    }

    /// Adds stop sequences. OpenAI Responses does not support them.
    pub fn stop(mut self, sequences: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.stop.extend(sequences.into_iter().map(Into::into));
        self
    }

    /// Requests a streaming response, which [`Provider::decoder`](crate::Provider::decoder)
    /// decodes.
    pub fn stream(mut self) -> Self {
        self.stream = true;
        self
    }

    /// Adds a JSON merge patch (RFC 7396) for settings that have no method. Patches apply to the
    /// serialized body in order, after the provider's: objects merge and `null` removes.
    pub fn extra(mut self, patch: Value) -> Self {
        self.extra.push(canonicalize(patch));
        self
    }
}

/// The settings that are not public fields.
impl Request {
    /// The value of [`tools`](Self::tools).
    pub fn get_tools(&self) -> &Tools {
        &self.tools
    }

    /// The value of [`tool_choice`](Self::tool_choice).
    pub fn get_tool_choice(&self) -> &ToolChoice {
        &self.tool_choice
    }

    /// The value of [`temperature`](Self::temperature).
    pub fn get_temperature(&self) -> Option<f64> {
        self.temperature
    }

    /// The sequences of [`stop`](Self::stop).
    pub fn get_stop(&self) -> &[String] {
        &self.stop
    }

    /// The value of [`reasoning`](Self::reasoning).
    pub fn get_reasoning(&self) -> Option<ReasoningEffort> {
        self.reasoning
    }

    /// The value of [`cache_key`](Self::cache_key).
    pub fn get_cache_key(&self) -> Option<&str> {
        self.cache_key.as_deref()
    }

    /// The number of turns before each [`cache_breakpoint`](Self::cache_breakpoint).
    pub fn get_cache_breakpoints(&self) -> &[usize] {
        &self.cache_breakpoints
    }

    /// The patches of [`extra`](Self::extra), in order.
    pub fn get_extra(&self) -> &[Value] {
        &self.extra
    }

    /// Whether [`stream`](Self::stream) was called.
    pub fn is_streaming(&self) -> bool {
        self.stream
    }

    /// The limit that the caller set, or `None` if it depends on the model.
    pub fn get_max_tokens(&self) -> Option<u32> {
        let is_set = self.has_explicit_max_tokens || self.max_tokens != DEFAULT_MAX_TOKENS;
        is_set.then_some(self.max_tokens)
    }

    /// Covers the system prompt and the tools, to which some models bind their thinking.
    pub(crate) fn compute_prompt_fingerprint(&self) -> u64 {
        self.system.fingerprint() ^ self.tools.get_fingerprint()
    }
}

/// Prints sizes and names only. Patches can contain credentials.
impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request")
            .field("tier", &self.tier)
            .field("system", &self.system)
            .field("messages", &self.messages)
            .field("json_schema", &self.json_schema)
            .field("max_tokens", &self.max_tokens)
            .field("reasoning", &self.reasoning)
            .field("has_cache_key", &self.cache_key.is_some())
            .field("cache_breakpoints", &self.cache_breakpoints)
            .field("tools", &self.tools)
            .field("tool_choice", &self.tool_choice)
            .field("temperature", &self.temperature)
            .field("stream", &self.stream)
            .field("stop_count", &self.stop.len())
            .field("extra_count", &self.extra.len())
            .finish_non_exhaustive()
    }
}
