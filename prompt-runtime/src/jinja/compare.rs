//! Comparisons, which follow minijinja's order across types.

use alloc::borrow::Cow;
use core::cmp::Ordering;
use core::fmt::Display;
use core::iter::Empty;

use serde_json::Value as Json;

use super::json_value::{JsonValue, compare_collections};
use super::list::ListValue;
use super::number::NumberValue;
use super::print::{Print, format_bool, format_repr};
use super::value::{Either, Nothing, Undefinable, UserValue, match_either};

static EMPTY_ARRAY: Json = Json::Array(alloc::vec::Vec::new());

/// An operand of a comparison, a sort key or an index.
#[derive(Clone)]
pub enum Scalar<'a> {
    /// Undefined.
    Undefined,
    /// `None`.
    None,
    /// A boolean, which compares with numbers as 0 or 1.
    Bool(bool),
    /// A number.
    Number(NumberValue),
    /// A string.
    Text(Cow<'a, str>),
    /// A JSON array or object.
    Collection(&'a Json),
}

/// A value that can be compared.
#[diagnostic::on_unimplemented(
    message = "this operation needs a string, a number or a `bool`, and the value is `{Self}`",
    label = "in this template",
    note = "use one item of the list or map, or its `| length`; for an enum, implement `Display`; for a struct, use a field"
)]
pub trait Comparable<'a> {
    /// Converts it.
    fn into_scalar(self) -> Scalar<'a>;
}

macro_rules! impl_comparable {
    ($([$($generics:tt)*] $type:ty => |$value:pat_param| $body:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'a, $($generics)*> Comparable<'a> for $type {
            #[inline]
            fn into_scalar(self) -> Scalar<'a> {
                let $value = self;
                $body
            }
        }
    )*};
}

impl_comparable! {
    [] bool => |flag| Scalar::Bool(flag);
    [] NumberValue => |number| Scalar::Number(number);
    [] Cow<'a, str> => |text| Scalar::Text(text);
    [] Nothing => |nothing| match nothing {};
    [] ListValue<Empty<Nothing>> => |_| Scalar::Collection(&EMPTY_ARRAY);
    [T: Display] UserValue<T> => |object| Scalar::Text(object.into_text());
    [T: Comparable<'a>] Option<T> => |option| option.map_or(Scalar::None, T::into_scalar);
    [T: Comparable<'a>] Undefinable<T> => |value| value.0.map_or(Scalar::Undefined, T::into_scalar);
    [L: Comparable<'a>, R: Comparable<'a>] Either<L, R>
        => |either| match_either!(either, value => value.into_scalar());
}

/// Checks that `value` can be compared.
#[inline]
pub fn to_scalar<'a>(value: impl Comparable<'a>) -> Scalar<'a> {
    value.into_scalar()
}

impl<'a> Scalar<'a> {
    #[inline]
    pub(super) fn as_number(&self) -> Option<NumberValue> {
        match self {
            Self::Bool(flag) => Some(NumberValue::Integer((*flag).into())),
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    #[inline]
    fn get_type_rank(&self) -> u8 {
        match self {
            Self::Undefined => 0,
            Self::None => 1,
            Self::Bool(_) | Self::Number(_) => 2,
            Self::Text(_) => 3,
            Self::Collection(_) => 4,
        }
    }

    /// `==`. Unlike in the sort order, NaN does not equal itself.
    #[inline(always)]
    pub fn equals(&self, other: &Scalar<'_>) -> bool {
        match (self, other) {
            (Self::Text(left), Scalar::Text(right)) => left == right,
            (Self::Number(number), _) if number.to_f64().is_nan() => false,
            _ => self.compare(other).is_eq(),
        }
    }

    /// `is true` and `is false`.
    #[inline]
    pub fn is_bool(&self, expected: bool) -> bool {
        matches!(self, Self::Bool(flag) if *flag == expected)
    }

    /// A total order.
    #[inline(always)]
    pub fn compare(&self, other: &Scalar<'_>) -> Ordering {
        if let (Self::Text(left), Scalar::Text(right)) = (self, other) {
            return left.as_ref().cmp(right.as_ref());
        }
        if let (Self::Collection(left), Scalar::Collection(right)) = (self, other) {
            return compare_collections(left, right);
        }
        match self.as_number().zip(other.as_number()) {
            Some((left, right)) => left.compare(right),
            None => self.get_type_rank().cmp(&other.get_type_rank()),
        }
    }

    /// The order of `sort`, `min` and `max`, which ignores ASCII case unless `is_case_sensitive`.
    pub(super) fn compare_keys(&self, other: &Self, is_case_sensitive: bool) -> Ordering {
        match (self, other) {
            (Self::Text(left), Self::Text(right)) if !is_case_sensitive => {
                let to_lowercase = |byte: u8| byte.to_ascii_lowercase();
                left.bytes().map(to_lowercase).cmp(right.bytes().map(to_lowercase))
            }
            _ => self.compare(other),
        }
    }

    /// The text that `in` searches a string for.
    pub(super) fn into_search_text(self) -> Cow<'a, str> {
        match self {
            Self::Undefined => "".into(),
            Self::None => "None".into(),
            Self::Bool(flag) => format_bool(flag).into(),
            Self::Number(number) => number.into_text(),
            Self::Text(text) => text,
            Self::Collection(json) => format_repr(JsonValue::new(json)).into(),
        }
    }

    /// The `int` filter.
    pub fn to_integer(self) -> NumberValue {
        let number = match &self {
            Self::Text(text) if let Ok(integer) = text.parse() => NumberValue::Integer(integer),
            _ => self.as_number().unwrap_or_else(|| self.to_float()),
        };
        if let NumberValue::Float(float) = number {
            NumberValue::Integer(float as i128)
        } else {
            number
        }
    }

    /// The `float` filter.
    pub fn to_float(&self) -> NumberValue {
        match self {
            Self::Undefined | Self::None => NumberValue::Float(0.0),
            Self::Text(text) => text.parse().map_or(NumberValue::Invalid, NumberValue::Float),
            _ => {
                self.as_number().map_or(NumberValue::Invalid, |n| n.divide(NumberValue::Integer(1)))
            }
        }
    }
}
