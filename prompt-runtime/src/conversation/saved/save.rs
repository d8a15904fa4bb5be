//! Serializes the saved format.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde::{Serialize, Serializer};

use super::format::{
    Saved, SavedApi, SavedBlock, SavedBreak, SavedBreakKind, SavedHistory, SavedOrigin, SavedPart,
    SavedPrompt, SavedPromptChange, SavedResult, SavedSection, SavedSize, SavedState, SavedTool,
    SavedToolChange, SavedTurn, SavedUpdate, SavedUsage, VERSION,
};
use crate::conversation::cache_break::{BreakKind, CacheBreak};
use crate::conversation::state::Conversation;
use crate::render::rendered::Rendered;
use crate::request::api_id::Api;
use crate::request::json::RawJson;
use crate::request::message::{
    AssistantBlock, AssistantTurn, ContentPart, ProviderMetadata, TurnKind, TurnUpdate, UserTurn,
};
use crate::request::model_id::ModelId;
use crate::request::schema::SchemaSource;
use crate::request::tool::{FunctionTool, ToolKind};
use crate::request::{Tool, ToolCall, ToolResult, Turn, Usage};
use crate::tracker::sections::SectionDigest;
use crate::tracker::update_tag::UPDATE_TAG;

/// Saves the rendered prompt and the tools too, so that it resumes with the same bytes after a deploy.
impl Serialize for Conversation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let SavedPrompt { prefix, session, template_fingerprint } =
            save_prompt(&self.tracker.system.initial);
        let context = &self.tracker.context;
        let saved = Saved {
            version: VERSION,
            prefix,
            session,
            template_fingerprint,
            context: context.current.as_deref().cloned().unwrap_or_default(),
            context_tags: context.tags.iter().filter(|tag| *tag != UPDATE_TAG).cloned().collect(),
            tools: save_tools(&self.tools.initial),
            turns: SavedHistory(self.turns.clone()),
            paused: self.is_paused,
            usage: save_usage(self.usage),
            breaks: self.breaks.iter().map(save_break).collect(),
            state: Some(save_state(self)),
        };
        saved.serialize(serializer)
    }
}

impl Serialize for SavedHistory {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(save_turn))
    }
}

fn save_prompt(prompt: &Rendered) -> SavedPrompt {
    SavedPrompt {
        prefix: prompt.prefix().into(),
        session: prompt.session().into(),
        template_fingerprint: save_hash(prompt.template_fingerprint()),
    }
}

pub(super) fn save_hash(hash: u64) -> String {
    format!("{hash:016x}")
}

fn save_state(conversation: &Conversation) -> SavedState {
    let system = &conversation.tracker.system;
    let tools = &conversation.tools;
    let reported_size = conversation.measurements.reported_size;
    SavedState {
        is_cached: conversation.is_cached,
        prompt: (system.current != system.initial).then(|| save_prompt(&system.current)),
        tools: (tools.current != tools.initial).then(|| save_tools(&tools.current)),
        reported_size: reported_size
            .map(|size| SavedSize { turn_count: size.turn_count, tokens: size.tokens }),
    }
}

fn save_update(update: &TurnUpdate) -> SavedUpdate {
    let save_section = |section: &SectionDigest| SavedSection {
        label: section.label.clone(),
        level: section.level,
        hash: save_hash(section.hash),
    };
    SavedUpdate {
        tools: update.get_tool_change().map(|change| SavedToolChange {
            added: save_tools(&change.added),
            removed: change.removed.clone(),
            notice: change.notice.clone(),
        }),
        prompt: update.get_prompt_change().map(|(text, sections)| SavedPromptChange {
            text: text.clone(),
            sections: sections.iter().map(save_section).collect(),
        }),
        messages: update.iter_messages().cloned().collect(),
    }
}

fn save_tools(tools: &[Tool]) -> Vec<SavedTool> {
    tools.iter().map(save_tool).collect()
}

fn save_tool(tool: &Tool) -> SavedTool {
    let name = tool.name().into();
    match tool.kind() {
        ToolKind::Function(FunctionTool { description, schema, source, is_strict }) => {
            let description = description.clone();
            let schema = schema.original.to_string();
            let is_rust_type = *source == SchemaSource::RustType;
            match is_strict {
                true => SavedTool::StrictFunction { name, description, schema, is_rust_type },
                false => SavedTool::Function { name, description, schema },
            }
        }
        ToolKind::Raw(definition) => SavedTool::Raw { name, definition: definition.to_string() },
    }
}

