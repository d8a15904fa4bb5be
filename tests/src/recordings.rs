//! Loads the exchanges in `../shared/recordings`, if it exists.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use prompt_runtime::{Completion, Delta, Error, Provider, Request, Usage};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::mock_api::Api;

#[derive(Deserialize)]
pub struct Record {
    /// `repository:path#index`. The records of one path are one conversation.
    pub source: String,
    #[serde(rename = "wire")]
    api: String,
    model: Option<String>,
    pub status: u16,
    pub stream: bool,
    pub request: Option<Box<RawValue>>,
    body: Option<String>,
    body_base64: Option<String>,
    pub expected: Expected,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Expected {
    pub error: bool,
    pub text: String,
    pub tool_calls: Vec<Value>,
    pub usage: Usage,
}

pub static RECORDS: LazyLock<Vec<Record>> = LazyLock::new(|| {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/recordings/exchanges.jsonl.xz");
    if !path.exists() {
        eprintln!("skipped: {} does not exist", path.display());
        return Vec::new();
    }
    let output = Command::new("xz").arg("--decompress").arg("--stdout").arg(&path).output();
    let output = output.expect("`xz` is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let lines = str::from_utf8(&output.stdout).unwrap().lines();
    lines.map(|line| serde_json::from_str(line).unwrap()).collect()
});

impl Record {
    pub fn get_api(&self) -> Api {
        match &*self.api {
            "anthropic" => Api::Anthropic,
            "openai_chat" => Api::Chat,
            "openai_responses" => Api::Responses,
            "gemini" => Api::Gemini,
            "bedrock" => Api::Bedrock,
            "local" => Api::Local,
            other => panic!("unknown API `{other}`"),
        }
    }

    pub fn create_provider(&self) -> Provider {
        self.get_api().with_model(self.model.as_deref().unwrap_or("model-a"))
    }

    pub fn get_body(&self) -> Vec<u8> {
        match &self.body_base64 {
            Some(base64) => aws_smithy_types::base64::decode(base64).unwrap(),
            None => self.body.clone().unwrap_or_default().into_bytes(),
        }
    }

    /// Parses `body` as this record's response. For a stream, it also returns the text of the deltas.
    pub fn parse(
        &self,
        body: &[u8],
        chunk_size: usize,
    ) -> Result<(Completion, Option<String>), Error> {
        let provider = self.create_provider();
        if !self.stream {
            return Ok((provider.completion(&Request::default(), self.status, body)?, None));
        }
        let mut decoder = provider.decoder(&Request::default().stream(), self.status);
        let mut streamed_text = String::new();
        for chunk in body.chunks(chunk_size) {
            for delta in decoder.feed(chunk)? {
                if let Delta::Text(text) = delta {
                    streamed_text.push_str(&text);
                }
            }
        }
        Ok((decoder.finish()?, Some(streamed_text)))
    }

    /// Describes how the text or the calls of `completion` differ from the expected ones.
    pub fn find_answer_difference(&self, completion: &Completion) -> Option<String> {
        let calls = completion.tool_calls.iter().map(|call| {
            let arguments = call.parse::<Value>().unwrap_or_else(|_| call.arguments.clone().into());
            json!({"name": call.name, "arguments": arguments})
        });
        let calls: Vec<Value> = calls.collect();
        if completion.text != self.expected.text {
            Some(format!("text {:.80?}, expected {:.80?}", completion.text, self.expected.text))
        } else if calls != self.expected.tool_calls {
            Some(format!("calls {}, expected {}", json!(calls), json!(self.expected.tool_calls)))
        } else {
            None
        }
    }
}

/// Prints the counts, and fails if there are any `failures`.
#[track_caller]
pub fn report(description: &str, checked_count: usize, failures: &[String]) {
    println!("{description}: {checked_count} checked, {} failed", failures.len());
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
    assert!(checked_count > 0 || RECORDS.is_empty(), "no record was checked");
}
