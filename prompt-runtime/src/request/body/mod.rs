//! The API-independent part of serializing a request body.

mod breakpoints;
mod cache;
mod history;
mod message;
mod patch;
mod tool_plan;
mod updates;
mod validate;
mod writer;

pub use cache::Cache;
pub(crate) use history::UserMessageFormat;
pub(crate) use message::{ContextPlacement, Message, VisibleBlock, VisibleResult};
pub(crate) use tool_plan::{ToolChangeSupport, ToolOperation, ToolPlan};
pub(crate) use updates::{SystemUpdate, UpdateFormat};
pub(crate) use validate::{Reasoning, SettingLimits};
pub(crate) use writer::{BodyTarget, BodyWriter, SystemText};
