//! The filters that transform text. Each rewrites the buffer from the value's `start` offset.

use core::fmt;

use prompt_layout::find_next_indent;

use super::truncation::{Cut, TRUNCATION_SUFFIX, Truncation};
use super::writer::Writer;

impl Writer {
    /// The `trim` filter.
    pub fn trim(&mut self, start: usize) {
        self.text.truncate(start + self.text[start..].trim_end().len());
        let content_start = self.text.len() - self.text[start..].trim_start().len();
        self.text.drain(start..content_start);
    }

    /// The `indent` filter.
    pub fn indent(&mut self, start: usize, width: usize) {
        let Some(line_start) = find_next_indent(&self.text.as_bytes()[start..], 0) else { return };
        let mut rest = self.edits.take_tail(&mut self.text, start + line_start);
        while !rest.is_empty() {
            let (line, after) =
                rest.split_at(find_next_indent(rest.as_bytes(), 0).unwrap_or(rest.len()));
            self.text.extend(core::iter::repeat_n(' ', width));
            self.text.push_str(line);
            rest = after;
        }
    }

    /// The `truncate` filter.
    #[inline]
    pub fn truncate(&mut self, start: usize, budget: usize, expression: &'static str) {
        let original_bytes = self.text.len() - start + core::mem::take(&mut self.skipped_len);
        if original_bytes <= budget {
            return;
        }
        let kept_bytes =
            self.text[start..].floor_char_boundary(budget.saturating_sub(TRUNCATION_SUFFIX.len()));
        self.text.truncate(start + kept_bytes);
        if budget >= TRUNCATION_SUFFIX.len() {
            self.text.push_str(TRUNCATION_SUFFIX);
        }
        let cut = Cut::Text { original_bytes, kept_bytes };
        self.truncations.push(Truncation { expression, budget, cut });
    }

    /// A writer that stores at most `capacity` bytes, so that `truncate` never copies a large value.
    #[inline]
    pub fn limit_to(&mut self, capacity: usize) -> impl fmt::Write {
        LimitedWriter { out: self, capacity }
    }
}

struct LimitedWriter<'a> {
    out: &'a mut Writer,
    capacity: usize,
}

impl fmt::Write for LimitedWriter<'_> {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let kept_len = text.floor_char_boundary(self.capacity);
        self.out.text.push_str(&text[..kept_len]);
        self.out.skipped_len += text.len() - kept_len;
        self.capacity = self.capacity.saturating_sub(text.len());
        Ok(())
    }
}
