//! The constants that a prompt names: their type checks and their text.

use prompt_layout::ConstString;

/// A constant that a prompt names. Method lookup rejects a type that has no constant text.
pub struct ConstValue<T>(pub T);

/// The text of an interpolated constant.
pub enum ConstText {
    /// A string.
    Borrowed(&'static str),
    /// A `bool`.
    Bool(bool),
    /// A `char`.
    Char(ConstString<4>),
    /// An integer. The longest is `i128::MIN`.
    Integer(ConstString<40>),
}

impl ConstText {
    /// The text.
    pub const fn as_str(&self) -> &str {
        match self {
            Self::Borrowed(text) => text,
            Self::Bool(true) => "true",
            Self::Bool(false) => "false",
            Self::Char(text) => text.as_str(),
            Self::Integer(text) => text.as_str(),
        }
    }
}

macro_rules! impl_interpolated_constant {
    ($($type:ty),* => |$value:ident| $text:expr) => {$(
        impl ConstValue<$type> {
            /// The constant's text, for an interpolation.
            pub const fn check_interpolated(self) -> ConstText {
                let $value = self.0;
                $text
            }
        }
    )*};
}

impl_interpolated_constant!(&'static str => |text| ConstText::Borrowed(text));
// `jinja(..)` passes a constant that it has already converted.
impl_interpolated_constant!(ConstText => |text| text);
impl_interpolated_constant!(bool => |flag| ConstText::Bool(flag));
impl_interpolated_constant!(char => |c| ConstText::Char(ConstString::join(&[&[c.encode_utf8(&mut [0; 4])]])));
impl_interpolated_constant!(u8, u16, u32, u64, u128, usize => |number| format_integer("", number as u128));
impl_interpolated_constant!(i8, i16, i32, i64, i128, isize => |number| {
    format_integer(if number < 0 { "-" } else { "" }, (number as i128).unsigned_abs())
});

const fn format_integer(sign: &str, magnitude: u128) -> ConstText {
    ConstText::Integer(ConstString::format_number(sign, magnitude, 10, 1))
}

impl ConstValue<&'static str> {
    /// The constant, as the whole text of a section item.
    pub const fn check_text(self) -> &'static str {
        self.0
    }
}

impl ConstValue<&&'static str> {
    /// The constant, as the whole text of a section item.
    pub const fn check_text(self) -> &'static str {
        self.0
    }
}

/// Has no implementations, so that its message is the error.
#[diagnostic::on_unimplemented(
    message = "an interpolated constant must be a `&str`, an integer, a `bool` or a `char`, and this one is `{Self}`",
    label = "in this template",
    note = "declare its text as a `&str` constant, or pass the value as a field"
)]
pub trait InterpolatedConstant {}

/// Has no implementations, so that its message is the error.
#[diagnostic::on_unimplemented(
    message = "a section's text must be a constant `&str`, and this is `{Self}`",
    label = "this text",
    note = "write a list inside the prompt, as in `[FIRST, SECOND]`; pass a value that is known only at run time as a field"
)]
pub trait TextConstant {}

/// The fallback for constants of every other type.
pub trait RejectConstant<T>: Sized {
    /// Never compiles.
    fn check_interpolated(self) -> ConstText
    where
        T: InterpolatedConstant,
    {
        ConstText::Borrowed("")
    }

    /// Never compiles.
    fn check_text(self) -> &'static str
    where
        T: TextConstant,
    {
        ""
    }
}

impl<T> RejectConstant<T> for ConstValue<T> {}
