//! A mock model, which matches keywords and estimates what a prefix cache would read.

use anyhow::Result;
use prompt_runtime::{Completion, Provider, Request, Turn, Usage};
use serde_json::json;

const BYTES_PER_TOKEN: usize = 4;

#[derive(Default)]
pub struct MockModel {
    previous_body: Vec<u8>,
}

impl MockModel {
    pub fn send(&mut self, request: &Request) -> Result<Completion> {
        let message = request.messages.last().map(Turn::text).unwrap_or_default().to_lowercase();
        let mentions = |words: &[&str]| words.iter().any(|word| message.contains(word));
        let problem = if mentions(&["crushed", "broken"]) {
            "damaged"
        } else if mentions(&["lost"]) {
            "lost"
        } else {
            "late"
        };
        let parcel = message
            .split(|c: char| !c.is_ascii_digit())
            .find_map(|digits| digits.parse::<u64>().ok());
        let claim = json!({"problem": problem, "wants_refund": mentions(&["refund", "money back"]), "parcel": parcel});
        let mut completion = Completion::new(format!("```json\n{claim}\n```"));

        let body = Provider::local("mock").body(request)?;
        let cached_len = body.iter().zip(&self.previous_body).take_while(|(a, b)| a == b).count();
        let to_tokens = |len: usize| (len / BYTES_PER_TOKEN) as u64;
        completion.usage = Usage {
            input: to_tokens(body.len() - cached_len),
            cache_read: to_tokens(cached_len),
            cache_write: 0,
            output: to_tokens(completion.text.len()),
        };
        self.previous_body = body;
        Ok(completion)
    }
}
