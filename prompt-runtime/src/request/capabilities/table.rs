//! The capability table: one function per family, in which a newer version inherits the rules of the
//! latest known one. No other module reads a model's name to choose a form.

use super::name::ModelName;
use super::types::Availability::{self, Always, Never, WithoutReasoning};
use super::types::ReasoningEffort::{self, High, Low, Max, Medium, Off};
use super::types::{Capabilities, ModelFamily};
use crate::request::api_id::Api;

type Efforts = &'static [(ReasoningEffort, &'static str)];

/// The efforts of a model whose highest level has the name `$max`. `Off` is first.
macro_rules! efforts {
    ($max:literal) => {
        &[(Off, "none"), (Low, "low"), (Medium, "medium"), (High, "high"), (Max, $max)]
    };
}

const UP_TO_HIGH: Efforts = efforts!("high");
const UP_TO_XHIGH: Efforts = efforts!("xhigh");
const UP_TO_MAX: Efforts = efforts!("max");

/// For an unknown name, every setting is sent in the API's own form, and no optional form is used.
const UNKNOWN: Capabilities = Capabilities {
    family: ModelFamily::Unknown,
    cache_breakpoints: false,
    system_messages_in_history: false,
    tool_changes_in_history: false,
    allowed_tools: false,
    chat_content_lists: true,
    reasoning_efforts: UP_TO_MAX,
    reasoning_budget: false,
    reasons_by_default: false,
    binds_thinking: false,
    requires_reasoning_content: false,
    requires_call_signature: true,
    max_tokens_name: "max_completion_tokens",
    reasoning_max_tokens: 16_384,
    temperature: Always,
    chat_tools: Always,
    forced_tool_choice: Always,
    structured_output: true,
    json_mode: true,
    prefill: true,
    media_in_tool_results: true,
    content_beside_tool_results: true,
};

/// Other vendors' models, whose services read `max_tokens` on the Chat API.
const OTHER_VENDOR_PREFIXES: &[&str] = &[
    "codestral",
    "command",
    "deepseek",
    "devstral",
    "gemma",
    "glm",
    "gpt-oss",
    "grok",
    "kimi",
    "llama",
    "magistral",
    "meta-llama",
    "mimo",
    "minimax",
    "ministral",
    "mistral",
    "mixtral",
    "moonshot",
    "nemotron",
    "open-mistral",
    "open-mixtral",
    "phi-",
    "pixtral",
    "qwen",
    "qwq",
    "sonar",
    "voxtral",
    "zai-",
];

impl Capabilities {
    /// Looks `model` up, ignoring letter case and prefixes such as `anthropic/`, `openai.` and
    /// `global.`.
    pub fn for_model(model: &str) -> Self {
        let name = ModelName::parse(model);
        if name.starts_with_any(OTHER_VENDOR_PREFIXES) {
            describe_other_vendor(&name)
        } else if name.starts_with_any(&["claude-"]) {
            describe_claude(&name)
        } else if name.starts_with_any(&["gpt-"]) {
            describe_gpt(&name)
        } else if name.starts_with_any(&["o1", "o3", "o4"]) {
            describe_o_series()
        } else if name.starts_with_any(&["gemini-"]) {
            describe_gemini(&name)
        } else if name.starts_with_any(&["nova-"]) {
            describe_nova(&name)
        } else {
            UNKNOWN
        }
    }

    /// Applies the differences of the services behind `api`.
    pub(crate) fn adapt_to_api(self, api: Api) -> Self {
        match (api, self.family) {
            // The restrictions belong to the vendors' own services.
            (Api::Local, _) => Self {
                reasoning_efforts: UP_TO_MAX,
                reasons_by_default: self.reasons_by_default,
                ..UNKNOWN
            },
            // Converse caches these models implicitly, and has no `cachePoint` for them.
            (Api::Bedrock, ModelFamily::Gpt) => Self {
                cache_breakpoints: false,
                temperature: Never,
                media_in_tool_results: false,
                ..self
            },
            // A gateway may move a system message into the system prompt, which invalidates the cache.
            (Api::OpenaiChat | Api::OpenaiResponses, ModelFamily::Claude) => {
                Self { system_messages_in_history: false, tool_changes_in_history: false, ..self }
            }
            (Api::OpenaiResponses, ModelFamily::Other) => Self { structured_output: true, ..self },
            _ => self,
        }
    }
}

