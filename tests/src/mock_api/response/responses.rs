//! Mock responses in OpenAI Responses' format.

use serde_json::{Value, json};

use super::{MockResponse, SIGNATURE, split_chunks};

impl MockResponse {
    pub(super) fn build_responses(&self) -> Value {
        let thinking = self.thinking.iter().map(|text| {
            json!({"type": "reasoning", "id": "rs_1", "summary": [{"type": "summary_text", "text": text}], "encrypted_content": SIGNATURE})
        });
        let text = self.get_non_empty_text().map(|text| {
            let content = json!([{"type": "output_text", "text": text, "annotations": [], "logprobs": []}]);
            json!({"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "phase": "final_answer", "content": content})
        });
        let calls = self.calls.iter().enumerate().map(|(index, call)| {
            json!({"type": "function_call", "id": format!("fc_{index}"), "call_id": call.id, "name": call.name, "arguments": call.arguments, "status": "completed"})
        });
        let reason = Some(self.select_stop_reason(["", "", "max_output_tokens", "content_filter"]))
            .filter(|reason| !reason.is_empty());
        json!({
            "id": "resp_67ccd2bed1ec8190b14f964abc054267", "object": "response", "created_at": 1_799_000_000, "model": "model-a",
            "status": if reason.is_some() { "incomplete" } else { "completed" }, "error": null,
            "incomplete_details": reason.map(|reason| json!({"reason": reason})),
            "output": Vec::from_iter(thinking.chain(text).chain(calls)),
            "parallel_tool_calls": true, "tool_choice": "auto", "tools": [], "temperature": 1.0, "top_p": 1.0, "metadata": {},
            "usage": {
                "input_tokens": 123, "input_tokens_details": {"cached_tokens": 100, "cache_write_tokens": 20},
                "output_tokens": 42, "output_tokens_details": {"reasoning_tokens": 10}, "total_tokens": 165,
            },
        })
    }

    pub(super) fn build_responses_events(&self, chunk_length: usize) -> Vec<Value> {
        let response = self.build_responses();
        let mut events = Vec::new();
        for (index, item) in response["output"].as_array().unwrap().iter().enumerate() {
            let (member, empty, kind, text) = match item["type"].as_str().unwrap() {
                "reasoning" => {
                    ("summary", json!([]), "reasoning_summary_text", &item["summary"][0]["text"])
                }
                "message" => ("content", json!([]), "output_text", &item["content"][0]["text"]),
                _ => ("arguments", json!(""), "function_call_arguments", &item["arguments"]),
            };
            let mut started = item.clone();
            started[member] = empty;
            events.push(json!({"type": "response.output_item.added", "output_index": index, "item": started}));
            events.extend(split_chunks(text.as_str().unwrap(), chunk_length).map(|chunk| {
                json!({
                    "type": format!("response.{kind}.delta"), "item_id": item["id"], "output_index": index,
                    "content_index": 0, "summary_index": 0, "delta": chunk, "logprobs": [],
                })
            }));
            events.push(
                json!({"type": "response.output_item.done", "output_index": index, "item": item}),
            );
        }
        events.push(json!({"type": format!("response.{}", response["status"].as_str().unwrap()), "response": response}));
        for (number, event) in events.iter_mut().enumerate() {
            event["sequence_number"] = json!(number);
        }
        events
    }
}
