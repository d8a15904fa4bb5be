//! `serde_json::Value`, whose type is known only at run time.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::{self, Vec};
use core::cmp::Ordering;

use serde_json::Value as Json;

use super::access::{Attributes, Container, Length, impl_attributes, impl_containers};
use super::compare::{Comparable, Scalar};
use super::list::{Iterable, ListValue};
use super::map::Mapping;
use super::number::{NumberValue, Numeric};
use super::print::{Print, Repr, write_sequence, write_string_repr};
use super::text::Textual;
use super::value::{JinjaValue, Undefinable};

/// A `serde_json::Value`. A string has its own variant, so that it can also be an object's key.
#[derive(Clone, Copy)]
pub enum JsonValue<'a> {
    /// A string.
    Text(&'a str),
    /// Any other value.
    Other(&'a Json),
}

use JsonValue::{Other, Text};

impl<'a> JsonValue<'a> {
    pub(super) fn new(json: &'a Json) -> Self {
        json.as_str().map_or(Other(json), Text)
    }

    fn find(self, key: Scalar<'_>) -> Option<Self> {
        match (self, key) {
            (Other(Json::Object(map)), Scalar::Text(key)) => map.get(&*key).map(Self::new),
            (Other(Json::Array(items)), key) => ListValue(items.iter()).get(key, Self::new).0,
            (Text(text), key) => {
                ListValue(Vec::from_iter(text.matches(|_| true)).into_iter()).get(key, Text).0
            }
            _ => None,
        }
    }

    fn contains(self, key: Scalar<'_>) -> bool {
        match self {
            Text(text) => text.contains(&*key.into_search_text()),
            Other(Json::Array(_)) => self.into_items().any(|item| item.into_scalar().equals(&key)),
            Other(_) => self.find(key).is_some(),
        }
    }
}

/// Compares arrays by their items, and objects by their keys and values. An array is less than an object.
pub(super) fn compare_collections(left: &Json, right: &Json) -> Ordering {
    let [left_parts, right_parts] = [left, right].map(|json| match json {
        Json::Object(_) => Vec::from_iter(Other(json).into_pairs().flat_map(<[_; 2]>::from)),
        _ => Vec::from_iter(Other(json).into_items()),
    });
    let mut orders = left_parts
        .iter()
        .zip(&right_parts)
        .map(|(left, right)| left.into_scalar().compare(&right.into_scalar()));
    let order =
        orders.find(|order| order.is_ne()).unwrap_or(left_parts.len().cmp(&right_parts.len()));
    left.is_object().cmp(&right.is_object()).then(order)
}

pub(super) fn convert_number(number: &serde_json::Number) -> NumberValue {
    let float = || number.as_f64().map_or(NumberValue::Invalid, NumberValue::Float);
    number.as_i128().map_or_else(float, NumberValue::Integer)
}

impl JinjaValue for JsonValue<'_> {
    type Defined = Self;
    type NotNone = Self;

    fn is_true(&self) -> bool {
        match self {
            Other(Json::Bool(flag)) => *flag,
            Other(Json::Number(number)) => convert_number(number).is_true(),
            Text(text) => !text.is_empty(),
            Other(_) => self.count() > 0,
        }
    }

    fn into_defined(self) -> Option<Self> {
        Some(self)
    }

    fn into_not_none(self) -> Option<Self> {
        Some(self)
    }

    fn is_none(&self) -> bool {
        matches!(self, Other(Json::Null))
    }
}

#[diagnostic::do_not_recommend]
impl<'a> Comparable<'a> for JsonValue<'a> {
    fn into_scalar(self) -> Scalar<'a> {
        match self {
            Text(text) => Scalar::Text(text.into()),
            Other(Json::Null) => Scalar::None,
            Other(Json::Bool(flag)) => Scalar::Bool(*flag),
            Other(Json::Number(number)) => Scalar::Number(convert_number(number)),
            Other(json) => Scalar::Collection(json),
        }
    }
}

#[diagnostic::do_not_recommend]
impl Numeric for JsonValue<'_> {
    fn into_number(self) -> NumberValue {
        self.into_scalar().as_number().unwrap_or(NumberValue::Invalid)
    }
}

#[diagnostic::do_not_recommend]
impl<'a> Print<'a> for JsonValue<'a> {
    type Output = Cow<'a, str>;

    fn into_output(self) -> Cow<'a, str> {
        self.into_text()
    }

    fn into_text(self) -> Cow<'a, str> {
        self.into_scalar().into_search_text()
    }
}

#[diagnostic::do_not_recommend]
impl<'a> Textual<'a> for JsonValue<'a> {}

impl Repr for JsonValue<'_> {
    fn write_repr(self, out: &mut String) {
        match self {
            Text(text) => write_string_repr(text, out),
            Other(Json::Number(number)) => convert_number(number).write_repr(out),
            Other(Json::Array(items)) => ListValue(items.iter()).write_repr(out),
            Other(Json::Object(_)) => {
                write_sequence(self.into_pairs(), ['{', '}'], out, |(key, value), out| {
                    key.write_repr(out);
                    out.push_str(": ");
                    value.write_repr(out);
                });
            }
            Other(_) => out.push_str(&self.into_text()),
        }
    }
}

#[diagnostic::do_not_recommend]
impl Length for JsonValue<'_> {
    fn count(self) -> usize {
        match self {
            Text(text) => text.chars().count(),
            Other(Json::Array(items)) => items.len(),
            Other(Json::Object(map)) => map.len(),
            Other(_) => 0,
        }
    }
}

#[diagnostic::do_not_recommend]
impl Iterable for JsonValue<'_> {
    type Items = vec::IntoIter<Self>;

    fn into_items(self) -> Self::Items {
        let items = match self {
            Text(text) => Vec::from_iter(text.matches(|_| true).map(Text)),
            Other(Json::Array(items)) => Vec::from_iter(items.iter().map(Self::new)),
            Other(_) => Vec::from_iter(self.into_pairs().map(|(key, _)| key)),
        };
        items.into_iter()
    }
}

#[diagnostic::do_not_recommend]
impl Mapping for JsonValue<'_> {
    type Pairs = vec::IntoIter<(Self, Self)>;

    fn into_pairs(self) -> Self::Pairs {
        let Other(Json::Object(map)) = self else { return Self::Pairs::default() };
        // serde_json's `preserve_order` feature would change the order.
        let mut pairs = Vec::from_iter(map);
        pairs.sort_unstable_by_key(|(key, _)| *key);
        ListValue(pairs.into_iter()).map_items(|(key, value)| (Text(key), Self::new(value))).0
    }
}

impl_attributes! {
    ['a] JsonValue<'a> => Self, P, Undefinable<E>,
        |json, name, convert, _| json.get(Scalar::Text(name.into()), convert);
}

impl_containers! {
    [] JsonValue<'_> => Self, bool, Undefinable<E>, |json, key, convert|
        Undefinable(json.find(key).map(convert)),
        json.contains(key);
}
