//! Serializes request bodies and parses responses, for six provider APIs. Your HTTP client sends them.
//!
//! | Task | Items |
//! |---|---|
//! | Choose an API and its models | [`Provider`], [`ModelTier`], [`Cache`] |
//! | Describe a model | [`Capabilities`], [`ModelFamily`], [`Availability`] |
//! | Build a request | [`Request`], [`Turn`], [`Role`], [`Content`], [`Part`], [`PartView`], [`Schema`], [`ReasoningEffort`] |
//! | Use tools | [`Tool`], [`Tools`], [`ToolChoice`], [`ToolCall`], [`ToolResult`] |
//! | Read a response | [`Completion`], [`Stop`], [`Usage`], [`Decoder`], [`Delta`] |
//! | Diagnose | [`Error`], [`ErrorKind`], [`CacheDiff`], [`CacheDigest`] |
//!
//! Each item is also exported from the crate root.

// Each module imports only from those before it: `redact`, `usage`, `error`, `api_id`, `capabilities`,
// `model_id`, `once_map`, `json`, `schema`, `tool`, `message`, `builder`, `diff`, `digest`,
// `body`, `response`,
// `api`, `decoder`, `provider`, `http_request`.
mod api;
pub(crate) mod api_id;
mod body;
mod builder;
mod capabilities;
mod decoder;
mod diff;
mod digest;
pub(crate) mod error;
mod http_request;
pub(crate) mod json;
pub(crate) mod message;
pub(crate) mod model_id;
mod once_map;
mod provider;
mod redact;
pub(crate) mod response;
pub(crate) mod schema;
pub(crate) mod tool;
mod usage;

pub use body::Cache;
pub use builder::{DEFAULT_MAX_TOKENS, ModelTier, Request};
pub use capabilities::{Availability, Capabilities, ModelFamily, ReasoningEffort};
pub use decoder::Decoder;
pub use diff::CacheDiff;
pub use digest::CacheDigest;
pub use error::{Error, ErrorKind};
pub use message::{Content, Part, PartView, Role, ToolCall, ToolResult, Turn};
pub use provider::Provider;
pub use response::{Completion, Delta, Stop};
pub use schema::Schema;
pub use tool::{Tool, ToolChoice, Tools};
pub use usage::Usage;
