//! Mock responses in Bedrock's format.

use aws_smithy_types::event_stream::{Header, HeaderValue, Message};
use serde_json::{Value, json};

use super::{MockCall, MockResponse, SIGNATURE, format_placeholder, split_chunks};

impl MockResponse {
    pub(super) fn build_bedrock(&self) -> Value {
        let thinking = self.thinking.iter().map(|text| json!({"reasoningContent": {"reasoningText": {"text": text, "signature": SIGNATURE}}}));
        let text = self.get_non_empty_text().map(|text| json!({"text": text}));
        let call = |(index, call): (usize, &MockCall)| json!({"toolUse": {"toolUseId": call.id, "name": call.name, "input": format_placeholder(index)}});
        let content =
            Vec::from_iter(thinking.chain(text).chain(self.calls.iter().enumerate().map(call)));
        json!({
            "output": {"message": {"role": "assistant", "content": content}}, "metrics": {"latencyMs": 812},
            "stopReason": self.select_stop_reason(["end_turn", "tool_use", "max_tokens", "guardrail_intervened"]),
            "usage": {"inputTokens": 3, "cacheReadInputTokens": 100, "cacheWriteInputTokens": 20, "outputTokens": 42, "totalTokens": 165},
        })
    }

    pub(super) fn build_bedrock_events(&self, chunk_length: usize) -> Vec<(&'static str, Value)> {
        let thinking = self.thinking.iter().map(|text| {
            let deltas = split_chunks(text, chunk_length)
                .map(|chunk| json!({"text": chunk}))
                .chain([json!({"signature": SIGNATURE})]);
            (None, deltas.map(|delta| json!({"reasoningContent": delta})).collect::<Vec<_>>())
        });
        let text = self.get_non_empty_text().map(|text| {
            (None, split_chunks(text, chunk_length).map(|chunk| json!({"text": chunk})).collect())
        });
        let calls = self.calls.iter().map(|call| {
            let deltas = split_chunks(&call.arguments, chunk_length)
                .map(|chunk| json!({"toolUse": {"input": chunk}}));
            (Some(json!({"toolUse": {"toolUseId": call.id, "name": call.name}})), deltas.collect())
        });
        let mut events = vec![("messageStart", json!({"role": "assistant", "p": "abcdefgh"}))];
        for (index, (start, deltas)) in thinking.chain(text).chain(calls).enumerate() {
            events.extend(start.map(|start| {
                ("contentBlockStart", json!({"contentBlockIndex": index, "start": start}))
            }));
            let delta = |delta| {
                (
                    "contentBlockDelta",
                    json!({"contentBlockIndex": index, "delta": delta, "p": "abcdefghijklmnop"}),
                )
            };
            events.extend(deltas.into_iter().map(delta));
            events.push(("contentBlockStop", json!({"contentBlockIndex": index})));
        }
        let response = self.build_bedrock();
        events.push(("messageStop", json!({"stopReason": response["stopReason"], "p": "abcd"})));
        events.push((
            "metadata",
            json!({"usage": response["usage"], "metrics": response["metrics"]}),
        ));
        events
    }
}

pub(super) fn encode_event_frame(name: &str, payload: &str) -> Vec<u8> {
    encode_frame(
        &[(":event-type", name), (":content-type", "application/json"), (":message-type", "event")],
        payload,
    )
}

/// One frame of a Bedrock stream.
pub fn encode_frame(headers: &[(&str, &str)], payload: &str) -> Vec<u8> {
    let header = |&(name, value): &(&str, &str)| {
        Header::new(name.to_owned(), HeaderValue::String(value.to_owned().into()))
    };
    let message = Message::new_from_parts(headers.iter().map(header).collect(), payload.to_owned());
    let mut bytes = Vec::new();
    aws_smithy_eventstream::frame::write_message_to(&message, &mut bytes).unwrap();
    bytes
}
