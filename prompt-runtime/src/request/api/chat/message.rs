//! Deserializes a Chat message, or a delta of one, in one pass.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::request::json::{self, AnyJson, Count, IfArray, IfObject, Object};

/// The names under which compatible services send readable reasoning.
pub(super) const REASONING_KEYS: [&str; 3] = ["reasoning_content", "reasoning", "reasoning_text"];

/// `C` is the type of `content`.
#[derive(Default)]
pub(super) struct ChatMessage<'a, C> {
    pub(super) content: C,
    pub(super) refusal: AnyJson<'a>,
    pub(super) tool_calls: IfArray<IfObject<ChatCall<'a>>>,
    /// The members that are sent back as they are.
    pub(super) other: Object<'a>,
}

#[derive(Default)]
pub(super) struct ChatCall<'a> {
    pub(super) index: Count,
    pub(super) id: AnyJson<'a>,
    pub(super) function: IfObject<Object<'a>>,
    /// The members that are sent back as they are.
    pub(super) other: Object<'a>,
}

/// An object that keeps the members that it does not know.
trait OpenObject<'a>: Default {
    /// Consumes the value and returns true if `key` is known.
    fn read_member<A: MapAccess<'a>>(&mut self, key: &str, map: &mut A) -> Result<bool, A::Error>;

    fn get_other(&mut self) -> &mut Object<'a>;
}

impl<'a, C: Deserialize<'a> + Default> OpenObject<'a> for ChatMessage<'a, C> {
    fn read_member<A: MapAccess<'a>>(&mut self, key: &str, map: &mut A) -> Result<bool, A::Error> {
        match key {
            "content" => self.content = map.next_value()?,
            "refusal" => self.refusal = map.next_value()?,
            "tool_calls" => self.tool_calls = map.next_value()?,
            // Except for `role`, these are valid only in a response.
            "role" | "function_call" | "annotations" | "audio" | "executed_tools" | "channel"
            | "padding" | "index" | "token_id" => {
                map.next_value::<IgnoredAny>()?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn get_other(&mut self) -> &mut Object<'a> {
        &mut self.other
    }
}

impl<'a> OpenObject<'a> for ChatCall<'a> {
    fn read_member<A: MapAccess<'a>>(&mut self, key: &str, map: &mut A) -> Result<bool, A::Error> {
        match key {
            "index" => self.index = map.next_value()?,
            "id" => self.id = map.next_value()?,
            "function" => self.function = map.next_value()?,
            "type" | "custom" => {
                map.next_value::<IgnoredAny>()?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn get_other(&mut self) -> &mut Object<'a> {
        &mut self.other
    }
}

struct OpenObjectVisitor<T>(PhantomData<T>);

impl<'de, T: OpenObject<'de>> Visitor<'de> for OpenObjectVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
        let mut object = T::default();
        while let Some(key) = json::next_key(&mut map)? {
            if !object.read_member(&key, &mut map)?
                && let Some(json) = map.next_value::<AnyJson<'de>>()?.as_json()
            {
                object.get_other().push_parsed(key, json);
            }
        }
        Ok(object)
    }
}

impl<'de, C: Deserialize<'de> + Default> Deserialize<'de> for ChatMessage<'de, C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(OpenObjectVisitor(PhantomData))
    }
}

impl<'de> Deserialize<'de> for ChatCall<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(OpenObjectVisitor(PhantomData))
    }
}
