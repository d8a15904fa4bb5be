//! The view of a history that one model receives: its messages, and the blocks that it may see.

use core::ops::Deref;

use super::updates::UpdateFormat;
use crate::request::json::JsonString;
use crate::request::message::{
    AssistantBlock, AssistantTurn, ContentPart, ProviderMetadata, StoredCall, ToolResult, Turn,
    TurnKind, UserTurn,
};
use crate::request::model_id::ModelId;

/// Where a context that follows tool results is sent. A separate block or message is an error on
/// some APIs, and elsewhere it ends the model's reasoning or causes empty responses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ContextPlacement {
    AfterResults,
    /// In the last result, unless the model has seen it after the results.
    PreferLastResult,
    LastResult,
}

/// Filters a history for its recipient.
#[derive(Clone, Copy)]
pub(super) struct HistoryFilter<'a> {
    pub(super) target: &'a ModelId,
    /// The request's, if the target binds thinking to it.
    pub(super) prompt_fingerprint: Option<u64>,
    pub(super) context_placement: ContextPlacement,
    /// The tools to which the thinking of these turns is bound have changed.
    pub(super) has_stale_thinking: bool,
    /// `None` if updates are text in the user's turn.
    pub(super) update_format: Option<&'static UpdateFormat>,
    /// Whether the model learns of a tool change from text.
    pub(super) needs_tool_notice: bool,
}

/// Where the texts of a turn's update are sent. At least one list is empty.
#[derive(Default)]
pub(super) struct UpdateTexts<'a> {
    in_user_message: &'a [ContentPart],
    pub(super) in_system_message: &'a [ContentPart],
}

/// Adjacent turns that form one message. Any turn of the other role among them is empty.
#[derive(Clone, Copy)]
pub(crate) struct Message<'a> {
    pub(super) turns: &'a [Turn],
    /// The index of `turns[0]` in the request.
    pub(super) start_index: usize,
    /// The index of the turn whose update follows this message, and takes its breakpoint.
    pub(super) update_index: Option<usize>,
    pub(super) filter: &'a HistoryFilter<'a>,
}

/// An assistant block, without the data that only another model may receive.
#[derive(Clone, Copy)]
pub(crate) enum VisibleBlock<'a> {
    Text(&'a JsonString, &'a ProviderMetadata),
    Call(&'a StoredCall, &'a ProviderMetadata),
    /// JSON that the target model, or a related one, produced.
    Native(&'a str),
}

/// A tool result, with the context if that is appended to it.
#[derive(Clone, Copy)]
pub(crate) struct VisibleResult<'a> {
    pub(super) result: &'a ToolResult,
    pub(super) context: Option<&'a ContentPart>,
}

impl<'a> VisibleResult<'a> {
    #[inline]
    pub(crate) fn iter_parts(self) -> impl Iterator<Item = &'a ContentPart> {
        self.result.content.iter().chain(self.context)
    }

    pub(crate) fn iter_texts(self) -> impl Iterator<Item = &'a JsonString> {
        self.iter_parts().filter_map(ContentPart::text)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.result.content.is_empty() && self.context.is_none()
    }
}

impl Deref for VisibleResult<'_> {
    type Target = ToolResult;

    #[inline]
    fn deref(&self) -> &ToolResult {
        self.result
    }
}

impl<'a> VisibleBlock<'a> {
    pub(crate) fn text(self) -> Option<&'a JsonString> {
        if let Self::Text(text, _) = self { Some(text) } else { None }
    }

    pub(crate) fn native(self) -> Option<&'a str> {
        if let Self::Native(json) = self { Some(json) } else { None }
    }
}

