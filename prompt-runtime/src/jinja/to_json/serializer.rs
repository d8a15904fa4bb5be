//! Serializes a value to a tree that has minijinja's key order.

use alloc::borrow::Cow;
use alloc::string::ToString;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::cmp::Ordering;

use serde::ser::{self, Serialize};
use serde_json::{Error, Result};

use crate::jinja::convert::IntoValue;
use crate::jinja::json_value::convert_number;
use crate::jinja::number::NumberValue;

pub(super) enum JsonNode {
    /// `null`, `true` or `false`.
    Literal(&'static str),
    Number(NumberValue),
    Text(Cow<'static, str>),
    Array(Vec<JsonNode>),
    Object(Vec<(JsonNode, JsonNode)>),
}

/// A value whose `Serialize` fails becomes a string with the error, as in the `json` filter.
pub(super) fn build_tree(value: &(impl Serialize + ?Sized)) -> JsonNode {
    let to_text = |error| JsonNode::Text(format!("[unserializable: {error}]").into());
    value.serialize(TreeBuilder).unwrap_or_else(to_text)
}

impl JsonNode {
    /// A total order, which is minijinja's for keys.
    fn compare(&self, other: &Self) -> Ordering {
        let get_rank = |node: &Self| match node {
            Self::Literal(_) => 0,
            Self::Number(_) => 1,
            Self::Text(_) => 2,
            Self::Array(_) => 3,
            Self::Object(_) => 4,
        };
        let compare_entries = |(left, right): (&(Self, Self), &(Self, Self))| {
            left.0.compare(&right.0).then_with(|| left.1.compare(&right.1))
        };
        match (self, other) {
            (Self::Literal(left), Self::Literal(right)) => left.cmp(right),
            (Self::Number(left), Self::Number(right)) => left.compare(*right),
            (Self::Text(left), Self::Text(right)) => left.cmp(right),
            (Self::Array(left), Self::Array(right)) => {
                let orders = left.iter().zip(right).map(|(left, right)| left.compare(right));
                orders.fold(left.len().cmp(&right.len()), Ordering::then)
            }
            (Self::Object(left), Self::Object(right)) => {
                let orders = left.iter().zip(right).map(compare_entries);
                orders.fold(left.len().cmp(&right.len()), Ordering::then)
            }
            _ => get_rank(self).cmp(&get_rank(other)),
        }
    }

    fn wrap_in_variant(self, variant: Option<&'static str>) -> Self {
        match variant {
            Some(name) => Self::Object(vec![(Self::Text(name.into()), self)]),
            None => self,
        }
    }
}

struct TreeBuilder;

/// An open array or object.
#[derive(Default)]
struct OpenNode {
    /// The items of an array, or the key whose value is next.
    items: Vec<JsonNode>,
    entries: Vec<(JsonNode, JsonNode)>,
    variant: Option<&'static str>,
}

impl OpenNode {
    fn push_item(&mut self, item: &(impl Serialize + ?Sized)) -> Result<()> {
        self.items.push(build_tree(item));
        Ok(())
    }

    fn push_field(&mut self, name: &'static str, value: &(impl Serialize + ?Sized)) -> Result<()> {
        self.entries.push((JsonNode::Text(name.into()), build_tree(value)));
        Ok(())
    }

    fn close_array(self) -> Result<JsonNode> {
        Ok(JsonNode::Array(self.items).wrap_in_variant(self.variant))
    }

    fn close_map(mut self) -> Result<JsonNode> {
        self.entries.sort_by(|(left, _), (right, _)| left.compare(right));
        Ok(JsonNode::Object(self.entries).wrap_in_variant(self.variant))
    }

    /// serde_json serializes a `RawValue`, and a `Number` of arbitrary precision, as a struct with
    /// one reserved field that contains JSON text.
    fn close_struct(self) -> Result<JsonNode> {
        if let [(JsonNode::Text(name), JsonNode::Text(json))] = &self.entries[..] {
            match &**name {
                "$serde_json::private::Number" => {
                    return Ok(JsonNode::Number(convert_number(&json.parse()?)));
                }
                "$serde_json::private::RawValue" => {
                    return Ok(build_tree(&json.parse::<serde_json::Value>()?));
                }
                _ => {}
            }
        }
        Ok(JsonNode::Object(self.entries))
    }
}

macro_rules! define_methods {
    ($($output:ty { $($($method:ident($($parameter:tt: $type:ty),*)),+ => $body:expr;)+ })+) => {$($($(
        fn $method(self, $($parameter: $type),*) -> Result<$output> {
            Ok($body)
        }
    )+)+)+};
}

impl ser::Serializer for TreeBuilder {
    type Ok = JsonNode;
    type Error = Error;
    type SerializeSeq = OpenNode;
    type SerializeTuple = OpenNode;
    type SerializeTupleStruct = OpenNode;
    type SerializeTupleVariant = OpenNode;
    type SerializeMap = OpenNode;
    type SerializeStruct = OpenNode;
    type SerializeStructVariant = OpenNode;

    define_methods! {
        JsonNode {
            serialize_i8(n: i8), serialize_i16(n: i16), serialize_i32(n: i32), serialize_i64(n: i64),
            serialize_u8(n: u8), serialize_u16(n: u16), serialize_u32(n: u32), serialize_u64(n: u64),
            serialize_i128(n: i128), serialize_u128(n: u128), serialize_f32(n: f32), serialize_f64(n: f64)
                => JsonNode::Number(n.into_value());
            serialize_bool(flag: bool) => JsonNode::Literal(if flag { "true" } else { "false" });
            serialize_char(text: char), serialize_str(text: &str) => JsonNode::Text(text.to_string().into());
            serialize_bytes(bytes: &[u8]) => JsonNode::Array(bytes.iter().map(build_tree).collect());
            serialize_none(), serialize_unit(), serialize_unit_struct(_: &'static str) => JsonNode::Literal("null");
            serialize_unit_variant(_: &'static str, _: u32, name: &'static str) => JsonNode::Text(name.into());
        }
        OpenNode {
            serialize_seq(_: Option<usize>), serialize_tuple(_: usize), serialize_map(_: Option<usize>),
            serialize_tuple_struct(_: &'static str, _: usize), serialize_struct(_: &'static str, _: usize)
                => OpenNode::default();
            serialize_tuple_variant(_: &'static str, _: u32, name: &'static str, _: usize),
            serialize_struct_variant(_: &'static str, _: u32, name: &'static str, _: usize)
                => OpenNode { variant: Some(name), ..OpenNode::default() };
        }
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<JsonNode> {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &str,
        value: &T,
    ) -> Result<JsonNode> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        name: &'static str,
        value: &T,
    ) -> Result<JsonNode> {
        Ok(build_tree(value).wrap_in_variant(Some(name)))
    }

    /// Sorts a `HashSet`, whose order would change the text from run to run.
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<JsonNode> {
        let mut nodes = Vec::from_iter(items.into_iter().map(|item| build_tree(&item)));
        if core::any::type_name::<I::IntoIter>().starts_with("std::collections::hash") {
            nodes.sort_by(JsonNode::compare);
        }
        Ok(JsonNode::Array(nodes))
    }
}

macro_rules! impl_compounds {
    ($($trait:ident::$method:ident($($name:ident)?) => $push:ident, $close:ident;)*) => {$(
        impl ser::$trait for OpenNode {
            type Ok = JsonNode;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Result<()> {
                self.$push($($name,)? value)
            }

            fn end(self) -> Result<JsonNode> {
                self.$close()
            }
        }
    )*};
}

impl_compounds! {
    SerializeSeq::serialize_element() => push_item, close_array;
    SerializeTuple::serialize_element() => push_item, close_array;
    SerializeTupleStruct::serialize_field() => push_item, close_array;
    SerializeTupleVariant::serialize_field() => push_item, close_array;
    SerializeStruct::serialize_field(name) => push_field, close_struct;
    SerializeStructVariant::serialize_field(name) => push_field, close_map;
}

impl ser::SerializeMap for OpenNode {
    type Ok = JsonNode;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.push_item(key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.entries.extend(self.items.pop().map(|key| (key, build_tree(value))));
        Ok(())
    }

    fn end(self) -> Result<JsonNode> {
        self.close_map()
    }
}
