//! Deserializes and validates the saved format.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use serde::{Deserialize, Deserializer, de};

use super::format::{
    Saved, SavedApi, SavedBlock, SavedBreak, SavedBreakKind, SavedHistory, SavedOrigin, SavedPart,
    SavedPrompt, SavedResult, SavedSection, SavedSize, SavedState, SavedTool, SavedTurn,
    SavedUpdate, SavedUsage,
};
use super::versioned::deserialize_saved;
use crate::conversation::cache_break::{BreakKind, CacheBreak};
use crate::conversation::call_index::CallIndex;
use crate::conversation::state::{Conversation, Measurements, ReportedSize};
use crate::conversation::tool_state::ToolState;
use crate::render::rendered::Rendered;
use crate::request::api_id::Api;
use crate::request::json::{self, JsonString, RawJson};
use crate::request::message::{
    AssistantBlock, AssistantTurn, ContentPart, Media, NativeItem, ProviderMetadata, ResultList,
    StoredCall, ToolChange, TurnUpdate, UserTurn,
};
use crate::request::model_id::ModelId;
use crate::request::schema::{SchemaSource, ToolSchema};
use crate::request::tool::{FunctionTool, ToolKind};
use crate::request::{Capabilities, Tool, ToolCall, ToolResult, Turn, Usage};
use crate::tracker::context::ContextState;
use crate::tracker::prompt_tracker::PromptTracker;
use crate::tracker::sections::SectionDigest;
use crate::tracker::system::SystemState;

/// Validates every invariant that a body relies on, so a corrupt file fails here and not at the
/// provider.
impl<'de> Deserialize<'de> for Conversation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        load(deserialize_saved(deserializer)?).map_err(corrupt_error)
    }
}

impl<'de> Deserialize<'de> for SavedHistory {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct HistoryVisitor;

        impl<'de> de::Visitor<'de> for HistoryVisitor {
            type Value = SavedHistory;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a list of turns")
            }

            fn visit_seq<A: de::SeqAccess<'de>>(
                self,
                mut saved: A,
            ) -> Result<SavedHistory, A::Error> {
                let mut turns = Vec::new();
                while let Some(turn) = saved.next_element()? {
                    let add_location =
                        |error| corrupt_error(format!("in `turns[{}]`, {error}", turns.len()));
                    turns.push(load_next_turn(turn, &turns).map_err(add_location)?);
                }
                Ok(SavedHistory(turns))
            }
        }

        deserializer.deserialize_seq(HistoryVisitor)
    }
}

fn corrupt_error<E: de::Error>(error: String) -> E {
    E::custom(format_args!("the saved conversation is corrupt: {error}"))
}

/// The error describes the invalid data.
pub(super) type LoadResult<T> = Result<T, String>;

fn load(saved: Saved) -> LoadResult<Conversation> {
    let Saved { prefix, session, template_fingerprint, turns: SavedHistory(turns), .. } = saved;
    let initial_prompt = load_prompt(SavedPrompt { prefix, session, template_fingerprint })?;
    if saved.paused && turns.last().and_then(Turn::as_assistant).is_none() {
        return Err("it is paused, but the last turn is not an assistant turn".into());
    }
    let saved_open_context = turns.last().and_then(Turn::context);
    let mut conversation = Conversation {
        tracker: PromptTracker {
            system: SystemState::new(&initial_prompt),
            context: ContextState::restore(&saved.context, &saved.context_tags),
        },
        tools: ToolState::new(load_all(saved.tools, load_tool)?.into()),
        latest_calls: CallIndex::for_history(&turns).map_err(|error| error.to_string())?,
        is_paused: saved.paused,
        is_cached: turns.len() > 1,
        turns,
        usage: load_usage(saved.usage),
        breaks: saved.breaks.into_iter().map(load_break).collect(),
        measurements: Measurements::default(),
    };
    if let Some(state) = saved.state {
        load_state(state, &mut conversation)?;
    }
    // Version 1 allows unescaped tool results and untagged contexts. The open turn can still change.
    conversation.recompute_sent_state();
    // Version 1 has no stubs, and its open turn may have been sent.
    if let Some(context) = saved_open_context
        && conversation.tracker.context.current.as_deref() == Some(&context)
    {
        let (open_turn, _) = conversation.ensure_open_turn();
        open_turn.context = Some(ContentPart::Text(JsonString::new(&context)));
    }
    Ok(conversation)
}

