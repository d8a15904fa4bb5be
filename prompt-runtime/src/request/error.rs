//! The one error type of requests, responses and conversations.

use alloc::boxed::Box;
use alloc::string::String;
use core::fmt;

use super::redact::ByteCount;
use super::usage::Usage;

pub(crate) type Result<T, E = Error> = core::result::Result<T, E>;

/// A failure to serialize a request, parse a response or modify a conversation.
///
/// ```
/// use prompt_runtime::{ErrorKind, Provider, Request};
///
/// let response = br#"{"type":"error","error":{"type":"rate_limit_error","message":"Slow down."}}"#;
/// let error = Provider::anthropic("model-a").completion(&Request::default(), 429, response).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::RateLimited);
/// assert_eq!(error.to_string(), "rate limited (status 429): Slow down.");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    status: Option<u16>,
    is_retryable: bool,
    partial: Option<Box<PartialResponse>>,
}

/// What a stream delivered before it failed.
#[derive(Clone, PartialEq, Eq)]
struct PartialResponse {
    text: String,
    usage: Usage,
}

impl fmt::Debug for PartialResponse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PartialResponse")
            .field("text", &ByteCount(self.text.len()))
            .field("usage", &self.usage)
            .finish()
    }
}

/// What an [`Error`] means for the caller, whichever provider it came from.
///
/// ```
/// use prompt_runtime::{Error, ErrorKind};
///
/// fn needs_compaction(error: &Error) -> bool {
///     error.kind() == ErrorKind::ContextOverflow
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A request or token rate limit was exceeded. Retry the same body after a delay.
    RateLimited,
    /// The provider or a proxy is overloaded or failed. Retry the same body after a delay.
    Overloaded,
    /// The request is too long for the model. Shorten it, or compact the conversation.
    ContextOverflow,
    /// The provider rejected the request, the key or the account. The same body would fail again.
    Rejected,
    /// The response or the model's output is truncated.
    Incomplete,
    /// The response is not in this API's format, or its JSON does not match the requested type.
    Malformed,
    /// An argument or the order of calls is invalid. Nothing was written or changed.
    Invalid,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let is_retryable =
            matches!(kind, ErrorKind::RateLimited | ErrorKind::Overloaded | ErrorKind::Incomplete);
        Self { kind, message: message.into(), status: None, is_retryable, partial: None }
    }

    /// The response is complete, but the model's output in it is not.
    pub(crate) fn unfinished_output(message: impl Into<String>) -> Self {
        Self { is_retryable: false, ..Self::new(ErrorKind::Incomplete, message) }
    }

    pub(crate) fn with_partial(self, text: String, usage: Usage) -> Self {
        let has_output = !text.is_empty() || usage != Usage::default();
        Self { partial: has_output.then(|| Box::new(PartialResponse { text, usage })), ..self }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn malformed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Malformed, message)
    }

    pub(crate) fn with_status(self, status: u16) -> Self {
        Self { status: Some(status), ..self }
    }

    /// What the error means for the caller.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The provider's error message if it sent one, and otherwise the library's.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The HTTP status, if the response had one outside 200 to 299.
    pub fn status(&self) -> Option<u16> {
        self.status
    }

    /// Whether sending the same bytes again can succeed: after a rate limit, a server failure or a
    /// truncated response. It is false for output that `max_tokens` truncated.
    pub fn is_retryable(&self) -> bool {
        self.is_retryable
    }

    /// The output text that a stream delivered before it failed. Empty for any other error.
    pub fn partial_text(&self) -> &str {
        self.partial.as_ref().map_or("", |partial| &partial.text)
    }

    /// The tokens that a stream reported before it failed. The provider may bill more.
    pub fn partial_usage(&self) -> Usage {
        self.partial.as_ref().map(|partial| partial.usage).unwrap_or_default()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.kind {
            ErrorKind::RateLimited => "rate limited",
            ErrorKind::Overloaded => "the provider is overloaded or failed",
            ErrorKind::ContextOverflow => "the request is too long for the model",
            ErrorKind::Rejected => "the provider rejected the request",
            ErrorKind::Incomplete => "incomplete response",
            ErrorKind::Malformed => "malformed response",
            ErrorKind::Invalid => return f.write_str(&self.message),
        })?;
        if let Some(status) = self.status {
            write!(f, " (status {status})")?;
        }
        write!(f, ": {}", self.message)
    }
}

impl core::error::Error for Error {}
