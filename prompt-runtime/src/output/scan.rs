//! Lists the top-level objects and arrays in prose, in time linear in its length.

use super::normalize::{Normalizer, SyntaxError};
use super::target::TargetKind;

const THINKING_TAGS: [(&str, &str); 2] = [("<think>", "</think>"), ("<thinking>", "</thinking>")];

pub(super) enum ScanItem<'a> {
    /// An object or an array of the target's kind.
    Candidate(Normalizer<'a>),
    /// Text that starts like JSON and is not. Its extent is unknown, so the scan ends.
    Invalid {
        start: usize,
        value: Normalizer<'a>,
        error: SyntaxError,
    },
    /// The offset of a closing bracket that has no opening bracket.
    UnmatchedCloser(usize),
    UnclosedThinking,
}

pub(super) struct Scanner<'a> {
    text: &'a str,
    offset: usize,
    target: TargetKind,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str, target: TargetKind) -> Self {
        Self { text, offset: 0, target }
    }

    /// Reads the brackets that open at `start`. Returns `None` for prose and for another kind of value.
    fn read_brackets(&mut self, start: usize) -> Option<ScanItem<'a>> {
        let rest = &self.text[start..];
        let is_target = self.target.accepts_opener(rest.as_bytes()[0]);
        let mut value = Normalizer::new(rest);
        let Err(error) = value.read_value() else {
            self.offset = start + value.offset;
            return is_target.then_some(ScanItem::Candidate(value));
        };
        let prose_len = measure_prose(rest, is_target)
            .filter(|len| value.offset < *len && matches!(error, SyntaxError::Expected(_)));
        let Some(prose_len) = prose_len else {
            self.offset = self.text.len();
            return Some(ScanItem::Invalid { start, value, error });
        };
        self.offset = start + prose_len;
        None
    }
}

impl<'a> Iterator for Scanner<'a> {
    type Item = ScanItem<'a>;

    fn next(&mut self) -> Option<ScanItem<'a>> {
        loop {
            let start = self.offset + self.text[self.offset..].find(['{', '[', '}', ']', '<'])?;
            self.offset = start + 1;
            match self.text.as_bytes()[start] {
                b'}' | b']' => return Some(ScanItem::UnmatchedCloser(start)),
                b'<' => match skip_thinking(&self.text[start..]) {
                    Some(rest) => self.offset = self.offset.max(self.text.len() - rest.len()),
                    None => {
                        self.offset = self.text.len();
                        return Some(ScanItem::UnclosedThinking);
                    }
                },
                _ => {
                    if let Some(item) = self.read_brackets(start) {
                        return Some(item);
                    }
                }
            }
        }
    }
}

/// `text` without a leading thinking block. `None` if that block is not closed.
pub(super) fn skip_thinking(text: &str) -> Option<&str> {
    match THINKING_TAGS.iter().find(|(open, _)| text.starts_with(open)) {
        Some((_, close)) => text.split_once(close).map(|(_, rest)| rest),
        None => Some(text),
    }
}

/// The length of the brackets that start `text`, if they are prose such as `{name}` or `[a link]`.
/// `None` if they are unbalanced, or could be a malformed answer or contain one.
fn measure_prose(text: &str, is_target: bool) -> Option<usize> {
    let is_target_array = is_target && text.starts_with('[');
    let mut depth = 0_usize;
    let mut has_brace = false;
    for (index, byte) in text.bytes().enumerate() {
        match byte {
            b'"' => return None,
            b':' if has_brace => return None,
            b',' | b'{' | b'[' if is_target_array && index > 0 => return None,
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 1 => return Some(index + 1),
            b'}' | b']' => depth -= 1,
            _ => {}
        }
        has_brace |= byte == b'{';
    }
    None
}
