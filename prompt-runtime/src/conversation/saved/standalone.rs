//! The saved format of a turn and of a completion outside a conversation. It follows the rules and the
//! version of `format`.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::format::{SavedBlock, SavedOrigin, SavedTurn, SavedUsage, VERSION, deserialize_version};
use super::load::{
    LoadResult, load_block, load_hash, load_metadata, load_origin, load_turn, load_usage,
    require_object,
};
use super::save::{
    save_block, save_call, save_hash, save_json, save_origin, save_turn, save_usage,
};
use crate::request::json::RawJson;
use crate::request::message::{AssistantTurn, ProviderMetadata};
use crate::request::response::BlockLayout;
use crate::request::{Completion, Stop, ToolCall, Turn};

#[derive(Serialize, Deserialize)]
#[serde(expecting = "a saved turn")]
struct StandaloneTurn {
    #[serde(deserialize_with = "deserialize_version")]
    version: u32,
    turn: SavedTurn,
    /// The calls of the turn's results.
    calls: Vec<SavedBlock>,
    /// In hexadecimal.
    prompt_fingerprint: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "a saved completion")]
struct SavedCompletion {
    #[serde(deserialize_with = "deserialize_version")]
    version: u32,
    text: String,
    json: Option<String>,
    tool_calls: Vec<SavedBlock>,
    stop: SavedStop,
    usage: SavedUsage,
    raw: String,
    thinking: String,
    model: String,
    id: String,
    reasoning_tokens: u64,
    answer_range: [usize; 2],
    layout: Vec<SavedLayout>,
    origin: Option<SavedOrigin>,
    prompt_fingerprint: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedStop {
    End,
    ToolUse,
    MaxTokens,
    Refusal,
    Other(String),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum SavedLayout {
    Text { length: usize, signature: Option<String>, other: Option<String> },
    Call { signature: Option<String>, other: Option<String> },
    Native(SavedBlock),
    Dependent(String),
}

impl Serialize for Turn {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = StandaloneTurn {
            version: VERSION,
            turn: save_turn(self),
            calls: self
                .tool_results()
                .iter()
                .map(|result| save_call(result.call(), &ProviderMetadata::EMPTY))
                .collect(),
            prompt_fingerprint: self
                .as_assistant()
                .and_then(|turn| turn.prompt_fingerprint)
                .map(save_hash),
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Turn {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        load_standalone_turn(StandaloneTurn::deserialize(deserializer)?)
            .map_err(|error| de::Error::custom(format_args!("the saved turn is corrupt: {error}")))
    }
}

fn load_standalone_turn(saved: StandaloneTurn) -> LoadResult<Turn> {
    let call_turn = load_turn(SavedTurn::Assistant { origin: None, blocks: saved.calls }, &[])?;
    let turn = load_turn(saved.turn, &[call_turn])?;
    let prompt_fingerprint = load_fingerprint(saved.prompt_fingerprint)?;
    Ok(match turn.as_assistant() {
        Some(assistant) => AssistantTurn { prompt_fingerprint, ..assistant.clone() }.into(),
        None => turn,
    })
}

impl Serialize for Completion {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = SavedCompletion {
            version: VERSION,
            text: self.text.clone(),
            json: self.json.clone().map(|json| RawJson::from_value(json).to_string()),
            tool_calls: self
                .tool_calls
                .iter()
                .map(|call| save_call(call, &ProviderMetadata::EMPTY))
                .collect(),
            stop: match &self.stop {
                Stop::End => SavedStop::End,
                Stop::ToolUse => SavedStop::ToolUse,
                Stop::MaxTokens => SavedStop::MaxTokens,
                Stop::Refusal => SavedStop::Refusal,
                Stop::Other(reason) => SavedStop::Other(reason.clone()),
            },
            usage: save_usage(self.usage),
            raw: self.raw.clone(),
            thinking: self.thinking.clone(),
            model: self.model.clone(),
            id: self.id.clone(),
            reasoning_tokens: self.reasoning_tokens,
            answer_range: [self.answer_range.start, self.answer_range.end],
            layout: self.layout.iter().map(save_layout).collect(),
            origin: self.origin.as_ref().map(save_origin),
            prompt_fingerprint: self.prompt_fingerprint.map(save_hash),
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Completion {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        load_completion(SavedCompletion::deserialize(deserializer)?).map_err(|error| {
            de::Error::custom(format_args!("the saved completion is corrupt: {error}"))
        })
    }
}

fn load_completion(saved: SavedCompletion) -> LoadResult<Completion> {
    let json = saved.json.map(|json| serde_json::from_str(&json)).transpose();
    let [answer_start, answer_end] = saved.answer_range;
    Ok(Completion {
        text: saved.text,
        json: json.map_err(|cause| format!("`json` is not JSON: {cause}"))?,
        tool_calls: saved.tool_calls.into_iter().map(load_call).collect::<LoadResult<_>>()?,
        stop: match saved.stop {
            SavedStop::End => Stop::End,
            SavedStop::ToolUse => Stop::ToolUse,
            SavedStop::MaxTokens => Stop::MaxTokens,
            SavedStop::Refusal => Stop::Refusal,
            SavedStop::Other(reason) => Stop::Other(reason),
        },
        usage: load_usage(saved.usage),
        raw: saved.raw,
        thinking: saved.thinking,
        model: saved.model,
        id: saved.id,
        reasoning_tokens: saved.reasoning_tokens,
        answer_range: answer_start..answer_end,
        layout: saved.layout.into_iter().map(load_layout).collect::<LoadResult<_>>()?,
        origin: saved.origin.map(|origin| load_origin(origin, None)),
        prompt_fingerprint: load_fingerprint(saved.prompt_fingerprint)?,
        unsaved: Default::default(),
    })
}

fn load_call(block: SavedBlock) -> LoadResult<ToolCall> {
    let block = load_block(block)?;
    Ok(block.call().ok_or("an element of `tool_calls` is not a call")?.call.clone())
}

fn save_layout(entry: &BlockLayout) -> SavedLayout {
    match entry {
        BlockLayout::Text(length, ProviderMetadata { signature, other }) => SavedLayout::Text {
            length: *length,
            signature: save_json(signature),
            other: save_json(other),
        },
        BlockLayout::Call(ProviderMetadata { signature, other }) => {
            SavedLayout::Call { signature: save_json(signature), other: save_json(other) }
        }
        BlockLayout::Native(block) => SavedLayout::Native(save_block(block)),
        BlockLayout::Dependent(json) => SavedLayout::Dependent(json.to_string()),
    }
}

fn load_layout(entry: SavedLayout) -> LoadResult<BlockLayout> {
    Ok(match entry {
        SavedLayout::Text { length, signature, other } => {
            BlockLayout::Text(length, load_metadata(signature, other)?)
        }
        SavedLayout::Call { signature, other } => {
            BlockLayout::Call(load_metadata(signature, other)?)
        }
        SavedLayout::Native(block) => BlockLayout::Native(load_block(block)?),
        SavedLayout::Dependent(json) => BlockLayout::Dependent(require_object(json)?),
    })
}

fn load_fingerprint(digits: Option<String>) -> LoadResult<Option<u64>> {
    digits.map(|digits| load_hash("prompt_fingerprint", &digits)).transpose()
}
