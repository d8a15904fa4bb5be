//! JSON support that the `json` filter and the response parsers share.

mod encoder;
mod serializer;
mod sort;
mod string;

pub(crate) use encoder::write_canonical;
#[cfg(feature = "request")]
pub(crate) use string::{Str, after_string};
