//! The regular expressions of a schema, in the ECMAScript dialect that JSON Schema specifies.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;

use regress::{BudgetedMatch, Regex};
use serde_json::Value;

use super::reference::visit_nodes;

pub(super) struct Patterns {
    /// A compiled expression, or the reason that the pattern is invalid.
    compiled: BTreeMap<String, Result<Regex, String>>,
}

impl Patterns {
    pub(super) fn compile(root: &Value) -> Self {
        let mut compiled = BTreeMap::new();
        visit_nodes(root, &mut |node| {
            let keys = node.get("patternProperties").and_then(Value::as_object);
            let keys = keys.into_iter().flat_map(|map| map.keys().map(String::as_str));
            for pattern in node.get("pattern").and_then(Value::as_str).into_iter().chain(keys) {
                compiled.entry(pattern.into()).or_insert_with(|| compile_pattern(pattern));
            }
        });
        Self { compiled }
    }

    /// The error for the first invalid pattern.
    pub(super) fn find_error(&self) -> Option<&str> {
        self.compiled.values().find_map(|result| result.as_ref().err()).map(String::as_str)
    }

    /// A search that exceeds a budget linear in the length of `text` counts as a mismatch.
    pub(super) fn is_match(&self, pattern: &str, text: &str) -> bool {
        let Some(Ok(regex)) = self.compiled.get(pattern) else { return false };
        let budget = 10_000 + 100 * text.len() as u64;
        matches!(regex.find_from_budgeted(text, 0, budget), BudgetedMatch::Match(_))
    }
}

fn compile_pattern(pattern: &str) -> Result<Regex, String> {
    // Patterns that are written for the regex crate set their flags at the start.
    let inline_flags = pattern.strip_prefix("(?").and_then(|rest| rest.split_once(')'));
    let (flags, source) = inline_flags
        .filter(|(flags, _)| flags.chars().all(|flag| "ims".contains(flag)))
        .unwrap_or(("", pattern));
    // Unicode mode has `\p{..}`, but rejects common escapes such as `\-`.
    Regex::with_flags(source, format!("u{flags}").as_str())
        .or_else(|_| Regex::with_flags(source, flags))
        .map_err(|cause| {
            format!("the pattern `{pattern}` is not an ECMAScript expression: {cause}")
        })
}
