//! Converts an interpolated value to text, and defines the errors for types that have none.
//!
//! Generated code calls `Value(&x).write_to(out)`. Method lookup selects the first that applies:
//! the inherent method for strings and integers, the rejection of an `Option`, then `Display`.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::sync::Arc;
use core::fmt::{Display, NumBuffer, Write};

use super::writer::{ValueSource, Writer};
use crate::escape::tags::TagNames;

/// Follows the output of a `Display` that returns an error, so that data never causes a panic.
const FORMAT_ERROR_SUFFIX: &str = "[formatting failed]";

/// A type whose `Display` text can be written without the formatting machinery.
pub trait FastDisplay {
    /// Writes the text.
    fn write_fast(&self, out: &mut impl Write) -> ValueSource<'_>;
}

impl FastDisplay for str {
    #[inline]
    fn write_fast(&self, out: &mut impl Write) -> ValueSource<'_> {
        // A template's buffers never return an error.
        _ = out.write_str(self);
        Some(self)
    }
}

macro_rules! impl_fast_display {
    ($([$($generics:tt)*] $type:ty),* => |$value:ident, $out:ident| $write:expr) => {$(
        impl<$($generics)*> FastDisplay for $type {
            #[inline]
            fn write_fast(&self, $out: &mut impl Write) -> ValueSource<'_> {
                let $value = self;
                $write
            }
        }
    )*};
}

impl_fast_display!(
    [T: FastDisplay + ?Sized] &T, [] String, [] Cow<'_, str>, [] Box<str>, [] Rc<str>, [] Arc<str>
    => |pointer, out| (**pointer).write_fast(out)
);
impl_fast_display!([] bool => |flag, out| if *flag { "true" } else { "false" }.write_fast(out).and(Some("")));
impl_fast_display!([] char => |c, out| c.encode_utf8(&mut [0; 4]).write_fast(out).and(None));
impl_fast_display!(
    [] u8, [] u16, [] u32, [] u64, [] u128, [] usize, [] i8, [] i16, [] i32, [] i64, [] i128, [] isize
    => |number, out| number.format_into(&mut NumBuffer::new()).write_fast(out).and(Some(""))
);

/// A type that an interpolation can format.
#[diagnostic::on_unimplemented(
    message = "a template cannot format `{Self}`, which does not implement `Display`",
    label = "in this template",
    note = "for a list, write `{{{{ items | join(\", \") }}}}` or a `{{% for %}}` loop; for a path, `{{{{ path.display() }}}}`",
    note = "for a struct, interpolate its fields, write `{{{{ value | json }}}}`, or implement `Display`"
)]
pub trait TemplateDisplay {
    /// Writes the text.
    fn write_display(&self, out: &mut impl Write);
}

#[diagnostic::do_not_recommend]
impl<T: Display + ?Sized> TemplateDisplay for T {
    fn write_display(&self, out: &mut impl Write) {
        if write!(out, "{self}").is_err() {
            _ = out.write_str(FORMAT_ERROR_SUFFIX);
        }
    }
}

/// An interpolated value.
pub struct Value<'a, T: ?Sized>(pub &'a T);

impl<'a, T: FastDisplay + ?Sized> Value<'a, T> {
    /// Writes a string or an integer.
    #[inline]
    pub fn write_to(self, out: &mut impl Write) -> ValueSource<'a> {
        self.0.write_fast(out)
    }

    /// Writes a value that has no filters and is enclosed only by the tags in `names`.
    #[inline]
    pub fn interpolate(self, out: &mut Writer, names: TagNames) {
        out.interpolate(names, |text| self.write_to(text));
    }
}

/// Has no implementations, so that its message is the error.
#[diagnostic::on_unimplemented(
    message = "a template cannot format `{Self}`, which has no text when it is `None`",
    label = "in this template",
    note = "write `{{% if let Some(x) = value %}}{{{{ x }}}}{{% endif %}}`, or `{{{{ value.unwrap_or(..) }}}}`",
    note = "in `format(..)`, which has no conditions, declare the field without `Option`"
)]
pub trait NotOptional {}

/// Matches an `Option` before `Display` does, for a more specific error.
pub trait RejectOption<T>: Sized {
    /// Never compiles.
    fn write_to(self, _: &mut impl Write) -> ValueSource<'static>
    where
        T: NotOptional,
    {
        None
    }

    /// Never compiles.
    fn interpolate(self, _: &mut Writer, _: TagNames)
    where
        T: NotOptional,
    {
    }
}

impl<T> RejectOption<Option<T>> for Value<'_, Option<T>> {}
impl<T> RejectOption<Option<T>> for Value<'_, &Option<T>> {}

/// The fallback for every other type.
pub trait ByDisplay<T: ?Sized>: Sized {
    /// Writes the value through `Display`.
    fn write_to(self, out: &mut impl Write) -> ValueSource<'static>
    where
        T: TemplateDisplay;

    /// Writes a value that has no filters and is enclosed only by the tags in `names`.
    fn interpolate(self, out: &mut Writer, names: TagNames)
    where
        T: TemplateDisplay,
    {
        out.interpolate(names, |text| self.write_to(text));
    }
}

impl<T: ?Sized> ByDisplay<T> for &Value<'_, T> {
    #[inline]
    fn write_to(self, out: &mut impl Write) -> ValueSource<'static>
    where
        T: TemplateDisplay,
    {
        self.0.write_display(out);
        None
    }
}

/// A type that `{% if %}` can test.
#[diagnostic::on_unimplemented(
    message = "`{{% if %}}` needs a `bool`, and this condition is `{Self}`",
    label = "in this template",
    note = "write `!value.is_empty()` for text or a list, `value > 0` for a number, or `let Some(x) = value` for an `Option`",
    note = "to compile a Jinja template unedited, wrap it in `jinja(..)`, with the cargo feature `jinja`"
)]
pub trait Condition {
    /// Whether the condition is true.
    fn is_true(&self) -> bool;
}

#[diagnostic::do_not_recommend]
impl Condition for bool {
    #[inline]
    fn is_true(&self) -> bool {
        *self
    }
}

/// A loop variable is a reference.
#[diagnostic::do_not_recommend]
impl Condition for &bool {
    #[inline]
    fn is_true(&self) -> bool {
        **self
    }
}

/// Evaluates a condition.
#[inline]
pub fn evaluate_condition<T: Condition + ?Sized>(condition: &T) -> bool {
    condition.is_true()
}
