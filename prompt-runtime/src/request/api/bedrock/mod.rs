//! Amazon Bedrock's Converse API.

mod body;
mod response;
mod stream;

pub(super) use body::{build_path, get_default_url, write_body};
pub(super) use response::read_response;
pub(super) use stream::BedrockAccumulator;
