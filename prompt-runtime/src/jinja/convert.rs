//! Converts Rust values to the value types.
//!
//! Generated code calls `Operand(&x).convert()`. Method lookup selects the first that applies: the
//! inherent method for the types listed here, an `Option` of any other type, then any other type.

use alloc::borrow::{Cow, ToOwned};
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, VecDeque, btree_set, vec_deque};
use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::slice;

use super::json_value::JsonValue;
use super::list::{ComputedList, Items, ListValue};
use super::map::MapValue;
use super::number::NumberValue;
use super::value::{Either, Nothing, Undefinable, UserValue, match_either};

/// Wraps a Rust value for method lookup.
pub struct Operand<T>(pub T);

/// A type that converts to a value by reference.
pub trait AsValue {
    /// The value type.
    type Value<'a>
    where
        Self: 'a;

    /// Converts it.
    fn as_value(&self) -> Self::Value<'_>;
}

/// A reference, a list's item, or the result of a custom filter.
pub trait IntoValue {
    /// The value type.
    type Value;

    /// Converts it.
    fn into_value(self) -> Self::Value;
}

macro_rules! impl_as_value {
    ($([$($generics:tt)*] $type:ty => $value_type:ty, |$value:ident| $convert:expr;)*) => {$(
        impl<$($generics)*> AsValue for $type {
            type Value<'a> = $value_type where Self: 'a;

            #[inline]
            fn as_value(&self) -> Self::Value<'_> {
                let $value = self;
                $convert
            }
        }
    )*};
}

macro_rules! impl_into_value {
    ($([$($generics:tt)*] $type:ty => $value_type:ty, |$value:ident| $convert:expr;)*) => {$(
        impl<$($generics)*> IntoValue for $type {
            type Value = $value_type;

            #[inline]
            fn into_value(self) -> Self::Value {
                let $value = self;
                $convert
            }
        }
    )*};
}

/// Implements both traits for types whose value does not borrow from them.
macro_rules! impl_by_clone {
    ($([$($generics:tt)*] $type:ty => $value_type:ty, |$value:ident| $convert:expr;)*) => {$(
        impl_into_value! { [$($generics)*] $type => $value_type, |$value| $convert; }
        impl_as_value! { [$($generics)*] $type => $value_type, |value| Clone::clone(value).into_value(); }
    )*};
}

macro_rules! impl_integers {
    ($($type:ty),*) => {
        impl_by_clone! { $([] $type => NumberValue, |number| NumberValue::Integer(number as i128);)* }
    };
}

impl_integers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

