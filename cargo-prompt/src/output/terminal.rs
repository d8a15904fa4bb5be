//! The `text` format.

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use prompt_runtime::Tier;
use unicode_width::UnicodeWidthStr;

use super::escape::escape_unprintable;
use super::formatter::Formatter;
use super::lines::{Role, Row, build_diff_rows, build_template_rows};
use super::summary;
use crate::diff::{Change, Comparison, Edit};
use crate::prompt::{Details, Prompt};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const RED: Style = AnsiColor::Red.on_default();
const GREEN: Style = AnsiColor::Green.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const CYAN: Style = AnsiColor::Cyan.on_default();
const MAGENTA: Style = AnsiColor::Magenta.on_default();
const TIER_STYLES: [Style; 3] = [GREEN, CYAN, YELLOW];

const LIST_COLUMNS: &str = " prefix session context  cached           fingerprint       ";
const MAX_RULE_WIDTH: usize = 80;

pub(super) struct Terminal {
    has_color: bool,
    /// The number of columns. Output to a pipe or a file is not wrapped.
    width: usize,
}

impl Terminal {
    pub(super) fn detect() -> Self {
        let size = terminal_size::terminal_size_of(std::io::stdout());
        Self {
            has_color: AutoStream::choice(&std::io::stdout()) != ColorChoice::Never,
            width: size.map_or(usize::MAX, |(width, _)| width.0.into()),
        }
    }

    fn paint(&self, style: Style, text: &str) -> String {
        let text = escape_unprintable(text);
        if self.has_color && !text.is_empty() { format!("{style}{text}{style:#}") } else { text }
    }

    fn format_rows(&self, rows: &[Row], gutter_style: Style) -> String {
        let mut output = String::new();
        for row in rows {
            for (role, text) in row {
                let style = match role {
                    Role::Plain => Style::new(),
                    Role::Gutter => gutter_style,
                    Role::Tag => MAGENTA.bold(),
                    // The lines make changed whitespace visible.
                    Role::Removed => RED.strikethrough(),
                    Role::Added => GREEN.underline(),
                };
                output += &self.paint(style, text);
            }
            output.push('\n');
        }
        output
    }

    fn format_rule(&self, style: Style, line: &str, label: &str) -> String {
        let start = format!("{} {label} ", line.repeat(6));
        let fill = line.repeat(self.width.min(MAX_RULE_WIDTH).saturating_sub(start.width()));
        self.paint(style, &(start + &fill)) + "\n"
    }

    fn format_title(&self, prompt: &Prompt) -> String {
        format!(
            "{}  {}\n",
            self.paint(BOLD, &prompt.name),
            self.paint(DIM, &prompt.format_location())
        )
    }

    fn format_list_columns(&self, prompt: &Prompt) -> String {
        let tokens = prompt.count_tokens();
        let cells = summary::format_bar(tokens);
        let bar: String = TIER_STYLES
            .iter()
            .zip(&cells)
            .map(|(style, cells)| self.paint(*style, cells))
            .collect();
        format!(
            "{:7} {:7} {:7}  {bar} {:3}%  {}",
            tokens.prefix,
            tokens.session,
            tokens.context,
            tokens.compute_cached_percent(),
            prompt.format_fingerprint()
        )
    }

    fn format_edit(&self, edit: &Edit<'_>) -> String {
        let style = if edit.first_difference.0 == Tier::Prefix { RED } else { CYAN };
        let effect = self.paint(style, &summary::describe_cache_effect(edit));
        let words = match edit.same_as {
            Some(other) => format!("  the same edit as in {}\n", self.paint(BOLD, &other.name)),
            None => {
                self.format_rows(&build_diff_rows(&edit.hunks, !self.has_color, self.width), DIM)
            }
        };
        format!("  {effect}\n{words}")
    }
}

impl Formatter for Terminal {
    fn format_list(&self, prompts: &[Prompt]) -> String {
        let name_width =
            prompts.iter().map(|prompt| prompt.name.width()).fold("prompt".len(), usize::max);
        let location_width = prompts.iter().map(|prompt| prompt.format_location().width()).max();
        let available_width = self.width.saturating_sub(LIST_COLUMNS.len());
        let is_wide = name_width + 2 + location_width.unwrap_or(0) <= available_width;
        let name_width = name_width.min(available_width).max("prompt".len());

        let header = format!(
            "{:name_width$}{LIST_COLUMNS}  {}",
            "prompt",
            if is_wide { "source" } else { "" }
        );
        let mut output = self.paint(DIM, header.trim_end()) + "\n";
        for prompt in prompts {
            let columns = self.format_list_columns(prompt);
            let name = self.paint(BOLD, &prompt.name);
            let padding = match name_width.checked_sub(prompt.name.width()) {
                Some(len) => " ".repeat(len),
                None => format!("\n{:name_width$}", ""),
            };
            let separator = if is_wide { "" } else { "\n" };
            let location = self.paint(DIM, &prompt.format_location());
            output += &format!("{name}{padding}{columns}{separator}  {location}\n");
        }
        let [prefix, session, context] = TIER_STYLES;
        output += &format!(
            "\n{} prefix  {} session  {} context, which is not cached\n{}\n",
            self.paint(prefix, "█"),
            self.paint(session, "▒"),
            self.paint(context, "·"),
            self.paint(DIM, &summary::describe_tokenizer())
        );
        output
    }

    fn format_prompt(&self, prompt: &Prompt, details: &Details) -> String {
        let mut output = self.format_title(prompt) + "\n";
        for ((tier, range), style) in prompt.get_tiers().into_iter().zip(TIER_STYLES) {
            if range.is_empty() {
                continue;
            }
            let label = summary::describe_tier(tier, prompt.count_tokens());
            output += &self.format_rule(style, "─", &label);
            let number = prompt.find_line_number(range.start);
            let rows =
                build_template_rows(&prompt.template, range, number, &details.tags, self.width);
            output += &self.format_rows(&rows, style);
            if let Some(label) = summary::describe_breakpoint(prompt, tier) {
                output += &self.format_rule(style.bold(), "═", label);
            }
        }
        let tokenizer = self.paint(DIM, &summary::describe_tokenizer());
        let report = escape_unprintable(&details.create_report().to_string());
        format!("{output}{tokenizer}\n\n{}\n{report}\n", self.paint(DIM, summary::REPORT_NOTE))
    }

    fn format_comparison(&self, comparison: &Comparison<'_>) -> String {
        let mut output = String::new();
        for change in &comparison.changes {
            let (kind, prompt) = summary::get_subject(change);
            let (style, edit) = match change {
                Change::Added(_) => (GREEN, String::new()),
                Change::Removed(_) => (RED, String::new()),
                Change::Changed(edit) => (YELLOW, self.format_edit(edit)),
            };
            let kind = self.paint(style.bold(), kind);
            let tokens = summary::describe_token_change(change);
            output += &format!("{kind} {}  {tokens}\n{edit}\n", self.format_title(prompt));
        }
        output += &(self.paint(BOLD, &summary::describe_comparison(comparison)) + "\n");
        if !comparison.changes.is_empty() {
            output += &(self.paint(DIM, &summary::describe_tokenizer()) + "\n");
        }
        output
    }
}

/// The caller's stream removes the colour if it has none.
pub(crate) fn format_error(error: &anyhow::Error) -> String {
    let style = RED.bold();
    format!("{style}error{style:#}: {}", escape_unprintable(&format!("{error:#}")))
}