fn load_state(state: SavedState, conversation: &mut Conversation) -> LoadResult<()> {
    conversation.is_cached = state.is_cached;
    if let Some(prompt) = state.prompt {
        conversation.tracker.system.current = load_prompt(prompt)?;
    }
    if let Some(tools) = state.tools {
        conversation.tools.current = load_all(tools, load_tool)?.into();
    }
    if let Some(SavedSize { turn_count, tokens }) = state.reported_size {
        if turn_count > conversation.turns.len() {
            return Err("`reported_size.turn_count` exceeds the number of turns".into());
        }
        conversation.measurements.reported_size = Some(ReportedSize { turn_count, tokens });
    }
    Ok(())
}

fn load_prompt(saved: SavedPrompt) -> LoadResult<Rendered> {
    let fingerprint = load_hash("template_fingerprint", &saved.template_fingerprint)?;
    let mut prompt = Rendered::from_parts(saved.prefix, saved.session, "");
    prompt.template_fingerprint = Some(fingerprint);
    Ok(prompt)
}

pub(super) fn load_hash(field_name: &str, digits: &str) -> LoadResult<u64> {
    u64::from_str_radix(digits, 16).map_err(|_| format!("`{field_name}` is not hexadecimal"))
}

fn load_update(saved: SavedUpdate) -> LoadResult<Option<Box<TurnUpdate>>> {
    let load_section = |SavedSection { label, level, hash }| {
        Ok(SectionDigest { label, level, hash: load_hash("hash", &hash)? })
    };
    let tools = match saved.tools {
        Some(change) => Some(ToolChange {
            added: load_all(change.added, load_tool)?,
            removed: change.removed,
            notice: require_non_blank(change.notice)?,
        }),
        None => None,
    };
    let prompt = match saved.prompt {
        Some(change) => {
            Some((require_non_blank(change.text)?, load_all(change.sections, load_section)?.into()))
        }
        None => None,
    };
    Ok(TurnUpdate::new(tools, prompt, load_all(saved.messages, require_non_blank)?))
}

pub(super) fn load_usage(usage: SavedUsage) -> Usage {
    let SavedUsage { input, cache_read, cache_write, output } = usage;
    Usage { input, cache_read, cache_write, output }
}

fn load_tool(tool: SavedTool) -> LoadResult<Tool> {
    let (SavedTool::Function { name, schema: json, .. }
    | SavedTool::StrictFunction { name, schema: json, .. }
    | SavedTool::Raw { name, definition: json }) = &tool;
    // Unlike `Value`, `IgnoredAny` has no depth limit.
    serde_json::from_str::<de::IgnoredAny>(json)
        .map_err(|cause| format!("tool `{name}` is not JSON: {cause}"))?;
    let load_function = |description, schema: String, source, is_strict| {
        let parsed = serde_json::from_str(&schema).ok();
        let schema = Arc::new(ToolSchema::new(schema.into(), parsed));
        ToolKind::Function(FunctionTool { description, schema, source, is_strict })
    };
    Ok(match tool {
        SavedTool::Function { name, description, schema } => {
            Tool::from_kind(name, load_function(description, schema, SchemaSource::RawJson, false))
        }
        SavedTool::StrictFunction { name, description, schema, is_rust_type } => {
            let source = if is_rust_type { SchemaSource::RustType } else { SchemaSource::RawJson };
            Tool::from_kind(name, load_function(description, schema, source, true))
        }
        SavedTool::Raw { name, definition } => {
            Tool::from_kind(name, ToolKind::Raw(definition.into()))
        }
    })
}

