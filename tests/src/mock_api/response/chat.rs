//! Mock responses in OpenAI Chat's format.

use serde_json::{Value, json};

use super::{MockCall, MockResponse, split_chunks};

impl MockResponse {
    pub(super) fn build_chat(&self) -> Value {
        let mut message = json!({"role": "assistant", "content": self.get_non_empty_text(), "refusal": null, "annotations": []});
        if let Some(thinking) = &self.thinking {
            message["reasoning_content"] = json!(thinking);
        }
        if !self.calls.is_empty() {
            let call = |call: &MockCall| json!({"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}});
            message["tool_calls"] = self.calls.iter().map(call).collect();
        }
        let choice = json!({"index": 0, "message": message, "logprobs": null, "finish_reason": self.get_chat_reason()});
        build_chat_envelope("chat.completion", json!([choice]), build_chat_usage())
    }

    fn get_chat_reason(&self) -> &'static str {
        self.select_stop_reason(["stop", "tool_calls", "length", "content_filter"])
    }

    /// The deltas of the calls' arguments are interleaved.
    pub(super) fn build_chat_events(&self, chunk_length: usize) -> Vec<Value> {
        let mut deltas = vec![json!({"role": "assistant", "content": "", "refusal": null})];
        deltas.extend(
            self.thinking
                .iter()
                .flat_map(|text| split_chunks(text, chunk_length))
                .map(|chunk| json!({"reasoning_content": chunk})),
        );
        deltas
            .extend(split_chunks(&self.text, chunk_length).map(|chunk| json!({"content": chunk})));
        let mut later = Vec::new();
        for (index, call) in self.calls.iter().enumerate() {
            let function = json!({"name": call.name, "arguments": ""});
            deltas.push(json!({"tool_calls": [{"index": index, "id": call.id, "type": "function", "function": function}]}));
            let chunk = |(sequence_number, chunk)| {
                (
                    sequence_number,
                    json!({"tool_calls": [{"index": index, "function": {"arguments": chunk}}]}),
                )
            };
            later.extend(split_chunks(&call.arguments, chunk_length).enumerate().map(chunk));
        }
        later.sort_by_key(|(sequence_number, _)| *sequence_number);
        deltas.extend(later.into_iter().map(|(_, delta)| delta));

        let chunk = |delta: Value, reason: Option<&str>| {
            let choices =
                json!([{"index": 0, "delta": delta, "logprobs": null, "finish_reason": reason}]);
            build_chat_envelope("chat.completion.chunk", choices, Value::Null)
        };
        let finish_reason = [
            chunk(json!({}), Some(self.get_chat_reason())),
            build_chat_envelope("chat.completion.chunk", json!([]), build_chat_usage()),
        ];
        deltas.into_iter().map(|delta| chunk(delta, None)).chain(finish_reason).collect()
    }
}

fn build_chat_envelope(object: &str, choices: Value, usage: Value) -> Value {
    json!({
        "id": "chatcmpl-B9MBs8CjcvOU2jLn4n570S5qMJKcT", "object": object, "created": 1_799_000_000, "model": "model-a",
        "service_tier": "default", "system_fingerprint": "fp_44709d6fcb", "choices": choices, "usage": usage,
    })
}

fn build_chat_usage() -> Value {
    json!({
        "prompt_tokens": 123, "prompt_tokens_details": {"cached_tokens": 100, "cache_write_tokens": 20, "audio_tokens": 0},
        "completion_tokens": 42, "completion_tokens_details": {"reasoning_tokens": 10, "audio_tokens": 0}, "total_tokens": 165,
    })
}
