//! The `json` format. Its strings are the prompt's exact text.

use serde_json::{Value, json};
use similar::ChangeTag;

use super::escape::is_unprintable;
use super::formatter::Formatter;
use super::summary::get_subject;
use crate::diff::{Change, Comparison, DiffLine};
use crate::prompt::{Details, Prompt, TOKENIZER};

pub(super) struct Json;

impl Formatter for Json {
    fn format_list(&self, prompts: &[Prompt]) -> String {
        serialize_output(json!({ "prompts": Value::from_iter(prompts.iter().map(convert_prompt)) }))
    }

    fn format_prompt(&self, prompt: &Prompt, details: &Details) -> String {
        let tiers = prompt.get_tiers().into_iter();
        let tiers = tiers.map(|(tier, range)| (tier.to_string(), json!(range)));
        let mut value = convert_prompt(prompt);
        value["template"] = json!(prompt.template);
        value["tiers"] = tiers.collect();
        value["tags"] = json!(details.tags);
        value["report"] = json!(details.create_report().to_string());
        serialize_output(value)
    }

    fn format_comparison(&self, comparison: &Comparison<'_>) -> String {
        serialize_output(json!({
            "revision": comparison.revision.name,
            "commit": comparison.revision.commit,
            "changes": Value::from_iter(comparison.changes.iter().map(convert_change)),
            "unchanged_count": comparison.unchanged_count,
        }))
    }
}

fn convert_prompt(prompt: &Prompt) -> Value {
    json!({
        "name": prompt.name,
        "path": prompt.path,
        "file": prompt.file,
        "line": prompt.line,
        "tokens": prompt.count_tokens(),
        "cached_percent": prompt.count_tokens().compute_cached_percent(),
        "fingerprint": prompt.format_fingerprint(),
    })
}

fn convert_change(change: &Change<'_>) -> Value {
    let (kind, prompt) = get_subject(change);
    let mut value = json!({ "kind": kind, "name": prompt.name });
    match change {
        Change::Added(new) => value["new"] = convert_prompt(new),
        Change::Removed(old) => value["old"] = convert_prompt(old),
        Change::Changed(edit) => {
            let (tier, line) = edit.first_difference;
            let hunks =
                edit.hunks.iter().map(|hunk| Value::from_iter(hunk.iter().map(convert_line)));
            value["old"] = convert_prompt(edit.old);
            value["new"] = convert_prompt(edit.new);
            value["first_difference"] = json!({ "tier": tier.to_string(), "line": line });
            value["hunks"] = hunks.collect();
        }
    }
    value
}

fn convert_line(line: &DiffLine) -> Value {
    let segments = line.segments.iter().map(|(tag, text)| {
        let kind = match tag {
            ChangeTag::Equal => "unchanged",
            ChangeTag::Delete => "removed",
            ChangeTag::Insert => "added",
        };
        json!({ "kind": kind, "text": text })
    });
    json!({ "line": line.number, "segments": Value::from_iter(segments) })
}

/// Also escapes the control characters that JSON allows in a string, since a terminal obeys some.
fn serialize_output(mut value: Value) -> String {
    value["tokenizer"] = json!(TOKENIZER);
    let mut output = String::new();
    for c in format!("{value:#}\n").chars() {
        if is_unprintable(c) {
            output.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        } else {
            output.push(c);
        }
    }
    output
}
