//! The response types, and the API-independent part of parsing a response.

mod answer;
mod completion;
mod completion_builder;
mod delta;
pub(crate) mod error_body;
mod normalize;

pub(crate) use completion::BlockLayout;
pub use completion::{Completion, Stop};
pub(crate) use completion_builder::{CompletionBuilder, ResponseOrigin, decode_arguments};
pub use delta::Delta;
pub(crate) use delta::DeltaBuffer;
