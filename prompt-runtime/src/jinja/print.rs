//! Converts values to text. Lists and maps have Python's notation, as in minijinja.

use alloc::borrow::Cow;
use alloc::string::String;
use core::fmt::{Display, Write};

use super::convert::IntoValue;
use super::list::{Items, ListValue};
use super::map::{Keyed, MapKey, MapValue};
use super::number::NumberValue;
use super::value::{Either, Nothing, Undefinable, UserValue, match_either};
use crate::template::value::{FastDisplay, TemplateDisplay};

/// A value that an interpolation or a string filter accepts.
#[diagnostic::on_unimplemented(
    message = "a template cannot use `{Self}` as text",
    label = "in this template",
    note = "an `Option` has no text when it is `None`: put it inside `{{% if value %}} .. {{% endif %}}`, or write `value | default(\"\")`",
    note = "for a struct or a list of them, use the fields, write `value | tojson`, or implement `Display`"
)]
pub trait Print<'a>: Sized {
    /// A type that writes the text.
    type Output: FastDisplay;

    /// Prepares the value for an interpolation.
    fn into_output(self) -> Self::Output;

    /// The text.
    fn into_text(self) -> Cow<'a, str> {
        collect_text(self.into_output())
    }
}

/// The value of an interpolation. The type is opaque, so that a type error is not reported twice.
#[inline]
pub fn print<'a>(value: impl Print<'a>) -> impl FastDisplay {
    value.into_output()
}

/// The text of `output`, for an operation that needs it as a string.
pub fn collect_text(output: impl FastDisplay) -> Cow<'static, str> {
    let mut text = String::new();
    output.write_fast(&mut text);
    text.into()
}

/// The text of `~`.
pub struct Concatenation<L, R>(pub L, pub R);

impl<L: FastDisplay, R: FastDisplay> FastDisplay for Concatenation<L, R> {
    #[inline]
    fn write_fast(&self, out: &mut impl Write) -> Option<&str> {
        self.0.write_fast(out);
        self.1.write_fast(out);
        None
    }
}

/// The input of a string filter.
#[inline]
pub fn to_text<'a>(value: impl Print<'a>) -> Cow<'a, str> {
    value.into_text()
}

#[diagnostic::do_not_recommend]
impl<'a> Print<'a> for Cow<'a, str> {
    type Output = Self;

    #[inline]
    fn into_output(self) -> Self {
        self
    }

    #[inline]
    fn into_text(self) -> Self {
        self
    }
}

macro_rules! impl_print {
    ($([$($generics:tt)*] $type:ty => $output:ty, |$value:pat_param| $body:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Print<'_> for $type {
            type Output = $output;

            #[inline]
            fn into_output(self) -> $output {
                let $value = self;
                $body
            }
        }
    )*};
}

impl_print! {
    [] bool => &'static str, |flag| format_bool(flag);
    [] NumberValue => Self, |number| number;
    [] Nothing => &'static str, |nothing| match nothing {};
    [T: Display] UserValue<T> => Self, |object| object;
    [I: Items<Item: IntoValue<Value: Repr>>] ListValue<I> => String, |list| format_repr(list);
}

#[diagnostic::do_not_recommend]
impl<'map, M: Keyed> Print<'_> for MapValue<'map, M>
where
    &'map M::Entry: IntoValue<Value: Repr>,
{
    type Output = String;

    fn into_output(self) -> String {
        format_repr(self)
    }
}

pub(super) const fn format_bool(flag: bool) -> &'static str {
    if flag { "True" } else { "False" }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Print<'a>> Print<'a> for Undefinable<T> {
    type Output = Either<T::Output, &'static str>;

    #[inline]
    fn into_output(self) -> Self::Output {
        self.0.map_or(Either::Right(""), |value| Either::Left(value.into_output()))
    }

    #[inline]
    fn into_text(self) -> Cow<'a, str> {
        self.0.map(T::into_text).unwrap_or_default()
    }
}

#[diagnostic::do_not_recommend]
impl<'a, L: Print<'a>, R: Print<'a>> Print<'a> for Either<L, R> {
    type Output = Either<L::Output, R::Output>;

    #[inline]
    fn into_output(self) -> Self::Output {
        match self {
            Self::Left(value) => Either::Left(value.into_output()),
            Self::Right(value) => Either::Right(value.into_output()),
        }
    }

    #[inline]
    fn into_text(self) -> Cow<'a, str> {
        match_either!(self, value => value.into_text())
    }
}

impl<L: FastDisplay, R: FastDisplay> FastDisplay for Either<L, R> {
    #[inline]
    fn write_fast(&self, out: &mut impl Write) -> Option<&str> {
        match_either!(self, value => value.write_fast(out))
    }
}

impl<T: Display> FastDisplay for UserValue<T> {
    #[inline]
    fn write_fast(&self, out: &mut impl Write) -> Option<&str> {
        self.0.write_display(out);
        None
    }
}

/// A value that can appear inside a printed list or map.
pub trait Repr {
    /// Writes it in Python's notation.
    fn write_repr(self, out: &mut String);
}

pub(super) fn format_repr(value: impl Repr) -> String {
    let mut text = String::new();
    value.write_repr(&mut text);
    text
}

/// Writes `items` with commas between them, in `brackets`.
pub(super) fn write_sequence<T>(
    items: impl Iterator<Item = T>,
    [open, close]: [char; 2],
    out: &mut String,
    write_item: impl Fn(T, &mut String),
) {
    out.push(open);
    for (index, item) in items.enumerate() {
        if index > 0 {
            out.push_str(", ");
        }
        write_item(item, out);
    }
    out.push(close);
}

macro_rules! impl_repr {
    ($([$($generics:tt)*] $type:ty => |$value:ident, $out:pat_param| $body:expr;)*) => {$(
        impl<$($generics)*> Repr for $type {
            fn write_repr(self, $out: &mut String) {
                let $value = self;
                $body
            }
        }
    )*};
}

impl_repr! {
    [] bool => |flag, out| out.push_str(format_bool(flag));
    [] Nothing => |nothing, _| match nothing {};
    [] Cow<'_, str> => |text, out| write_string_repr(&text, out);
    [] NumberValue => |number, out| match number {
        NumberValue::Float(number) => _ = write!(out, "{number:?}"),
        _ => _ = number.write_fast(out),
    };
    [T: Repr] Option<T> => |option, out| match option {
        Some(value) => value.write_repr(out),
        None => out.push_str("None"),
    };
    [I: Items<Item: IntoValue<Value: Repr>>] ListValue<I>
        => |list, out| write_sequence(list.0, ['[', ']'], out, |item, out| item.into_value().write_repr(out));
}

impl<'map, M: Keyed> Repr for MapValue<'map, M>
where
    &'map M::Entry: IntoValue<Value: Repr>,
{
    fn write_repr(self, out: &mut String) {
        write_sequence(self.0.get_entries(), ['{', '}'], out, |(key, entry), out| {
            key.write_key(out);
            out.push_str(": ");
            entry.into_value().write_repr(out);
        });
    }
}

pub(super) fn write_string_repr(text: &str, out: &mut String) {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    out.push(quote);
    for c in text.chars() {
        match c {
            '\n' | '\r' | '\t' | '\\' => out.extend(c.escape_default()),
            _ if c == quote => out.extend(['\\', c]),
            _ if c.is_control() => _ = write!(out, "\\x{:02x}", u32::from(c)),
            _ => out.push(c),
        }
    }
    out.push(quote);
}
