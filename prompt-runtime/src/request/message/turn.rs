//! One turn of a history.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use super::block::{AssistantBlock, ProviderMetadata};
use super::call::{StoredCall, ToolCall, ToolResult};
use super::content::{Content, ContentPart, join_text_parts};
use super::result_list::ResultList;
use super::update::{ToolChange, TurnUpdate};
use crate::request::json::JsonString;
use crate::request::model_id::ModelId;
use crate::request::tool::Tool;

/// The author of a [`Turn`].
///
/// ```
/// use prompt_runtime::{Role, Turn};
///
/// assert_eq!(Turn::assistant("It left today.").role(), Role::Assistant);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// The user, or the program when it sends a tool result.
    User,
    /// The model.
    Assistant,
}

/// One turn of a history. Its text is escaped once, and a clone shares it.
///
/// `Turn::from(&completion)` creates one from a response, including its calls and thinking. It is a
/// serde type, in the versioned format of a saved [`Conversation`](crate::Conversation).
///
/// ```
/// use prompt_runtime::{Completion, Request, Turn};
///
/// let response = Completion::new("Let me look.").tool_call("call_1", "find_parcel", r#"{"number":12}"#);
/// let request = Request::default()
///     .turn(Turn::user("Where is 12?"))
///     .turn(&response)
///     .turn(Turn::tool_result(&response.tool_calls[0], "In the van."));
/// assert_eq!(request.messages[1].text(), "Let me look.");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn(Arc<TurnKind>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum TurnKind {
    User(UserTurn),
    Assistant(AssistantTurn),
}

/// The fields are sent in this order, except that an update follows the turn as a system message.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct UserTurn {
    pub(crate) results: ResultList,
    /// Always text.
    pub(crate) context: Option<ContentPart>,
    pub(crate) update: Option<Box<TurnUpdate>>,
    pub(crate) content: Vec<ContentPart>,
    /// The model saw the context as a block after the results, as in saved format 1. Moving it into
    /// the last result would invalidate the cache and the later thinking.
    pub(crate) has_separate_context: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct AssistantTurn {
    /// `None` for a turn that no provider generated.
    pub(crate) origin: Option<ModelId>,
    /// The system prompt and tools to which the thinking is bound, if the model binds it.
    pub(crate) prompt_fingerprint: Option<u64>,
    pub(crate) blocks: Vec<AssistantBlock>,
}

impl UserTurn {
    /// Everything after the results.
    #[inline]
    pub(crate) fn parts(&self) -> impl Iterator<Item = &ContentPart> {
        self.context.iter().chain(self.get_update_texts()).chain(&self.content)
    }

    #[inline]
    fn get_update_texts(&self) -> &[ContentPart] {
        self.update.as_ref().map_or(&[], |update| update.get_texts(true))
    }

    /// The texts of `append_system_message`.
    pub(crate) fn iter_system_messages(&self) -> impl Iterator<Item = &JsonString> {
        self.update.iter().flat_map(|update| update.iter_messages())
    }
}

impl AssistantTurn {
    pub(crate) fn calls(&self) -> impl Iterator<Item = &Arc<StoredCall>> {
        self.blocks.iter().filter_map(AssistantBlock::call)
    }
}

impl Turn {
    /// Creates a user turn.
    pub fn user(content: impl Into<Content>) -> Self {
        UserTurn { content: content.into().0, ..UserTurn::default() }.into()
    }

    /// Creates an assistant turn.
    pub fn assistant(text: impl AsRef<str>) -> Self {
        let text = JsonString::from_non_blank(text.as_ref());
        let blocks = text.map_or_else(Vec::new, |text| {
            vec![AssistantBlock::Text(text, ProviderMetadata::EMPTY)]
        });
        AssistantTurn { origin: None, prompt_fingerprint: None, blocks }.into()
    }

    /// Creates a turn with the result of `call`, which must be in the preceding turn.
    pub fn tool_result(call: &ToolCall, content: impl Into<Content>) -> Self {
        Self::from_result(call, content.into(), false)
    }

