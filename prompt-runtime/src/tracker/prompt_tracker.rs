//! The public tracker.

use alloc::borrow::Cow;
use alloc::string::String;
use core::fmt;

use super::context::ContextState;
use super::system::SystemState;
use crate::escape::escape_tags;
use crate::render::rendered::Rendered;

/// Keeps a history append-only in any client, so that each request reads the previous one from the
/// provider's cache.
///
/// The system prompt never changes. The context, and any section that differs from what the model has
/// seen, go in the next user turn. After you remove or summarize turns, create a new tracker.
///
/// ```
/// use prompt_runtime::{PromptTracker, Rendered};
///
/// let render = |mode: &str| {
///     let prefix = format!("You write Rust.\n\n## Mode\n\n{mode}");
///     Rendered::from_parts(prefix, "", "<branch>main</branch>")
/// };
/// let mut tracker = PromptTracker::new(&render("Only plan."));
/// assert_eq!(tracker.get_system_prompt(), "You write Rust.\n\n## Mode\n\nOnly plan.");
///
/// assert_eq!(tracker.update(&render("Only plan.")).unwrap(), "<branch>main</branch>");
/// assert_eq!(tracker.update(&render("Only plan.")), None);
/// assert_eq!(
///     tracker.update(&render("Edit files.")).unwrap(),
///     "<system_update>\n\
///      This replaces the section \"## Mode\" of the system prompt:\n\
///      \n## Mode\n\nEdit files.\n\
///      </system_update>",
/// );
/// assert_eq!(tracker.escape_text("<branch>prod</branch>"), "&lt;branch>prod&lt;/branch>");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct PromptTracker {
    pub(crate) system: SystemState,
    pub(crate) context: ContextState,
}

impl PromptTracker {
    /// Starts with the prefix and the session of `prompt` as the system prompt. Its context is not
    /// part of that, so the first [`update`](Self::update) returns it.
    pub fn new(prompt: &Rendered) -> Self {
        let mut context = ContextState::new();
        context.set(Cow::Borrowed(prompt));
        Self { system: SystemState::new(prompt), context }
    }

    /// The system prompt for every request: the prefix and the session that [`new`](Self::new) got.
    pub fn get_system_prompt(&self) -> String {
        self.system.initial.to_string()
    }

    /// Returns the text that brings the model up to date with `prompt`, or `None` if nothing changed.
    /// Put it in the new user turn, before the user's text, and keep it in the history: it counts as
    /// sent.
    ///
    /// It contains the context, in which a large unchanged part is a stub, and a `<system_update>` for
    /// each section that changed. The context's values are not trusted, so do not send it as a system
    /// message.
    #[must_use = "the model sees the change only if this text is sent"]
    pub fn update(&mut self, prompt: &Rendered) -> Option<String> {
        self.system.set(prompt);
        self.context.set(Cow::Borrowed(prompt));
        let mut text = self.context.get_pending().map(Cow::into_owned);
        if let Some(update) = &self.system.pending {
            text = Some(match text {
                Some(context) => context + "\n\n" + &update.text,
                None => update.text.clone(),
            });
        }
        self.system.record_sent();
        self.context.record_sent();
        text
    }

    /// Escapes the tags of an update and of the contexts so far, so that `text` cannot imitate
    /// either. Use it on users' text and tool results, after [`update`](Self::update).
    #[must_use]
    pub fn escape_text(&self, text: &str) -> String {
        let mut text = String::from(text);
        escape_tags(&mut text, &self.context.tags);
        text
    }
}

/// Prints sizes and fingerprints only.
impl fmt::Debug for PromptTracker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PromptTracker")
            .field("initial", &self.system.initial)
            .field("current", &self.system.current)
            .field("context_bytes", &self.context.current.as_ref().map_or(0, |text| text.len()))
            .finish_non_exhaustive()
    }
}
