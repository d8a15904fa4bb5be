//! Attributes, indexes, lengths and `in`. A string is indexed by character.

use alloc::borrow::Cow;

use super::compare::Scalar;
use super::list::{Items, ListValue};
use super::map::{Counted, Keyed, MapValue};
use super::number::NumberValue;
use super::value::{Either, Nothing, Undefinable, UserValue, match_either};

/// A value that has `.name`. The macro cannot tell a struct from a map, so it generates the code
/// for both. `Placeholder` is a struct with that field, which type-checks the unused code.
#[diagnostic::on_unimplemented(
    message = "only a struct or a map with string keys has attributes, and this value is `{Self}`",
    label = "in this template",
    note = "declare it as a struct that has this field; to call a method, add parentheses, as in `text.upper()`"
)]
pub trait Attributes<Placeholder> {
    /// A reference to a map's value.
    type Entry;
    /// A reference to a struct.
    type Struct;
    /// The result, given those of the two closures.
    type Output<E, F>;

    /// Calls the closure that applies.
    fn select<E, F>(
        self,
        name: &str,
        convert_entry: impl FnOnce(Self::Entry) -> E,
        get_field: impl FnOnce(Self::Struct) -> F,
    ) -> Self::Output<E, F>;
}

macro_rules! impl_attributes {
    ($([$($generics:tt)*] $type:ty => $entry:ty, $struct:ty, $output:ty,
        |$value:ident, $name:pat_param, $convert:pat_param, $get:pat_param| $body:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*, P> Attributes<P> for $type {
            type Entry = $entry;
            type Struct = $struct;
            type Output<E, F> = $output;

            #[inline]
            fn select<E, F>(
                self,
                $name: &str,
                $convert: impl FnOnce(Self::Entry) -> E,
                $get: impl FnOnce(Self::Struct) -> F,
            ) -> $output {
                let $value = self;
                $body
            }
        }
    )*};
}
pub(super) use impl_attributes;

impl_attributes! {
    [T] UserValue<T> => bool, T, F, |object, _, _, get_field| get_field(object.0);
    ['a, M: Keyed] MapValue<'a, M> => &'a M::Entry, P, Undefinable<E>,
        |map, name, convert, _| map.get(Scalar::Text(name.into()), convert);
    [T: Attributes<P>] Option<T> => T::Entry, T::Struct, Option<T::Output<E, F>>,
        |option, name, convert, get_field| Some(option?.select(name, convert, get_field));
    [T: Attributes<P>] Undefinable<T> => T::Entry, T::Struct, Undefinable<T::Output<E, F>>,
        |value, name, convert, get_field| Undefinable(value.0.select(name, convert, get_field));
}

/// `value.name`.
#[inline]
pub fn get_attribute<P, T: Attributes<P>, E, F>(
    value: T,
    name: &str,
    convert_entry: impl FnOnce(T::Entry) -> E,
    get_field: impl FnOnce(T::Struct) -> F,
) -> T::Output<E, F> {
    value.select(name, convert_entry, get_field)
}

/// A value whose Rust methods a template can call.
#[diagnostic::on_unimplemented(
    message = "this method is not supported on `{Self}`",
    label = "in this template",
    note = "a string has `upper`, `lower`, `title`, `capitalize`, `strip`, `lstrip`, `rstrip`, `replace`, `split`, `splitlines`, `startswith`, `endswith`, `count`, `find` and `join`",
    note = "a map has `items`, `keys`, `values` and `get`; for anything else, define `filters::name` and write `value | name`"
)]
pub trait MethodReceiver {
    /// A reference to the user's type.
    type Target;
    /// The result, given that of the method.
    type Output<R>;

    /// Calls `method`.
    fn call<R>(self, method: impl FnOnce(Self::Target) -> R) -> Self::Output<R>;
}

macro_rules! impl_receivers {
    ($([$($generics:tt)*] $type:ty => $target:ty, $output:ty, |$value:ident, $method:ident| $body:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> MethodReceiver for $type {
            type Target = $target;
            type Output<R> = $output;

            #[inline]
            fn call<R>(self, $method: impl FnOnce($target) -> R) -> $output {
                let $value = self;
                $body
            }
        }
    )*};
}

impl_receivers! {
    [T] UserValue<T> => T, R, |value, method| method(value.0);
    [T: MethodReceiver] Option<T> => T::Target, Option<T::Output<R>>, |option, method| Some(option?.call(method));
    [T: MethodReceiver] Undefinable<T> => T::Target, Undefinable<T::Output<R>>, |value, method| Undefinable(value.0.call(method));
}

