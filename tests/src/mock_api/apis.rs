//! The six APIs, each with a model that supports cache breakpoints if the API has any.

use prompt_runtime::Provider;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    Anthropic,
    Chat,
    Responses,
    Gemini,
    Bedrock,
    Local,
}

impl Api {
    pub const ALL: [Self; 6] =
        [Self::Anthropic, Self::Chat, Self::Responses, Self::Gemini, Self::Bedrock, Self::Local];

    pub fn provider(self) -> Provider {
        self.with_model(self.get_default_model())
    }

    pub fn get_default_model(self) -> &'static str {
        match self {
            Self::Anthropic => "claude-sonnet-5-5",
            Self::Chat => "gpt-6-sol",
            Self::Responses => "gpt-6.1-sol",
            Self::Gemini => "gemini-3.8-flash",
            Self::Bedrock => "us.anthropic.claude-sonnet-5-5",
            Self::Local => "llama",
        }
    }

    pub fn with_model(self, model: &str) -> Provider {
        match self {
            Self::Anthropic => Provider::anthropic(model),
            Self::Chat => Provider::openai_chat(model),
            Self::Responses => Provider::openai_responses(model),
            Self::Gemini => Provider::gemini(model),
            Self::Bedrock => Provider::bedrock(model),
            Self::Local => Provider::local(model),
        }
    }

    pub fn has_breakpoints(self) -> bool {
        !matches!(self, Self::Gemini | Self::Local)
    }

    /// The body's member that contains the history.
    pub fn history_key(self) -> &'static str {
        match self {
            Self::Responses => "input",
            Self::Gemini => "contents",
            _ => "messages",
        }
    }

    /// Compatible servers send reasoning on the Chat API, but OpenAI does not, so its types reject it.
    pub fn sdk_supports_thinking(self) -> bool {
        !matches!(self, Self::Chat | Self::Local)
    }

    /// The SDK whose types describe this API.
    pub fn sdk(self) -> &'static str {
        match self {
            Self::Anthropic => "anthropic",
            Self::Chat | Self::Local => "openai_chat",
            Self::Responses => "openai_responses",
            Self::Gemini => "gemini",
            Self::Bedrock => "bedrock",
        }
    }
}
