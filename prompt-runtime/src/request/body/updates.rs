//! The form in which an API receives the updates in a history.

use alloc::vec::Vec;

use super::tool_plan::{ToolChangeSupport, ToolOperation};
use super::writer::BodyWriter;
use crate::request::capabilities::Capabilities;
use crate::request::error::Result;
use crate::request::message::ContentPart;

/// What follows one user message. At least one list is not empty.
pub(crate) struct SystemUpdate<'a> {
    pub(crate) operations: Vec<ToolOperation<'a>>,
    /// Always text.
    pub(crate) texts: &'a [ContentPart],
}

/// An API that accepts system messages inside the history has one.
pub(crate) struct UpdateFormat {
    pub(crate) tool_changes: ToolChangeSupport,
    pub(crate) tool_changes_require_beta: bool,
    /// Set if a system message must follow a user message and precede an assistant message. It is the
    /// assistant message to write if the model's response was empty.
    pub(crate) placeholder_response: Option<&'static str>,
    pub(crate) write: fn(&mut BodyWriter<'_>, &SystemUpdate<'_>) -> Result<()>,
}

impl UpdateFormat {
    pub(crate) fn get_tool_support(
        format: Option<&Self>,
        capabilities: &Capabilities,
        is_beta_enabled: bool,
    ) -> ToolChangeSupport {
        let is_usable = |format: &&Self| {
            capabilities.tool_changes_in_history
                && capabilities.system_messages_in_history
                && (is_beta_enabled || !format.tool_changes_require_beta)
        };
        format.filter(is_usable).map_or(ToolChangeSupport::None, |format| format.tool_changes)
    }
}
