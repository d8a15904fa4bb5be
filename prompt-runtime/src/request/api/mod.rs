//! One module per API, and the table that lists them. Each has `body`, `response` and `stream`.
//!
//! `common` contains what all APIs share, and `openai` what OpenAI's two share with local servers.

mod anthropic;
mod bedrock;
mod chat;
mod common;
mod gemini;
mod openai;
mod responses;
mod table;

pub(crate) use common::StreamAccumulator;
pub(crate) use table::{Framing, get_api_format};
