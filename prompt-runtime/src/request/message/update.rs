//! The changes to the instructions and the tools that a user turn carries.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use super::content::ContentPart;
use crate::request::json::JsonString;
use crate::request::tool::Tool;
use crate::tracker::sections::SectionDigest;
use crate::tracker::update_tag::write_update;

/// Each API sends it in its own form, so it is stored in all of them.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct TurnUpdate {
    /// Update elements: one text for `tools` and one for `sections`, if they are set, then the messages.
    texts: Vec<ContentPart>,
    tools: Option<ToolChange>,
    /// The system prompt after this turn, if the turn changes it.
    sections: Option<Arc<[SectionDigest]>>,
}

/// The difference between two sets of tools. Both lists are sorted by name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ToolChange {
    /// The tools that are new, or that have a new definition.
    pub(crate) added: Vec<Tool>,
    pub(crate) removed: Vec<String>,
    /// Tells the model, on an API that has no form for the change.
    pub(crate) notice: JsonString,
}

impl ToolChange {
    /// Both sets must be sorted by name. Returns `None` if they are equal.
    pub(crate) fn compute(old: &[Tool], new: &[Tool]) -> Option<Self> {
        fn find<'a>(tools: &'a [Tool], name: &str) -> Option<&'a Tool> {
            tools.binary_search_by_key(&name, Tool::name).ok().map(|index| &tools[index])
        }

        if old == new {
            return None;
        }
        let added = new.iter().filter(|tool| find(old, tool.name()) != Some(tool));
        let added: Vec<Tool> = added.cloned().collect();
        let removed = old.iter().map(Tool::name).filter(|name| find(new, name).is_none());
        let removed: Vec<&str> = removed.collect();
        let mut notice = String::new();
        for (sentence, names) in [
            ("Do not call these tools any more", &removed),
            ("You can now call these tools", &added.iter().map(Tool::name).collect()),
        ] {
            if !names.is_empty() {
                write_update(&mut notice, format!("{sentence}: `{}`.", names.join("`, `")));
            }
        }
        let removed = removed.into_iter().map(String::from).collect();
        Some(Self { added, removed, notice: JsonString::from_non_blank(&notice)? })
    }
}

impl TurnUpdate {
    /// Returns `None` if there is nothing to send.
    pub(crate) fn new(
        tools: Option<ToolChange>,
        prompt: Option<(JsonString, Arc<[SectionDigest]>)>,
        messages: impl IntoIterator<Item = JsonString>,
    ) -> Option<Box<Self>> {
        let notice = tools.as_ref().map(|change| change.notice.clone());
        let (prompt_text, sections) = prompt.unzip();
        let texts = notice.into_iter().chain(prompt_text).chain(messages);
        let texts: Vec<ContentPart> = texts.map(ContentPart::Text).collect();
        (!texts.is_empty()).then(|| Box::new(Self { texts, tools, sections }))
    }

    /// The texts to send. An API that has a form for the tool change needs no notice.
    #[inline]
    pub(crate) fn get_texts(&self, includes_notice: bool) -> &[ContentPart] {
        &self.texts[usize::from(self.tools.is_some() && !includes_notice)..]
    }

    #[inline]
    pub(crate) fn get_tool_change(&self) -> Option<&ToolChange> {
        self.tools.as_ref()
    }

    /// The text of the prompt's change, and the sections that result from it.
    pub(crate) fn get_prompt_change(&self) -> Option<(&JsonString, &Arc<[SectionDigest]>)> {
        self.get_texts(false).first()?.text().zip(self.sections.as_ref())
    }

    pub(crate) fn iter_messages(&self) -> impl Iterator<Item = &JsonString> {
        let messages = &self.get_texts(false)[usize::from(self.sections.is_some())..];
        messages.iter().filter_map(ContentPart::text)
    }

    pub(crate) fn push_message(update: &mut Option<Box<Self>>, message: JsonString) {
        match update {
            Some(update) => update.texts.push(ContentPart::Text(message)),
            None => *update = Self::new(None, None, [message]),
        }
    }
}

/// Prints sizes and names only.
impl fmt::Debug for TurnUpdate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TurnUpdate")
            .field("texts", &self.texts)
            .field("tools", &self.tools)
            .finish_non_exhaustive()
    }
}
