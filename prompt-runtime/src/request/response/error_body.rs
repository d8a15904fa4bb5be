//! Parses error responses. Gateways mix the providers' formats, so one parser serves every API.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde_json::Value;

use crate::request::error::{Error, ErrorKind, Result};
use crate::request::json::{self, AnyJson, Object};

/// The error for a response whose status is not a success, whatever its body.
pub(crate) fn from_status(status: u16, body: &str) -> Error {
    let error_body =
        ErrorBody::read(body).unwrap_or_else(|| ErrorBody::from_message(format_excerpt(body)));
    ErrorBody { status: Some(status), ..error_body }.into_error().with_status(status)
}

/// The error in a body that came with a successful status, if it contains one.
pub(crate) fn find_in_body(body: &str) -> Option<Error> {
    ErrorBody::read(body).map(ErrorBody::into_error)
}

/// The error for JSON that is known to report one. `label` is the error code from the stream's
/// frame.
pub(crate) fn from_event(label: &str, json: &str) -> Error {
    let mut error_body =
        ErrorBody::read(json).unwrap_or_else(|| ErrorBody::from_message(format_excerpt(json)));
    error_body.labels.push(label.into());
    error_body.into_error()
}

/// Returns the error in the `error` member of a response or an event. Some services send an empty
/// value there when there is none.
pub(crate) fn check_member(error: AnyJson<'_>) -> Result<()> {
    let Some(json) = error.as_json().filter(|_| error.has_content()) else { return Ok(()) };
    let is_empty = |members: Object<'_>| {
        members.iter().all(|(_, value)| !value.has_content()) && members.get_count("code") == 0
    };
    if json::parse(json).is_ok_and(is_empty) { Ok(()) } else { Err(from_event("", json)) }
}

/// Formats the start of a body in an unknown format, such as a proxy's error page, as one line.
pub(crate) fn format_excerpt(body: &str) -> String {
    const MAX_LENGTH: usize = 300;

    let start = &body[..body.floor_char_boundary(MAX_LENGTH)];
    let keywords: Vec<&str> = start
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect();
    match keywords.join(" ") {
        line if line.is_empty() => "(an empty body)".into(),
        line if body.len() > MAX_LENGTH => format!("{line}…"),
        line => line,
    }
}

struct ErrorBody {
    message: String,
    /// The error's type, code and status, if they are strings.
    labels: Vec<String>,
    status: Option<u16>,
}

impl ErrorBody {
    fn from_message(message: String) -> Self {
        Self { message, labels: Vec::new(), status: None }
    }

    fn read(body: &str) -> Option<Self> {
        let response: Value = serde_json::from_str(body).ok()?;
        // Gemini's streaming endpoint wraps its error in an array.
        let response = response.get(0).unwrap_or(&response);
        let error = response.get("error").filter(|error| !error.is_null()).unwrap_or(response);
        let message = [error, &error["message"], &error["Message"], &error["detail"]];
        let mut message = String::from(message.into_iter().find_map(Value::as_str)?);
        // A gateway's own message does not give the cause.
        if let Some(upstream) = error["metadata"]["raw"].as_str() {
            let upstream = upstream.trim_start_matches("data:");
            let cause = serde_json::from_str(upstream).ok().and_then(|body: Value| {
                Some(String::from(body["error"]["message"].as_str().or(body["message"].as_str())?))
            });
            message = format!("{message}: {}", cause.unwrap_or_else(|| format_excerpt(upstream)));
        }
        let labels = [
            &error["type"],
            &error["code"],
            &error["status"],
            &error["__type"],
            &error["details"]["error_code"],
        ]
        .map(Value::as_str);
        Some(Self {
            message,
            labels: labels.into_iter().flatten().map(String::from).collect(),
            status: error["code"].as_u64().and_then(|code| code.try_into().ok()),
        })
    }

    fn into_error(self) -> Error {
        Error::new(self.kind(), self.message)
    }

    fn kind(&self) -> ErrorKind {
        const RATE_LIMITED: &[&str] = &["rate_limit", "resource_exhausted", "throttl"];
        const OVERLOADED: &[&str] = &[
            "overloaded",
            "unavailable",
            "server_error",
            "api_error",
            "internal",
            "timeout",
            "modelstreamerror",
        ];
        // These have status 429, but waiting does not help.
        const EXHAUSTED_BUDGET: &[&str] = &[
            "insufficient_quota",
            "credit_balance_exhausted",
            "spend_limit",
            "usage_limit",
            "exceeded_current_quota",
            "insufficient balance",
        ];
        // Only OpenAI and llama.cpp have an error code for this; the others report it in the
        // message.
        const CONTEXT_OVERFLOW: &[&str] = &[
            "context_length",
            "context length",
            "context limit",
            "context size",
            "context window",
            "exceeds the maximum number of tokens",
            "input is too long",
            "input tokens exceeded",
            "exceeded model token limit",
            "maximum prompt length",
            "prompt exceeds max length",
            "prompt too long",
            "prompt is too long",
            "too many input tokens",
        ];

        let labels = self.labels.join(" ").to_lowercase();
        let message = self.message.to_lowercase();
        let contains_any =
            |text: &str, keywords: &[&str]| keywords.iter().any(|word| text.contains(word));
        match self.status {
            _ if contains_any(&labels, EXHAUSTED_BUDGET)
                || contains_any(&message, EXHAUSTED_BUDGET) =>
            {
                ErrorKind::Rejected
            }
            // The request alone exceeds the account's tokens per minute.
            _ if message.starts_with("request too large") => ErrorKind::ContextOverflow,
            Some(429) => ErrorKind::RateLimited,
            _ if contains_any(&labels, RATE_LIMITED) => ErrorKind::RateLimited,
            Some(413) => ErrorKind::ContextOverflow,
            _ if contains_any(&labels, CONTEXT_OVERFLOW)
                || contains_any(&message, CONTEXT_OVERFLOW) =>
            {
                ErrorKind::ContextOverflow
            }
            // The server does not implement the method or the HTTP version.
            Some(501 | 505) => ErrorKind::Rejected,
            Some(408 | 409 | 500..=599) => ErrorKind::Overloaded,
            None if contains_any(&labels, OVERLOADED) => ErrorKind::Overloaded,
            _ => ErrorKind::Rejected,
        }
    }
}
