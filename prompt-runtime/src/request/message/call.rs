//! Tool calls and their results.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use std::sync::OnceLock;

use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use super::content::{ContentPart, join_text_parts};
use crate::request::api_id::Api;
use crate::request::error::{Error, Result};
use crate::request::json::{self, JsonString, Object, RawJson, WriteJson};
use crate::request::redact::ByteCount;

/// The model's request to run a tool.
///
/// ```
/// use prompt_runtime::Completion;
///
/// #[derive(serde::Deserialize)]
/// struct Find {
///     number: u32,
/// }
///
/// let completion = Completion::new("").tool_call("call_1", "find_parcel", r#"{"number":12}"#);
/// assert_eq!(completion.tool_calls[0].parse::<Find>()?.number, 12);
/// # Ok::<(), prompt_runtime::Error>(())
/// ```
#[derive(Clone, Eq)]
pub struct ToolCall {
    /// Identifies this call in its result. It is unique within the response and its request.
    pub id: String,
    /// The tool's name, as the model wrote it.
    pub name: String,
    /// The arguments, as the model wrote them, or `{}` if it wrote none. They may not be JSON.
    pub arguments: String,
    /// The API that generated the id.
    pub(crate) api: Option<Api>,
    /// Set for a call of one of the provider's own tools.
    pub(crate) native_item: Option<Arc<NativeItem>>,
}

/// A Responses item, other than a function call, that the client must answer.
#[derive(PartialEq, Eq)]
pub(crate) struct NativeItem {
    /// Its `type`.
    pub(crate) kind: String,
    pub(crate) json: RawJson,
}

impl NativeItem {
    /// `json` must be an object.
    pub(crate) fn new(json: RawJson) -> Arc<Self> {
        let kind = json::parse::<Object<'_>>(&json).unwrap_or_default().get_text("type");
        Arc::new(Self { kind, json })
    }
}

impl ToolCall {
    pub(crate) fn new(id: String, name: String, arguments: String) -> Self {
        Self { id, name, arguments, api: None, native_item: None }
    }

    /// Deserializes the arguments.
    ///
    /// # Errors
    ///
    /// If they are not JSON or do not match `T`. The message is suitable as the call's error
    /// result.
    pub fn parse<'a, T: Deserialize<'a>>(&'a self) -> Result<T> {
        serde_json::from_str(&self.arguments).map_err(|cause| {
            Error::malformed(format!("the arguments of `{}` are not valid: {cause}", self.name))
        })
    }
}

/// Compares the public fields, so a mock call can equal a parsed one.
impl PartialEq for ToolCall {
    fn eq(&self, other: &Self) -> bool {
        (&self.id, &self.name, &self.arguments) == (&other.id, &other.name, &other.arguments)
    }
}

impl fmt::Debug for ToolCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ToolCall")
            .field("id", &self.id)
            .field("name", &self.name)
            .field("arguments", &ByteCount(self.arguments.len()))
            .finish()
    }
}

/// A call in a history, with its serialized forms cached.
pub(crate) struct StoredCall {
    pub(crate) call: ToolCall,
    /// Replaces arguments that are not a JSON object, which most APIs reject in a request.
    wrapped: Option<String>,
    has_plain_id: bool,
    has_plain_name: bool,
    as_string: OnceLock<JsonString>,
}

impl StoredCall {
    pub(crate) fn new(call: ToolCall) -> Arc<Self> {
        let wrapped = (!json::is_object(&call.arguments))
            .then(|| format!("{}", serde_json::json!({ "invalid_json": call.arguments })));
        let has_plain_id = is_plain_name(&call.id, 40);
        let has_plain_name = is_plain_name(&call.name, 64);
        Arc::new(Self { call, wrapped, has_plain_id, has_plain_name, as_string: OnceLock::new() })
    }

    /// Writes the id as a JSON string, or a hash of it if another API generated it and `api` may
    /// reject it.
    #[inline]
    pub(crate) fn write_id<'o>(&self, out: &'o mut Vec<u8>, api: Api) -> &'o mut Vec<u8> {
        if self.has_plain_id {
            out.write_raw("\"").write_raw(&self.call.id).write_raw("\"")
        } else {
            out.write_string(&self.id_for_api(api))
        }
    }

    pub(crate) fn id_for_api(&self, api: Api) -> Cow<'_, str> {
        let id = &self.call.id;
        if self.has_plain_id || self.call.api == Some(api) {
            Cow::Borrowed(id)
        } else {
            Cow::Owned(format!("call_{:016x}", xxh3_64(id.as_bytes())))
        }
    }

    /// Writes the name as a JSON string. A model can invent a name that is invalid in a request, so
    /// `must_be_plain` replaces its other characters.
    #[inline]
    pub(crate) fn write_name<'o>(
        &self,
        out: &'o mut Vec<u8>,
        must_be_plain: bool,
    ) -> &'o mut Vec<u8> {
        let name = self.name();
        if self.has_plain_name {
            out.write_raw("\"").write_raw(name).write_raw("\"")
        } else if name.is_empty() {
            out.write_string("unnamed")
        } else if must_be_plain {
            let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
            out.write_string(&name[..name.len().min(64)])
        } else {
            out.write_string(name)
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.call.name
    }

    /// The arguments as a JSON object.
    pub(crate) fn arguments_object(&self) -> &str {
        self.wrapped.as_deref().unwrap_or(&self.call.arguments)
    }

    /// The same object inside a JSON string, as OpenAI's APIs require it.
    pub(crate) fn arguments_string(&self) -> &[u8] {
        self.as_string.get_or_init(|| JsonString::new(self.arguments_object())).quoted()
    }
}

impl PartialEq for StoredCall {
    fn eq(&self, other: &Self) -> bool {
        self.call == other.call
    }
}

impl Eq for StoredCall {}

impl fmt::Debug for StoredCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.call.fmt(f)
    }
}

/// Whether `name` is a valid tool name or call id on every API, and has at most `max_length` bytes.
pub(crate) fn is_plain_name(name: &str, max_length: usize) -> bool {
    (1..=max_length).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}

/// The result of a tool call, as stored in a [`Turn`](crate::Turn).
///
/// ```
/// use prompt_runtime::{Completion, Turn};
///
/// let completion = Completion::new("").tool_call("call_1", "find_parcel", "{}");
/// let turn = Turn::tool_error(&completion.tool_calls[0], "Give a number.");
/// let result = &turn.tool_results()[0];
/// assert_eq!((result.call().name.as_str(), result.is_error()), ("find_parcel", true));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolResult {
    pub(crate) call: Arc<StoredCall>,
    pub(crate) content: Vec<ContentPart>,
    pub(crate) is_error: bool,
}

impl ToolResult {
    /// The call that produced this result.
    pub fn call(&self) -> &ToolCall {
        &self.call.call
    }

    /// Its text parts, separated by blank lines.
    pub fn text(&self) -> String {
        join_text_parts(&self.content)
    }

    /// Whether the tool failed.
    pub fn is_error(&self) -> bool {
        self.is_error
    }
}
