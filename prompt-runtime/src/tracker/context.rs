//! Determines when the context is sent, and inside which tags.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use prompt_layout::is_blank;

use super::stubs::{STUB_TAG, WRAPPER_DELIMITERS, escape_stub_markers, insert_stubs};
use super::update_tag::UPDATE_TAG;
use crate::escape::context_tags::find_outermost_names;
use crate::escape::escape_tag;
use crate::escape::tags::find_tag_candidates;
use crate::render::rendered::Rendered;

/// Encloses a context that has no outer tag, which untrusted text could otherwise reproduce exactly.
const WRAPPER_TAG: &str = "context";

/// The heading of the default field rendering. An empty context repeats no other heading, because
/// that could contain an outdated value.
const DEFAULT_HEADING: &str = "## Context\n\n";

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct ContextState {
    /// The latest context, inside its tags. `None` if it is blank.
    pub(crate) current: Option<Arc<String>>,
    /// The tags to escape in untrusted text, sorted: the update's, and the outermost ones of every
    /// context so far.
    pub(crate) tags: Vec<String>,
    /// The last context that the model has seen, without stubs.
    last_sent: Option<Arc<String>>,
}

impl ContextState {
    pub(crate) fn new() -> Self {
        Self { current: None, tags: alloc::vec![UPDATE_TAG.into()], last_sent: None }
    }

    /// Rebuilds the state of a saved conversation, whose context may have no outer tag.
    #[cfg(feature = "request")]
    pub(crate) fn restore(current: &str, tags: &[String]) -> Self {
        let mut state = Self::new();
        state.add_tags(&Vec::from_iter(tags.iter().map(String::as_str)));
        state.set_text(current.into(), !tags.is_empty());
        state
    }

    /// Sets what the model has seen, for a history that was loaded or shortened.
    #[cfg(feature = "request")]
    pub(crate) fn set_last_sent(&mut self, context: Option<String>) {
        self.last_sent = context.map(Arc::new);
        self.reserve_empty_context_tag();
    }

    /// Makes the suffix of `rendered` the current context. Returns whether `tags` grew.
    pub(crate) fn set(&mut self, rendered: Cow<'_, Rendered>) -> bool {
        let old_tag_count = self.tags.len();
        let names = rendered.context_tags();
        let is_enclosed = rendered.is_context_enclosed();
        // A blank context reserves its tags too, or untrusted text could supply the missing context.
        let has_context = rendered.context_tags.is_some() || !names.is_empty();
        if has_context && !is_enclosed {
            self.add_tags(&[WRAPPER_TAG]);
        }
        self.add_tags(&names);
        let is_enclosed = is_enclosed && !names.is_empty();
        let text = match rendered {
            Cow::Borrowed(rendered) => rendered.suffix.clone(),
            Cow::Owned(rendered) => rendered.suffix,
        };
        self.set_text(text, is_enclosed);
        self.tags.len() > old_tag_count
    }

    fn set_text(&mut self, mut text: String, is_enclosed: bool) {
        if is_blank(&text) {
            self.current = None;
            self.reserve_empty_context_tag();
            return;
        }
        // One scan shows that most contexts have none of the reserved tags.
        let has_reserved_tag =
            find_tag_candidates(&text, &[UPDATE_TAG, STUB_TAG, WRAPPER_TAG]).next().is_some();
        if has_reserved_tag {
            escape_tag(&mut text, UPDATE_TAG);
            escape_stub_markers(&mut text);
        }
        if !is_enclosed || memchr::memmem::rfind(text.as_bytes(), b"</").is_none() {
            if has_reserved_tag {
                escape_tag(&mut text, WRAPPER_TAG);
            }
            let [open, close] = WRAPPER_DELIMITERS;
            text = [open, &text, close].concat();
            self.add_tags(&[WRAPPER_TAG]);
        }
        self.current = Some(Arc::new(text));
    }

    /// The empty context that invalidates an untagged one, from saved format 1, uses the wrapper.
    fn reserve_empty_context_tag(&mut self) {
        let is_untagged = |sent: &Arc<String>| self.find_sent_tags(sent).is_empty();
        if self.current.is_none() && self.last_sent.as_ref().is_some_and(is_untagged) {
            self.add_tags(&[WRAPPER_TAG]);
        }
    }

    fn add_tags(&mut self, names: &[&str]) {
        if names.iter().all(|name| self.has_tag(name)) {
            return;
        }
        let mut tags: Vec<&str> = self.tags.iter().map(String::as_str).collect();
        tags.extend(names);
        tags.sort_unstable();
        tags.dedup();
        self.tags = tags.into_iter().map(String::from).collect();
    }

    fn has_tag(&self, name: &str) -> bool {
        self.tags.binary_search_by_key(&name, String::as_str).is_ok()
    }

    /// Returns the context for the next turn, or `None` if it equals the last one sent.
    pub(crate) fn get_pending(&self) -> Option<Cow<'_, str>> {
        match (&self.current, &self.last_sent) {
            (current, None) => Some(current.as_ref()?.as_str().into()),
            (Some(current), Some(sent)) => (current != sent).then(|| insert_stubs(current, sent)),
            (None, Some(sent)) => {
                let empty = self.build_empty_context(sent);
                (empty != **sent).then_some(empty.into())
            }
        }
    }

    /// Records that the model has seen the pending context.
    pub(crate) fn record_sent(&mut self) {
        let build_empty = || Some(Arc::new(self.build_empty_context(self.last_sent.as_ref()?)));
        self.last_sent = self.current.clone().or_else(build_empty);
    }

    /// Returns the outermost tags of `sent` with no content, which invalidates `sent` for the model.
    /// The result is a fixed point, so it is sent only once.
    fn build_empty_context(&self, sent: &str) -> String {
        let mut tags = self.find_sent_tags(sent);
        if tags.is_empty() {
            tags.push(WRAPPER_TAG);
        }
        let elements: Vec<String> = tags.iter().map(|tag| format!("<{tag}>\n</{tag}>")).collect();
        let heading = if sent.starts_with(DEFAULT_HEADING) { DEFAULT_HEADING } else { "" };
        format!("{heading}{}", elements.join("\n"))
    }

    /// Returns the outermost tags of `sent`, except those that only a value contained.
    fn find_sent_tags<'a>(&self, sent: &'a str) -> Vec<&'a str> {
        let mut names = find_outermost_names(sent);
        names.retain(|name| *name != UPDATE_TAG && self.has_tag(name));
        names
    }
}
