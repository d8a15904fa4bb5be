//! Text that is escaped once and copied into every body after that.

use alloc::string::String;
use alloc::sync::Arc;
use core::fmt;

use prompt_layout::is_blank;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::write::to_json_string;
use crate::request::redact::ByteCount;

/// Text stored only as a JSON string literal, because every body needs that form and decoding is
/// rare.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct JsonString(Arc<[u8]>);

impl JsonString {
    pub(crate) fn new(text: &str) -> Self {
        Self(to_json_string(text).into())
    }

    /// `None` for blank text, which providers reject as a block.
    pub(crate) fn from_non_blank(text: &str) -> Option<Self> {
        (!is_blank(text)).then(|| Self::new(text))
    }

    /// The JSON string, quotes included.
    #[inline]
    pub(crate) fn quoted(&self) -> &[u8] {
        &self.0
    }

    /// The same without its quotes, to join with other text.
    #[inline]
    pub(crate) fn escaped(&self) -> &[u8] {
        &self.0[1..self.0.len() - 1]
    }

    pub(crate) fn is_blank(&self) -> bool {
        let starts_with_graphic =
            self.escaped().first().is_some_and(|&b| b.is_ascii_graphic() && b != b'\\');
        !starts_with_graphic && is_blank(&self.decode())
    }

    pub(crate) fn decode(&self) -> String {
        let json = simdutf8::basic::from_utf8(&self.0).expect("escaping keeps text UTF-8");
        serde_json::from_str(json).expect("escaping gives a JSON string")
    }
}

/// Prints only the size, as `Rendered` does, so that content is never logged by accident.
impl fmt::Debug for JsonString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        ByteCount(self.escaped().len()).fmt(f)
    }
}

impl Serialize for JsonString {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.decode())
    }
}

impl<'de> Deserialize<'de> for JsonString {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct JsonStringVisitor;

        impl de::Visitor<'_> for JsonStringVisitor {
            type Value = JsonString;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string")
            }

            fn visit_str<E>(self, text: &str) -> Result<JsonString, E> {
                Ok(JsonString::new(text))
            }
        }

        // Some formats, such as ciborium, limit `deserialize_str` to the size of a fixed buffer.
        deserializer.deserialize_string(JsonStringVisitor)
    }
}
