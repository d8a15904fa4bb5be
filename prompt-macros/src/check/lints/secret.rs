//! `secret`: well-known key formats.

use proc_macro2::Span;

use super::scan::has_run;
use crate::compose::Model;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::lint::{Levels, SECRET};
use crate::source::SourceSpan;

/// Each format's prefix, the minimum length of the rest, and its description.
const KEY_FORMATS: [(&str, usize, &str); 14] = [
    ("sk-ant-", 32, "an Anthropic API key"),
    ("sk-", 40, "an OpenAI API key"),
    ("sk_live_", 24, "a Stripe key"),
    ("AKIA", 16, "an AWS access key"),
    ("ASIA", 16, "an AWS access key"),
    ("AIza", 35, "a Google API key"),
    ("ghp_", 36, "a GitHub token"),
    ("gho_", 36, "a GitHub token"),
    ("ghs_", 36, "a GitHub token"),
    ("github_pat_", 40, "a GitHub token"),
    ("glpat-", 20, "a GitLab token"),
    ("xoxb-", 24, "a Slack token"),
    ("xoxp-", 24, "a Slack token"),
    ("hf_", 34, "a Hugging Face token"),
];

pub(super) fn check_secrets(
    model: &Model,
    section_name: &str,
    source: &SourceSpan,
    levels: &Levels,
    diagnostics: &mut Diagnostics,
) {
    const MIN_KEY_LEN: usize = 20;
    let text = source.text();
    let is_key_byte =
        |byte| matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'_' | b'+' | b'/');
    if !has_run(text, MIN_KEY_LEN, is_key_byte) {
        return;
    }
    let Some((offset, kind)) = find_api_key(text).or_else(|| find_private_key(text)) else {
        return;
    };
    let location = match source.file() {
        Some(file) => format!("{file}:{}", source.part(offset..offset).line_number()),
        None => format!("the section `{section_name}`"),
    };
    let diagnostic = Diagnostic::new(
        narrow_to_first_line(model.header.name.span()),
        format!("{location} contains what looks like {kind}"),
        "remove it, and revoke it if it is real",
    );
    diagnostics.lint(
        SECRET,
        levels,
        diagnostic.with_note("the binary and every request would contain it"),
    );
}

/// rustc prints the lines that a diagnostic points at, so they must not contain the key. The name
/// of a prompt with no `struct` line spans the whole macro call.
fn narrow_to_first_line(name: Span) -> Span {
    if proc_macro::is_available() && name.source_text().is_some_and(|text| text.contains('!')) {
        return name.unwrap().start().into();
    }
    name
}

fn find_api_key(text: &str) -> Option<(usize, &'static str)> {
    let is_key_char = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    // `contains` is much faster than `match_indices` in an unoptimised build.
    for &(prefix, min_len, kind) in KEY_FORMATS.iter().filter(|(prefix, ..)| text.contains(prefix))
    {
        for (offset, _) in text.match_indices(prefix) {
            if text[..offset].ends_with(is_key_char) {
                continue;
            }
            let body = text[offset + prefix.len()..].split(|c| !is_key_char(c)).next()?;
            if body.len() >= min_len && looks_random(body) {
                return Some((offset, kind));
            }
        }
    }
    None
}

fn find_private_key(text: &str) -> Option<(usize, &'static str)> {
    const HEADER_END: &str = "PRIVATE KEY-----";
    if !text.contains(HEADER_END) {
        return None;
    }
    let has_body = |(offset, _): &(usize, &str)| {
        let after = text[offset + HEADER_END.len()..].trim_start_matches("\\n").trim_start();
        let line = after.split(|c: char| !c.is_ascii_alphanumeric() && c != '+' && c != '/').next();
        line.is_some_and(|line| line.len() >= 40 && looks_random(line))
    };
    text.match_indices(HEADER_END).find(has_body).map(|(offset, _)| (offset, "a private key"))
}

/// Distinguishes a key from `xxxx`, `your-key-goes-here` and the examples in providers' docs.
fn looks_random(body: &str) -> bool {
    let lowercase = body.to_ascii_lowercase();
    (0..=u8::MAX).filter(|byte| body.as_bytes().contains(byte)).count() >= 10
        && body.contains(|c: char| c.is_ascii_uppercase())
        && !["example", "xxxx", "your", "abcdef", "123456"]
            .iter()
            .any(|word| lowercase.contains(word))
}
