//! Jinja's text and truthiness for constants, in constant evaluation.

use prompt_layout::str_eq;

use super::print::format_bool;
use crate::template::constant::ConstText;

impl ConstText {
    /// Changes the text of a `bool` to Jinja's.
    pub const fn print_jinja(self) -> Self {
        if let Self::Bool(flag) = self { Self::Borrowed(format_bool(flag)) } else { self }
    }

    /// Jinja's truthiness.
    pub const fn is_jinja_true(&self) -> bool {
        match self {
            Self::Bool(flag) => *flag,
            Self::Integer(text) => !str_eq(text.as_str(), "0"),
            Self::Borrowed(_) | Self::Char(_) => !self.as_str().is_empty(),
        }
    }
}
