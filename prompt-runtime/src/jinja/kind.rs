//! The tests of a value's type, such as `is string`.

use alloc::borrow::Cow;

use serde_json::Value as Json;

use super::json_value::{JsonValue, convert_number};
use super::list::ListValue;
use super::map::MapValue;
use super::number::NumberValue;
use super::value::{Either, Nothing, Undefinable, match_either};

/// The type of a value, as Jinja's tests distinguish them.
#[derive(Clone, Copy, PartialEq)]
pub enum ValueKind {
    /// `is boolean`.
    Bool,
    /// `is integer`.
    Integer,
    /// `is float`.
    Float,
    /// `is string`.
    Text,
    /// `is mapping`.
    Mapping,
    /// A list, `None` or an undefined value.
    Other,
}

/// A value whose type can be tested. A user's type could serialize as any of them.
#[diagnostic::on_unimplemented(
    message = "a template cannot test the type of `{Self}`",
    label = "in this template",
    note = "remove the test and the branch that cannot run, or declare the field as a `serde_json::Value`"
)]
pub trait HasKind {
    /// The type.
    fn get_kind(self) -> ValueKind;
}

macro_rules! impl_kinds {
    ($([$($generics:tt)*] $type:ty => |$value:pat_param| $kind:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> HasKind for $type {
            #[inline]
            fn get_kind(self) -> ValueKind {
                let $value = self;
                $kind
            }
        }
    )*};
}

impl_kinds! {
    [] Nothing => |_| ValueKind::Other;
    [] bool => |_| ValueKind::Bool;
    [] NumberValue => |number| if let NumberValue::Float(_) = number { ValueKind::Float } else { ValueKind::Integer };
    [] Cow<'_, str> => |_| ValueKind::Text;
    [I] ListValue<I> => |_| ValueKind::Other;
    [M] MapValue<'_, M> => |_| ValueKind::Mapping;
    [T: HasKind] Option<T> => |option| option.map_or(ValueKind::Other, T::get_kind);
    [T: HasKind] Undefinable<T> => |value| value.0.get_kind();
    [L: HasKind, R: HasKind] Either<L, R> => |either| match_either!(either, value => value.get_kind());
    [] JsonValue<'_> => |json| match json {
        JsonValue::Text(_) | JsonValue::Other(Json::String(_)) => ValueKind::Text,
        JsonValue::Other(Json::Null) => ValueKind::Other,
        JsonValue::Other(Json::Bool(_)) => ValueKind::Bool,
        JsonValue::Other(Json::Number(number)) => convert_number(number).get_kind(),
        JsonValue::Other(Json::Array(_)) => ValueKind::Other,
        JsonValue::Other(Json::Object(_)) => ValueKind::Mapping,
    };
}
