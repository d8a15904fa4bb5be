//! Writes a history as one API's messages: grouped by role, with cache breakpoints.

use alloc::format;
use alloc::vec::Vec;
use core::mem;

use super::message::{ContextPlacement, HistoryFilter, Message, VisibleResult};
use super::tool_plan::ToolChangeSupport;
use super::updates::SystemUpdate;
use super::writer::BodyWriter;
use crate::request::error::{Error, Result};
use crate::request::json::{JsonString, WriteJson};
use crate::request::message::{
    AssistantBlock, ContentPart, ProviderMetadata, Role, StoredCall, ToolResult, Turn, TurnKind,
};

/// The JSON of a user message, on an API that has results and content in one list.
pub(crate) struct UserMessageFormat<'a> {
    /// Starts the message and its list.
    pub(crate) open: &'a str,
    /// Written between the results and the content, if the message has both.
    pub(crate) separator: &'a str,
    /// Whether the images and documents of results are moved into the content.
    pub(crate) moves_media: bool,
}

impl<'a> BodyWriter<'a> {
    /// Calls `user` and `assistant` alternately, once per message. An empty turn does not split a
    /// message, but a system message does.
    pub(crate) fn write_messages(
        &mut self,
        context_placement: ContextPlacement,
        user: impl Fn(&mut Self, Message<'_>) -> Result<()>,
        assistant: impl Fn(&mut Self, Message<'_>),
    ) -> Result<()> {
        let request = self.request;
        let turns = &request.messages;
        let is_bound =
            |turn: &Turn| turn.as_assistant().is_some_and(|turn| turn.prompt_fingerprint.is_some());
        let checks_binding = self.capabilities.binds_thinking && turns.iter().any(is_bound);
        let prompt_fingerprint = checks_binding.then(|| request.compute_prompt_fingerprint());
        let filter = HistoryFilter {
            target: self.target,
            prompt_fingerprint,
            context_placement,
            has_stale_thinking: false,
            update_format: self.update_format,
            needs_tool_notice: self.tools.support != ToolChangeSupport::All,
        };
        let stale_filter =
            HistoryFilter { has_stale_thinking: self.capabilities.binds_thinking, ..filter };
        let stale_count = self.tools.redeclaration_index;
        let get_filter = |index: usize| if index < stale_count { &stale_filter } else { &filter };
        let is_visible = |index: usize| get_filter(index).is_visible(&turns[index]);
        self.select_breakpoint_turns(is_visible)?;

        let mut visible_turns = turns.iter().enumerate().filter(|(index, _)| is_visible(*index));
        let mut next = visible_turns.next();
        if next.is_none() {
            return Err(Error::invalid(
                "the request has no message that is not blank; call `user`",
            ));
        }
        while let Some((start_index, first)) = next {
            // The message ends at the next turn of the other role, or after a turn with an update.
            let mut last_index = start_index;
            let has_update = loop {
                let has_update = turns[last_index].has_update()
                    && self.build_system_update(&filter, last_index).is_some();
                next = visible_turns.next();
                match next {
                    Some((index, turn)) if !has_update && turn.role() == first.role() => {
                        last_index = index;
                    }
                    _ => break has_update,
                }
            };
            let end_index = next.map_or(turns.len(), |(index, _)| index);
            let message = Message {
                turns: &turns[start_index..end_index],
                start_index,
                update_index: has_update.then_some(last_index),
                filter: get_filter(start_index),
            };
            if first.role() == Role::User {
                user(self, message)?;
                if has_update && let Some(update) = self.build_system_update(&filter, last_index) {
                    let is_user_next = next.is_some_and(|(_, turn)| turn.role() == Role::User);
                    self.write_system_update(&update, last_index, is_user_next)?;
                }
                continue;
            }
            if next.is_none() {
                self.check_prefill(message)?;
            }
            assistant(self, message);
            if self.has_breakpoint(message) {
                self.insert_breakpoint();
            }
        }
        Ok(())
    }

    /// Whether a breakpoint follows any turn of `message`.
    pub(crate) fn has_breakpoint(&self, message: Message<'_>) -> bool {
        let mut indexes = message.start_index..message.start_index + message.turns.len();
        indexes.any(|index| self.breakpoint_turns.contains(index))
    }

    /// Returns what follows the turn at `index` in the API's own form.
    #[cold]
    fn build_system_update(
        &self,
        filter: &HistoryFilter<'_>,
        index: usize,
    ) -> Option<SystemUpdate<'a>> {
        let turn = self.request.messages[index].as_user()?;
        let texts = filter.split_update_texts(turn).in_system_message;
        let operations = Vec::from_iter(self.tools.iter_operations(index));
        (!texts.is_empty() || !operations.is_empty()).then_some(SystemUpdate { operations, texts })
    }

    #[cold]
    fn write_system_update(
        &mut self,
        update: &SystemUpdate<'_>,
        turn_index: usize,
        is_user_next: bool,
    ) -> Result<()> {
        let format = self.update_format.expect("only an API with a format gets system updates");
        (format.write)(self, update)?;
        if self.breakpoint_turns.contains(turn_index) {
            self.insert_breakpoint();
        }
        if is_user_next && let Some(response) = format.placeholder_response {
            self.out.begin_element().write_raw(response);
        }
        Ok(())
    }

    /// Writes each of `parts` as a list element.
    pub(crate) fn write_part_list(
        &mut self,
        parts: &[ContentPart],
        write: fn(&mut Self, &ContentPart) -> Result<()>,
    ) -> Result<()> {
        parts.iter().try_for_each(|part| {
            self.out.begin_element();
            write(self, part)
        })
    }

    /// Whether a breakpoint follows the turn at `index` inside `message`.
    #[inline]
    fn ends_with_breakpoint(&self, message: Message<'_>, index: usize) -> bool {
        self.breakpoint_turns.contains(index) && message.update_index != Some(index)
    }

    #[inline]
    pub(crate) fn write_user_message(
        &mut self,
        format: &UserMessageFormat<'_>,
        message: Message<'_>,
        result: impl Fn(&mut Self, VisibleResult<'_>) -> Result<()>,
        part: impl Fn(&mut Self, &ContentPart) -> Result<()>,
    ) -> Result<()> {
        self.out.begin_element().write_raw(format.open);
        self.write_results(message, result)?;
        let has_media = format.moves_media
            && message.results().any(|result| result.content.iter().any(ContentPart::is_media));
        if !format.separator.is_empty()
            && message.results().next().is_some()
            && (has_media || message.parts().next().is_some())
        {
            self.out.write_raw(format.separator);
        }
        if has_media {
            self.write_attachments(message, ContentPart::is_media, &part)?;
        }
        self.write_parts(message, part)?;
        self.out.write_raw("]}");
        Ok(())
    }

    /// Writes each result as a list element, with a breakpoint after one that ends a cached prefix.
    #[inline]
    pub(crate) fn write_results(
        &mut self,
        message: Message<'_>,
        write: impl Fn(&mut Self, VisibleResult<'_>) -> Result<()>,
    ) -> Result<()> {
        for (index, turn) in (message.start_index..).zip(message.turns) {
            let Some(turn) = turn.as_user().filter(|turn| !turn.results.is_empty()) else {
                continue;
            };
            let context = turn.context.as_ref().filter(|_| message.filter.appends_context(turn));
            let mut results = turn.results.iter();
            while let Some(result) = results.next() {
                self.out.begin_element();
                write(
                    self,
                    VisibleResult { result, context: context.filter(|_| results.len() == 0) },
                )?;
            }
            if self.ends_with_breakpoint(message, index)
                && message.filter.iter_parts(turn).next().is_none()
            {
                self.insert_breakpoint();
            }
        }
        Ok(())
    }

    /// Writes the parts that `is_moved` selects from each result, after a line that names its call.
    pub(crate) fn write_attachments(
        &mut self,
        message: Message<'_>,
        is_moved: fn(&ContentPart) -> bool,
        write: impl Fn(&mut Self, &ContentPart) -> Result<()>,
    ) -> Result<()> {
        for result in message.results().filter(|result| result.content.iter().any(is_moved)) {
            let id = result.call.id_for_api(self.target.api);
            let label = ContentPart::Text(JsonString::new(&format!(
                "Attached to the result of tool call {id}:"
            )));
            for part in
                [&label].into_iter().chain(result.content.iter().filter(|part| is_moved(part)))
            {
                self.out.begin_element();
                write(self, part)?;
            }
        }
        Ok(())
    }

    /// Like `write_results`, for the content parts.
    #[inline]
    pub(crate) fn write_parts(
        &mut self,
        message: Message<'_>,
        write: impl Fn(&mut Self, &ContentPart) -> Result<()>,
    ) -> Result<()> {
        for (index, turn) in (message.start_index..).zip(message.turns) {
            let Some(turn) = turn.as_user() else { continue };
            let mut has_parts = false;
            message.filter.iter_parts(turn).try_for_each(|part| {
                has_parts = true;
                self.out.begin_element();
                write(self, part)
            })?;
            if has_parts && self.ends_with_breakpoint(message, index) {
                self.insert_breakpoint();
            }
        }
        Ok(())
    }

    /// Writes `prefix` and `texts` as one string, separated by blank lines.
    pub(crate) fn write_joined<'t>(
        &mut self,
        prefix: Option<&str>,
        texts: impl Iterator<Item = &'t JsonString>,
    ) {
        self.out.write_raw("\"").write_escaped(prefix.unwrap_or_default());
        let mut is_first = prefix.is_none();
        for text in texts {
            self.out
                .write_raw(if mem::take(&mut is_first) { "" } else { r"\n\n" })
                .write_raw(text.escaped());
        }
        self.out.write_raw("\"");
    }

    /// Adds the members in `metadata` to the object of a text or call block.
    #[inline]
    pub(crate) fn write_metadata(&mut self, metadata: &ProviderMetadata) -> &mut Vec<u8> {
        if let Some(signature) = &metadata.signature {
            self.out.write_members_of(signature);
        }
        if let Some(other) = &metadata.other {
            self.out.write_members_of(other);
        }
        self.out
    }

    /// Slightly overestimates the history's serialized size on any API.
    pub(super) fn estimate_history_size(&self) -> usize {
        const TEXT_OVERHEAD: usize = 64;
        const TOOL_OVERHEAD: usize = 112;

        let part = |part: &ContentPart| TEXT_OVERHEAD + part.size();
        let call = |call: &StoredCall| TOOL_OVERHEAD + call.call.id.len() + call.name().len();
        let metadata =
            |metadata: &ProviderMetadata| metadata.objects().map(str::len).sum::<usize>();
        let result = |result: &ToolResult| {
            call(&result.call) + result.content.iter().map(part).sum::<usize>()
        };
        let block_size = |block: &AssistantBlock| match block {
            AssistantBlock::Text(text, members) => {
                TEXT_OVERHEAD + text.quoted().len() + metadata(members)
            }
            AssistantBlock::Call(stored_call, members) => {
                call(stored_call) + stored_call.arguments_object().len() * 5 / 4 + metadata(members)
            }
            AssistantBlock::Thinking(json) | AssistantBlock::Opaque(json) => {
                TEXT_OVERHEAD + json.len()
            }
        };
        let mut size = 0;
        for turn in &self.request.messages {
            for tool in turn.added_tools() {
                size += 2 * TOOL_OVERHEAD + tool.measure_size();
            }
            size += match turn.kind() {
                TurnKind::User(turn) => {
                    turn.results.iter().map(result).sum::<usize>()
                        + turn.parts().map(part).sum::<usize>()
                }
                TurnKind::Assistant(turn) => turn.blocks.iter().map(block_size).sum(),
            };
        }
        size
    }
}
