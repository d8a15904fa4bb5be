//! String filters, and Python's string methods.

use alloc::borrow::Cow;
use alloc::string::{String, ToString};
use core::fmt::Display;

use super::list::ComputedList;
use super::number::{INVALID_OPERATION, NumberValue};
use super::print::Print;
use super::value::{Either, Undefinable, UserValue};

/// The largest `indent`, so that a field's value cannot exhaust memory.
pub(super) const MAX_INDENT_WIDTH: usize = 1 << 16;

type Text<'a> = Cow<'a, str>;

/// A value that has Python's string methods.
#[diagnostic::on_unimplemented(
    message = "a string method needs a string, and this value is `{Self}`",
    label = "in this template",
    note = "convert it with `| string`; put an `Option` inside `{{% if value %}} .. {{% endif %}}`"
)]
pub trait Textual<'a>: Print<'a> {}

#[diagnostic::do_not_recommend]
impl<'a> Textual<'a> for Text<'a> {}
#[diagnostic::do_not_recommend]
impl<T: Display> Textual<'_> for UserValue<T> {}
#[diagnostic::do_not_recommend]
impl<'a, T: Textual<'a>> Textual<'a> for Undefinable<T> {}
#[diagnostic::do_not_recommend]
impl<'a, L: Textual<'a>, R: Textual<'a>> Textual<'a> for Either<L, R> {}

/// The receiver or an argument of a string method.
#[inline]
pub fn require_text<'a>(value: impl Textual<'a>) -> Text<'a> {
    value.into_text()
}

/// A string literal.
#[inline]
pub fn create_text(text: &'static str) -> Text<'static> {
    text.into()
}

/// Keeps the result borrowed if `text` is.
#[inline(always)]
pub(super) fn select_substring<'a>(text: Text<'a>, select: impl FnOnce(&str) -> &str) -> Text<'a> {
    match text {
        Cow::Borrowed(text) => select(text).into(),
        Cow::Owned(text) => select(&text).to_string().into(),
    }
}

/// `trim`, `strip()`, `lstrip()` and `rstrip()`. Without `characters`, it removes whitespace.
#[inline(always)]
pub fn strip_text<'a>(
    text: Text<'a>,
    characters: Option<Text<'_>>,
    [strips_start, strips_end]: [bool; 2],
) -> Text<'a> {
    select_substring(text, |mut text| {
        let Some(characters) = &characters else {
            text = if strips_start { text.trim_start() } else { text };
            return if strips_end { text.trim_end() } else { text };
        };
        let is_removed = |c: char| characters.contains(c);
        text = if strips_start { text.trim_start_matches(is_removed) } else { text };
        if strips_end { text.trim_end_matches(is_removed) } else { text }
    })
}

