//! Mock responses in Anthropic's format.

use serde_json::{Value, json};

use super::{MockResponse, SIGNATURE, format_placeholder, split_chunks};

impl MockResponse {
    pub(super) fn build_anthropic(&self) -> Value {
        let thinking = self
            .thinking
            .iter()
            .map(|text| json!({"type": "thinking", "thinking": text, "signature": SIGNATURE}));
        let text = self
            .get_non_empty_text()
            .map(|text| json!({"type": "text", "text": text, "citations": null}));
        let calls = self.calls.iter().enumerate().map(|(index, call)| {
            json!({"type": "tool_use", "id": call.id, "name": call.name, "input": format_placeholder(index)})
        });
        json!({
            "id": "msg_01XFDUDYJgAACzvnptvVoYEL", "type": "message", "role": "assistant", "model": "model-a",
            "content": Vec::from_iter(thinking.chain(text).chain(calls)),
            "stop_reason": self.select_stop_reason(["end_turn", "tool_use", "max_tokens", "refusal"]), "stop_sequence": null,
            "usage": {"input_tokens": 3, "cache_read_input_tokens": 100, "cache_creation_input_tokens": 20, "output_tokens": 42},
        })
    }

    pub(super) fn build_anthropic_events(&self, chunk_length: usize) -> Vec<Value> {
        let mut message = self.build_anthropic();
        let blocks = message["content"].take();
        let stop_reason = message["stop_reason"].take();
        message["content"] = json!([]);
        message["usage"]["output_tokens"] = json!(1);
        let mut events =
            vec![json!({"type": "message_start", "message": message}), json!({"type": "ping"})];
        let mut calls = self.calls.iter();
        for (index, mut block) in blocks.as_array().unwrap().iter().cloned().enumerate() {
            let (member, empty, kind, key, text) = match block["type"].as_str().unwrap() {
                "thinking" => (
                    "thinking",
                    json!(""),
                    "thinking_delta",
                    "thinking",
                    self.thinking.as_ref().unwrap(),
                ),
                "text" => ("text", json!(""), "text_delta", "text", &self.text),
                _ => (
                    "input",
                    json!({}),
                    "input_json_delta",
                    "partial_json",
                    &calls.next().unwrap().arguments,
                ),
            };
            let mut deltas: Vec<Value> = split_chunks(text, chunk_length)
                .map(|chunk| json!({"type": kind, key: chunk}))
                .collect();
            if member == "thinking" {
                block["signature"] = json!("");
                deltas.push(json!({"type": "signature_delta", "signature": SIGNATURE}));
            }
            block[member] = empty;
            events.push(
                json!({"type": "content_block_start", "index": index, "content_block": block}),
            );
            events.extend(deltas.iter().map(
                |delta| json!({"type": "content_block_delta", "index": index, "delta": delta}),
            ));
            events.push(json!({"type": "content_block_stop", "index": index}));
        }
        let usage = json!({"output_tokens": 42, "input_tokens": null});
        events.push(
            json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}),
        );
        events.push(json!({"type": "message_stop"}));
        events
    }
}
