//! The buffer that a template writes to.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use prompt_layout::{TrimLimits, trim_block};

use super::truncation::Truncation;
use crate::escape::attribute::{may_end_attribute, record_attribute_edits};
use crate::escape::edits::{Edit, EditQueue};
use crate::escape::fence::{FenceDelimiter, OpenFence};
use crate::escape::search::may_contain;
use crate::escape::tags::{TagNames, find_tag_candidates};

/// The text that escapers search in place of the buffer, if any. Reading bytes that were just
/// written stalls the processor, and a number needs no search.
pub(crate) type ValueSource<'a> = Option<&'a str>;

/// Collects a template's text, and tracks which bytes came from values.
pub struct Writer {
    /// Generated code writes values directly to this buffer.
    pub text: String,
    pub(crate) truncations: Vec<Truncation>,
    pub(crate) edits: EditQueue,
    /// The offset at which the current template starts.
    start: usize,
    state: WriterState,
    /// The number of bytes that a value did not write because of its `truncate` budget.
    pub(super) skipped_len: usize,
    /// The offset from which the text may depend on a session field that is not `#[shared]`.
    pub(crate) unshared_offset: Option<usize>,
}

#[derive(Clone, Copy)]
struct WriterState {
    first_value_start: usize,
    last_value_end: usize,
    fence: Option<OpenFence>,
}

const INITIAL_STATE: WriterState =
    WriterState { first_value_start: usize::MAX, last_value_end: 0, fence: None };

/// A state that a [`Writer`] can roll back to.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    text_len: usize,
    edit_count: usize,
    truncation_count: usize,
    state: WriterState,
}

impl Writer {
    /// Creates a writer that appends to `text`.
    #[inline]
    pub(crate) fn new(text: String, truncations: Vec<Truncation>, edits: EditQueue) -> Self {
        Self {
            start: text.len(),
            text,
            truncations,
            edits,
            state: INITIAL_STATE,
            skipped_len: 0,
            unshared_offset: None,
        }
    }

    /// Writes static text.
    #[inline]
    pub fn write_static(&mut self, text: &str) {
        self.text.push_str(text);
    }

    /// The offset at which the next value starts.
    #[inline]
    pub fn position(&self) -> usize {
        self.text.len()
    }

    /// Records that `text[start..]` is a value, which the layout must not trim.
    #[inline]
    pub fn end_value(&mut self, start: usize) {
        if start < self.text.len() {
            self.state.first_value_start = self.state.first_value_start.min(start);
            self.state.last_value_end = self.text.len();
        }
    }