/// Loads a turn of a conversation, which must be valid after the `earlier` ones.
fn load_next_turn(turn: SavedTurn, earlier: &[Turn]) -> LoadResult<Turn> {
    // Only the final user turn may leave calls pending.
    let is_complete =
        |call_turn: &Turn, results: &[ToolResult]| call_turn.tool_calls().count() == results.len();
    let has_unresolved_call = match (earlier, &turn) {
        ([.., call_turn, result_turn], _)
            if !is_complete(call_turn, result_turn.tool_results()) =>
        {
            true
        }
        ([.., call_turn], SavedTurn::Assistant { .. }) => !is_complete(call_turn, &[]),
        _ => false,
    };
    if has_unresolved_call {
        return Err("an earlier call has no result".into());
    }
    let turn = load_turn(turn, earlier)?;
    match turn.as_user() {
        Some(user)
            if user.results.is_empty()
                && user.content.is_empty()
                && user.iter_system_messages().next().is_none() =>
        {
            Err("a user turn is empty".into())
        }
        Some(_) => Ok(turn),
        None if earlier.is_empty() => Err("the first turn is an assistant turn".into()),
        None => CallIndex::new(&turn).map(|_| turn).map_err(|error| error.to_string()),
    }
}

/// The last of the `earlier` turns contains the calls of the results in `turn`.
pub(super) fn load_turn(turn: SavedTurn, earlier: &[Turn]) -> LoadResult<Turn> {
    let load_user = |results, context: Option<JsonString>, content| {
        LoadResult::Ok(UserTurn {
            results: load_results(results, earlier.last())?,
            context: context.map(require_non_blank).transpose()?.map(ContentPart::Text),
            content: load_parts(content)?,
            ..UserTurn::default()
        })
    };
    match turn {
        SavedTurn::User { results, context, content } => {
            let has_separate_context = context.is_some() && !results.is_empty();
            Ok(UserTurn { has_separate_context, ..load_user(results, context, content)? }.into())
        }
        SavedTurn::ResultsWithContext { results, context, content } => {
            Ok(load_user(results, Some(context), content)?.into())
        }
        SavedTurn::UserWithUpdate { results, context, update, content } => {
            let update = load_update(update)?;
            Ok(UserTurn { update, ..load_user(results, context, content)? }.into())
        }
        SavedTurn::Assistant { origin, blocks } => {
            let previous_origin =
                earlier.iter().rev().take(2).find_map(|turn| turn.as_assistant()?.origin.as_ref());
            let origin = origin.map(|origin| load_origin(origin, previous_origin));
            Ok(AssistantTurn {
                origin,
                prompt_fingerprint: None,
                blocks: load_all(blocks, load_block)?,
            }
            .into())
        }
    }
}

/// Reuses `previous` if it is equal, which avoids a lookup in the capability table.
pub(super) fn load_origin(origin: SavedOrigin, previous: Option<&ModelId>) -> ModelId {
    let api = load_api(origin.api);
    let previous =
        previous.filter(|previous| previous.api == api && *previous.model == origin.model);
    previous.cloned().unwrap_or_else(|| {
        ModelId::new(api, &origin.model, &Capabilities::for_model(&origin.model))
    })
}

fn load_results(saved: Vec<SavedResult>, before: Option<&Turn>) -> LoadResult<ResultList> {
    let calls = before.and_then(Turn::as_assistant).into_iter().flat_map(AssistantTurn::calls);
    let mut calls = calls.enumerate();
    let mut results = ResultList::from(Vec::with_capacity(saved.len()));
    for SavedResult { id, is_error, content } in saved {
        let Some((call_index, call)) = calls.find(|(_, call)| call.call.id == id) else {
            return Err(format!("result `{id}` has no call, or is out of order"));
        };
        let result = ToolResult { call: call.clone(), content: load_parts(content)?, is_error };
        results.insert(call_index, result);
    }
    Ok(results)
}

/// Unlike `collect`, it leaves no spare capacity in a long-lived history.
fn load_all<S, T>(saved: Vec<S>, mut load: impl FnMut(S) -> LoadResult<T>) -> LoadResult<Vec<T>> {
    let mut loaded = Vec::with_capacity(saved.len());
    for item in saved {
        loaded.push(load(item)?);
    }
    Ok(loaded)
}

