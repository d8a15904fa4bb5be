//! Replaces the large unchanged parts of a context with stubs, and restores them.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use prompt_layout::find_outermost_elements_at;

/// The content of a stub. It is escaped in contexts, so a value cannot be mistaken for a stub.
pub(super) const STUB_TAG: &str = "unchanged";
const STUB_MARKER: &str = "<unchanged/>";
const ESCAPED_STUB_MARKER: &str = "&lt;unchanged/>";

/// A shorter part costs too little to make the model look it up in an earlier turn.
const MIN_PART_BYTES: usize = 256;

const FIELD_LIST_DELIMITERS: [&str; 2] = ["## Context\n\n<env>\n", "\n</env>"];
pub(super) const WRAPPER_DELIMITERS: [&str; 2] = ["<context>\n", "\n</context>"];

/// A field of the default rendering, or a top-level XML element.
struct ContextPart<'a> {
    name: &'a str,
    range: Range<usize>,
    is_field: bool,
}

impl ContextPart<'_> {
    fn format_stub(&self) -> String {
        let name = self.name;
        if self.is_field {
            format!("{name}: {STUB_MARKER}")
        } else {
            format!("<{name}>{STUB_MARKER}</{name}>")
        }
    }
}

pub(crate) fn has_stub(context: &str) -> bool {
    memchr::memmem::find(context.as_bytes(), STUB_MARKER.as_bytes()).is_some()
}

pub(super) fn escape_stub_markers(context: &mut String) {
    if has_stub(context) {
        *context = context.replace(STUB_MARKER, ESCAPED_STUB_MARKER);
    }
}

/// Returns `context` with a stub for each large part that is the same in `previous`.
pub(crate) fn insert_stubs<'a>(context: &'a str, previous: &str) -> Cow<'a, str> {
    if context.len().min(previous.len()) < MIN_PART_BYTES {
        return context.into();
    }
    let stubbed = replace_parts(
        context,
        previous,
        |text| text.len() >= MIN_PART_BYTES,
        &|part, text, previous_text| (text == previous_text).then(|| part.format_stub().into()),
    );
    // Removing an element that contains unbalanced tags can change how the other tags match.
    let is_ambiguous = stubbed.len() < context.len()
        && strip_delimiters(context, FIELD_LIST_DELIMITERS).is_none()
        && expand_stubs(&stubbed, previous) != context;
    if is_ambiguous { context.into() } else { stubbed }
}

/// The inverse of [`insert_stubs`].
pub(crate) fn expand_stubs<'a>(context: &'a str, previous: &str) -> Cow<'a, str> {
    replace_parts(context, previous, has_stub, &|part, text, previous_text| {
        (text == part.format_stub()).then_some(previous_text.into())
    })
}

/// Takes a part, its text and its previous text, and returns any replacement.
type PartReplacer = dyn for<'p> Fn(&ContextPart<'_>, &str, &'p str) -> Option<Cow<'p, str>>;

/// Calls `replace` for each part whose name occurs once in `context` and once in `previous`.
fn replace_parts<'a>(
    context: &'a str,
    previous: &str,
    is_candidate: fn(&str) -> bool,
    replace: &PartReplacer,
) -> Cow<'a, str> {
    let mut parts = find_unique_parts(context);
    parts.retain(|part| is_candidate(&context[part.range.clone()]));
    if parts.is_empty() {
        return context.into();
    }
    let previous_parts = find_unique_parts(previous);
    let mut previous_indexes: BTreeMap<&str, usize> = BTreeMap::new();
    for (index, part) in previous_parts.iter().enumerate() {
        previous_indexes.insert(part.name, index);
    }
    let mut replaced = String::new();
    let mut copied = 0;
    for part in &parts {
        // Elements overlap if their tags cross.
        if part.range.start >= copied
            && let Some(&index) = previous_indexes.get(part.name)
            && let previous_text = &previous[previous_parts[index].range.clone()]
            && let Some(replacement) = replace(part, &context[part.range.clone()], previous_text)
        {
            replaced.extend([&context[copied..part.range.start], &replacement]);
            copied = part.range.end;
        }
    }
    if copied == 0 { context.into() } else { (replaced + &context[copied..]).into() }
}

/// Returns the offset and the text between `open` and `close`.
fn strip_delimiters<'a>(context: &'a str, [open, close]: [&str; 2]) -> Option<(usize, &'a str)> {
    Some((open.len(), context.strip_prefix(open)?.strip_suffix(close)?))
}

fn find_unique_parts(context: &str) -> Vec<ContextPart<'_>> {
    let mut parts = match strip_delimiters(context, FIELD_LIST_DELIMITERS) {
        Some((offset, lines)) => find_fields(lines, offset),
        None => {
            let (offset, text) =
                strip_delimiters(context, WRAPPER_DELIMITERS).unwrap_or((0, context));
            find_elements(text, offset)
        }
    };
    let mut occurrences: BTreeMap<&str, usize> = BTreeMap::new();
    for part in &parts {
        *occurrences.entry(part.name).or_default() += 1;
    }
    parts.retain(|part| occurrences[part.name] == 1);
    parts
}

fn find_elements(text: &str, offset: usize) -> Vec<ContextPart<'_>> {
    let mut parts = Vec::new();
    for (range, name) in
        find_outermost_elements_at(text, &mut memchr::memchr_iter(b'<', text.as_bytes()))
    {
        let range = offset + range.start..offset + range.end;
        parts.push(ContextPart { name, range, is_field: false });
    }
    parts
}

/// A field starts with `name:`. Its other lines are indented or are list items.
fn find_fields(lines: &str, offset: usize) -> Vec<ContextPart<'_>> {
    let mut parts: Vec<ContextPart<'_>> = Vec::new();
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', lines.as_bytes()).chain([lines.len()]) {
        if let Some(name) = parse_field_name(&lines[start..end]) {
            parts.push(ContextPart { name, range: offset + start..offset + end, is_field: true });
        } else if let Some(field) = parts.last_mut() {
            field.range.end = offset + end;
        }
        start = end + 1;
    }
    parts
}

fn parse_field_name(line: &str) -> Option<&str> {
    // Most lines continue a field.
    if matches!(line.as_bytes().first(), None | Some(b' ' | b'-' | b':')) {
        return None;
    }
    let name_length = line.find(|c: char| !c.is_alphanumeric() && c != '_')?;
    line[name_length..].starts_with(':').then(|| &line[..name_length])
}
