//! The queue of edits that escapers record, and its application to the rendered text.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::NumBuffer;

use super::tags::{TagNames, is_tag_at};

#[derive(Clone, Copy)]
pub(crate) enum Edit {
    /// Replaces the character with its entity.
    Escape,
    /// Escapes the `<` if it starts one of these tags in the finished text.
    EscapeIfTag(TagNames),
    /// Inserts `count` copies of an ASCII character.
    Insert { byte: u8, count: usize },
}

/// Allocated on first use, because most renders need no edit. `render_into` reuses the allocation.
#[derive(Default)]
pub(crate) struct EditQueue(Option<Box<EditBuffers>>);

#[derive(Default)]
struct EditBuffers {
    edits: Vec<(usize, Edit)>,
    tail: String,
}

impl Clone for EditQueue {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl EditQueue {
    #[cold]
    pub(crate) fn push(&mut self, offset: usize, edit: Edit) {
        self.0.get_or_insert_default().edits.push((offset, edit));
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |buffers| buffers.edits.len())
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        if let Some(buffers) = &mut self.0 {
            buffers.edits.truncate(len);
        }
    }

    /// Moves `text[offset..]` into a reused buffer, for the caller to write back with changes.
    pub(crate) fn take_tail(&mut self, text: &mut String, offset: usize) -> &str {
        move_tail(text, offset, &mut self.0.get_or_insert_default().tail)
    }

    /// The offset of the first possible tag whose `>` is not in `text` yet.
    pub(crate) fn find_incomplete_tag(&self, text: &str) -> Option<usize> {
        let edits = &self.0.as_ref()?.edits;
        let complete_len = text.rfind('>').unwrap_or(0);
        let tags = edits.iter().filter(|(_, edit)| matches!(edit, Edit::EscapeIfTag(_)));
        tags.map(|(offset, _)| *offset).filter(|offset| *offset >= complete_len).min()
    }

    /// Applies all edits to `text` and empties the queue. `tracked_offset` moves with the text.
    #[inline(never)]
    pub(crate) fn apply(&mut self, text: &mut String, tracked_offset: Option<&mut usize>) {
        let Some(EditBuffers { edits, tail }) = self.0.as_deref_mut() else { return };
        edits.retain(|(offset, edit)| match edit {
            Edit::EscapeIfTag(names) => is_tag_at(text, *offset, names),
            Edit::Escape | Edit::Insert { .. } => true,
        });
        edits.sort_unstable_by_key(|(offset, _)| *offset);
        let Some(&(first_offset, _)) = edits.first() else { return };
        let tail = move_tail(text, first_offset, tail);
        let mut copied = 0;
        let mut growth = 0;
        for (offset, edit) in edits.drain(..) {
            // Two escapers may have recorded the same character.
            let Some(unchanged) = tail.get(copied..offset - first_offset) else { continue };
            text.push_str(unchanged);
            copied = offset - first_offset;
            if let Edit::Insert { byte, count } = edit {
                text.extend(core::iter::repeat_n(char::from(byte), count));
            } else if let Some(c) = tail[copied..].chars().next() {
                push_entity(text, c);
                copied += c.len_utf8();
            }
            if tracked_offset.as_deref().is_some_and(|tracked| offset < *tracked) {
                growth = text.len() - first_offset - copied;
            }
        }
        if let Some(tracked) = tracked_offset {
            *tracked += growth;
        }
        text.push_str(&tail[copied..]);
    }
}

fn move_tail<'a>(text: &mut String, offset: usize, tail: &'a mut String) -> &'a str {
    tail.clear();
    tail.push_str(&text[offset..]);
    text.truncate(offset);
    tail
}

fn push_entity(text: &mut String, c: char) {
    match c {
        '<' => text.push_str("&lt;"),
        '"' => text.push_str("&quot;"),
        _ => text.extend(["&#", u32::from(c).format_into(&mut NumBuffer::new()), ";"]),
    }
}
