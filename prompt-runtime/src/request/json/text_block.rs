//! Reads the block that contains a response's text, which is nearly all of the response, in one pass.

use alloc::string::{String, ToString};
use core::fmt;
use core::marker::PhantomData;
use core::ops::Deref;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::canonical::canonicalize;
use super::object::{Object, next_key};

/// Identifies the member that contains the text in an API's blocks.
pub(crate) trait TextField {
    /// The `type` of a block that has text, on APIs whose blocks have types.
    const TYPE: &str;
    const KEY: &str;
}

/// The member `text`, which most APIs use.
pub(crate) struct DefaultTextField;

impl TextField for DefaultTextField {
    const TYPE: &str = "text";
    const KEY: &str = "text";
}

/// An [`Object`] whose text is decoded as it is read. Left as JSON, it would be scanned twice.
#[derive(Default)]
pub(crate) struct TextBlock<'a, P = DefaultTextField> {
    members: Object<'a>,
    text_value: Option<Value>,
    field: PhantomData<P>,
}

impl<P: TextField> TextBlock<'_, P> {
    pub(crate) fn take_text_value(&mut self) -> Option<Value> {
        self.text_value.take()
    }

    pub(crate) fn get_text_value(&self) -> Option<&Value> {
        self.text_value.as_ref()
    }

    pub(crate) fn take_text(&mut self) -> Option<String> {
        match self.text_value.take_if(|text_value| text_value.is_string()) {
            Some(Value::String(text)) => Some(text),
            _ => None,
        }
    }

    /// Serializes a block that is not a text block.
    pub(crate) fn into_json(mut self) -> String {
        if let Some(text_value) = self.text_value {
            self.members.set(P::KEY, canonicalize(text_value).to_string());
        }
        self.members.to_json()
    }
}

impl<'a, P> Deref for TextBlock<'a, P> {
    type Target = Object<'a>;

    fn deref(&self) -> &Object<'a> {
        &self.members
    }
}

impl<'de: 'a, 'a, P: TextField> Deserialize<'de> for TextBlock<'a, P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TextBlockVisitor<P>(PhantomData<P>);

        impl<'de, P: TextField> Visitor<'de> for TextBlockVisitor<P> {
            type Value = TextBlock<'de, P>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut members = Object::with_capacity(8);
                let mut text_value = None;
                let mut has_text_key = false;
                while let Some(key) = next_key(&mut map)? {
                    // A block that is already known to be of another kind keeps its bytes.
                    let json = if key == P::KEY
                        && !core::mem::replace(&mut has_text_key, true)
                        && [P::TYPE, ""].contains(&members.get_tag("type"))
                    {
                        text_value = map.next_value()?;
                        RawValue::NULL
                    } else {
                        map.next_value()?
                    };
                    members.push_parsed(key, json.get());
                }
                Ok(TextBlock { members, text_value, field: PhantomData })
            }
        }

        deserializer.deserialize_map(TextBlockVisitor(PhantomData))
    }
}
