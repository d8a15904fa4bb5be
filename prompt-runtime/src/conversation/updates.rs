//! The methods that change the instructions and the tools by appending to the history.

use alloc::borrow::Cow;
use alloc::string::String;

use prompt_layout::is_blank;

use super::state::Conversation;
use crate::render::rendered::Rendered;
use crate::request::Tools;
use crate::request::json::JsonString;
use crate::request::message::TurnUpdate;
use crate::tracker::system::SystemState;
use crate::tracker::update_tag::write_update;

impl Conversation {
    /// Changes the prompt and sets the context, without a cache miss.
    ///
    /// The next user turn carries the sections that differ from what the model has seen, so it is safe
    /// to call this before every request. They are a system message if the model accepts one there,
    /// and tagged text otherwise. The next cache break folds them into the system prompt. Before the
    /// first response nothing is cached, so it replaces the system prompt.
    ///
    /// ```
    /// use prompt_runtime::{Completion, Conversation};
    ///
    /// let mut chat = Conversation::new("You write Rust.\n\n## Mode\n\nOnly plan.");
    /// chat.user("Add a flag.");
    /// let first = chat.request()?;
    /// chat.push(&Completion::new("I would edit main.rs."))?;
    ///
    /// chat.update_prompt("You write Rust.\n\n## Mode\n\nEdit files.");
    /// chat.append_system_message("The user approved the plan.");
    /// assert_eq!(chat.request()?.cache_diff(&first), None);
    /// assert!(chat.messages()[2].system_updates().unwrap().contains("## Mode\n\nEdit files."));
    /// # Ok::<(), prompt_runtime::Error>(())
    /// ```
    pub fn update_prompt(&mut self, prompt: impl Into<Rendered>) {
        let prompt = prompt.into();
        self.set_context(Cow::Borrowed(&prompt));
        let has_changed = !self.tracker.system.is_current(&prompt);
        if self.is_cached {
            self.tracker.system.set(&prompt);
        } else {
            self.tracker.system = SystemState::new(&prompt);
        }
        if has_changed {
            self.refresh_open_update();
        }
    }

    /// Changes the tools that the model may call, in the API's own form if it has one.
    ///
    /// Otherwise a removed tool stays declared and the model is told, so check each call against
    /// [`get_tools`](Self::get_tools). A definition that was never declared costs one cache miss on an
    /// API that cannot add a tool inside the history. To avoid that, pass every tool to
    /// [`tools`](Self::tools) and then call this with those that are available at first.
    pub fn update_tools(&mut self, tools: impl Into<Tools>) {
        let tools = tools.into();
        if tools != self.tools.current {
            self.tools.current = tools;
            if !self.is_cached {
                self.tools.declare_current();
            }
            self.refresh_open_update();
        }
    }

    /// Adds an instruction from your program to the user turn, and starts that turn if necessary. Blank
    /// text is ignored.
    ///
    /// It has the authority of the system prompt, so `text` must be trusted. It is sent as
    /// [`update_prompt`](Self::update_prompt)'s sections are, but it stays in its turn after a cache
    /// break.
    pub fn append_system_message(&mut self, text: impl AsRef<str>) {
        if is_blank(text.as_ref()) {
            return;
        }
        let mut element = String::new();
        write_update(&mut element, text.as_ref().into());
        let (turn, _) = self.ensure_open_turn();
        TurnUpdate::push_message(&mut turn.update, JsonString::new(&element));
    }
}
