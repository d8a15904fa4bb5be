//! The sentences that the terminal and Markdown formats share.

use prompt_runtime::Tier;

use crate::diff::{Change, Comparison, Edit};
use crate::prompt::{Prompt, TOKENIZER, TierCounts};

const BAR_WIDTH: usize = 10;

pub(super) const REPORT_NOTE: &str = "The report estimates tokens from bytes.";

/// The cells of the bar for the prefix, the session and the context. An empty tier has none.
pub(super) fn format_bar(tokens: TierCounts) -> [String; 3] {
    let scale = |count: usize| (count * BAR_WIDTH).checked_div(tokens.sum()).unwrap_or(0);
    let prefix_end = scale(tokens.prefix);
    let session_end = scale(tokens.prefix + tokens.session);
    [
        "█".repeat(prefix_end),
        "▒".repeat(session_end - prefix_end),
        "·".repeat(BAR_WIDTH - session_end),
    ]
}

pub(super) fn describe_tokenizer() -> String {
    format!("Tokens are those of the template, before any values, in {TOKENIZER}.")
}

pub(super) fn describe_tier(tier: Tier, tokens: TierCounts) -> String {
    let (count, lifetime) = match tier {
        Tier::Prefix => (tokens.prefix, "cached across conversations"),
        Tier::Session => (tokens.session, "cached within a conversation"),
        _ => (tokens.context, "sent with each request"),
    };
    format!("{tier}: {}, {lifetime}", format_token_count(count))
}

/// The label of the cache breakpoint that follows `tier`, if one does.
pub(super) fn describe_breakpoint(prompt: &Prompt, tier: Tier) -> Option<&'static str> {
    match tier {
        Tier::Context => None,
        Tier::Prefix if prompt.get_shared_prefix_len().is_some() => {
            Some("cache breakpoint, moved here by #[shared]")
        }
        _ => Some("cache breakpoint"),
    }
}

fn format_token_count(count: usize) -> String {
    format!("{count} token{}", if count == 1 { "" } else { "s" })
}

/// The kind of a change, and the prompt as it is now or as it was before its removal.
pub(super) fn get_subject<'a>(change: &Change<'a>) -> (&'static str, &'a Prompt) {
    match change {
        Change::Added(prompt) => ("added", prompt),
        Change::Removed(prompt) => ("removed", prompt),
        Change::Changed(edit) => ("changed", edit.new),
    }
}

/// For example, `40 → 43 tokens (prefix +5, context -2)`.
pub(super) fn describe_token_change(change: &Change<'_>) -> String {
    let Change::Changed(edit) = change else {
        return format_token_count(get_subject(change).1.count_tokens().sum());
    };
    let old = edit.old.count_tokens();
    let new = edit.new.count_tokens();
    let tiers = [
        (Tier::Prefix, old.prefix, new.prefix),
        (Tier::Session, old.session, new.session),
        (Tier::Context, old.context, new.context),
    ];
    let differences: Vec<String> = tiers
        .into_iter()
        .filter(|(_, old, new)| old != new)
        .map(|(tier, old, new)| format!("{tier} {:+}", new.cast_signed() - old.cast_signed()))
        .collect();
    if differences.is_empty() {
        return format!("{}, as before", format_token_count(new.sum()));
    }
    format!("{} → {} ({})", old.sum(), format_token_count(new.sum()), differences.join(", "))
}

pub(super) fn describe_cache_effect(edit: &Edit<'_>) -> String {
    match edit.first_difference {
        (Tier::Prefix, line) => format!("cache miss: the prefix differs from line {line}"),
        (Tier::Session, line) => {
            format!("prefix still cached; the session differs from line {line}")
        }
        _ => "cache unaffected: only the context differs".to_owned(),
    }
}

pub(super) fn describe_comparison(comparison: &Comparison<'_>) -> String {
    let Comparison { revision, changes, unchanged_count } = comparison;
    let counts = ["changed", "added", "removed"]
        .map(|kind| (changes.iter().filter(|change| get_subject(change).0 == kind).count(), kind));
    let counts = counts.into_iter().chain([(*unchanged_count, "unchanged")]);
    let parts: Vec<String> = counts
        .filter(|(count, _)| *count > 0)
        .map(|(count, kind)| format!("{count} {kind}"))
        .collect();
    format!("Prompts since {revision}: {}.", parts.join(", "))
}
