//! Selects the answer among the values in an output, or explains why there is no certain one.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;

use serde::Deserialize;
use serde_json::Value;

use super::normalize::{Normalizer, SyntaxError};
use super::scan::{ScanItem, Scanner, skip_thinking};
use super::target::TargetKind;

const FENCE: &str = "```";

/// A message that can be sent back to the model.
pub(crate) struct OutputError(pub(crate) String);

/// Removes a leading thinking block, and a code fence that encloses the rest.
pub(crate) fn remove_wrapping(text: &str) -> &str {
    let text = trim_output(text);
    let fenced = text.strip_prefix(FENCE).and_then(|rest| rest.strip_suffix(FENCE));
    fenced.and_then(remove_language).unwrap_or(text)
}

fn trim_output(text: &str) -> &str {
    let text = text.trim_start_matches('\u{FEFF}').trim();
    skip_thinking(text).map_or(text, str::trim_start)
}

/// The content of a fence whose opening line has only a language name.
fn remove_language(fenced: &str) -> Option<&str> {
    let (language, content) = fenced.split_once('\n')?;
    language.trim().chars().all(char::is_alphanumeric).then(|| content.trim())
}

/// The only value of the `target` kind in `text`, as strict JSON. If the whole output is one value,
/// it is the answer whatever its kind.
pub(crate) fn extract_json(text: &str, target: TargetKind) -> Result<Cow<'_, str>, OutputError> {
    let unwrapped = remove_wrapping(text);
    let mut value = Normalizer::new(unwrapped);
    match value.read_value() {
        Ok(()) if value.offset == unwrapped.len() => return Ok(value.into_json()),
        // Brackets in a truncated string are not an answer.
        Err(SyntaxError::Truncated) if unwrapped.starts_with('"') => return Err(truncation_error()),
        _ => {}
    }

    let mut answer = None;
    for item in Scanner::new(text, target) {
        let message = match item {
            ScanItem::Candidate(value) if answer.is_none() => {
                answer = Some(value);
                continue;
            }
            ScanItem::Candidate(_) => {
                format!("the output has more than one {target}; answer with exactly one")
            }
            ScanItem::UnmatchedCloser(_) if answer.is_none() => continue,
            // The candidate may be only a part of the intended value.
            ScanItem::UnmatchedCloser(offset) => {
                format!("the closing bracket at {} has no opening bracket", locate(text, offset))
            }
            ScanItem::Invalid { start, value, error } => match error {
                SyntaxError::Truncated => return Err(truncation_error()),
                SyntaxError::TooDeep => "the output's JSON is nested too deeply".into(),
                SyntaxError::Expected(expected) => {
                    let position = locate(text, start + value.offset);
                    format!("the output is not valid JSON: expected {expected} at {position}")
                }
            },
            ScanItem::UnclosedThinking => "the output ends inside its thinking block".into(),
        };
        return Err(OutputError(message));
    }
    answer
        .map(Normalizer::into_json)
        .or_else(|| extract_fenced_scalar(text))
        .ok_or_else(|| OutputError(format!("the output has no {target}; answer with exactly one")))
}

/// The content of the only code fence in `text`, if it is one string, number or literal.
fn extract_fenced_scalar(text: &str) -> Option<Cow<'_, str>> {
    let mut parts = trim_output(text).split(FENCE);
    let (Some(fenced), Some(_), None) = (parts.nth(1), parts.next(), parts.next()) else {
        return None;
    };
    let content = remove_language(fenced).filter(|content| !content.starts_with(['{', '[']))?;
    let mut value = Normalizer::new(content);
    value.read_value().ok()?;
    (value.offset == content.len()).then(|| value.into_json())
}

fn truncation_error() -> OutputError {
    OutputError("the output ends before its JSON value does".into())
}

fn locate(text: &str, offset: usize) -> String {
    let before = &text[..offset];
    let line = before.matches('\n').count() + 1;
    let column = before.chars().rev().take_while(|c| *c != '\n').count() + 1;
    format!("line {line} column {column}")
}

/// Deserializes a result of `extract_json`. `T` can borrow only from text that was not rewritten.
pub(crate) fn deserialize<'a, T: Deserialize<'a>>(json: Cow<'a, str>) -> serde_json::Result<T> {
    match json {
        Cow::Borrowed(json) => serde_json::from_str(json),
        Cow::Owned(json) => {
            T::deserialize(&mut serde_json::Deserializer::from_reader(json.as_bytes()))
        }
    }
}

/// The value that an unfinished output has so far. Of several values, it is the longest.
pub(crate) fn extract_partial(text: &str, target: TargetKind) -> Option<Value> {
    let text = trim_output(text);
    if text.starts_with('"') {
        let mut string = Normalizer::new(text);
        if string.read_value() == Err(SyntaxError::Truncated) || string.offset == text.len() {
            return serde_json::from_str(&string.into_partial_json()).ok();
        }
    }
    let values = Scanner::new(text, target).filter_map(|item| match item {
        ScanItem::Candidate(value) => Some(value),
        ScanItem::Invalid { start, value, error: SyntaxError::Truncated } => {
            target.accepts_opener(text.as_bytes()[start]).then_some(value)
        }
        _ => None,
    });
    serde_json::from_str(&values.max_by_key(|value| value.offset)?.into_partial_json()).ok()
}