fn load_parts(parts: Vec<SavedPart>) -> LoadResult<Vec<ContentPart>> {
    load_all(parts, |part| match part {
        SavedPart::Text(text) => require_non_blank(text).map(ContentPart::Text),
        SavedPart::Verbatim(text) => require_non_blank(text).map(ContentPart::Verbatim),
        SavedPart::Image { media_type, base64 } => {
            load_media("an image", media_type, base64).map(ContentPart::Image)
        }
        SavedPart::Document { media_type, base64 } => {
            load_media("a document", media_type, base64).map(ContentPart::Document)
        }
        SavedPart::ImageUrl(url) => Ok(ContentPart::ImageUrl(url)),
        SavedPart::Raw(json) => match serde_json::from_str::<de::IgnoredAny>(&json) {
            Ok(_) => Ok(ContentPart::Raw(json.into())),
            Err(cause) => Err(format!("a raw part is not JSON: {cause}")),
        },
    })
}

fn load_media(description: &str, media_type: String, base64: JsonString) -> LoadResult<Arc<Media>> {
    match base64_simd::STANDARD.check(base64.escaped()) {
        Ok(()) => Ok(Arc::new(Media { media_type, base64 })),
        Err(_) => Err(format!("{description} is not base64")),
    }
}

pub(super) fn load_metadata(
    signature: Option<String>,
    other: Option<String>,
) -> LoadResult<ProviderMetadata> {
    Ok(ProviderMetadata {
        signature: signature.map(require_object).transpose()?,
        other: other.map(require_object).transpose()?,
    })
}

pub(super) fn load_block(block: SavedBlock) -> LoadResult<AssistantBlock> {
    Ok(match block {
        SavedBlock::Text { text, signature, other } => {
            AssistantBlock::Text(require_non_blank(text)?, load_metadata(signature, other)?)
        }
        SavedBlock::Call { id, name, arguments, api, signature, other } => AssistantBlock::Call(
            StoredCall::new(ToolCall {
                id,
                name,
                arguments,
                api: api.map(load_api),
                native_item: None,
            }),
            load_metadata(signature, other)?,
        ),
        SavedBlock::NativeCall { id, name, arguments, item, signature } => {
            let native_item = Some(NativeItem::new(require_object(item)?));
            let call =
                ToolCall { id, name, arguments, api: Some(Api::OpenaiResponses), native_item };
            AssistantBlock::Call(StoredCall::new(call), load_metadata(signature, None)?)
        }
        SavedBlock::Thinking(json) => AssistantBlock::Thinking(require_object(json)?),
        SavedBlock::Opaque(json) => AssistantBlock::Opaque(require_object(json)?),
    })
}

fn require_non_blank(text: JsonString) -> LoadResult<JsonString> {
    if text.is_blank() { Err("a text part is blank".into()) } else { Ok(text) }
}

pub(super) fn require_object(json: String) -> LoadResult<RawJson> {
    if json::is_object(&json) {
        Ok(json.trim().to_string().into())
    } else {
        Err("a provider's block is not a JSON object".into())
    }
}

fn load_api(api: SavedApi) -> Api {
    match api {
        SavedApi::Anthropic => Api::Anthropic,
        SavedApi::OpenaiChat => Api::OpenaiChat,
        SavedApi::OpenaiResponses => Api::OpenaiResponses,
        SavedApi::Gemini => Api::Gemini,
        SavedApi::Bedrock => Api::Bedrock,
        SavedApi::Local => Api::Local,
    }
}

fn load_break(record: SavedBreak) -> CacheBreak {
    let kind = match record.kind {
        SavedBreakKind::Restart => BreakKind::Restart,
        SavedBreakKind::Tools => BreakKind::Tools,
        SavedBreakKind::Compact => BreakKind::Compact,
        SavedBreakKind::ToolResults => BreakKind::ToolResults,
    };
    CacheBreak { kind, reason: record.reason, turns: record.turns }
}