impl<'a> Message<'a> {
    /// Every API requires the results to precede the content parts.
    pub(crate) fn results(self) -> impl Iterator<Item = &'a ToolResult> {
        self.turns.iter().flat_map(Turn::tool_results)
    }

    pub(crate) fn parts(self) -> impl Iterator<Item = &'a ContentPart> {
        self.turns
            .iter()
            .filter_map(Turn::as_user)
            .flat_map(move |turn| self.filter.iter_parts(turn))
    }

    /// Whether a part outside the results is a document.
    #[inline]
    pub(crate) fn has_document(self) -> bool {
        let mut turns = self.turns.iter().filter_map(Turn::as_user);
        turns.any(|turn| turn.content.iter().any(|part| matches!(part, ContentPart::Document(_))))
    }

    #[inline]
    pub(crate) fn blocks(self) -> impl Iterator<Item = VisibleBlock<'a>> {
        let turns = self.turns.iter().filter_map(Turn::as_assistant);
        turns.flat_map(move |turn| self.filter.iter_blocks(turn))
    }
}

impl HistoryFilter<'_> {
    #[inline(always)]
    pub(super) fn is_visible(&self, turn: &Turn) -> bool {
        match turn.kind() {
            TurnKind::User(turn) => !turn.results.is_empty() || turn.parts().next().is_some(),
            TurnKind::Assistant(turn) => {
                matches!(
                    turn.blocks.last(),
                    Some(AssistantBlock::Text(..) | AssistantBlock::Call(..))
                ) || self.iter_blocks(turn).next().is_some()
            }
        }
    }

    /// Whether the context of `turn` is appended to its last result.
    #[inline]
    pub(super) fn appends_context(&self, turn: &UserTurn) -> bool {
        // The output of a provider's own tool has no place for text.
        turn.context.is_some()
            && turn.results.last().is_some_and(|result| result.call().native_item.is_none())
            && match self.context_placement {
                ContextPlacement::AfterResults => false,
                ContextPlacement::PreferLastResult => !turn.has_separate_context,
                ContextPlacement::LastResult => true,
            }
    }

    /// The parts that follow the results.
    #[inline(always)]
    pub(super) fn iter_parts<'t>(
        &self,
        turn: &'t UserTurn,
    ) -> impl Iterator<Item = &'t ContentPart> + use<'t> {
        let update_texts = match turn.update {
            Some(_) => self.split_update_texts(turn).in_user_message,
            None => &[],
        };
        turn.context
            .as_ref()
            .filter(|_| !self.appends_context(turn))
            .into_iter()
            .chain(update_texts)
            .chain(&turn.content)
    }

    #[cold]
    pub(super) fn split_update_texts<'t>(&self, turn: &'t UserTurn) -> UpdateTexts<'t> {
        let Some(update) = &turn.update else { return UpdateTexts::default() };
        let texts = update.get_texts(self.needs_tool_notice);
        let has_user_message =
            !turn.results.is_empty() || turn.context.is_some() || !turn.content.is_empty();
        match self.update_format {
            Some(format) if has_user_message || format.placeholder_response.is_none() => {
                UpdateTexts { in_system_message: texts, in_user_message: &[] }
            }
            _ => UpdateTexts { in_user_message: texts, in_system_message: &[] },
        }
    }

    #[inline]
    pub(super) fn iter_blocks<'t>(
        &self,
        turn: &'t AssistantTurn,
    ) -> impl Iterator<Item = VisibleBlock<'t>> + use<'t> {
        static NO_METADATA: ProviderMetadata = ProviderMetadata::EMPTY;

        let is_native =
            turn.origin.as_ref().is_some_and(|origin| self.target.accepts_blocks_of(origin));
        let is_thinking_valid = is_native
            && !self.has_stale_thinking
            && turn
                .prompt_fingerprint
                .zip(self.prompt_fingerprint)
                .is_none_or(|(old, new)| old == new);
        let filter_metadata = move |metadata| if is_native { metadata } else { &NO_METADATA };
        turn.blocks.iter().filter_map(move |block| match block {
            AssistantBlock::Text(text, metadata) => {
                Some(VisibleBlock::Text(text, filter_metadata(metadata)))
            }
            AssistantBlock::Call(call, metadata) => {
                Some(VisibleBlock::Call(call, filter_metadata(metadata)))
            }
            AssistantBlock::Thinking(json) => is_thinking_valid.then(|| VisibleBlock::Native(json)),
            AssistantBlock::Opaque(json) => is_native.then(|| VisibleBlock::Native(json)),
        })
    }
}
