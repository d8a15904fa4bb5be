//! The `markdown` format, for a pull request's summary or comment.

use super::escape::{escape_html, escape_markdown, format_code_block};
use super::formatter::Formatter;
use super::lines::{Role, build_diff_rows};
use super::summary;
use crate::diff::{Change, Comparison, Edit};
use crate::prompt::{Details, Prompt};

/// A `<pre>` element does not wrap its lines.
const DIFF_WIDTH: usize = 100;

pub(super) struct Markdown;

impl Formatter for Markdown {
    fn format_list(&self, prompts: &[Prompt]) -> String {
        let mut output = String::from(
            "| Prompt | Source | Prefix | Session | Context | Cached | Fingerprint |\n\
             |---|---|--:|--:|--:|---|---|\n",
        );
        for prompt in prompts {
            let tokens = prompt.count_tokens();
            output += &format!(
                "| `{}` | {} | {} | {} | {} | `{}` {}% | `{}` |\n",
                prompt.name,
                escape_markdown(&prompt.format_location()),
                tokens.prefix,
                tokens.session,
                tokens.context,
                summary::format_bar(tokens).concat(),
                tokens.compute_cached_percent(),
                prompt.format_fingerprint()
            );
        }
        format!("{output}\n{}\n", summary::describe_tokenizer())
    }

    fn format_prompt(&self, prompt: &Prompt, details: &Details) -> String {
        let location = escape_markdown(&prompt.format_location());
        let mut output = format!("## `{}`\n\n{location}\n\n", prompt.name);
        for (tier, range) in prompt.get_tiers().into_iter().filter(|(_, range)| !range.is_empty()) {
            let label = summary::describe_tier(tier, prompt.count_tokens());
            output += &format!("### {label}\n\n{}\n", format_code_block(&prompt.template[range]));
            if let Some(label) = summary::describe_breakpoint(prompt, tier) {
                output += &format!("*{}*\n\n", escape_markdown(label));
            }
        }
        let tokenizer = summary::describe_tokenizer();
        let report = format_code_block(&details.create_report().to_string());
        format!("{output}{tokenizer}\n\n### Report\n\n{}\n\n{report}", summary::REPORT_NOTE)
    }

    fn format_comparison(&self, comparison: &Comparison<'_>) -> String {
        let mut output =
            format!("**{}**\n", escape_markdown(&summary::describe_comparison(comparison)));
        if comparison.changes.is_empty() {
            return output;
        }
        output += "\n| Prompt | Source | Change | Size | Cache |\n|---|---|---|---|---|\n";
        let mut edits = String::new();
        for change in &comparison.changes {
            let (kind, prompt) = summary::get_subject(change);
            let mut effect = String::new();
            if let Change::Changed(edit) = change {
                effect = summary::describe_cache_effect(edit);
                edits += &format_edit(edit);
            }
            output += &format!(
                "| `{}` | {} | {kind} | {} | {effect} |\n",
                prompt.name,
                escape_markdown(&prompt.format_location()),
                summary::describe_token_change(change)
            );
        }
        format!("{output}\n{}\n{edits}", summary::describe_tokenizer())
    }
}

/// A code block cannot mark words, so the diff is an HTML block, which only `</pre>` ends.
fn format_edit(edit: &Edit<'_>) -> String {
    if edit.hunks.is_empty() {
        return String::new();
    }
    let mut output = format!("\n### `{}`\n\n", edit.new.name);
    if let Some(other) = edit.same_as {
        return format!("{output}The same edit as in `{}`.\n", other.name);
    }
    output += "<pre>\n";
    for row in build_diff_rows(&edit.hunks, false, DIFF_WIDTH) {
        for (role, text) in row {
            let text = escape_html(&text);
            output += &match role {
                Role::Removed => format!("<del>{text}</del>"),
                Role::Added => format!("<ins>{text}</ins>"),
                _ => text,
            };
        }
        output.push('\n');
    }
    output + "</pre>\n"
}
