//! The columns of the capability table.

use serde::{Deserialize, Serialize};

/// How much a model reasons before it answers.
///
/// ```
/// use prompt_runtime::{Provider, ReasoningEffort, Request};
///
/// let request = Request::default().user("Plan the route.").reasoning(ReasoningEffort::High);
/// let body = Provider::openai_responses("gpt-6.1-sol").body(&request)?;
/// assert!(str::from_utf8(&body).unwrap().contains(r#""reasoning":{"effort":"high"}"#));
/// # Ok::<(), prompt_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReasoningEffort {
    /// No reasoning. Some models always reason, and `body` fails for them.
    Off,
    /// The level `low`, or a budget of 2,048 tokens.
    Low,
    /// The level `medium`, or a budget of 8,192 tokens.
    Medium,
    /// The level `high`, or a budget of 12,288 tokens.
    High,
    /// The model's highest level, or a budget of 24,576 tokens.
    Max,
}

impl ReasoningEffort {
    pub(crate) fn token_budget(self) -> u32 {
        match self {
            Self::Off => 0,
            Self::Low => 2048,
            Self::Medium => 8192,
            Self::High => 12_288,
            Self::Max => 24_576,
        }
    }
}

/// When a model accepts a setting.
///
/// ```
/// use prompt_runtime::{Availability, Capabilities};
///
/// assert_eq!(Capabilities::for_model("claude-opus-5-6").forced_tool_choice, Availability::Never);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Availability {
    /// In every request.
    Always,
    /// Only while reasoning is off.
    WithoutReasoning,
    /// In no request.
    Never,
}

/// Selects a vendor's own form of a setting, on an API that serves several vendors' models.
///
/// ```
/// use prompt_runtime::{Capabilities, ModelFamily};
///
/// assert_eq!(Capabilities::for_model("us.anthropic.claude-sonnet-5").family, ModelFamily::Claude);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ModelFamily {
    /// Anthropic's models.
    Claude,
    /// OpenAI's hosted models.
    Gpt,
    /// Google's Gemini models.
    Gemini,
    /// Amazon's Nova models.
    Nova,
    /// Other vendors' models, such as DeepSeek, GLM, Llama, Mistral and Qwen.
    Other,
    /// A name that the table does not contain.
    Unknown,
}

/// What a model accepts. A [`Provider`](crate::Provider) looks it up by the model's name, and
/// [`Provider::capabilities`](crate::Provider::capabilities) overrides it.
///
/// ```
/// use prompt_runtime::{Availability, Capabilities, Provider};
///
/// let mut capabilities = Capabilities::for_model("gpt-6-sol");
/// capabilities.forced_tool_choice = Availability::Never;
/// let provider = Provider::openai_responses("my-deployment").capabilities(capabilities);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capabilities {
    /// The model's vendor.
    pub family: ModelFamily,
    /// Whether cache breakpoints are sent by default. Anthropic's API takes them for every model.
    pub cache_breakpoints: bool,
    /// Whether the history may contain system messages.
    pub system_messages_in_history: bool,
    /// Whether such a message may also change the tools, on Anthropic's API and on Responses.
    pub tool_changes_in_history: bool,
    /// Whether `tool_choice` may list the allowed tools, on OpenAI's two APIs.
    pub allowed_tools: bool,
    /// Whether the Chat API takes several system messages, and lists of text parts.
    pub chat_content_lists: bool,
    /// Each supported effort, with the provider's name for it. Empty if the model cannot reason.
    pub reasoning_efforts: &'static [(ReasoningEffort, &'static str)],
    /// Whether an effort is sent as a token budget instead of a name.
    pub reasoning_budget: bool,
    /// Whether the model reasons if the request sets no effort.
    pub reasons_by_default: bool,
    /// Whether thinking is valid only with the system prompt and tools that preceded it.
    pub binds_thinking: bool,
    /// Whether every assistant message with tool calls needs `reasoning_content` on the Chat API.
    pub requires_reasoning_content: bool,
    /// Whether the first call of a turn needs a thought signature on Gemini.
    pub requires_call_signature: bool,
    /// The name of the output limit on the Chat API.
    pub max_tokens_name: &'static str,
    /// The output limit of a request that sets none, while the model reasons.
    pub reasoning_max_tokens: u32,
    /// When the model accepts a temperature other than 1.
    pub temperature: Availability,
    /// When the model accepts tools on the Chat API.
    pub chat_tools: Availability,
    /// When the model accepts `ToolChoice::Required` and `ToolChoice::Tool`.
    pub forced_tool_choice: Availability,
    /// Whether the model accepts an output schema. If not, the system prompt describes the schema.
    pub structured_output: bool,
    /// Whether a model without structured output can be restricted to valid JSON. Anthropic's API and
    /// Bedrock have no such setting.
    pub json_mode: bool,
    /// Whether the history may end with assistant text for the model to continue.
    pub prefill: bool,
    /// Whether a tool result may contain images and documents on Gemini and Bedrock.
    pub media_in_tool_results: bool,
    /// Whether a message with tool results may contain other blocks on Bedrock.
    pub content_beside_tool_results: bool,
}

impl Capabilities {
    /// Returns the provider's name for `effort`, if the model supports it.
    pub(crate) fn get_effort_name(&self, effort: ReasoningEffort) -> Option<&'static str> {
        self.reasoning_efforts.iter().find(|(known, _)| *known == effort).map(|(_, name)| *name)
    }
}
