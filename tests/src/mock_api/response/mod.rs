//! A mock response, serialized as each provider's SDK types describe it, with or without streaming.

mod anthropic;
pub mod bedrock;
mod chat;
mod gemini;
mod responses;

use serde_json::{Value, json};

use super::apis::Api;

#[derive(Clone, Debug, Default)]
pub struct MockResponse {
    pub thinking: Option<String>,
    pub text: String,
    pub calls: Vec<MockCall>,
    pub finish_reason: FinishReason,
}

#[derive(Clone, Debug)]
pub struct MockCall {
    pub id: String,
    pub name: String,
    /// JSON text, which is written byte for byte.
    pub arguments: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FinishReason {
    #[default]
    Finished,
    Truncated,
    Refusal,
}

/// The signature of the thinking, on every API that signs it.
pub const SIGNATURE: &str = "c2lnbmF0dXJl";

impl MockResponse {
    pub fn text(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn thinking(self, thinking: &str) -> Self {
        Self { thinking: Some(thinking.into()), ..self }
    }

    pub fn call(mut self, id: &str, name: &str, arguments: &str) -> Self {
        self.calls.push(MockCall { id: id.into(), name: name.into(), arguments: arguments.into() });
        self
    }

    pub fn finish_reason(self, finish_reason: FinishReason) -> Self {
        Self { finish_reason, ..self }
    }

    /// The non-streaming body. Its usage is 3 input tokens, 100 cache reads, 20 cache writes if the
    /// API reports those, and 42 output tokens.
    pub fn to_body(&self, api: Api) -> Vec<u8> {
        let response = match api {
            Api::Anthropic => self.build_anthropic(),
            Api::Chat | Api::Local => self.build_chat(),
            Api::Responses => self.build_responses(),
            Api::Gemini => self.build_gemini(&self.build_gemini_parts(usize::MAX), true),
            Api::Bedrock => self.build_bedrock(),
        };
        self.with_arguments(&response).into_bytes()
    }

    /// The response as a stream whose deltas contain up to `chunk_length` characters.
    pub fn to_stream(&self, api: Api, chunk_length: usize) -> Vec<u8> {
        let events = match api {
            Api::Anthropic => self.build_anthropic_events(chunk_length),
            Api::Chat | Api::Local => self.build_chat_events(chunk_length),
            Api::Responses => self.build_responses_events(chunk_length),
            Api::Gemini => self.build_gemini_events(chunk_length),
            Api::Bedrock => {
                let encode_event = |(name, data): (&str, Value)| {
                    bedrock::encode_event_frame(name, &to_sorted_json(&data))
                };
                return self
                    .build_bedrock_events(chunk_length)
                    .into_iter()
                    .flat_map(encode_event)
                    .collect();
            }
        };
        let mut stream = String::new();
        for event in events {
            if let Some(name) = event["type"].as_str() {
                stream += &format!("event: {name}\n");
            }
            let blank_line = if api == Api::Gemini { "\r\n\r\n" } else { "\n\n" };
            stream += &format!("data: {}{blank_line}", self.with_arguments(&event));
        }
        if matches!(api, Api::Chat | Api::Local) {
            stream += "data: [DONE]\n\n";
        }
        stream.into_bytes()
    }

    /// `Value` would reorder the arguments, so they replace their placeholders after serialization.
    fn with_arguments(&self, response: &Value) -> String {
        self.calls.iter().enumerate().fold(to_sorted_json(response), |response, (index, call)| {
            let arguments = if call.arguments.is_empty() { "{}" } else { &call.arguments };
            response.replace(&format_placeholder(index).to_string(), arguments)
        })
    }

    fn select_stop_reason(
        &self,
        [end, calls, truncated, refusal]: [&'static str; 4],
    ) -> &'static str {
        match self.finish_reason {
            FinishReason::Finished if self.calls.is_empty() => end,
            FinishReason::Finished => calls,
            FinishReason::Truncated => truncated,
            FinishReason::Refusal => refusal,
        }
    }

    fn get_non_empty_text(&self) -> Option<&str> {
        Some(self.text.as_str()).filter(|text| !text.is_empty())
    }
}

/// Serializes `value` identically with and without serde_json's `preserve_order`.
fn to_sorted_json(value: &Value) -> String {
    let mut value = value.clone();
    value.sort_all_objects();
    value.to_string()
}

fn format_placeholder(index: usize) -> Value {
    json!(format!("$arguments of call {index}"))
}

fn split_chunks(text: &str, chunk_length: usize) -> impl Iterator<Item = String> {
    let characters: Vec<char> = text.chars().collect();
    characters.chunks(chunk_length).map(String::from_iter).collect::<Vec<_>>().into_iter()
}
