//! The table of APIs. Code outside `api` obtains all API-specific behaviour from it.

use alloc::boxed::Box;
use alloc::string::String;

use super::common::StreamAccumulator;
use super::{anthropic, bedrock, chat, gemini, responses};
use crate::request::api_id::Api;
use crate::request::body::{BodyWriter, UpdateFormat};
use crate::request::error::Result;
use crate::request::response::CompletionBuilder;
use crate::request::schema::Dialect;

/// One row of the table.
pub(crate) struct ApiFormat {
    /// The API's name in error messages.
    pub(crate) name: &'static str,
    pub(crate) build_path: fn(model: &str, is_streaming: bool) -> String,
    pub(crate) get_default_url: fn(model: &str) -> Result<String>,
    /// The name of the header that contains the API key, and the prefix of its value.
    pub(crate) auth_header: (&'static str, &'static str),
    /// The other required headers, except `content-type`.
    pub(crate) headers: &'static [(&'static str, &'static str)],
    /// The header that enables beta features, and the features that bodies use.
    pub(crate) beta_header: Option<(&'static str, &'static [&'static str])>,
    pub(crate) dialect: Dialect,
    pub(crate) framing: Framing,
    /// `None` if the history cannot contain a system message.
    pub(crate) updates: Option<&'static UpdateFormat>,
    pub(crate) write_body: fn(&mut BodyWriter<'_>) -> Result<()>,
    pub(crate) read_response: fn(response: &str) -> Result<CompletionBuilder>,
    pub(crate) create_accumulator: fn() -> Box<dyn StreamAccumulator>,
}

/// How a streamed response delimits its events.
#[derive(Clone, Copy)]
pub(crate) enum Framing {
    ServerSentEvents,
    AwsEventStream,
}

const BEARER_AUTH: (&str, &str) = ("authorization", "Bearer ");

pub(crate) fn get_api_format(api: Api) -> &'static ApiFormat {
    match api {
        Api::Anthropic => &ApiFormat {
            name: "Anthropic",
            get_default_url: |_| Ok("https://api.anthropic.com".into()),
            build_path: |_, _| "/v1/messages".into(),
            auth_header: ("x-api-key", ""),
            headers: &[("anthropic-version", "2026-10-21")],
            beta_header: Some((
                "anthropic-beta",
                &["thinking-binding-controls-2026-08-01", "inline-tools-2026-09-15"],
            )),
            dialect: Dialect::Claude,
            framing: Framing::ServerSentEvents,
            updates: Some(&anthropic::UPDATE_FORMAT),
            write_body: anthropic::write_body,
            read_response: anthropic::read_response,
            create_accumulator: || Box::new(anthropic::AnthropicAccumulator::default()),
        },
        Api::OpenaiChat => &ApiFormat {
            name: "OpenAI Chat",
            get_default_url: |_| Ok("https://api.openai.com".into()),
            build_path: |_, _| "/v1/chat/completions".into(),
            auth_header: BEARER_AUTH,
            headers: &[],
            beta_header: None,
            dialect: Dialect::Openai,
            framing: Framing::ServerSentEvents,
            updates: Some(&chat::UPDATE_FORMAT),
            write_body: chat::write_body,
            read_response: chat::read_response,
            create_accumulator: || Box::new(chat::ChatAccumulator::default()),
        },
        Api::OpenaiResponses => &ApiFormat {
            name: "OpenAI Responses",
            get_default_url: |_| Ok("https://api.openai.com".into()),
            build_path: |_, _| "/v1/responses".into(),
            auth_header: BEARER_AUTH,
            headers: &[],
            beta_header: None,
            dialect: Dialect::Openai,
            framing: Framing::ServerSentEvents,
            updates: Some(&responses::UPDATE_FORMAT),
            write_body: responses::write_body,
            read_response: responses::read_response,
            create_accumulator: || Box::new(responses::ResponsesAccumulator::default()),
        },
        Api::Gemini => &ApiFormat {
            name: "Gemini",
            get_default_url: |_| Ok("https://generativelanguage.googleapis.com".into()),
            build_path: gemini::build_path,
            auth_header: ("x-goog-api-key", ""),
            headers: &[],
            beta_header: None,
            dialect: Dialect::Gemini,
            framing: Framing::ServerSentEvents,
            updates: None,
            write_body: gemini::write_body,
            read_response: gemini::read_response,
            create_accumulator: || Box::new(gemini::GeminiAccumulator::default()),
        },
        Api::Bedrock => &ApiFormat {
            name: "Bedrock",
            get_default_url: bedrock::get_default_url,
            build_path: bedrock::build_path,
            auth_header: BEARER_AUTH,
            headers: &[],
            beta_header: None,
            dialect: Dialect::Claude,
            framing: Framing::AwsEventStream,
            updates: None,
            write_body: bedrock::write_body,
            read_response: bedrock::read_response,
            create_accumulator: || Box::new(bedrock::BedrockAccumulator::default()),
        },
        Api::Local => &ApiFormat {
            name: "a local server",
            get_default_url: |_| Ok("http://127.0.0.1:8080".into()),
            build_path: |_, _| "/v1/chat/completions".into(),
            auth_header: BEARER_AUTH,
            headers: &[],
            beta_header: None,
            dialect: Dialect::Local,
            framing: Framing::ServerSentEvents,
            updates: Some(&chat::UPDATE_FORMAT),
            write_body: chat::write_local_body,
            read_response: chat::read_response,
            create_accumulator: || Box::new(chat::ChatAccumulator::default()),
        },
    }
}
