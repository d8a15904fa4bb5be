//! A body as a provider's prompt cache sees it.

use std::collections::BTreeMap;

use prompt_runtime::{Provider, Request};
use serde_json::value::RawValue;

use super::build_body_text;

const BREAKPOINTS: [&str; 3] = [
    r#","cache_control":{"type":"ephemeral"}"#,
    r#",{"cachePoint":{"type":"default"}}"#,
    r#","prompt_cache_breakpoint":{"mode":"explicit"}"#,
];

/// A body's bytes without breakpoints, and the offsets of its breakpoints.
#[derive(Clone, Debug)]
pub struct CacheView {
    pub bytes: String,
    pub breakpoints: Vec<usize>,
}

impl CacheView {
    pub fn new(provider: &Provider, request: &Request) -> Self {
        let body = remove_tool_mask(build_body_text(provider, request));
        let breakpoint = BREAKPOINTS.into_iter().find(|json| body.contains(json));
        let breakpoint = breakpoint.unwrap_or(BREAKPOINTS[0]);
        let offsets = body
            .match_indices(breakpoint)
            .enumerate()
            .map(|(earlier, (index, _))| index - earlier * breakpoint.len());
        Self { breakpoints: offsets.collect(), bytes: body.replace(breakpoint, "") }
    }

    /// The body without the brackets that close it.
    pub fn content(&self) -> &str {
        self.bytes.trim_end_matches(['"', ']', '}'])
    }

    /// Asserts that `later` repeats every byte and has a breakpoint at this body's last one, so
    /// that the cache hit needs no lookback.
    #[track_caller]
    pub fn assert_read_by(&self, later: &Self) {
        assert!(
            later.bytes.starts_with(self.content()),
            "{}\nis not repeated by\n{}",
            self.bytes,
            later.bytes
        );
        assert!(later.breakpoints.len() <= 4, "{later:?}");
        assert!(
            self.breakpoints.last().is_none_or(|last| later.breakpoints.contains(last)),
            "{self:?}\n{later:?}"
        );
    }
}

/// On OpenAI's APIs, `allowed_tools` and `none` restrict calls without changing the cached prompt.
fn remove_tool_mask(body: String) -> String {
    let members: BTreeMap<&str, &RawValue> = serde_json::from_str(&body).unwrap();
    match members.get("tool_choice").map(|json| json.get()) {
        Some(json) if json == r#""none""# || json.contains("allowed_tools") => {
            body.replacen(&format!(r#","tool_choice":{json}"#), "", 1)
        }
        _ => body,
    }
}
