//! Writes canonical JSON: compact, with sorted keys and sorted hash sets.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;

use super::sort::{Member, sort_elements, sort_members};
use super::string::after_string;

const STACK_BUFFER_BYTES: usize = 64;

/// Appends `value` to `output`. A nested value whose `Serialize` fails becomes a string with the error.
pub(crate) fn write_canonical(value: &(impl Serialize + ?Sized), output: &mut String) {
    let mut encoder =
        Encoder { output, members: Vec::new(), scratch: String::new(), next_string: None };
    encoder.write_value(value);
}

/// A string that is not an ordinary value.
#[derive(Clone, Copy)]
pub(super) enum StringRole {
    /// A map key, if the output length is still `start`. Otherwise it is nested in a key.
    Key { start: usize },
    /// The JSON text of a `serde_json::value::RawValue`.
    RawValue,
    /// The digits of a `serde_json::Number`, with the `arbitrary_precision` feature.
    Number,
}

/// The output and the sort state. serde_json's own serializer can neither reorder its output nor
/// continue after an error.
pub(super) struct Encoder<'a> {
    pub(super) output: &'a mut String,
    /// The members of all open objects, outermost first.
    members: Vec<Member>,
    scratch: String,
    /// How to write the next string, if it is not an ordinary value.
    pub(super) next_string: Option<StringRole>,
}

