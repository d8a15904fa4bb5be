//! Tracks the prefix and the session, which form the system prompt.

use alloc::string::String;
use alloc::sync::Arc;

use super::sections::{SectionDigest, SplitPrompt};
use crate::render::rendered::Rendered;

/// A change to the system prompt.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct PromptUpdate {
    /// One or more update elements.
    pub(crate) text: String,
    /// The prompt that results from it.
    pub(crate) sections: Arc<[SectionDigest]>,
}

/// No `Rendered` in it has a suffix.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct SystemState {
    /// The system prompt of every request.
    pub(crate) initial: Rendered,
    pub(crate) current: Rendered,
    /// The result of the updates that were sent. `None` if there are none.
    last_sent: Option<Arc<[SectionDigest]>>,
    /// The difference between `last_sent` and `current`.
    pub(crate) pending: Option<PromptUpdate>,
}

impl SystemState {
    pub(crate) fn new(prompt: &Rendered) -> Self {
        let initial = remove_context(prompt);
        Self { current: initial.clone(), initial, last_sent: None, pending: None }
    }

    pub(crate) fn is_current(&self, prompt: &Rendered) -> bool {
        has_same_system_text(&self.current, prompt)
    }

    pub(crate) fn set(&mut self, prompt: &Rendered) {
        let has_changed = !self.is_current(prompt);
        self.current = remove_context(prompt);
        if has_same_system_text(&self.initial, prompt) {
            // Only its template's fingerprint can differ.
            self.initial = self.current.clone();
        }
        if has_changed {
            self.compute_pending();
        }
    }

    /// Records that the model has seen the pending update.
    pub(crate) fn record_sent(&mut self) {
        if let Some(update) = self.pending.take() {
            self.last_sent = Some(update.sections);
        }
    }

    /// Sets what the model has seen, for a history that was loaded or truncated.
    #[cfg(feature = "request")]
    pub(crate) fn set_last_sent(&mut self, sections: Option<Arc<[SectionDigest]>>) {
        self.last_sent = sections;
        self.compute_pending();
    }

    fn compute_pending(&mut self) {
        self.pending = None;
        if self.last_sent.is_none() && has_same_system_text(&self.initial, &self.current) {
            return;
        }
        // One text, because shared fields move the boundary between the prefix and the session.
        let current_text = self.current.to_string();
        let current = SplitPrompt::parse(&current_text);
        let text = match &self.last_sent {
            Some(sections) => current.describe_changes(sections),
            None => {
                current.describe_changes(&SplitPrompt::parse(&self.initial.to_string()).digests)
            }
        };
        if !text.is_empty() {
            self.pending = Some(PromptUpdate { text, sections: current.digests.into() });
        }
    }
}

fn has_same_system_text(left: &Rendered, right: &Rendered) -> bool {
    left.prefix == right.prefix && left.session == right.session
}

fn remove_context(prompt: &Rendered) -> Rendered {
    Rendered {
        prefix: prompt.prefix.clone(),
        session: prompt.session.clone(),
        template_fingerprint: Some(prompt.template_fingerprint()),
        ..Rendered::default()
    }
}