impl_by_clone! {
    [] i128 => NumberValue, |number| NumberValue::Integer(number);
    [] u128 => NumberValue, |number| number.try_into().map_or(NumberValue::Large(number), NumberValue::Integer);
    [] f32 => NumberValue, |number| NumberValue::Float(number.into());
    [] f64 => NumberValue, |number| NumberValue::Float(number);
    [] char => Cow<'static, str>, |c| c.to_string().into();
    [] bool => Self, |value| value;
    [] NumberValue => Self, |value| value;
    [] Nothing => Self, |value| value;
    ['json] JsonValue<'json> => Self, |value| value;
    [T: Clone] UserValue<T> => Self, |value| value;
    [T: Clone] Undefinable<T> => Self, |value| value;
    [L: Clone, R: Clone] Either<L, R> => Self, |value| value;
    [I: Clone] ListValue<I> => Self, |value| value;
    ['map, M] MapValue<'map, M> => Self, |value| value;
}

impl_as_value! {
    [] str => Cow<'a, str>, |text| text.into();
    [] String => Cow<'a, str>, |text| text.into();
    [] serde_json::Value => JsonValue<'a>, |json| JsonValue::new(json);
    [T: AsValue + ?Sized] &T => T::Value<'a>, |pointer| T::as_value(pointer);
    [T: AsValue + ?Sized] Box<T> => T::Value<'a>, |pointer| T::as_value(pointer);
    [T: AsValue + ?Sized] Rc<T> => T::Value<'a>, |pointer| T::as_value(pointer);
    [T: AsValue + ?Sized] Arc<T> => T::Value<'a>, |pointer| T::as_value(pointer);
    [T: AsValue + ToOwned + ?Sized] Cow<'_, T> => T::Value<'a>, |pointer| T::as_value(pointer);
    [T: AsValue] Option<T> => Option<T::Value<'a>>, |option| option.as_ref().map(T::as_value);
    [T] [T] => ListValue<slice::Iter<'a, T>>, |items| ListValue(items.iter());
    [T, const N: usize] [T; N] => ListValue<slice::Iter<'a, T>>, |items| ListValue(items.iter());
    [T] Vec<T> => ListValue<slice::Iter<'a, T>>, |items| ListValue(items.iter());
    [T] VecDeque<T> => ListValue<vec_deque::Iter<'a, T>>, |items| ListValue(items.iter());
    [T] BTreeSet<T> => ListValue<btree_set::Iter<'a, T>>, |items| ListValue(items.iter());
    [K, V] BTreeMap<K, V> => MapValue<'a, Self>, |map| MapValue(map);
}

#[cfg(feature = "std")]
impl_as_value! {
    [K, V, S] std::collections::HashMap<K, V, S> => MapValue<'a, Self>, |map| MapValue(map);
    [T, S] std::collections::HashSet<T, S> => MapValue<'a, Self>, |set| MapValue(set);
    [] std::path::Path => Cow<'a, str>, |path| path.to_string_lossy();
    [] std::path::PathBuf => Cow<'a, str>, |path| path.to_string_lossy();
}

impl_into_value! {
    ['a, T: AsValue + ?Sized] &'a T => T::Value<'a>, |reference| T::as_value(reference);
    [] String => Cow<'static, str>, |text| text.into();
    [] Cow<'_, str> => Self, |text| text;
    [T: IntoValue] Option<T> => Option<T::Value>, |option| option.map(T::into_value);
    [T] Vec<T> => ComputedList<T>, |items| ListValue(items.into_iter());
}

impl<T: IntoValue> Operand<T> {
    /// Converts a string, a number, a collection, or an `Option` of one.
    #[inline]
    pub fn convert(self) -> T::Value {
        self.0.into_value()
    }
}

/// An `Option`, or a reference to one.
pub trait IntoOption {
    /// The content, or a reference to it.
    type Content;

    /// Moves any references inside the `Option`.
    fn into_option(self) -> Option<Self::Content>;
}

macro_rules! impl_into_option {
    ($($type:ty => $content:ty, |$option:ident| $convert:expr;)*) => {$(
        impl<'a, T> IntoOption for $type {
            type Content = $content;

            #[inline]
            fn into_option(self) -> Option<$content> {
                let $option = self;
                $convert
            }
        }
    )*};
}

impl_into_option! {
    Option<T> => T, |option| option;
    &'a Option<T> => &'a T, |option| option.as_ref();
    &&'a Option<T> => &'a T, |option| option.as_ref();
    &&&'a Option<T> => &'a T, |option| option.as_ref();
    &&&&'a Option<T> => &'a T, |option| option.as_ref();
}

/// Matches an `Option` of a user's type.
pub trait ConvertOption<T: IntoOption> {
    /// Converts it.
    fn convert(self) -> Option<UserValue<T::Content>>;
}

impl<T: IntoOption> ConvertOption<T> for Operand<T> {
    #[inline]
    fn convert(self) -> Option<UserValue<T::Content>> {
        self.0.into_option().map(UserValue)
    }
}

/// Matches two lists whose items have the same type.
pub trait MergeLists<T> {
    /// Returns whichever list was selected.
    fn merge(self) -> ComputedList<T>;
}

impl<L: Items, R: Items<Item = L::Item>> MergeLists<L::Item>
    for Operand<Either<ListValue<L>, ListValue<R>>>
{
    fn merge(self) -> ComputedList<L::Item> {
        match_either!(self.0, list => list.0.collect())
    }
}

impl<T> Operand<Either<T, T>> {
    /// Removes an [`Either`] whose operands have the same type.
    #[inline]
    pub fn merge(self) -> T {
        match_either!(self.0, value => value)
    }
}

/// The fallback for every other type.
pub trait ConvertObject<T> {
    /// Wraps a user's type.
    fn convert(self) -> UserValue<T>;
    /// Keeps an [`Either`].
    fn merge(self) -> T;
}

impl<T: Clone> ConvertObject<T> for &Operand<T> {
    #[inline]
    fn convert(self) -> UserValue<T> {
        UserValue(self.0.clone())
    }

    #[inline]
    fn merge(self) -> T {
        self.0.clone()
    }
}