/// `upper`.
pub fn to_uppercase(text: Text<'_>) -> Text<'static> {
    text.to_uppercase().into()
}

/// `lower`.
pub fn to_lowercase(text: Text<'_>) -> Text<'static> {
    text.to_lowercase().into()
}

/// `title`.
pub fn capitalize_words(text: Text<'_>) -> Text<'static> {
    let mut out = String::with_capacity(text.len());
    for word in text.split_inclusive(|c: char| c.is_whitespace() || "-({[<".contains(c)) {
        push_capitalized(word, &mut out, |first, out| out.extend(first.to_uppercase()));
    }
    out.into()
}

/// `capitalize`.
pub fn capitalize_text(text: Text<'_>) -> Text<'static> {
    let mut out = String::with_capacity(text.len());
    push_capitalized(&text, &mut out, push_title_case);
    out.into()
}

fn push_capitalized(word: &str, out: &mut String, push_first: impl FnOnce(char, &mut String)) {
    let Some(first) = word.chars().next() else { return };
    push_first(first, out);
    // The lower case of a sigma depends on the letters before it.
    let first_len: usize = first.to_lowercase().map(char::len_utf8).sum();
    out.push_str(&word.to_lowercase()[first_len..]);
}

/// Unicode's title case. `char::to_titlecase` is unstable.
fn push_title_case(c: char, out: &mut String) {
    const IOTA_SUBSCRIPT: char = '\u{345}';
    let mut uppercase = c.to_uppercase();
    match c {
        'Ǆ'..='ǆ' => out.push('ǅ'),
        'Ǉ'..='ǉ' => out.push('ǈ'),
        'Ǌ'..='ǌ' => out.push('ǋ'),
        'Ǳ'..='ǳ' => out.push('ǲ'),
        'ა'..='ჿ' => out.push(c),
        'ᾀ'..='ᾯ' => out.extend(char::from_u32(u32::from(c) | 8)),
        'ᾳ' | 'ᾼ' => out.push('ᾼ'),
        'ῃ' | 'ῌ' => out.push('ῌ'),
        'ῳ' | 'ῼ' => out.push('ῼ'),
        'ᾲ' | 'ᾴ' | 'ᾷ' | 'ῂ' | 'ῄ' | 'ῇ' | 'ῲ' | 'ῴ' | 'ῷ' => {
            uppercase.next_back();
            out.extend(uppercase.chain([IOTA_SUBSCRIPT]));
        }
        'ß' | 'և' | 'ﬀ'..='ﬗ' => {
            out.extend(uppercase.next());
            out.extend(uppercase.flat_map(char::to_lowercase));
        }
        _ => out.extend(uppercase),
    }
}

/// `replace`. A negative `count` replaces every match.
pub fn replace_text(
    text: Text<'_>,
    old: Text<'_>,
    new: Text<'_>,
    count: NumberValue,
) -> Text<'static> {
    text.replacen(&*old, &new, to_limit(count)).into()
}

fn to_limit(count: NumberValue) -> usize {
    count.to_index().and_then(|count| count.try_into().ok()).unwrap_or(usize::MAX)
}

/// `indent`, which also removes one final line ending.
pub fn indent_text(
    text: Text<'_>,
    width: NumberValue,
    indents_first: bool,
    indents_blank: bool,
) -> Text<'static> {
    if width.to_usize() > MAX_INDENT_WIDTH {
        return INVALID_OPERATION.into();
    }
    let text = text.strip_suffix('\n').unwrap_or(&text);
    let text = text.strip_suffix('\r').unwrap_or(text);
    let mut out = String::with_capacity(text.len());
    for (index, line) in text.split('\n').enumerate() {
        if index > 0 {
            out.push('\n');
        }
        if (index > 0 || indents_first) && (indents_blank || !matches!(line, "" | "\r")) {
            out.extend(core::iter::repeat_n(' ', width.to_usize()));
        }
        out.push_str(line);
    }
    if out.ends_with('\r') {
        out.pop();
    }
    out.into()
}

/// `escape`.
pub fn escape_html(text: Text<'_>) -> Text<'static> {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            '"' => out.push_str("&quot;"),
            '\'' => out.push_str("&#x27;"),
            '/' => out.push_str("&#x2f;"),
            _ => out.push(c),
        }
    }
    out.into()
}

/// Keeps the parts borrowed if `text` is.
fn collect_parts<'a>(
    text: Text<'a>,
    split: impl FnOnce(&str) -> ComputedList<&str>,
) -> ComputedList<Text<'a>> {
    match text {
        Cow::Borrowed(text) => split(text).map_items(Cow::Borrowed),
        Cow::Owned(text) => split(&text).map_items(|part| part.to_string().into()),
    }
}

/// `split`. Without `separator`, it splits at runs of whitespace.
pub fn split_text<'a>(
    text: Text<'a>,
    separator: Option<Text<'_>>,
    max_splits: NumberValue,
) -> ComputedList<Text<'a>> {
    let max_splits = to_limit(max_splits);
    collect_parts(text, |text| {
        if let Some(separator) = separator {
            return text.splitn(max_splits.saturating_add(1), &*separator).collect();
        }
        let mut words = text.split_whitespace();
        let mut parts = alloc::vec::Vec::from_iter(words.by_ref().take(max_splits));
        let rest_start = words.next().and_then(|word| text.substr_range(word));
        parts.extend(rest_start.map(|range| &text[range.start..]));
        parts.into_iter().collect()
    })
}

/// `lines` and `splitlines()`.
pub fn split_lines(text: Text<'_>) -> ComputedList<Text<'_>> {
    collect_parts(text, |text| text.lines().collect())
}

/// `startswith()`.
pub fn has_prefix<const N: usize>(text: Text<'_>, prefixes: [Text<'_>; N]) -> bool {
    prefixes.iter().any(|prefix| text.starts_with(&**prefix))
}

/// `endswith()`.
pub fn has_suffix<const N: usize>(text: Text<'_>, suffixes: [Text<'_>; N]) -> bool {
    suffixes.iter().any(|suffix| text.ends_with(&**suffix))
}

/// `count()`.
pub fn count_matches(text: Text<'_>, pattern: Text<'_>) -> NumberValue {
    NumberValue::Integer(text.matches(&*pattern).count() as i128)
}

/// `find()`, which returns a character index or -1.
pub fn find_match(text: Text<'_>, pattern: Text<'_>) -> NumberValue {
    let index = text.find(&*pattern).map(|offset| text[..offset].chars().count());
    NumberValue::Integer(index.map_or(-1, |index| index as i128))
}
