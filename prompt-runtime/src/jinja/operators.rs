//! `+` and `*`, whose meaning depends on the types of their operands.

use alloc::borrow::Cow;

use super::list::{ComputedList, Items, ListValue};
use super::number::{INVALID_OPERATION, NumberValue};
use super::value::{Either, Undefinable, match_either};

/// minijinja's limit for the result of `text * count`.
const MAX_REPEATED_BYTES: usize = 100_000_000;

/// An operand of `+` or `*`.
#[diagnostic::on_unimplemented(
    message = "`+` and `*` need numbers, strings or lists, and this operand is `{Self}`",
    label = "in this template",
    note = "join other values as text with `~`, and give an `Option` a `| default(..)`"
)]
pub trait Term {
    /// The number, string or list.
    type Plain;

    /// Removes any wrapper.
    fn into_plain(self) -> Self::Plain;
    /// The substitute for an undefined operand.
    fn create_invalid() -> Self::Plain;
}

macro_rules! impl_plain_terms {
    ($([$($generics:tt)*] $type:ty => $invalid:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Term for $type {
            type Plain = Self;

            #[inline]
            fn into_plain(self) -> Self {
                self
            }

            fn create_invalid() -> Self {
                $invalid
            }
        }
    )*};
}

impl_plain_terms! {
    [] NumberValue => NumberValue::Invalid;
    [] Cow<'_, str> => INVALID_OPERATION.into();
    [I: Items] ListValue<I> => ListValue(I::default());
}

#[diagnostic::do_not_recommend]
impl<T: Term> Term for Undefinable<T> {
    type Plain = T::Plain;

    #[inline]
    fn into_plain(self) -> T::Plain {
        self.0.map_or_else(T::create_invalid, T::into_plain)
    }

    fn create_invalid() -> T::Plain {
        T::create_invalid()
    }
}

#[diagnostic::do_not_recommend]
impl<L: Term, R: Term<Plain = L::Plain>> Term for Either<L, R> {
    type Plain = L::Plain;

    #[inline]
    fn into_plain(self) -> L::Plain {
        match_either!(self, value => value.into_plain())
    }

    fn create_invalid() -> L::Plain {
        L::create_invalid()
    }
}

/// The operands of `+`.
#[diagnostic::on_unimplemented(
    message = "`+` needs two numbers, two strings or two lists, and the operands are `{Self}`",
    label = "in this template",
    note = "to join values as text, write `a ~ b`"
)]
pub trait Addition {
    /// The type of the sum.
    type Output;

    /// Adds them.
    fn evaluate(self) -> Self::Output;
}

/// The operands of `*`.
#[diagnostic::on_unimplemented(
    message = "`*` needs two numbers, or a string and a number, and the operands are `{Self}`",
    label = "in this template",
    note = "convert a string with `| int` or `| float`"
)]
pub trait Multiplication {
    /// The type of the product.
    type Output;

    /// Multiplies them.
    fn evaluate(self) -> Self::Output;
}

macro_rules! impl_operators {
    ($($trait:ident [$($generics:tt)*] $operands:ty => $output:ty, |$pair:pat_param| $body:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $trait for $operands {
            type Output = $output;

            #[inline]
            fn evaluate(self) -> $output {
                let $pair = self;
                $body
            }
        }
    )*};
}

impl_operators! {
    Addition [] (NumberValue, NumberValue) => NumberValue, |(left, right)| left.add_number(right);
    Addition [] (Cow<'_, str>, Cow<'_, str>) => Cow<'static, str>,
        |(left, right)| (left.into_owned() + &right).into();
    Addition [L: Items, R: Items<Item = L::Item>] (ListValue<L>, ListValue<R>) => ComputedList<L::Item>,
        |(left, right)| left.0.chain(right.0).collect();
    Multiplication [] (NumberValue, NumberValue) => NumberValue, |(left, right)| left.multiply_number(right);
    Multiplication [] (Cow<'_, str>, NumberValue) => Cow<'static, str>, |(text, count)| repeat_text(&text, count);
    Multiplication [] (NumberValue, Cow<'_, str>) => Cow<'static, str>, |(count, text)| repeat_text(&text, count);
}

fn repeat_text(text: &str, count: NumberValue) -> Cow<'static, str> {
    if count.to_index().is_none()
        || text.len().saturating_mul(count.to_usize()) > MAX_REPEATED_BYTES
    {
        return INVALID_OPERATION.into();
    }
    text.repeat(count.to_usize()).into()
}

/// Checks one operand of `+` or `*`.
#[inline]
pub fn to_term<T: Term>(value: T) -> T::Plain {
    value.into_plain()
}

/// `+`.
#[inline]
pub fn add<T: Addition>(operands: T) -> T::Output {
    operands.evaluate()
}

/// `*`.
#[inline]
pub fn multiply<T: Multiplication>(operands: T) -> T::Output {
    operands.evaluate()
}
