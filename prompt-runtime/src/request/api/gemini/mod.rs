//! Gemini's generateContent API.

mod body;
mod partial_arguments;
mod response;
mod stream;

pub(super) use body::{build_path, write_body};
pub(super) use response::read_response;
pub(super) use stream::GeminiAccumulator;
