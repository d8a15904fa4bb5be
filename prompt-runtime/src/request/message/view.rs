//! Reads the parts of a turn back.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::block::AssistantBlock;
use super::call::{ToolCall, ToolResult};
use super::content::ContentPart;
use super::turn::{Turn, TurnKind};
use crate::request::redact::ByteCount;

/// A copy of one part of a [`Turn`] or a [`ToolResult`].
///
/// ```
/// use prompt_runtime::{Part, PartView, Turn};
///
/// let turn = Turn::user([Part::text("Read this."), Part::image_url("https://example.com/a.png")]);
/// assert_eq!(turn.parts()[1], PartView::ImageUrl("https://example.com/a.png".into()));
/// ```
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum PartView {
    /// Text from the user, a tool or the model.
    Text(String),
    /// The text of a [`Part::verbatim`](crate::Part::verbatim).
    Verbatim(String),
    /// An image.
    Image {
        /// Its media type, such as `image/png`.
        media_type: String,
        /// The bytes of its file.
        bytes: Vec<u8>,
    },
    /// The URL of an image.
    ImageUrl(String),
    /// A document.
    Document {
        /// Its media type, such as `application/pdf`.
        media_type: String,
        /// The bytes of its file.
        bytes: Vec<u8>,
    },
    /// A call that the model made.
    ToolCall(ToolCall),
    /// The provider's JSON for reasoning, or for a block that is valid only with it.
    Thinking(String),
    /// The JSON of a [`Part::raw`](crate::Part::raw), or of another provider-specific block.
    Raw(String),
}

impl Turn {
    /// What the user or the model wrote, in order. [`context`](Self::context),
    /// [`system_updates`](Self::system_updates) and [`tool_results`](Self::tool_results) return the
    /// rest of a user turn.
    pub fn parts(&self) -> Vec<PartView> {
        match self.kind() {
            TurnKind::User(turn) => turn.content.iter().map(view_part).collect(),
            TurnKind::Assistant(turn) => turn.blocks.iter().map(view_block).collect(),
        }
    }
}

impl ToolResult {
    /// Its content, in order.
    pub fn parts(&self) -> Vec<PartView> {
        self.content.iter().map(view_part).collect()
    }
}

fn view_part(part: &ContentPart) -> PartView {
    match part {
        ContentPart::Text(text) => PartView::Text(text.decode()),
        ContentPart::Verbatim(text) => PartView::Verbatim(text.decode()),
        ContentPart::Image(image) => {
            PartView::Image { media_type: image.media_type.clone(), bytes: image.decode() }
        }
        ContentPart::ImageUrl(url) => PartView::ImageUrl(url.decode()),
        ContentPart::Document(document) => {
            PartView::Document { media_type: document.media_type.clone(), bytes: document.decode() }
        }
        ContentPart::Raw(json) => PartView::Raw(json.to_string()),
    }
}

fn view_block(block: &AssistantBlock) -> PartView {
    match block {
        AssistantBlock::Text(text, _) => PartView::Text(text.decode()),
        AssistantBlock::Call(call, _) => PartView::ToolCall(call.call.clone()),
        AssistantBlock::Thinking(json) => PartView::Thinking(json.to_string()),
        AssistantBlock::Opaque(json) => PartView::Raw(json.to_string()),
    }
}

/// Prints sizes and names only.
impl fmt::Debug for PartView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, length) = match self {
            Self::Text(text) => ("Text", text.len()),
            Self::Verbatim(text) => ("Verbatim", text.len()),
            Self::Image { bytes, .. } => ("Image", bytes.len()),
            Self::ImageUrl(url) => ("ImageUrl", url.len()),
            Self::Document { bytes, .. } => ("Document", bytes.len()),
            Self::ToolCall(call) => return call.fmt(f),
            Self::Thinking(json) => ("Thinking", json.len()),
            Self::Raw(json) => ("Raw", json.len()),
        };
        f.debug_tuple(name).field(&ByteCount(length)).finish()
    }
}
