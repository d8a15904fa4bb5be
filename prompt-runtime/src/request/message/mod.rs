//! API-independent types for user, assistant and tool messages.

mod block;
mod call;
mod content;
mod media;
mod result_list;
mod turn;
mod update;
mod view;

pub(crate) use block::{AssistantBlock, ProviderMetadata};
pub(crate) use call::{NativeItem, StoredCall, is_plain_name};
pub use call::{ToolCall, ToolResult};
pub(crate) use content::ContentPart;
pub use content::{Content, Part};
pub(crate) use media::{Media, infer_media_type};
pub(crate) use result_list::ResultList;
pub(crate) use turn::{AssistantTurn, TurnKind, UserTurn};
pub use turn::{Role, Turn};
pub(crate) use update::{ToolChange, TurnUpdate};
pub use view::PartView;
