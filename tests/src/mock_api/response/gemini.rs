//! Mock responses in Gemini's format.

use serde_json::{Value, json};

use super::{MockCall, MockResponse, SIGNATURE, format_placeholder, split_chunks};

impl MockResponse {
    /// Calls are never split. With thinking, the first call is signed, or the last text part if
    /// there is no call.
    pub(super) fn build_gemini_parts(&self, chunk_length: usize) -> Vec<Value> {
        let thoughts = self.thinking.iter().flat_map(|text| split_chunks(text, chunk_length));
        let mut parts: Vec<Value> =
            thoughts.map(|chunk| json!({"text": chunk, "thought": true})).collect();
        parts.extend(split_chunks(&self.text, chunk_length).map(|chunk| json!({"text": chunk})));
        if self.calls.is_empty()
            && self.get_non_empty_text().is_some()
            && chunk_length != usize::MAX
        {
            parts.push(json!({"text": ""}));
        }
        let signed = if self.calls.is_empty() {
            self.get_non_empty_text().map(|_| parts.len() - 1)
        } else {
            Some(parts.len())
        };
        let call = |(index, call): (usize, &MockCall)| json!({"functionCall": {"id": call.id, "name": call.name, "args": format_placeholder(index)}});
        parts.extend(self.calls.iter().enumerate().map(call));
        if let Some(signed) = signed.filter(|_| self.thinking.is_some()) {
            parts[signed]["thoughtSignature"] = json!(SIGNATURE);
        }
        parts
    }

    pub(super) fn build_gemini(&self, parts: &[Value], is_last: bool) -> Value {
        let mut response = json!({
            "candidates": [{"content": {"role": "model", "parts": parts}, "index": 0}],
            "usageMetadata": {"promptTokenCount": 103}, "modelVersion": "model-a", "responseId": "mAitaLmkHPPlz7IPvtfUqQ4",
        });
        if is_last {
            response["candidates"][0]["finishReason"] =
                json!(self.select_stop_reason(["STOP", "STOP", "MAX_TOKENS", "SAFETY"]));
            response["usageMetadata"] = json!({"promptTokenCount": 103, "cachedContentTokenCount": 100, "candidatesTokenCount": 32, "thoughtsTokenCount": 10});
        }
        response
    }

    pub(super) fn build_gemini_events(&self, chunk_length: usize) -> Vec<Value> {
        let parts = self.build_gemini_parts(chunk_length);
        let (earlier, last) = parts.split_at(parts.len().saturating_sub(1));
        earlier
            .chunks(1)
            .map(|part| self.build_gemini(part, false))
            .chain([self.build_gemini(last, true)])
            .collect()
    }
}
