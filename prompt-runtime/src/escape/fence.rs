//! Lengthens a code fence so that no value inside it can close it.

use prompt_layout::measure_longest_run;

use super::edits::{Edit, EditQueue};

/// A run of backticks or tildes in the template's static text.
#[derive(Clone, Copy)]
pub(crate) struct FenceDelimiter {
    pub(crate) offset: usize,
    pub(crate) len: usize,
    pub(crate) byte: u8,
}

/// A code fence whose closing delimiter has not been written yet.
#[derive(Clone, Copy)]
pub(crate) struct OpenFence {
    opening: FenceDelimiter,
    /// Whether the template closes it on the same line, so that it has no info string.
    is_inline: bool,
    /// Whether a value inside it contains the delimiter's character.
    contains_delimiter: bool,
}

impl OpenFence {
    #[inline]
    pub(crate) fn new(opening: FenceDelimiter, is_inline: bool) -> Self {
        Self { opening, is_inline, contains_delimiter: false }
    }

    pub(crate) fn get_offset(&self) -> usize {
        self.opening.offset
    }

    #[inline]
    pub(crate) fn scan_value(&mut self, value: &[u8]) {
        self.contains_delimiter =
            self.contains_delimiter || memchr::memchr(self.opening.byte, value).is_some();
    }

    #[inline]
    pub(crate) fn is_closed_by(&self, delimiter: FenceDelimiter) -> bool {
        self.opening.byte == delimiter.byte && self.opening.len <= delimiter.len
    }

    /// Records the edits for a fence whose content ends at the end of `text`. `closing_len` is
    /// `None` if the template ends with the fence open.
    pub(crate) fn close(self, text: &str, closing_len: Option<usize>, edits: &mut EditQueue) {
        if !self.contains_delimiter {
            return;
        }
        let FenceDelimiter { offset, len: opening_len, byte } = self.opening;
        let start = offset + opening_len;
        let mut content = &text.as_bytes()[start..];
        if self.is_inline {
            // Markdown separates a backtick from an adjacent delimiter with a space.
            for (edge_offset, edge) in [(start, content.first()), (text.len(), content.last())] {
                if edge == Some(&byte) {
                    edits.push(edge_offset, Edit::Insert { byte: b' ', count: 1 });
                }
            }
        } else {
            let info_len = memchr::memchr2(b'\n', b'\r', content).unwrap_or(content.len());
            // In the info string, a backtick cancels the fence and a leading tilde lengthens it.
            for index in memchr::memchr_iter(byte, &content[..info_len]) {
                if index == 0 || byte == b'`' {
                    edits.push(start + index, Edit::Escape);
                }
            }
            content = &content[info_len..];
        }
        let required_len = measure_longest_run(memchr::memchr_iter(byte, content)) + 1;
        for (run_offset, len) in [(offset, Some(opening_len)), (text.len(), closing_len)] {
            if let Some(len) = len.filter(|len| *len < required_len) {
                // The offset is inside the run, so that it sorts after a space inserted before it.
                edits.push(run_offset + 1, Edit::Insert { byte, count: required_len - len });
            }
        }
    }
}
