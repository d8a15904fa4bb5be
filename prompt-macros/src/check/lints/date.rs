//! `fixed_date`: static text that states the current date.

use std::ops::Range;

use prompt_layout::{FenceTracker, parse_atx_heading};

use super::scan::has_run;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::lint::{FIXED_DATE, Levels};
use crate::source::SourceSpan;

const DATE_PHRASES: [&str; 7] = [
    "today is",
    "today's date",
    "today’s date",
    "today:",
    "current date",
    "current year",
    "the date is",
];
/// Text that makes a later date on its line hypothetical or quoted.
const QUALIFIERS: [&str; 10] =
    ["example", "e.g.", "such as", "if ", "suppose", "assum", "when ", "\"", "“", "`"];
const FILLER_WORDS: [&str; 10] = ["is", "and", "time", "now", "the", "of", "st", "nd", "rd", "th"];
const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

pub(super) fn check_fixed_date(
    texts: &[&SourceSpan],
    levels: &Levels,
    diagnostics: &mut Diagnostics,
) {
    if let Some(statement) = find_first_statement(texts) {
        let diagnostic = Diagnostic::new(
            &statement,
            "this date is fixed when the prompt compiles, and will be wrong tomorrow",
            "declare `context: { today: &str }`, and pass the date with each request",
        );
        diagnostics.lint(FIXED_DATE, levels, diagnostic);
    }
}

/// The first statement of the current date that is outside examples and code fences.
fn find_first_statement(texts: &[&SourceSpan]) -> Option<SourceSpan> {
    if !texts.iter().any(|text| has_run(text.text(), 4, |byte| byte.is_ascii_digit())) {
        return None;
    }
    let lowercase: Vec<String> =
        texts.iter().map(|text| text.text().to_ascii_lowercase()).collect();
    if !lowercase.iter().any(|text| DATE_PHRASES.iter().any(|phrase| text.contains(phrase))) {
        return None;
    }
    let mut fences = FenceTracker::new();
    let mut is_in_example = false;
    for (text, lowercase) in texts.iter().zip(&lowercase) {
        let mut offset = 0;
        for line in lowercase.split_inclusive('\n') {
            let trimmed = line.trim();
            let mentions_example = line.contains("example");
            if parse_atx_heading(line).is_some() || trimmed.starts_with('<') && mentions_example {
                is_in_example = mentions_example && !trimmed.contains("</");
            }
            is_in_example |= trimmed.ends_with(':') && mentions_example;
            if !is_in_example
                && !fences.is_open()
                && let Some(range) =
                    DATE_PHRASES.iter().find_map(|phrase| find_statement(line, phrase))
            {
                return Some(text.part(offset + range.start..offset + range.end));
            }
            fences.feed_line(line.as_bytes());
            offset += line.len();
        }
    }
    None
}

/// The range of `line` from `phrase` to the end of the date that follows it.
fn find_statement(line: &str, phrase: &str) -> Option<Range<usize>> {
    let (before, after) = line.split_once(phrase)?;
    let is_quoted =
        ["user:", "assistant:", ">"].iter().any(|label| line.trim_start().starts_with(label));
    if is_quoted || QUALIFIERS.iter().any(|qualifier| before.contains(qualifier)) {
        return None;
    }
    for word in after.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(8)
    {
        let digit_count = word.bytes().take_while(u8::is_ascii_digit).count();
        if digit_count == 4 && (word.starts_with("20") || word.starts_with("19")) {
            let from_year = &after[after.find(word)?..];
            let rest =
                from_year.trim_start_matches(|c: char| c.is_ascii_digit() || "-/".contains(c));
            return Some(before.len()..line.len() - rest.len());
        }
        let is_part_of_date = digit_count > 0
            || FILLER_WORDS.contains(&word)
            || word.ends_with("day")
            || MONTHS.iter().any(|month| word.starts_with(month));
        if !is_part_of_date {
            return None;
        }
    }
    None
}
