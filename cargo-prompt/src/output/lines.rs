//! Lines of a template or a diff, as numbered and wrapped rows of text with roles.

use std::ops::Range;

use similar::ChangeTag;
use unicode_width::UnicodeWidthChar;

use super::escape::escape_unprintable;
use crate::diff::{DiffLine, Hunk};

/// The width of a line number, a sign and the spaces after each.
const GUTTER_WIDTH: usize = 7;
const TAB_WIDTH: usize = 8;

/// What a run of text is, from which a format chooses its style.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Plain,
    Gutter,
    Tag,
    Removed,
    Added,
}

/// One row of output. Its text has no newline and no unprintable character.
pub(super) type Row = Vec<(Role, String)>;

/// The rows of `template[range]`, whose first line has the number `first_number`.
pub(super) fn build_template_rows(
    template: &str,
    range: Range<usize>,
    first_number: usize,
    tags: &[Range<usize>],
    width: usize,
) -> Vec<Row> {
    let mut tags = tags.iter().peekable();
    let mut rows = Vec::new();
    let mut line_start = range.start;
    for (line, number) in template[range].split('\n').zip(first_number..) {
        let mut runs: Row = Vec::new();
        for (index, c) in line.char_indices() {
            let offset = line_start + index;
            while tags.next_if(|tag| tag.end <= offset).is_some() {}
            let is_tag = tags.peek().is_some_and(|tag| tag.contains(&offset));
            push_char(&mut runs, if is_tag { Role::Tag } else { Role::Plain }, c);
        }
        rows.extend(wrap_line(&format!("{number:4} │ "), "     │ ", &runs, width));
        line_start += line.len() + 1;
    }
    rows
}

/// The rows of a diff. With `has_markers`, changed words are in `[-..-]` and `{+..+}`, as in git.
pub(super) fn build_diff_rows(hunks: &[Hunk], has_markers: bool, width: usize) -> Vec<Row> {
    let mut rows = Vec::new();
    for hunk in hunks {
        if !rows.is_empty() {
            rows.push(vec![(Role::Gutter, "   ⋮".to_owned())]);
        }
        rows.extend(hunk.iter().flat_map(|line| build_diff_line(line, has_markers, width)));
    }
    rows
}

fn build_diff_line(line: &DiffLine, has_markers: bool, width: usize) -> Vec<Row> {
    let number = line.number;
    let is_mixed = line.segments.iter().any(|(tag, _)| *tag != line.segments[0].0);
    let gutter = match line.segments[0].0 {
        _ if is_mixed => format!("{number:4} ~ "),
        ChangeTag::Equal => format!("{number:4}   "),
        ChangeTag::Insert => format!("{number:4} + "),
        ChangeTag::Delete => "     - ".to_owned(),
    };
    let mut runs = Vec::new();
    for (tag, text) in &line.segments {
        let (role, open, close) = match tag {
            ChangeTag::Equal => (Role::Plain, "", ""),
            ChangeTag::Delete => (Role::Removed, "[-", "-]"),
            ChangeTag::Insert => (Role::Added, "{+", "+}"),
        };
        let text = text.replace('\n', if is_mixed && role != Role::Plain { "↵" } else { "" });
        runs.push((
            role,
            if has_markers && is_mixed { format!("{open}{text}{close}") } else { text },
        ));
    }
    let mut rows = wrap_line(&gutter, &" ".repeat(GUTTER_WIDTH), &runs, width.saturating_sub(1));
    if !line.is_changed() && rows.len() > 1 {
        rows.truncate(1);
        rows[0].push((Role::Gutter, "…".to_owned()));
    }
    rows
}

/// Breaks a line after spaces, or inside a word that is longer than a row. It drops no character.
fn wrap_line(gutter: &str, next_gutter: &str, runs: &Row, width: usize) -> Vec<Row> {
    let mut characters = Vec::new();
    for (role, text) in runs {
        characters.extend(escape_unprintable(text).chars().map(|c| (*role, c)));
    }
    let mut rest = &characters[..];
    let mut rows = Vec::new();
    while rows.is_empty() || !rest.is_empty() {
        let (current, next) = rest.split_at(measure_row(rest, width));
        let gutter = if rows.is_empty() { gutter } else { next_gutter };
        let gutter = if current.is_empty() { gutter.trim_end() } else { gutter };
        let mut row = vec![(Role::Gutter, gutter.to_owned())];
        current.iter().for_each(|(role, c)| push_char(&mut row, *role, *c));
        rows.push(row);
        rest = next;
    }
    rows
}

/// The number of `characters` that belong in the next row.
fn measure_row(characters: &[(Role, char)], width: usize) -> usize {
    let mut column = GUTTER_WIDTH;
    let mut break_index = None;
    for (index, (_, c)) in characters.iter().enumerate() {
        column += if *c == '\t' { TAB_WIDTH - column % TAB_WIDTH } else { c.width().unwrap_or(0) };
        if column > width {
            return break_index.unwrap_or(index.max(1));
        }
        if *c == ' ' {
            break_index = Some(index + 1);
        }
    }
    characters.len()
}

fn push_char(row: &mut Row, role: Role, c: char) {
    match row.last_mut() {
        Some((last_role, text)) if *last_role == role => text.push(c),
        _ => row.push((role, c.into())),
    }
}
