//! OpenAI's Responses API, without stored state.

mod body;
mod native_tools;
mod response;
mod stream;

pub(super) use body::{UPDATE_FORMAT, write_body};
pub(super) use response::read_response;
pub(super) use stream::ResponsesAccumulator;
