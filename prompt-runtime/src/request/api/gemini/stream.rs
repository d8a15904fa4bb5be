//! Rebuilds a generateContent response from its events.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::partial_arguments::PartialValue;
use super::response::{GeminiResponse, GeminiUsage, SIGNATURE, is_thought};
use crate::request::api::common::StreamAccumulator;
use crate::request::error::Result;
use crate::request::json::{self, AnyJson, Object};
use crate::request::response::{DeltaBuffer, decode_arguments, error_body};
use crate::request::usage::Usage;

#[derive(Default)]
pub(crate) struct GeminiAccumulator {
    parts: Vec<Object<'static>>,
    /// A call whose arguments arrive in several parts: its first part, and the arguments so far.
    open_call: Option<(Object<'static>, PartialValue)>,
    usage: Option<String>,
    /// The event that contained the finish reason.
    final_event: Option<String>,
}

impl StreamAccumulator for GeminiAccumulator {
    fn process_event(
        &mut self,
        _: &str,
        data: &str,
        deltas: &mut DeltaBuffer,
    ) -> Result<Option<Range<usize>>> {
        let event: GeminiResponse<'_, Object<'_>, AnyJson<'_>> = json::parse(data)?;
        error_body::check_member(event.error)?;
        if let Some(usage) = event.usage_metadata.as_json() {
            self.usage.get_or_insert_default().replace_range(.., usage);
        }
        let mut has_ended = event.is_blocked();
        let candidates =
            event.candidates.into_inner().into_iter().filter_map(|candidate| candidate.0);
        for candidate in candidates.filter(|candidate| candidate.index.to_count() == 0) {
            let finish_reason = candidate.finish_reason.as_tag();
            candidate.into_parts().for_each(|part| self.add_part(part, deltas));
            has_ended |= !finish_reason.is_empty();
            // After any other reason, an open call is truncated.
            if finish_reason == "STOP" {
                self.close_call(deltas);
            }
        }
        if has_ended {
            self.final_event = Some(data.into());
        }
        Ok(None)
    }

    fn finish(&mut self) -> Option<String> {
        let mut response: Object<'_> = json::parse(self.final_event.as_ref()?).ok()?;
        let first =
            response.get_objects("candidates").find(|candidate| candidate.get_count("index") == 0);
        if let Some(mut candidate) = first {
            let parts = json::build_array(self.parts.iter().map(Object::to_json));
            candidate.set("content", format!(r#"{{"role":"model","parts":{parts}}}"#));
            let candidates = json::build_array([candidate.to_json()]);
            response.set("candidates", candidates);
        }
        if let Some(usage) = &self.usage {
            response.set("usageMetadata", usage);
        }
        Some(response.to_json())
    }

    fn get_usage(&self) -> Usage {
        json::parse::<GeminiUsage>(self.usage.as_deref().unwrap_or("{}"))
            .unwrap_or_default()
            .to_usage()
    }
}

impl GeminiAccumulator {
    /// Appends text to the previous text part, up to and including the fragment that has the
    /// signature.
    fn add_part(&mut self, part: Object<'_>, deltas: &mut DeltaBuffer) {
        if let Some(call) = part.get_object("functionCall") {
            return self.add_call(&part, &call, deltas);
        }
        if let Some(text) = part.get_fragment("text") {
            if is_thought(&part) {
                deltas.push_thinking(text)
            } else {
                deltas.push_text(text)
            }
            if let Some(last) = self.parts.last_mut()
                && last.get_fragment("text").is_some()
                && last.get(SIGNATURE).is_none()
                && is_thought(last) == is_thought(&part)
            {
                last.append("text", text);
                for (key, value) in part.iter().filter(|(key, _)| *key != "text") {
                    last.set(key, value.as_json().unwrap_or_default());
                }
                return;
            }
        }
        self.parts.push(part.into_owned());
    }

    fn add_call(&mut self, part: &Object<'_>, call: &Object<'_>, deltas: &mut DeltaBuffer) {
        if !call.get_tag("name").is_empty() {
            self.close_call(deltas);
            self.open_call = Some(Default::default());
        }
        let Some((first_part, arguments)) = &mut self.open_call else { return };
        let has_call = first_part.get("functionCall").is_some();
        for (key, value) in part.iter().filter(|(key, _)| !has_call || *key != "functionCall") {
            first_part.set(key, value.as_json().unwrap_or_default());
        }
        let mut will_continue = call.get("willContinue") == Some("true");
        for argument in call.get_objects("partialArgs") {
            arguments.apply(&argument);
            will_continue |= argument.get("willContinue") == Some("true");
        }
        if !will_continue {
            self.close_call(deltas);
        }
    }

    fn close_call(&mut self, deltas: &mut DeltaBuffer) {
        let Some((mut part, arguments)) = self.open_call.take() else { return };
        let mut call = part.get_object("functionCall").unwrap_or_default();
        if !call.get_any("args").has_content() {
            call.set("args", arguments.to_json());
        }
        call.remove("willContinue");
        call.remove("partialArgs");
        deltas.push_call(call.get_text("name"), decode_arguments(call.get("args")));
        let call = call.to_json();
        part.set("functionCall", call);
        self.parts.push(part);
    }
}
