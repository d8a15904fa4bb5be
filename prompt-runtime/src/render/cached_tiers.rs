//! The prefix and session, from which both `Prompt` and `Started` render.

use alloc::string::String;
use alloc::vec::Vec;

use prompt_layout::SEPARATOR;

use super::fields::{ContextFields, write_context, write_suffix};
use super::join::{get_context_separator, get_text_parts, join_parts};
use super::metadata::SizeHint;
use super::rendered::Rendered;
use super::shared_text::SharedTextRef;
use crate::escape::context_tags::ContextTags;
use crate::escape::edits::EditQueue;
use crate::template::Writer;
use crate::template::truncation::Truncation;

/// A prefix and a session, borrowed.
#[derive(Clone, Copy)]
pub struct CachedTiers<'a> {
    pub(crate) prefix: SharedTextRef<'a>,
    pub(crate) session: SharedTextRef<'a>,
    pub(crate) template_fingerprint: u64,
    pub(crate) truncations: &'a [Truncation],
    pub(crate) size_hint: &'a SizeHint,
}

impl<'a> CachedTiers<'a> {
    #[inline(always)]
    fn create_writer(self, text: String) -> Writer {
        let truncations =
            if self.truncations.is_empty() { Vec::new() } else { self.truncations.to_vec() };
        Writer::new(text, truncations, EditQueue::default())
    }

    #[inline(always)]
    fn finish(self, out: Writer, context_tags: &'static ContextTags) -> Rendered {
        Rendered {
            prefix: self.prefix.to_shared(),
            session: self.session.to_shared(),
            suffix: out.text,
            template_fingerprint: Some(self.template_fingerprint),
            context_tags: Some(context_tags),
            truncations: out.truncations,
            session_truncation_count: self.truncations.len(),
            edits: out.edits,
        }
    }

    #[inline(always)]
    fn has_text(self) -> bool {
        !self.prefix.as_str().is_empty() || !self.session.as_str().is_empty()
    }

    #[inline(always)]
    fn get_context_separator<C: ContextFields>(self) -> &'a str {
        if C::IS_DOCUMENT_TAIL {
            return get_context_separator(
                self.prefix.as_cached_text(),
                self.session.as_cached_text(),
            );
        }
        SEPARATOR
    }

    /// Renders a prompt that has no context.
    #[inline]
    pub fn render_without_context(self) -> Rendered {
        self.finish(self.create_writer(String::new()), &ContextTags::NONE)
    }

    /// `render_without_context`, reusing the buffers of `rendered`.
    #[inline]
    pub fn render_without_context_into(self, rendered: &mut Rendered) {
        rendered.prefix = self.prefix.to_shared();
        rendered.session = self.session.to_shared();
        rendered.suffix.clear();
        rendered.template_fingerprint = Some(self.template_fingerprint);
        rendered.context_tags = Some(&ContextTags::NONE);
        rendered.truncations.clear();
        rendered.truncations.extend_from_slice(self.truncations);
        rendered.session_truncation_count = self.truncations.len();
    }

    /// Joins the prefix and session, with `spare_capacity` reserved after them.
    #[inline(always)]
    pub fn join_to_string(self, spare_capacity: usize) -> String {
        let prefix = self.prefix.as_str();
        // Most prompts have no session, and a prefix that plainly is not blank.
        if self.session.as_str().is_empty() && prefix.starts_with(|c: char| c.is_ascii_graphic()) {
            return join_parts([prefix], spare_capacity);
        }
        let parts = get_text_parts(self.prefix.as_cached_text(), self.session.as_cached_text(), "");
        join_parts(parts, spare_capacity)
    }

    /// Renders a prompt with its context.
    #[inline(always)]
    pub fn render<C: ContextFields>(self, context: &C) -> Rendered {
        let mut out = self.create_writer(String::with_capacity(self.size_hint.get()));
        write_context(context, &mut out, self.has_text());
        self.size_hint.update(&mut out.text, 0);
        self.finish(out, C::TAGS)
    }

    /// `render`, reusing the buffers of `rendered`.
    #[inline]
    pub fn render_into(self, context: &impl ContextFields, rendered: &mut Rendered) {
        self.render_without_context_into(rendered);
        write_suffix(context, rendered);
    }

    /// Renders all tiers into one string.
    #[inline(always)]
    pub fn render_to_string<C: ContextFields>(self, context: &C) -> String {
        let mut text = self.join_to_string(SEPARATOR.len() + self.size_hint.get());
        let cached_len = text.len();
        if cached_len > 0 {
            text.push_str(self.get_context_separator::<C>());
        }
        let start = text.len();
        let mut out = Writer::new(text, Vec::new(), EditQueue::default());
        write_context(context, &mut out, cached_len > 0);
        self.size_hint.update(&mut out.text, start);
        if out.text.len() == start {
            out.text.truncate(cached_len);
        }
        out.text
    }
}