fn remove_off(efforts: Efforts) -> Efforts {
    &efforts[1..]
}

fn restrict_if(condition: bool, availability: Availability) -> Availability {
    if condition { availability } else { Always }
}

fn describe_claude(name: &ModelName) -> Capabilities {
    let is_fable = name.contains_any(&["fable", "mythos"]);
    let is_opus = name.contains_any(&["opus"]);
    let is_haiku = name.contains_any(&["haiku"]);
    let version = match name.get_version() {
        (0, 0) if is_fable => (5, 0),
        (0, 0) if !name.contains_any(&["-v2", "instant"]) => {
            return Capabilities {
                family: ModelFamily::Claude,
                cache_breakpoints: true,
                ..UNKNOWN
            };
        }
        version => version,
    };
    let is_latest_generation = version >= if is_fable { (5, 1) } else { (5, 5) } && !is_haiku;
    let has_system_messages = is_fable || version >= if is_opus { (4, 8) } else { (5, 5) };
    Capabilities {
        family: ModelFamily::Claude,
        cache_breakpoints: version >= (3, 7) || (is_haiku && version == (3, 5)),
        system_messages_in_history: has_system_messages,
        tool_changes_in_history: has_system_messages,
        reasoning_efforts: match version {
            _ if version < (3, 7) => &[],
            _ if is_fable || is_latest_generation => remove_off(UP_TO_MAX),
            _ => UP_TO_MAX,
        },
        reasoning_budget: version < (4, 6),
        reasons_by_default: version >= (5, 0),
        binds_thinking: is_latest_generation,
        forced_tool_choice: match version {
            _ if is_latest_generation => Never,
            _ => restrict_if(version < (4, 6), WithoutReasoning),
        },
        temperature: match version {
            _ if name.has_vendor_path => Always,
            _ if version >= (4, 7) => Never,
            _ => WithoutReasoning,
        },
        structured_output: version >= (4, 1),
        json_mode: false,
        prefill: version < (4, 6),
        ..UNKNOWN
    }
}

fn describe_gpt(name: &ModelName) -> Capabilities {
    let version = match name.get_version() {
        // Azure calls GPT-3.5 `gpt-35`.
        (35, _) => (3, 5),
        (0, 0) => return Capabilities { family: ModelFamily::Gpt, ..UNKNOWN },
        version => version,
    };
    let is_pro = name.contains_any(&["-pro"]);
    let is_chat_variant = name.contains_any(&["-chat"]);
    let always_reasons = version == (5, 0)
        || is_pro
        || name.contains_any(&["astra", "5.1-codex"])
        || (version >= (6, 1) && name.contains_any(&["-sol"]));
    let efforts = match version {
        _ if version >= (5, 6) => UP_TO_MAX,
        _ if version >= (5, 2) => UP_TO_XHIGH,
        _ => UP_TO_HIGH,
    };
    let reasoning_efforts: Efforts = match version {
        _ if version < (5, 0) => &[],
        (5, 0) if is_chat_variant => &[],
        _ if is_chat_variant => &[(Medium, "medium")],
        (5, 0) if is_pro => &[(High, "high"), (Max, "high")],
        _ if is_pro => &efforts[2..],
        _ if always_reasons => remove_off(efforts),
        _ => efforts,
    };
    let can_reason = !reasoning_efforts.is_empty();
    // Gateways translate Chat requests to the Responses API, and drop the temperature.
    let is_direct = !name.has_vendor_path;
    Capabilities {
        family: ModelFamily::Gpt,
        cache_breakpoints: version >= (5, 6),
        system_messages_in_history: true,
        tool_changes_in_history: is_direct && version >= (5, 0),
        allowed_tools: is_direct && version >= (5, 0),
        reasoning_efforts,
        reasons_by_default: can_reason && (always_reasons || is_chat_variant || version >= (5, 5)),
        reasoning_max_tokens: if is_chat_variant { 16_384 } else { 25_000 },
        temperature: restrict_if(is_direct && can_reason, WithoutReasoning),
        chat_tools: restrict_if(
            is_direct && (version == (5, 4) || version >= (5, 6)),
            WithoutReasoning,
        ),
        structured_output: version > (4, 0) || name.contains_any(&["4o"]),
        json_mode: version != (4, 0) || name.contains_any(&["4o", "turbo", "1106", "0125"]),
        ..UNKNOWN
    }
}

