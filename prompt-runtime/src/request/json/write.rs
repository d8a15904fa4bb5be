//! Appends JSON to a buffer.

use alloc::vec::Vec;

use super::escape::{BLOCK_CAPACITY, escape_into, needs_escape};

/// The spare capacity that escaping typical text of `length` bytes needs.
pub(crate) fn estimate_escaped_capacity(length: usize) -> usize {
    length + length / 8 + BLOCK_CAPACITY + 2
}

/// The text as a JSON string, quotes included.
pub(crate) fn to_json_string(text: &str) -> Vec<u8> {
    let mut out = Vec::with_capacity(estimate_escaped_capacity(text.len()));
    out.write_string(text);
    out
}

pub(crate) trait WriteJson {
    /// Appends what is already JSON.
    fn write_raw(&mut self, json: impl AsRef<[u8]>) -> &mut Self;

    /// Appends text to a string whose opening quote is already written.
    fn write_escaped(&mut self, text: &str) -> &mut Self;

    /// Starts the next element or member, with a comma unless it is the first.
    fn begin_element(&mut self) -> &mut Self;

    #[inline]
    fn write_string(&mut self, text: &str) -> &mut Self {
        self.write_raw("\"").write_escaped(text).write_raw("\"")
    }

    fn write_number(&mut self, number: u32) -> &mut Self {
        self.write_raw(number.format_into(&mut core::fmt::NumBuffer::new()))
    }

    /// Appends a small value, such as a float or a list of stop sequences.
    fn write_value(&mut self, value: &impl serde::Serialize) -> &mut Self;

    /// Adds the members of a JSON object to the object being written.
    fn write_members_of(&mut self, object: &str) -> &mut Self {
        match object[1..object.len() - 1].trim_start() {
            "" => self,
            members => self.begin_element().write_raw(members),
        }
    }
}

impl WriteJson for Vec<u8> {
    #[inline(always)]
    fn write_raw(&mut self, json: impl AsRef<[u8]>) -> &mut Self {
        self.extend_from_slice(json.as_ref());
        self
    }

    fn write_escaped(&mut self, text: &str) -> &mut Self {
        // Names and ids are short and need no escapes, so a copy is faster than the escaper's
        // setup.
        if text.len() <= 32 && !text.bytes().any(needs_escape) {
            return self.write_raw(text);
        }
        escape_into(self, text);
        self
    }

    fn write_value(&mut self, value: &impl serde::Serialize) -> &mut Self {
        serde_json::to_writer(&mut *self, value).expect("settings are JSON");
        self
    }

    #[inline]
    fn begin_element(&mut self) -> &mut Self {
        if !matches!(self.last(), None | Some(b'[' | b'{')) {
            self.push(b',');
        }
        self
    }
}
