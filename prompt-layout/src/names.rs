//! Normalizes names, and suggests corrections for typos.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// A heading in lower case, with each run of non-alphanumeric characters replaced by `_`.
pub fn to_section_name(heading: &str) -> String {
    // Lower-case first: `İ` gains a combining mark, and this function must be idempotent.
    let lower = heading.to_lowercase();
    let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut name = String::with_capacity(lower.len());
    for word in words {
        if !name.is_empty() {
            name.push('_');
        }
        name.push_str(word);
    }
    name
}

/// A style name or config key in lower case, without `_`, `-` and whitespace.
pub fn normalize_name(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|&c| c != '_' && c != '-' && !c.is_whitespace())
        .flat_map(char::to_lowercase)
}

/// The candidate that `input` is most likely a typo of, if any is similar.
pub fn find_nearest<'a>(
    input: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    const MAX_NAME_LEN: usize = 128;
    let normalize = |name| normalize_name(name).take(MAX_NAME_LEN).collect::<Vec<char>>();
    let input = normalize(input);
    let scored = candidates.into_iter().filter_map(|name| {
        let candidate = normalize(name);
        let distance = compute_edit_distance(&input, &candidate);
        let common_len = input.len().min(candidate.len());
        let is_abbreviation = common_len >= 4 && input[..common_len] == candidate[..common_len];
        (distance <= input.len().max(candidate.len()) / 3 || is_abbreviation)
            .then_some((distance, name))
    });
    scored.min_by_key(|(distance, _)| *distance).map(|(_, name)| name)
}

/// Help text that names the nearest of `candidate_names`, or lists them if none is similar.
pub fn format_suggestion<'a>(
    input: &str,
    candidate_names: impl IntoIterator<Item = &'a str>,
) -> String {
    const MAX_LISTED_NAMES: usize = 24;
    let candidate_names: Vec<&str> = candidate_names.into_iter().collect();
    match find_nearest(input, candidate_names.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None if candidate_names.len() > MAX_LISTED_NAMES => {
            let (listed, rest) = candidate_names.split_at(MAX_LISTED_NAMES);
            format!("use one of `{}` and {} more", listed.join("`, `"), rest.len())
        }
        None => format!("use one of `{}`", candidate_names.join("`, `")),
    }
}

/// Counts insertions, deletions, substitutions and transpositions. `strsim` has this, but needs `std`.
fn compute_edit_distance(a: &[char], b: &[char]) -> usize {
    let mut previous_row: Vec<usize> = (0..=b.len()).collect();
    let mut second_previous_row = previous_row.clone();
    let mut row = previous_row.clone();
    for i in 0..a.len() {
        row[0] = i + 1;
        for j in 0..b.len() {
            let substituted = previous_row[j] + usize::from(a[i] != b[j]);
            row[j + 1] = substituted.min(previous_row[j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j] {
                row[j + 1] = row[j + 1].min(second_previous_row[j - 1] + 1);
            }
        }
        core::mem::swap(&mut second_previous_row, &mut previous_row);
        core::mem::swap(&mut previous_row, &mut row);
    }
    previous_row[b.len()]
}
