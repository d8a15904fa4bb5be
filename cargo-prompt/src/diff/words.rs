//! A word diff of two texts, as lines that contain both the removed and the added words.

use std::time::{Duration, Instant};

use similar::{Algorithm, ChangeTag, DiffTag, capture_diff_slices_deadline};
use unicode_width::UnicodeWidthChar;

/// The number of unchanged lines on each side of a change.
const CONTEXT_LINE_COUNT: usize = 1;
/// After this time, the rest of a diff is correct but not minimal.
const TIMEOUT: Duration = Duration::from_secs(2);

pub(crate) type Hunk = Vec<DiffLine>;

#[derive(Clone)]
pub(crate) struct DiffLine {
    /// The number of the line in the new text, or for a removed line, of the line that follows it.
    pub(crate) number: usize,
    /// The last segment ends in a newline.
    pub(crate) segments: Vec<(ChangeTag, String)>,
}

impl DiffLine {
    pub(crate) fn is_changed(&self) -> bool {
        !self.is_all(ChangeTag::Equal)
    }

    pub(crate) fn is_all(&self, expected: ChangeTag) -> bool {
        self.segments.iter().all(|(tag, _)| *tag == expected)
    }
}

pub(super) fn compute_hunks(old: &str, new: &str) -> Vec<Hunk> {
    let lines = diff_lines(old, new);
    let is_included = |index: &usize| {
        let end = lines.len().min(index + CONTEXT_LINE_COUNT + 1);
        lines[index.saturating_sub(CONTEXT_LINE_COUNT)..end].iter().any(DiffLine::is_changed)
    };
    let indexes: Vec<usize> = (0..lines.len()).filter(is_included).collect();
    let runs = indexes.chunk_by(|index, next| index + 1 == *next);
    let is_blank_context = |line: &DiffLine| line.segments == [(ChangeTag::Equal, "\n".into())];
    let to_hunk = |run: &[usize]| {
        let mut hunk: Hunk = run.iter().map(|index| lines[*index].clone()).collect();
        hunk.pop_if(|line| is_blank_context(line));
        hunk.into_iter().skip_while(is_blank_context).collect()
    };
    runs.map(to_hunk).collect()
}

fn diff_lines(old: &str, new: &str) -> Vec<DiffLine> {
    let deadline = Instant::now() + TIMEOUT;
    // With a final newline, a last line equals the same line that another follows.
    let [old, new] = [old, new].map(|text| format!("{text}\n"));
    let [old_lines, new_lines] =
        [&old, &new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let mut segments = Vec::new();
    for block in diff_blocks(&old_lines, &new_lines, deadline) {
        if block.is_equal {
            block.push_to(&mut segments);
            continue;
        }
        let words = diff_blocks(&split_words(&block.old), &split_words(&block.new), deadline);
        let equal_len: usize =
            words.iter().filter(|run| run.is_equal).map(|run| run.new.len()).sum();
        // Unrelated lines share only a few short words, and are unreadable when interleaved.
        if equal_len * 3 < block.old.len().min(block.new.len()) {
            block.push_to(&mut segments);
        } else {
            words.into_iter().for_each(|run| run.push_to(&mut segments));
        }
    }

    let mut lines = Vec::new();
    let mut line = DiffLine { number: 1, segments: Vec::new() };
    for (tag, text) in &segments {
        for part in text.split_inclusive('\n') {
            line.segments.push((*tag, part.to_owned()));
            if part.ends_with('\n') {
                let number = line.number + usize::from(*tag != ChangeTag::Delete);
                lines.push(std::mem::replace(&mut line, DiffLine { number, segments: Vec::new() }));
            }
        }
    }
    lines
}

/// A run of units that are equal in both texts, or that replace each other.
struct DiffBlock {
    is_equal: bool,
    old: String,
    new: String,
}

impl DiffBlock {
    fn push_to(self, segments: &mut Vec<(ChangeTag, String)>) {
        if self.is_equal {
            segments.push((ChangeTag::Equal, self.new));
        } else {
            segments.extend([(ChangeTag::Delete, self.old), (ChangeTag::Insert, self.new)]);
        }
    }
}

/// Changes that only a space separates become one block, so that a replaced phrase stays whole.
fn diff_blocks(old: &[&str], new: &[&str], deadline: Instant) -> Vec<DiffBlock> {
    let operations = capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(deadline));
    let mut blocks: Vec<DiffBlock> = Vec::new();
    for (index, operation) in operations.iter().enumerate() {
        let (tag, old_range, new_range) = operation.as_tag_tuple();
        let old = old[old_range].concat();
        let new = new[new_range].concat();
        let is_inner_space = new == " " && index > 0 && index + 1 < operations.len();
        let is_equal = tag == DiffTag::Equal && !is_inner_space;
        match blocks.last_mut() {
            Some(last) if last.is_equal == is_equal => {
                last.old += &old;
                last.new += &new;
            }
            _ => blocks.push(DiffBlock { is_equal, old, new }),
        }
    }
    blocks
}

/// Each character outside a word is a unit, and so is each wide one, as such scripts have no spaces.
fn split_words(mut text: &str) -> Vec<&str> {
    let is_word_char = |c: char| (c.is_alphanumeric() || c == '_') && c.width() != Some(2);
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let word_len = text.find(|c| !is_word_char(c)).unwrap_or(text.len());
        let (word, rest) = text.split_at(word_len.max(first.len_utf8()));
        words.push(word);
        text = rest;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn segments_reproduce_both_texts() {
        let texts =
            ["", "a b c", "a b\nc", "a x y c\n\nd", "\n\na  b c", "日本語の文", "日本の文\nd"];
        for (old, new) in texts.iter().flat_map(|old| texts.map(|new| (old, new))) {
            let lines = diff_lines(old, new);
            let join_without = |excluded: ChangeTag| -> String {
                let segments = lines.iter().flat_map(|line| &line.segments);
                segments.filter(|(tag, _)| *tag != excluded).map(|(_, text)| &**text).collect()
            };
            assert_eq!(join_without(ChangeTag::Insert), format!("{old}\n"));
            assert_eq!(join_without(ChangeTag::Delete), format!("{new}\n"));
        }
    }

    #[test]
    fn a_replaced_phrase_is_one_change() {
        let lines =
            diff_lines("Always answer in plain English.", "Always answer in formal French.");
        let texts = lines[0].segments.iter().map(|(_, text)| text.as_str());
        assert!(texts.eq(["Always answer in ", "plain English", "formal French", ".\n"]));
    }
}
