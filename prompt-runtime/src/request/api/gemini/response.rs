//! Parses a generateContent response.

use serde::Deserialize;
use serde_json::Value;

use crate::request::error::{Error, Result};
use crate::request::json::{self, AnyJson, Count, IfArray, IfObject, Object, TextBlock};
use crate::request::message::ProviderMetadata;
use crate::request::response::{CompletionBuilder, Stop, decode_arguments};
use crate::request::usage::Usage;

pub(super) const SIGNATURE: &str = "thoughtSignature";

/// A non-streaming response, or one event of a stream. `P` is the type of a part, and `U` that of
/// the usage.
#[derive(Deserialize)]
#[serde(
    rename_all = "camelCase",
    bound(deserialize = "'de: 'a, P: Deserialize<'de>, U: Deserialize<'de> + Default")
)]
pub(super) struct GeminiResponse<'a, P, U> {
    #[serde(default)]
    pub(super) candidates: IfArray<IfObject<Candidate<'a, P>>>,
    #[serde(default)]
    prompt_feedback: IfObject<Object<'a>>,
    #[serde(default)]
    pub(super) usage_metadata: U,
    #[serde(default)]
    response_id: AnyJson<'a>,
    #[serde(default)]
    model_version: AnyJson<'a>,
    #[serde(default)]
    pub(super) error: AnyJson<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a, P: Deserialize<'de>"))]
pub(super) struct Candidate<'a, P> {
    #[serde(default)]
    pub(super) index: Count,
    #[serde(default)]
    content: IfObject<CandidateContent<P>>,
    #[serde(default)]
    pub(super) finish_reason: AnyJson<'a>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "P: Deserialize<'de>"))]
struct CandidateContent<P> {
    #[serde(default)]
    parts: IfArray<IfObject<P>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct GeminiUsage {
    prompt_token_count: Count,
    tool_use_prompt_token_count: Count,
    cached_content_token_count: Count,
    candidates_token_count: Count,
    thoughts_token_count: Count,
}

impl GeminiUsage {
    pub(super) fn to_usage(&self) -> Usage {
        Usage::from_prompt_total(
            self.prompt_token_count
                .to_count()
                .saturating_add(self.tool_use_prompt_token_count.to_count()),
            self.cached_content_token_count.to_count(),
            0,
            self.candidates_token_count
                .to_count()
                .saturating_add(self.thoughts_token_count.to_count()),
        )
    }
}

impl<P, U> GeminiResponse<'_, P, U> {
    pub(super) fn is_blocked(&self) -> bool {
        self.prompt_feedback
            .0
            .as_ref()
            .is_some_and(|feedback| feedback.get_fragment("blockReason").is_some())
    }
}

impl<P> Candidate<'_, P> {
    pub(super) fn into_parts(self) -> impl Iterator<Item = P> {
        let parts = self.content.0.map(|content| content.parts.into_inner());
        parts.into_iter().flatten().filter_map(|part| part.0)
    }
}

pub(super) fn is_thought(part: &Object<'_>) -> bool {
    part.get("thought") == Some("true")
}

/// Whether a member of a text or call part has no meaning to this library.
pub(super) fn is_unknown_member(key: &str) -> bool {
    !matches!(key, "text" | "functionCall" | "thought" | SIGNATURE)
}

pub(crate) fn read_response(response: &str) -> Result<CompletionBuilder> {
    let response: GeminiResponse<'_, TextBlock<'_>, IfObject<GeminiUsage>> = json::parse(response)?;
    let is_blocked = response.is_blocked();
    let candidate = response.candidates.into_inner().into_iter().find_map(|candidate| candidate.0);
    let stop = match candidate.as_ref().map(|candidate| candidate.finish_reason.as_tag()) {
        None if is_blocked => Stop::Refusal,
        None if response.usage_metadata.0.is_some() => Stop::other(""),
        None => return Err(Error::malformed("it has no candidates")),
        Some("STOP") => Stop::End,
        Some("MAX_TOKENS") => Stop::MaxTokens,
        Some(
            "SAFETY"
            | "RECITATION"
            | "BLOCKLIST"
            | "PROHIBITED_CONTENT"
            | "SPII"
            | "MODEL_ARMOR"
            | "IMAGE_SAFETY"
            | "IMAGE_PROHIBITED_CONTENT"
            | "IMAGE_RECITATION",
        ) => Stop::Refusal,
        Some(other) => Stop::other(other),
    };
    let usage: GeminiUsage = response.usage_metadata.into_inner();
    let mut builder = CompletionBuilder::new(
        stop,
        usage.to_usage(),
        response.response_id,
        response.model_version,
    );
    builder.reasoning_tokens = usage.thoughts_token_count.to_count();
    for mut part in candidate.into_iter().flat_map(Candidate::into_parts) {
        let metadata = ProviderMetadata::new(
            part.select_members(|key| key == SIGNATURE),
            part.select_members(is_unknown_member),
        );
        if let Some(call) = part.get_object("functionCall") {
            builder.push_call(
                call.get_text("id"),
                call.get_text("name"),
                decode_arguments(call.get("args")),
                metadata,
            );
        } else if is_thought(&part) {
            builder.add_thinking_text(
                part.get_text_value().and_then(Value::as_str).unwrap_or_default().into(),
            );
            builder.push_thinking(part.into_json());
        } else if let Some(text) = part.take_text() {
            builder.push_text(text, metadata);
        } else if metadata.other.is_some() {
            builder.push_opaque(part.into_json());
        }
    }
    Ok(builder)
}
