//! The part of a report that shows how much static text each field keeps out of a longer-lived tier.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use prompt_layout::{FieldUse, LayoutItem, SectionKind, decode_field_uses};

/// The first use of a field in a prompt. Its offset counts the static text of all earlier items.
struct FirstUse<'a> {
    field_use: FieldUse<&'a str>,
    section: &'a str,
}

/// Lists the first use of each session field, and the use that starts a document's context tail.
pub(super) fn describe_field_uses(items: &[LayoutItem<'_>]) -> Vec<String> {
    let mut first_uses: Vec<FirstUse<'_>> = Vec::new();
    let mut static_len = 0;
    let mut tail_note = None;
    for (section, items) in items
        .chunk_by(|_, next| next.as_section().is_none())
        .filter_map(|run| Some((run.first()?.as_section()?, &run[1..])))
    {
        for item in items {
            let Some(dynamic) = item.as_dynamic() else {
                static_len +=
                    if section.kind == SectionKind::Context { 0 } else { item.as_str().len() };
                continue;
            };
            let (item_len, uses) = decode_field_uses(dynamic.field_uses);
            if section.kind == SectionKind::Context {
                tail_note = Some(format!(
                    "The context starts at the blank line before `{}`, and has {item_len} bytes of static text.",
                    dynamic.interpolation
                ));
                continue;
            }
            for mut field_use in uses {
                if first_uses.iter().all(|first| first.field_use.field != field_use.field) {
                    field_use.static_offset += static_len;
                    first_uses.push(FirstUse { field_use, section: section.name });
                }
            }
            static_len += item_len;
        }
    }
    let mut notes = format_first_uses(&first_uses, static_len);
    notes.extend(tail_note);
    notes
}

fn format_first_uses(first_uses: &[FirstUse<'_>], static_len: usize) -> Vec<String> {
    let mut notes = Vec::new();
    let first_unshared = first_uses.iter().find(|first| !first.field_use.is_shared);
    if first_uses.iter().any(|first| first.field_use.is_shared) {
        notes.push(match first_unshared {
            Some(FirstUse { field_use, section }) => format!(
                "With its `#[shared]` fields, the prefix ends before `{}` in `{section}`.",
                field_use.tag
            ),
            None => {
                "Every field that the sections use is `#[shared]`, so they are all in the prefix."
                    .into()
            }
        });
    }
    if first_unshared.is_none_or(|first| first.field_use.static_offset == static_len) {
        return notes;
    }
    notes.push(
        "Static text after the first use of each session field that is not `#[shared]`:".into(),
    );
    let mut unshared = first_uses.iter().filter(|first| !first.field_use.is_shared).peekable();
    while let Some(FirstUse { field_use, section }) = unshared.next() {
        let FieldUse { field, tag, static_offset, .. } = field_use;
        let remaining_len = static_len.saturating_sub(*static_offset);
        let unit = if remaining_len == 1 { "byte" } else { "bytes" };
        let mut note = format!("- `{field}`, at `{tag}` in `{section}`: {remaining_len} {unit}");
        if let Some(next) = unshared.peek() {
            let gained_len = next.field_use.static_offset.saturating_sub(*static_offset);
            note += &format!(", {gained_len} of them before `{}`", next.field_use.field);
        }
        notes.push(note);
    }
    notes
}
