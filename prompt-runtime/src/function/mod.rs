//! A prompt as a function: its examples and output schema, and the request for one input.

mod examples;
mod request;
#[cfg(feature = "schema")]
mod returns;

pub use examples::{Function, TextOutput, get_function};
pub use request::parse_text;
#[cfg(feature = "schema")]
pub use returns::{Returns, parse_output};
