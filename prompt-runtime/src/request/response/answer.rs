//! Reads a completion's answer as text or as a typed value.

use alloc::format;

use serde::Deserialize;

use super::completion::{BlockLayout, Completion, Stop};
use crate::output::{self, OutputError, TargetKind};
use crate::request::api_id::Api;
use crate::request::error::{Error, ErrorKind, Result};
use crate::request::schema::Schema;

impl Completion {
    /// Deserializes the model's answer, and validates it against the request's schema if there was
    /// one.
    ///
    /// It accepts JSON in a code fence, after a `<think>` block, or among prose that has exactly one
    /// top-level object or array of the kind that `T` needs. The JSON may have comments, trailing
    /// commas, single quotes and unquoted keys. Nothing is guessed or converted.
    ///
    /// ```
    /// use prompt_runtime::Completion;
    ///
    /// assert_eq!(Completion::new("The late ones are [12, 40,].").parse::<Vec<u32>>()?, [12, 40]);
    /// assert!(Completion::new("Either [12] or [40].").parse::<Vec<u32>>().is_err());
    /// # Ok::<(), prompt_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the model did not finish, since truncated output can parse to a wrong value (`12` from
    /// `123`). With [`ErrorKind::Malformed`] if there is no certain answer, or if it does not match
    /// `T` or the schema; that error's [`message`](Error::message) can be sent back to the model.
    pub fn parse<'a, T: Deserialize<'a>>(&'a self) -> Result<T> {
        self.parse_with_schema(self.unsaved.schema.as_ref())
    }

    pub(crate) fn parse_with_schema<'a, T: Deserialize<'a>>(
        &'a self,
        schema: Option<&Schema>,
    ) -> Result<T> {
        let answer = self.get_finished_answer()?;
        if let Ok(output) = serde_json::from_str(answer) {
            return self.validate_json(answer, schema).map(|()| output);
        }
        let target = TargetKind::of::<T>()
            .intersect(schema.map_or(TargetKind::ANY, Schema::get_target_kind));
        let json = output::extract_json(answer, target)
            .map_err(|OutputError(message)| Error::malformed(message))?;
        // The schema's error has a path, and serde's does not.
        self.validate_json(&json, schema)?;
        output::deserialize(json).map_err(type_error)
    }

    fn validate_json(&self, json: &str, schema: Option<&Schema>) -> Result<()> {
        let Some(schema) = schema else { return Ok(()) };
        let is_openai = self
            .origin
            .as_ref()
            .is_some_and(|origin| matches!(origin.api, Api::OpenaiChat | Api::OpenaiResponses));
        schema.validate(&serde_json::from_str(json).map_err(type_error)?, is_openai)
    }

    /// The part of `text` that is not the provider's commentary.
    pub(crate) fn get_answer(&self) -> &str {
        let text_lengths = self.layout.iter().map(|entry| match entry {
            BlockLayout::Text(length, _) => *length,
            _ => 0,
        });
        // The range is outdated if the caller has edited `text`.
        let is_current = text_lengths.sum::<usize>() == self.text.len();
        self.text.get(self.answer_range.clone()).filter(|_| is_current).unwrap_or(&self.text)
    }

    pub(crate) fn get_finished_answer(&self) -> Result<&str> {
        let incomplete_error = |reason: &str| Err(Error::unfinished_output(reason));
        match &self.stop {
            Stop::End => Ok(self.get_answer()),
            Stop::MaxTokens => {
                incomplete_error("the output was truncated at `max_tokens`; increase that limit")
            }
            Stop::ToolUse => {
                incomplete_error("the model called a tool; send its result to get an answer")
            }
            Stop::Other(reason) => {
                incomplete_error(&format!("the model stopped early, with `{reason}`"))
            }
            Stop::Refusal => {
                let message = format!("the model declined to answer. {}", self.text);
                Err(Error::new(ErrorKind::Rejected, message.trim_end()))
            }
        }
    }
}

fn type_error(cause: serde_json::Error) -> Error {
    Error::malformed(format!("the output does not match the requested JSON type: {cause}"))
}
