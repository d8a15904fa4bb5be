//! Reads or skips a JSON string without copying it.

use alloc::borrow::Cow;
use core::ops::Deref;

use serde::Deserialize;

/// A string that is borrowed if it has no escape sequences, also inside an `Option` or a `Vec`.
#[derive(Default, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(transparent)]
pub(crate) struct Str<'a>(#[serde(borrow)] pub(crate) Cow<'a, str>);

impl Deref for Str<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// Returns the input after the closing quote. `rest` starts after the opening quote.
pub(crate) fn after_string(mut rest: &[u8]) -> &[u8] {
    while let Some(index) = memchr::memchr2(b'"', b'\\', rest) {
        if rest[index] == b'"' {
            return &rest[index + 1..];
        }
        rest = rest.get(index + 2..).unwrap_or_default();
    }
    &[]
}