    /// Like [`tool_result`](Self::tool_result), for a tool that failed.
    pub fn tool_error(call: &ToolCall, content: impl Into<Content>) -> Self {
        Self::from_result(call, content.into(), true)
    }

    fn from_result(call: &ToolCall, content: Content, is_error: bool) -> Self {
        let result =
            ToolResult { call: StoredCall::new(call.clone()), content: content.0, is_error };
        UserTurn { results: vec![result].into(), ..UserTurn::default() }.into()
    }

    /// The turn's author.
    pub fn role(&self) -> Role {
        match self.kind() {
            TurnKind::User(_) => Role::User,
            TurnKind::Assistant(_) => Role::Assistant,
        }
    }

    /// What the user or the model wrote, without context, tool results or thinking.
    pub fn text(&self) -> String {
        match self.kind() {
            TurnKind::User(turn) => join_text_parts(&turn.content),
            TurnKind::Assistant(turn) => {
                let texts = turn.blocks.iter().filter_map(|block| match block {
                    AssistantBlock::Text(text, _) => Some(text.decode()),
                    _ => None,
                });
                texts.collect()
            }
        }
    }

    /// The context that a [`Conversation`](crate::Conversation) put in this turn, with any stubs.
    pub fn context(&self) -> Option<String> {
        Some(self.as_user()?.context.as_ref()?.text()?.decode())
    }

    /// The `<system_update>` elements that a [`Conversation`](crate::Conversation) put in this turn:
    /// changes to the tools and the prompt, and system messages.
    pub fn system_updates(&self) -> Option<String> {
        Some(join_text_parts(self.as_user()?.update.as_ref()?.get_texts(true)))
    }

    /// The tools that [`update_tools`](crate::Conversation::update_tools) added or redefined in this
    /// turn.
    pub fn added_tools(&self) -> &[Tool] {
        self.get_tool_change().map_or(&[], |change| &change.added)
    }

    /// The names of the tools that [`update_tools`](crate::Conversation::update_tools) removed in this
    /// turn.
    pub fn removed_tools(&self) -> &[String] {
        self.get_tool_change().map_or(&[], |change| &change.removed)
    }

    #[inline]
    pub(crate) fn has_update(&self) -> bool {
        self.as_user().is_some_and(|turn| turn.update.is_some())
    }

    #[inline]
    pub(crate) fn get_tool_change(&self) -> Option<&ToolChange> {
        self.as_user()?.update.as_ref()?.get_tool_change()
    }

    /// The calls that the model made in this turn.
    pub fn tool_calls(&self) -> impl Iterator<Item = &ToolCall> {
        self.as_assistant().into_iter().flat_map(AssistantTurn::calls).map(|call| &call.call)
    }

    /// The results in this turn.
    pub fn tool_results(&self) -> &[ToolResult] {
        self.as_user().map_or(&[], |turn| &turn.results)
    }

    #[inline]
    pub(crate) fn kind(&self) -> &TurnKind {
        &self.0
    }

    pub(crate) fn as_user(&self) -> Option<&UserTurn> {
        match self.kind() {
            TurnKind::User(turn) => Some(turn),
            TurnKind::Assistant(_) => None,
        }
    }

    pub(crate) fn as_assistant(&self) -> Option<&AssistantTurn> {
        match self.kind() {
            TurnKind::User(_) => None,
            TurnKind::Assistant(turn) => Some(turn),
        }
    }

    /// Copies on write, so requests and forks that share the turn are unaffected.
    pub(crate) fn as_user_mut(&mut self) -> Option<&mut UserTurn> {
        self.as_user()?;
        match Arc::make_mut(&mut self.0) {
            TurnKind::User(turn) => Some(turn),
            TurnKind::Assistant(_) => None,
        }
    }
}

// These take crate-private types, so they are not part of the public API.
impl From<UserTurn> for Turn {
    fn from(turn: UserTurn) -> Self {
        Self(Arc::new(TurnKind::User(turn)))
    }
}

impl From<AssistantTurn> for Turn {
    fn from(turn: AssistantTurn) -> Self {
        Self(Arc::new(TurnKind::Assistant(turn)))
    }
}