impl Encoder<'_> {
    /// Writes `value`, or its error if its `Serialize` fails.
    #[inline]
    pub(super) fn write_value(&mut self, value: &(impl Serialize + ?Sized)) {
        let start = self.output.len();
        let member_count = self.members.len();
        if let Err(error) = value.serialize(&mut *self) {
            self.replace_with_error(start, member_count, &error);
        }
    }

    #[cold]
    fn replace_with_error(&mut self, start: usize, member_count: usize, error: &serde_json::Error) {
        self.output.truncate(start);
        self.members.truncate(member_count);
        self.next_string = None;
        self.write_string(&format!("[unserializable: {error}]"));
    }

    /// Writes a float, a string or bytes in serde_json's format.
    pub(super) fn write_scalar(&mut self, value: impl Serialize) {
        self.output.push_str(&serde_json::to_string(&value).expect("a scalar is serializable"));
    }

    /// Like [`Self::write_scalar`], but does not allocate if the JSON fits in a stack buffer.
    #[inline]
    pub(super) fn write_short_scalar(&mut self, value: impl Serialize) {
        // serde_json has `to_writer` only with `std`.
        #[cfg(feature = "std")]
        {
            let mut buffer = [0; STACK_BUFFER_BYTES];
            let mut unused = &mut buffer[..];
            if serde_json::to_writer(&mut unused, &value).is_ok() {
                let len = STACK_BUFFER_BYTES - unused.len();
                return self
                    .output
                    .push_str(str::from_utf8(&buffer[..len]).expect("JSON is UTF-8"));
            }
        }
        self.write_scalar(value);
    }

    pub(super) fn write_string(&mut self, text: &str) {
        // No early exit within a chunk, so that the compiler vectorizes the loop.
        let needs_escaping = text.as_bytes().chunks(64).any(|chunk| {
            chunk.iter().fold(false, |found, byte| found | matches!(byte, ..b' ' | b'"' | b'\\'))
        });
        if !needs_escaping {
            self.output.reserve(text.len() + 2);
            self.output.push('"');
            self.output.push_str(text);
            self.output.push('"');
        } else if text.len() < STACK_BUFFER_BYTES / 2 {
            self.write_short_scalar(text);
        } else {
            self.write_scalar(text);
        }
    }

    /// Writes a comma, unless the array or object is still empty.
    #[inline]
    pub(super) fn write_separator(&mut self) {
        if !matches!(self.output.as_bytes().last(), Some(b'[' | b'{')) {
            self.output.push(',');
        }
    }

    pub(super) fn write_sorted_array(&mut self, elements: impl Iterator<Item: Serialize>) {
        self.output.push('[');
        let mut ranges = Vec::with_capacity(elements.size_hint().0);
        for element in elements {
            self.write_separator();
            let start = self.output.len();
            self.write_value(&element);
            ranges.push(start..self.output.len());
        }
        sort_elements(&ranges, self.output, &mut self.scratch);
        self.output.push(']');
    }

    /// Returns the index of the object's first member, for [`Self::end_object`].
    #[inline]
    pub(super) fn begin_object(&mut self) -> usize {
        self.output.push('{');
        self.members.len()
    }

    /// Writes `"key":`.
    pub(super) fn write_string_key(&mut self, key: &str) {
        let start = self.output.len();
        self.write_string(key);
        let has_escapes = self.output.len() - start > key.len() + 2;
        let unescaped_key = has_escapes.then(|| key.into());
        self.members.push(Member::new(start..self.output.len(), unescaped_key));
        self.output.push(':');
    }

    /// Writes `"key":`. A key that is not a string becomes a string of its JSON text.
    #[inline]
    pub(super) fn write_key(&mut self, key: &(impl Serialize + ?Sized)) {
        let start = self.output.len();
        let member_count = self.members.len();
        self.next_string = Some(StringRole::Key { start });
        self.write_value(key);
        self.next_string = None;
        if self.members.len() == member_count {
            self.convert_to_key(start);
        }
    }

    /// Converts the JSON value at offset `start`, which ends the output, to a key.
    fn convert_to_key(&mut self, start: usize) {
        let first_byte = self.output.as_bytes().get(start).copied();
        if matches!(first_byte, Some(b'-' | b'0'..=b'9' | b't' | b'f')) {
            self.output.insert(start, '"');
            self.output.push('"');
            self.members.push(Member::new(start..self.output.len(), None));
            return self.output.push(':');
        }
        let json = self.output.split_off(start);
        // The error of a key that failed to serialize is already a string.
        self.write_string_key(&serde_json::from_str(&json).unwrap_or(json));
        if let Some(member) = self.members.last_mut() {
            member.has_substitute_key = true;
        }
    }

    #[inline]
    pub(super) fn end_object(&mut self, first_member: usize, is_hash_map: bool) {
        let members = &mut self.members[first_member..];
        sort_members(members, is_hash_map, self.output, &mut self.scratch);
        self.members.truncate(first_member);
        self.output.push('}');
    }

    /// Writes `number` as serde_json does without `arbitrary_precision`.
    pub(super) fn write_number(&mut self, number: &str) {
        let is_integer =
            number.parse::<u64>().is_ok() || number.parse::<i64>().is_ok_and(i64::is_negative);
        if !is_integer
            && let Ok(float) = number.parse::<f64>()
            && float.is_finite()
        {
            self.write_short_scalar(float);
        } else {
            self.output.push_str(number);
        }
    }

    /// Copies valid `json` without its whitespace, and sorts each object. Parsing it into a
    /// `serde_json::Value` would round its numbers.
    pub(super) fn write_raw_value(&mut self, json: &str) {
        let bytes = json.as_bytes();
        self.output.reserve(json.len());
        let mut open_objects = Vec::new();
        let mut index = 0;
        let mut copied_end = 0;
        let mut last_string = "";
        while let Some(byte) = bytes.get(index) {
            let mut next_index = index + 1;
            match byte {
                b'"' => {
                    next_index = bytes.len() - after_string(&bytes[next_index..]).len();
                    last_string = &json[index..next_index];
                }
                b'{' => open_objects.push(self.members.len()),
                b':' => {
                    let key_end = self.output.len() + (index - copied_end);
                    let quoted_key = key_end - last_string.len()..key_end;
                    self.members.push(Member::new(quoted_key, unescape_key(last_string)));
                }
                b'}' | b' ' | b'\t' | b'\n' | b'\r' => {
                    self.output.push_str(&json[copied_end..index]);
                    copied_end = next_index;
                    if *byte == b'}' {
                        self.end_object(open_objects.pop().unwrap_or_default(), false);
                    }
                }
                _ => {}
            }
            index = next_index;
        }
        self.output.push_str(&json[copied_end..]);
    }
}

/// Returns `None` if `quoted_key` has no escape sequences, or a lone surrogate that `str` cannot store.
#[inline]
fn unescape_key(quoted_key: &str) -> Option<Box<str>> {
    let has_escapes = quoted_key.bytes().any(|byte| byte == b'\\');
    if has_escapes { serde_json::from_str(quoted_key).ok() } else { None }
}
