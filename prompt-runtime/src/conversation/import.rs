//! Creates a conversation from an existing history.

use alloc::format;
use alloc::string::String;

use super::call_index::CallIndex;
use super::state::Conversation;
use crate::escape::escape_tags;
use crate::render::rendered::Rendered;
use crate::request::error::{Error, Result};
use crate::request::json::JsonString;
use crate::request::message::{AssistantBlock, AssistantTurn, TurnKind, TurnUpdate, UserTurn};
use crate::request::{Content, Turn};

impl Conversation {
    /// Imports a history, such as one from a database or another client.
    ///
    /// Its text is escaped as in [`user`](Self::user), and adjacent user turns are merged. The last
    /// calls may be pending. `prompt` is the current prompt, so the turns lose what was bound to
    /// another: signed thinking, contexts, and updates other than system messages.
    ///
    /// ```
    /// use prompt_runtime::{Conversation, Turn};
    ///
    /// let turns = [Turn::user("Where is 12?"), Turn::assistant("In the van.")];
    /// let mut chat = Conversation::from_turns("You are a clerk.", turns)?;
    /// chat.user("And 13?");
    /// assert_eq!(chat.request()?.messages.len(), 3);
    /// # Ok::<(), prompt_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the first turn is the model's, a result has no call, or a call has no result before the
    /// model's next turn. The message contains the turn's index.
    pub fn from_turns(
        prompt: impl Into<Rendered>,
        turns: impl IntoIterator<Item = impl Into<Turn>>,
    ) -> Result<Self> {
        let mut conversation = Self::new(prompt);
        // Only the open turn gets the context.
        let context = conversation.tracker.context.current.take();
        for (index, turn) in turns.into_iter().enumerate() {
            let imported = match turn.into().kind() {
                TurnKind::User(turn) => conversation.import_user_turn(turn),
                TurnKind::Assistant(turn) => conversation.import_assistant_turn(turn),
            };
            imported.map_err(|error| {
                Error::invalid(format!("cannot import `turns[{index}]`: {}", error.message()))
            })?;
        }
        conversation.tracker.context.current = context;
        conversation.fold_updates();
        Ok(conversation)
    }

    fn import_user_turn(&mut self, turn: &UserTurn) -> Result<()> {
        for result in turn.results.iter() {
            self.add_result(&result.call().id, Content(result.content.clone()), result.is_error)?;
        }
        self.user(Content(turn.content.clone()));
        for message in turn.iter_system_messages() {
            let (open_turn, _) = self.ensure_open_turn();
            TurnUpdate::push_message(&mut open_turn.update, message.clone());
        }
        Ok(())
    }

    fn import_assistant_turn(&mut self, turn: &AssistantTurn) -> Result<()> {
        if self.turns.is_empty() {
            return Err(Error::invalid(
                "the first turn must be a user turn that is not blank; add one, or skip this turn",
            ));
        }
        if self.count_pending_calls() > 0 {
            let pending = self.describe_pending();
            return Err(Error::invalid(format!(
                "an earlier tool call has no result ({pending}); add a `Turn::tool_error` for it"
            )));
        }
        let escape = |block| escape_block(block, &self.tracker.context.tags);
        let turn = Turn::from(AssistantTurn {
            origin: turn.origin.clone(),
            prompt_fingerprint: None,
            blocks: turn.blocks.iter().map(escape).collect(),
        });
        self.latest_calls = CallIndex::new(&turn)?;
        self.turns.push(turn);
        Ok(())
    }
}

/// Nothing proves that a model wrote an imported turn.
fn escape_block(block: &AssistantBlock, tags: &[String]) -> AssistantBlock {
    let AssistantBlock::Text(text, metadata) = block else { return block.clone() };
    let mut text = text.decode();
    escape_tags(&mut text, tags);
    AssistantBlock::Text(JsonString::new(&text), metadata.clone())
}