    /// Writes a value that has no filters and is enclosed only by the tags in `names`.
    #[inline(always)]
    pub(super) fn interpolate<'a>(
        &mut self,
        names: TagNames,
        write: impl FnOnce(&mut String) -> ValueSource<'a>,
    ) {
        let start = self.text.len();
        let source = write(&mut self.text);
        if !names.is_empty() {
            self.escape_tags(start, source, names);
        }
        self.end_value(start);
    }

    /// Records that the next node uses a session field that is not `#[shared]`.
    pub fn record_unshared(&mut self) {
        if self.unshared_offset.is_none() {
            // Later text can still lengthen an open fence, or complete a tag that is then escaped.
            let fence_offset = self.state.fence.map(|fence| fence.get_offset());
            let tag_offset = self.edits.find_incomplete_tag(&self.text);
            self.unshared_offset =
                [fence_offset, tag_offset, Some(self.text.len())].into_iter().flatten().min();
        }
    }

    /// Runs part of a long template as a separate function, which keeps optimisation time linear.
    #[inline(never)]
    pub fn call_outlined(&mut self, part: &mut dyn FnMut(&mut Self)) {
        part(self);
    }

    /// Escapes the tags in `names` in the value at `start`.
    #[inline(always)]
    pub fn escape_tags(&mut self, start: usize, source: ValueSource<'_>, names: TagNames) {
        if may_contain(get_value_bytes(&self.text, start, source), |byte| byte == b'<') {
            self.record_possible_tags(start, source, names);
        }
    }

    #[inline(never)]
    fn record_possible_tags(&mut self, start: usize, source: ValueSource<'_>, names: TagNames) {
        let value = source.unwrap_or_else(|| &self.text[start..]);
        for offset in find_tag_candidates(value, names) {
            self.edits.push(start + offset, Edit::EscapeIfTag(names));
        }
    }

    /// Records that the next byte is a static `<` that a value could complete into one of `names`.
    pub fn record_bracket(&mut self, names: TagNames) {
        self.edits.push(self.text.len(), Edit::EscapeIfTag(names));
    }

    /// Escapes the value at `start` for an attribute that is delimited by `quote`.
    #[inline]
    pub fn escape_attribute(&mut self, start: usize, source: ValueSource<'_>, quote: u8) {
        let value = get_value_bytes(&self.text, start, source);
        if may_contain(value, |byte| may_end_attribute(byte, quote)) {
            record_attribute_edits(&self.text, start, quote, &mut self.edits);
        }
    }

    /// Keeps the value at `start` from closing the open code fence, if there is one.
    #[inline]
    pub fn escape_fence(&mut self, start: usize, source: ValueSource<'_>) {
        if let Some(fence) = &mut self.state.fence {
            fence.scan_value(get_value_bytes(&self.text, start, source));
        }
    }

    /// Records that the next `len` bytes are a fence delimiter. An opening delimiter has
    /// `may_close` set only if the fence ends on the same line.
    #[inline]
    pub fn record_fence_delimiter(&mut self, byte: u8, len: usize, may_close: bool) {
        let delimiter = FenceDelimiter { offset: self.text.len(), len, byte };
        match self.state.fence {
            None => self.state.fence = Some(OpenFence::new(delimiter, may_close)),
            Some(fence) if may_close && fence.is_closed_by(delimiter) => {
                fence.close(&self.text, Some(len), &mut self.edits);
                self.state.fence = None;
            }
            Some(_) => {}
        }
    }

    #[inline]
    pub(super) fn create_checkpoint(&self) -> Checkpoint {
        Checkpoint {
            text_len: self.text.len(),
            edit_count: self.edits.len(),
            truncation_count: self.truncations.len(),
            state: self.state,
        }
    }

    pub(super) fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.text.truncate(checkpoint.text_len);
        self.edits.truncate(checkpoint.edit_count);
        self.truncations.truncate(checkpoint.truncation_count);
        self.state = checkpoint.state;
    }

    /// Ends the current template, applies its escaping edits, and returns the range of its text.
    #[inline]
    pub(crate) fn finish(&mut self) -> (Range<usize>, TrimLimits) {
        if let Some(fence) = self.state.fence {
            fence.close(&self.text, None, &mut self.edits);
        }
        // Edits never change static whitespace, so the limits stay valid after them.
        let trim_limits = TrimLimits {
            start: self.state.first_value_start - self.start,
            end: self.text.len() - self.state.last_value_end,
        };
        if self.edits.len() > 0 {
            self.edits.apply(&mut self.text, self.unshared_offset.as_mut());
        }
        let range = self.start..self.text.len();
        self.start = self.text.len();
        self.state = INITIAL_STATE;
        (range, trim_limits)
    }

    /// Ends a template that is a whole tier, and trims it.
    #[inline]
    pub(crate) fn finish_and_trim(&mut self) {
        let (range, trim_limits) = self.finish();
        let is_graphic = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
        let bytes = self.text.as_bytes();
        if !is_graphic(bytes.get(range.start)) || !is_graphic(bytes.last()) {
            self.trim_template(range.start, trim_limits);
        }
    }

    /// Ends a document's tail. Its leading whitespace is inside the document if it `follows_text`.
    pub(crate) fn finish_document_tail(&mut self, follows_text: bool) {
        let (range, trim_limits) = self.finish();
        let text = &self.text[range.start..];
        let end = trim_block(text, trim_limits).end;
        let start = if follows_text { 0 } else { text.len() - text.trim_start().len() };
        self.retain_range(range.start, start.min(trim_limits.start).min(end)..end);
    }

    #[inline(never)]
    fn trim_template(&mut self, start: usize, trim_limits: TrimLimits) {
        self.retain_range(start, trim_block(&self.text[start..], trim_limits));
    }

    /// Keeps the range `kept` of the text that begins at `start`.
    fn retain_range(&mut self, start: usize, kept: Range<usize>) {
        self.text.truncate(start + kept.end);
        if kept.start > 0 {
            self.text.drain(start..start + kept.start);
        }
    }
}

/// The bytes of the value at `text[start..]`, for an escaper to search.
#[inline]
pub(super) fn get_value_bytes<'a>(
    text: &'a str,
    start: usize,
    source: ValueSource<'a>,
) -> &'a [u8] {
    source.map_or_else(|| &text.as_bytes()[start..], str::as_bytes)
}
