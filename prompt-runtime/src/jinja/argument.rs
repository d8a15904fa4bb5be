//! Converts values back to Rust types, for the arguments of a custom filter.

use alloc::borrow::Cow;
use alloc::vec;
use core::slice;

use super::convert::{IntoOption, Operand};
use super::list::ListValue;
use super::map::MapValue;
use super::number::NumberValue;
use super::value::{Either, UserValue, match_either};

/// A value that a custom filter can take as a `T`.
#[diagnostic::on_unimplemented(
    message = "the value `{Self}` cannot be passed to a Rust function as `{T}`",
    label = "in this template",
    note = "a computed argument is a `&str`, a `bool`, a number, a slice, or a reference to a struct or a map; give an optional one a `| default(..)`"
)]
pub trait Argument<'a, T> {
    /// Converts it.
    fn to_argument(&'a self) -> T;
}

macro_rules! impl_arguments {
    ($([$($generics:tt)*] $type:ty => $argument:ty, |$value:ident| $body:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'a, $($generics)*> Argument<'a, $argument> for $type {
            #[inline]
            fn to_argument(&'a self) -> $argument {
                let $value = self;
                $body
            }
        }
    )*};
}

macro_rules! impl_integer_arguments {
    ($($type:ty),*) => {
        impl_arguments! {$(
            [] NumberValue => $type, |number| match *number {
                NumberValue::Integer(integer) if let Ok(exact) = integer.try_into() => exact,
                // A cast from a float saturates.
                _ => number.to_f64() as $type,
            };
        )*}
    };
}

impl_integer_arguments!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

impl_arguments! {
    [] NumberValue => f64, |number| number.to_f64();
    [] NumberValue => f32, |number| number.to_f64() as f32;
    [] bool => bool, |flag| *flag;
    [] Cow<'_, str> => &'a str, |text| text;
    [T: Copy] UserValue<T> => T, |object| object.0;
    ['map, M] MapValue<'map, M> => &'map M, |map| map.0;
    ['list, T] ListValue<slice::Iter<'list, T>> => &'list [T], |list| list.0.as_slice();
    [T] ListValue<vec::IntoIter<T>> => &'a [T], |list| list.0.as_slice();
    [T, L: Argument<'a, T>, R: Argument<'a, T>] Either<L, R> => T,
        |either| match_either!(either, value => value.to_argument());
}

impl<T: IntoOption> Operand<T> {
    /// Unwraps a field that an enclosing condition has tested, and keeps its Rust type.
    #[inline]
    pub fn unwrap_field(self) -> T::Content {
        super::value::unwrap_tested(self.0.into_option())
    }
}

impl Operand<Cow<'_, str>> {
    /// Copies a custom filter's result, which may borrow from a temporary argument.
    pub fn detach(self) -> Cow<'static, str> {
        self.0.into_owned().into()
    }
}

/// The fallback for a tested field that is not an `Option`, and for a result that is not a string.
pub trait KeepOperand<T> {
    /// Returns the result.
    fn detach(self) -> T;
    /// Returns the reference.
    fn unwrap_field(self) -> T;
}

impl<T> KeepOperand<T> for Operand<T> {
    #[inline]
    fn detach(self) -> T {
        self.0
    }

    #[inline]
    fn unwrap_field(self) -> T {
        self.0
    }
}