fn describe_o_series() -> Capabilities {
    Capabilities {
        family: ModelFamily::Gpt,
        system_messages_in_history: true,
        reasoning_efforts: remove_off(UP_TO_HIGH),
        reasons_by_default: true,
        reasoning_max_tokens: 25_000,
        temperature: WithoutReasoning,
        ..UNKNOWN
    }
}

fn describe_gemini(name: &ModelName) -> Capabilities {
    const WITH_MINIMAL: Efforts =
        &[(Off, "minimal"), (Low, "low"), (Medium, "medium"), (High, "high"), (Max, "high")];

    let is_pro = name.contains_any(&["-pro"]);
    let version = match name.get_version() {
        // An alias such as `gemini-flash-latest`.
        (0, 0) => (3, 7),
        version => version,
    };
    Capabilities {
        family: ModelFamily::Gemini,
        reasoning_efforts: match version {
            _ if version < (2, 5) => &[],
            (2, 5) if !is_pro => UP_TO_HIGH,
            (3, 0) if is_pro => &[(Low, "low"), (High, "high"), (Max, "high")],
            (3, 0..=6) if !is_pro => WITH_MINIMAL,
            _ if name.contains_any(&["helium"]) => UP_TO_XHIGH,
            _ if name.contains_any(&["neon", "hydrogen"]) => remove_off(UP_TO_XHIGH),
            _ => remove_off(UP_TO_HIGH),
        },
        reasoning_budget: version < (3, 0),
        reasons_by_default: version >= (2, 5),
        max_tokens_name: "max_tokens",
        requires_call_signature: version >= (3, 0),
        prefill: version < (3, 6),
        media_in_tool_results: version >= (3, 0),
        ..UNKNOWN
    }
}

fn describe_nova(name: &ModelName) -> Capabilities {
    Capabilities {
        family: ModelFamily::Nova,
        cache_breakpoints: true,
        reasoning_efforts: if name.get_version() >= (2, 0) { UP_TO_HIGH } else { &[] },
        max_tokens_name: "max_tokens",
        ..UNKNOWN
    }
}

fn describe_other_vendor(name: &ModelName) -> Capabilities {
    const REASONING_WORDS: &[&str] = &[
        "deepseek-r",
        "deepseek.r",
        "deepseek-v4",
        "deepseekv4",
        "deepseek-flash",
        "glm-4.5",
        "glm-4.6",
        "glm-4.7",
        "glm-5",
        "glm5",
        "gpt-oss",
        "grok-3-mini",
        "grok-4",
        "kimi-k2.",
        "kimi-k3",
        "magistral",
        "minimax-m",
        "qwen3",
        "qwq",
        "thinking",
        "reasoning",
    ];

    let is_deepseek_service =
        name.starts_with_any(&["deepseek-v4", "deepseek-flash", "deepseek-reasoner"])
            && !name.has_vendor_path;
    Capabilities {
        family: ModelFamily::Other,
        chat_content_lists: false,
        reasoning_efforts: match name.starts_with_any(&["gpt-oss"]) {
            true => remove_off(UP_TO_HIGH),
            false if name.contains_any(&["deepseek", "glm"]) => UP_TO_MAX,
            false => UP_TO_HIGH,
        },
        reasons_by_default: name.contains_any(REASONING_WORDS)
            && !name.contains_any(&["non-reasoning", "instruct", "coder"]),
        requires_reasoning_content: is_deepseek_service,
        max_tokens_name: "max_tokens",
        forced_tool_choice: restrict_if(is_deepseek_service, WithoutReasoning),
        structured_output: !is_deepseek_service
            && (name.has_vendor_path || !name.starts_with_any(&["deepseek-chat"])),
        media_in_tool_results: name.starts_with_any(&["llama"]),
        content_beside_tool_results: !name.starts_with_any(&["llama", "pixtral", "mistral"]),
        ..UNKNOWN
    }
}