pub(super) fn save_usage(usage: Usage) -> SavedUsage {
    let Usage { input, cache_read, cache_write, output } = usage;
    SavedUsage { input, cache_read, cache_write, output }
}

pub(super) fn save_origin(origin: &ModelId) -> SavedOrigin {
    SavedOrigin { api: save_api(origin.api), model: origin.model.to_string() }
}

pub(super) fn save_turn(turn: &Turn) -> SavedTurn {
    let save_result = |result: &ToolResult| SavedResult {
        id: result.call().id.clone(),
        is_error: result.is_error,
        content: result.content.iter().map(save_part).collect(),
    };
    match turn.kind() {
        TurnKind::User(UserTurn { results, context, update, content, has_separate_context }) => {
            let results: Vec<SavedResult> = results.iter().map(save_result).collect();
            let content = content.iter().map(save_part).collect();
            let context = context.as_ref().and_then(ContentPart::text).cloned();
            if let Some(update) = update.as_deref().map(save_update) {
                return SavedTurn::UserWithUpdate { results, context, update, content };
            }
            match context {
                Some(context) if !results.is_empty() && !has_separate_context => {
                    SavedTurn::ResultsWithContext { results, context, content }
                }
                context => SavedTurn::User { results, context, content },
            }
        }
        TurnKind::Assistant(AssistantTurn { origin, blocks, .. }) => SavedTurn::Assistant {
            origin: origin.as_ref().map(save_origin),
            blocks: blocks.iter().map(save_block).collect(),
        },
    }
}

fn save_part(part: &ContentPart) -> SavedPart {
    match part {
        ContentPart::Text(text) => SavedPart::Text(text.clone()),
        ContentPart::Verbatim(text) => SavedPart::Verbatim(text.clone()),
        ContentPart::Image(image) => {
            SavedPart::Image { media_type: image.media_type.clone(), base64: image.base64.clone() }
        }
        ContentPart::ImageUrl(url) => SavedPart::ImageUrl(url.clone()),
        ContentPart::Document(document) => SavedPart::Document {
            media_type: document.media_type.clone(),
            base64: document.base64.clone(),
        },
        ContentPart::Raw(json) => SavedPart::Raw(json.to_string()),
    }
}

pub(super) fn save_json(json: &Option<RawJson>) -> Option<String> {
    json.as_deref().map(String::from)
}

pub(super) fn save_call(call: &ToolCall, metadata: &ProviderMetadata) -> SavedBlock {
    let ToolCall { id, name, arguments, api, native_item } = call.clone();
    let signature = save_json(&metadata.signature);
    match native_item {
        Some(item) => {
            SavedBlock::NativeCall { id, name, arguments, item: item.json.to_string(), signature }
        }
        None => SavedBlock::Call {
            id,
            name,
            arguments,
            api: api.map(save_api),
            signature,
            other: save_json(&metadata.other),
        },
    }
}

pub(super) fn save_block(block: &AssistantBlock) -> SavedBlock {
    match block {
        AssistantBlock::Text(text, metadata) => SavedBlock::Text {
            text: text.clone(),
            signature: save_json(&metadata.signature),
            other: save_json(&metadata.other),
        },
        AssistantBlock::Call(call, metadata) => save_call(&call.call, metadata),
        AssistantBlock::Thinking(json) => SavedBlock::Thinking(json.to_string()),
        AssistantBlock::Opaque(json) => SavedBlock::Opaque(json.to_string()),
    }
}

fn save_api(api: Api) -> SavedApi {
    match api {
        Api::Anthropic => SavedApi::Anthropic,
        Api::OpenaiChat => SavedApi::OpenaiChat,
        Api::OpenaiResponses => SavedApi::OpenaiResponses,
        Api::Gemini => SavedApi::Gemini,
        Api::Bedrock => SavedApi::Bedrock,
        Api::Local => SavedApi::Local,
    }
}

fn save_break(record: &CacheBreak) -> SavedBreak {
    let kind = match record.kind {
        BreakKind::Restart => SavedBreakKind::Restart,
        BreakKind::Tools => SavedBreakKind::Tools,
        BreakKind::Compact => SavedBreakKind::Compact,
        BreakKind::ToolResults => SavedBreakKind::ToolResults,
    };
    SavedBreak { kind, reason: record.reason.clone(), turns: record.turns }
}
