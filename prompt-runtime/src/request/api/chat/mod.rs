//! OpenAI's Chat Completions API, and the subset of it that llama.cpp, Ollama and vLLM support.

mod body;
mod message;
mod response;
mod stream;

pub(super) use body::{UPDATE_FORMAT, write_body, write_local_body};
pub(super) use response::read_response;
pub(super) use stream::ChatAccumulator;
