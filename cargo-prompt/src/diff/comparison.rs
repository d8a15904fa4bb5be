//! Pairs old and new prompts, and finds where their cached text differs.

use std::collections::HashMap;

use prompt_runtime::Tier;

use super::words::{Hunk, compute_hunks};
use crate::build::Revision;
use crate::prompt::Prompt;

pub(crate) struct Comparison<'a> {
    pub(crate) revision: &'a Revision,
    pub(crate) changes: Vec<Change<'a>>,
    pub(crate) unchanged_count: usize,
}

pub(crate) enum Change<'a> {
    Added(&'a Prompt),
    Removed(&'a Prompt),
    Changed(Edit<'a>),
}

pub(crate) struct Edit<'a> {
    pub(crate) old: &'a Prompt,
    pub(crate) new: &'a Prompt,
    pub(crate) hunks: Vec<Hunk>,
    /// The first tier that differs, and the line of the new template at which it does.
    pub(crate) first_difference: (Tier, usize),
    /// An earlier prompt with the same changed lines, as an edit to a shared file causes.
    pub(crate) same_as: Option<&'a Prompt>,
}

impl<'a> Comparison<'a> {
    pub(crate) fn new(
        revision: &'a Revision,
        old_prompts: &'a [Prompt],
        new_prompts: &'a [Prompt],
    ) -> Self {
        let mut unpaired: Vec<&Prompt> = old_prompts.iter().collect();
        let mut pairs: Vec<(Option<&Prompt>, &Prompt)> =
            new_prompts.iter().map(|new| (None, new)).collect();
        // The later criteria pair a prompt that moved to another module, or whose `#` number changed.
        let criteria: [fn(&Prompt, &Prompt) -> bool; 4] = [
            |old, new| old.path == new.path && !old.path.contains('#'),
            |old, new| old.type_name == new.type_name && old.template == new.template,
            |old, new| old.path == new.path,
            |old, new| old.type_name == new.type_name,
        ];
        for is_same_prompt in criteria {
            for (old, new) in pairs.iter_mut().filter(|(old, _)| old.is_none()) {
                let index = unpaired.iter().position(|old| is_same_prompt(old, new));
                *old = index.map(|index| unpaired.remove(index));
            }
        }

        let mut comparison = Self { revision, changes: Vec::new(), unchanged_count: 0 };
        let mut first_prompts = HashMap::new();
        for (old, new) in pairs {
            let Some(old) = old else {
                comparison.changes.push(Change::Added(new));
                continue;
            };
            let Some(first_difference) = find_first_difference(old, new) else {
                comparison.unchanged_count += 1;
                continue;
            };
            let hunks = compute_hunks(&old.template, &new.template);
            let changed_lines = hunks.iter().flatten().filter(|line| line.is_changed());
            let key: Vec<_> = changed_lines.map(|line| line.segments.clone()).collect();
            let same_as = first_prompts.get(&key).copied().filter(|_| !key.is_empty());
            first_prompts.entry(key).or_insert(new);
            let edit = Edit { old, new, hunks, first_difference, same_as };
            comparison.changes.push(Change::Changed(edit));
        }
        comparison.changes.extend(unpaired.into_iter().map(Change::Removed));
        comparison
    }
}

fn find_first_difference(old: &Prompt, new: &Prompt) -> Option<(Tier, usize)> {
    // Without details, the breakpoint of `#[shared]` fields is unknown, and must not count as moved.
    if old.template == new.template && (old.get_details().is_err() || new.get_details().is_err()) {
        return None;
    }
    // Each tier starts where the previous one ends, so that the newlines between them count too.
    let mut old_start = 0;
    let mut new_start = 0;
    for ((tier, old_range), (_, new_range)) in old.get_tiers().into_iter().zip(new.get_tiers()) {
        let old_text = &old.template.as_bytes()[old_start..old_range.end];
        let new_text = &new.template.as_bytes()[new_start..new_range.end];
        if old_text != new_text {
            let mut offset = old_text.iter().zip(new_text).take_while(|(a, b)| a == b).count();
            // Where lines were added after the old text, its last line is unchanged.
            if offset == old_text.len() {
                offset += new_text[offset..].iter().take_while(|byte| **byte == b'\n').count();
            }
            return Some((tier, new.find_line_number(new_start + offset)));
        }
        old_start = old_range.end;
        new_start = new_range.end;
    }
    None
}