/// A string, a list or a map.
#[diagnostic::on_unimplemented(
    message = "this operation needs a string, a list or a map, and the value is `{Self}`",
    label = "in this template",
    note = "a map needs string or integer keys; for a struct, write `value.name`; for a tuple, write `{{% for a, b in pairs %}}`"
)]
pub trait Container {
    /// An item before its conversion.
    type Item;
    /// An item that `in` compares. Only a list has any.
    type Member;
    /// The result of an index, given the converted item.
    type Output<E>;

    /// `self[key]`, which is undefined if there is no such item.
    fn get<E>(self, key: Scalar<'_>, convert: impl FnOnce(Self::Item) -> E) -> Self::Output<E>;
    /// `key in self`.
    fn has<'a>(self, key: Scalar<'_>, convert: impl FnMut(Self::Member) -> Scalar<'a>) -> bool;
}

macro_rules! impl_containers {
    ($([$($generics:tt)*] $type:ty => $item:ty, $member:ty, $output:ty,
        |$value:pat_param, $key:ident, $convert:ident| $get:expr, $has:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        #[allow(unused_mut, unused_variables, reason = "the two methods share their parameter names")]
        impl<$($generics)*> Container for $type {
            type Item = $item;
            type Member = $member;
            type Output<E> = $output;

            #[inline]
            fn get<E>(self, $key: Scalar<'_>, $convert: impl FnOnce($item) -> E) -> $output {
                let $value = self;
                $get
            }

            #[inline]
            fn has<'item>(self, $key: Scalar<'_>, mut $convert: impl FnMut($member) -> Scalar<'item>) -> bool {
                let $value = self;
                $has
            }
        }
    )*};
}
pub(super) use impl_containers;

impl_containers! {
    [] Cow<'_, str> => char, bool, Undefinable<E>, |text, key, convert|
        Undefinable(get_nth(text.chars(), &key).map(convert)),
        text.contains(&*key.into_search_text());
    [I: Items] ListValue<I> => I::Item, I::Item, Undefinable<E>, |ListValue(mut items), key, convert|
        Undefinable(get_nth(items, &key).map(convert)),
        items.any(|item| convert(item).equals(&key));
    ['a, M: Keyed] MapValue<'a, M> => &'a M::Entry, bool, Undefinable<E>, |map, key, convert|
        Undefinable(map.0.find_entry(&key).map(convert)),
        map.0.find_entry(&key).is_some();
    [T: Container] Option<T> => T::Item, T::Member, Option<T::Output<E>>, |option, key, convert|
        option.map(|value| value.get(key, convert)),
        option.is_some_and(|value| value.has(key, convert));
    [T: Container] Undefinable<T> => T::Item, T::Member, Undefinable<T::Output<E>>, |value, key, convert|
        Undefinable(value.0.get(key, convert)),
        value.0.has(key, convert);
}

#[inline]
fn get_nth<I: DoubleEndedIterator>(mut items: I, index: &Scalar<'_>) -> Option<I::Item> {
    match index.as_number()?.to_index()? {
        index @ 0.. => items.nth(index.unsigned_abs()),
        index => items.nth_back(index.unsigned_abs() - 1),
    }
}

/// `container[key]`.
#[inline]
pub fn get_item<T: Container, E>(
    container: T,
    key: Scalar<'_>,
    convert: impl FnOnce(T::Item) -> E,
) -> T::Output<E> {
    container.get(key, convert)
}

/// `key in container`.
#[inline]
pub fn contains_item<'a, T: Container>(
    container: T,
    key: Scalar<'_>,
    convert: impl FnMut(T::Member) -> Scalar<'a>,
) -> bool {
    container.has(key, convert)
}

/// A value that has a length.
#[diagnostic::on_unimplemented(
    message = "only a string, a list or a map has a length, and this value is `{Self}`",
    label = "in this template",
    note = "declare it as a `&str`, a slice, a `Vec`, a set or a map"
)]
pub trait Length {
    /// The number of characters, items or entries. An undefined value has none.
    fn count(self) -> usize;
}

macro_rules! impl_length {
    ($([$($generics:tt)*] $type:ty => |$value:ident| $body:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Length for $type {
            #[inline]
            fn count(self) -> usize {
                let $value = self;
                $body
            }
        }
    )*};
}

impl_length! {
    [] Cow<'_, str> => |text| text.chars().count();
    [] Nothing => |nothing| match nothing {};
    [I: Items] ListValue<I> => |list| list.0.len();
    [M: Counted] MapValue<'_, M> => |map| map.0.count_entries();
    [T: Length] Option<T> => |option| option.map_or(0, T::count);
    [T: Length] Undefinable<T> => |value| value.0.count();
    [L: Length, R: Length] Either<L, R> => |either| match_either!(either, value => value.count());
}

/// The `length` filter.
#[inline]
pub fn get_length(value: impl Length) -> NumberValue {
    NumberValue::Integer(value.count() as i128)
}
