//! The saved format. It has its own types, so that changing a public type cannot change it.
//!
//! Binary serde formats identify fields and variants by position, and some text formats write type
//! names, so both are fixed: append new variants. JSON that must keep its bytes is saved as a string.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::request::Turn;
use crate::request::json::JsonString;

pub(super) const VERSION: u32 = 2;

/// Unknown fields are allowed here, so that a newer file fails on `version` wherever that field
/// appears.
#[derive(Serialize, Deserialize)]
#[serde(expecting = "a saved conversation")]
pub(super) struct Saved {
    #[serde(deserialize_with = "deserialize_version")]
    pub(super) version: u32,
    pub(super) prefix: String,
    pub(super) session: String,
    /// In hexadecimal, because many JSON readers round a 64-bit number.
    pub(super) template_fingerprint: String,
    pub(super) context: String,
    pub(super) context_tags: Vec<String>,
    pub(super) tools: Vec<SavedTool>,
    pub(super) turns: SavedHistory,
    pub(super) paused: bool,
    pub(super) usage: SavedUsage,
    pub(super) breaks: Vec<SavedBreak>,
    /// Since version 2. `versioned` lists the fields too.
    pub(super) state: Option<SavedState>,
}

/// What the history does not determine. `prefix`, `session` and `tools` above are those of the request.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedState {
    pub(super) is_cached: bool,
    /// The current prompt, if it is not the request's.
    pub(super) prompt: Option<SavedPrompt>,
    /// The current tools, if they are not the request's.
    pub(super) tools: Option<Vec<SavedTool>>,
    pub(super) reported_size: Option<SavedSize>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedPrompt {
    pub(super) prefix: String,
    pub(super) session: String,
    pub(super) template_fingerprint: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedSize {
    pub(super) turn_count: usize,
    pub(super) tokens: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedUpdate {
    pub(super) tools: Option<SavedToolChange>,
    pub(super) prompt: Option<SavedPromptChange>,
    pub(super) messages: Vec<JsonString>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedToolChange {
    pub(super) added: Vec<SavedTool>,
    pub(super) removed: Vec<String>,
    pub(super) notice: JsonString,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedPromptChange {
    pub(super) text: JsonString,
    /// The prompt after the change.
    pub(super) sections: Vec<SavedSection>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedSection {
    pub(super) label: String,
    pub(super) level: u8,
    /// In hexadecimal.
    pub(super) hash: String,
}

/// A list of [`SavedTurn`]s, converted one at a time so that a long history is never in memory
/// twice.
pub(super) struct SavedHistory(pub(super) Vec<Turn>);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum SavedTool {
    Function {
        name: String,
        description: Option<JsonString>,
        schema: String,
    },
    Raw {
        name: String,
        definition: String,
    },
    // Since version 2.
    StrictFunction {
        name: String,
        description: Option<JsonString>,
        schema: String,
        is_rust_type: bool,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum SavedTurn {
    User {
        results: Vec<SavedResult>,
        context: Option<JsonString>,
        content: Vec<SavedPart>,
    },
    Assistant {
        origin: Option<SavedOrigin>,
        blocks: Vec<SavedBlock>,
    },
    /// Since version 2: a user turn whose context is appended to its last result. In a `User` turn,
    /// the context follows the results.
    ResultsWithContext {
        results: Vec<SavedResult>,
        context: JsonString,
        content: Vec<SavedPart>,
    },
    /// Since version 2: a user turn with an update. Any context is appended to its last result.
    UserWithUpdate {
        results: Vec<SavedResult>,
        context: Option<JsonString>,
        update: SavedUpdate,
        content: Vec<SavedPart>,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedOrigin {
    #[serde(rename = "wire")]
    pub(super) api: SavedApi,
    pub(super) model: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedResult {
    pub(super) id: String,
    pub(super) is_error: bool,
    pub(super) content: Vec<SavedPart>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "SavedPiece", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum SavedPart {
    Text(JsonString),
    Image { media_type: String, base64: JsonString },
    Raw(String),
    // Since version 2.
    Verbatim(JsonString),
    ImageUrl(JsonString),
    Document { media_type: String, base64: JsonString },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum SavedBlock {
    Text {
        text: JsonString,
        signature: Option<String>,
        other: Option<String>,
    },
    Call {
        id: String,
        name: String,
        arguments: String,
        #[serde(rename = "wire")]
        api: Option<SavedApi>,
        signature: Option<String>,
        other: Option<String>,
    },
    Thinking(String),
    Opaque(String),
    // Since version 2.
    NativeCall {
        id: String,
        name: String,
        arguments: String,
        item: String,
        signature: Option<String>,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Wire", rename_all = "snake_case")]
pub(super) enum SavedApi {
    Anthropic,
    OpenaiChat,
    OpenaiResponses,
    Gemini,
    Bedrock,
    Local,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Usage")]
pub(super) struct SavedUsage {
    pub(super) input: u64,
    pub(super) cache_read: u64,
    pub(super) cache_write: u64,
    pub(super) output: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "CacheBreak", deny_unknown_fields)]
pub(super) struct SavedBreak {
    pub(super) kind: SavedBreakKind,
    pub(super) reason: String,
    pub(super) turns: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "BreakKind", rename_all = "snake_case")]
pub(super) enum SavedBreakKind {
    Restart,
    Tools,
    Compact,
    // Since version 2.
    ToolResults,
}

pub(super) fn deserialize_version<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        version @ 1..=VERSION => Ok(version),
        0 => Err(de::Error::custom(
            "the saved conversation is corrupt: there is no format version 0",
        )),
        newer => Err(de::Error::custom(format_args!(
            "upgrade prompt-runtime to load this conversation: this release reads format versions up to \
             {VERSION}, but found version {newer}"
        ))),
    }
}
