//! Anthropic's Messages API.

mod body;
mod response;
mod stream;

pub(super) use body::{UPDATE_FORMAT, write_body};
pub(super) use response::read_response;
pub(super) use stream::AnthropicAccumulator;
