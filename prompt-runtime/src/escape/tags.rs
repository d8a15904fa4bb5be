//! Distinguishes XML tags from comparisons, generics and paths, which also contain `<`.

use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Ordering;

pub(crate) type TagNames = &'static [&'static str];

/// The text after a `<`, split at the start of the name.
struct TagStart<'a> {
    is_closing: bool,
    is_spaced: bool,
    rest: &'a str,
}

impl<'a> TagStart<'a> {
    #[inline]
    fn parse(after_bracket: &'a str) -> Self {
        let rest = after_bracket.trim_start();
        let is_spaced = rest.len() < after_bracket.len();
        match rest.strip_prefix('/') {
            Some(rest) => Self { is_closing: true, is_spaced, rest: rest.trim_start() },
            None => Self { is_closing: false, is_spaced, rest },
        }
    }
}

/// Text that has the syntax of an opening or closing tag.
struct Tag<'a> {
    /// The name as written, and the name without punctuation that may follow a tag with no `>`.
    names: [&'a str; 2],
    /// Whether it could also be a type in source code, such as `BufReader<File>`.
    is_case_sensitive: bool,
}

impl<'a> Tag<'a> {
    /// Parses the tag whose `<` is at `offset`.
    fn parse(text: &'a str, offset: usize) -> Option<Self> {
        let TagStart { is_closing, is_spaced, rest } = TagStart::parse(&text[offset + 1..]);
        let name_len = rest.find(|c: char| c.is_whitespace() || "<>/=#".contains(c));
        let (name, after_name) = rest.split_at(name_len.unwrap_or(rest.len()));
        if is_closing {
            let is_path = after_name.strip_prefix('/').is_some_and(starts_with_name);
            let names = [name, strip_punctuation(name)];
            return (!is_path).then_some(Self { names, is_case_sensitive: false });
        }
        let is_tag =
            if is_spaced { continues_spaced_tag(after_name) } else { continues_tag(after_name) };
        is_tag.then(|| Self {
            names: [name; 2],
            is_case_sensitive: ends_with_path(&text[..offset]) || after_name.starts_with(" as "),
        })
    }

    fn matches(&self, name: &str) -> bool {
        self.names
            .iter()
            .any(|own| *own == name || !self.is_case_sensitive && compare_names(own, name).is_eq())
    }
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

fn starts_with_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphanumeric() || c == '_')
}

/// `doc` for `doc."`, but `doc.txt` and `doc:item` are other names.
fn strip_punctuation(name: &str) -> &str {
    let end = name.find(|c| !is_name_char(c) && c != '.' && c != ':').unwrap_or(name.len());
    name[..end].trim_end_matches(['.', ':'])
}

fn starts_with_tag_end(text: &str) -> bool {
    text.strip_prefix('/').unwrap_or(text).trim_start().starts_with('>')
}

/// Whether `after_name` can follow the name in `<name`. The `>` is optional, because a lenient
/// reader takes the next one in the prompt.
fn continues_tag(after_name: &str) -> bool {
    let rest = after_name.trim_start();
    let is_adjacent = rest.len() == after_name.len();
    matches!(rest, "" | "/")
        || starts_with_tag_end(rest)
        || starts_with_name(rest)
        || rest.starts_with("</")
        || is_adjacent && rest.starts_with(['=', '#'])
}

/// The same for `< name`, which is usually a comparison, so it needs a `>` or a quoted attribute.
fn continues_spaced_tag(after_name: &str) -> bool {
    let rest = after_name.trim_start();
    let attribute_value = rest.trim_start_matches(is_name_char).strip_prefix('=');
    starts_with_tag_end(rest)
        || starts_with_name(rest)
            && attribute_value.is_some_and(|value| value.starts_with(['"', '\'']))
}

/// Whether `text` ends with an identifier or `::`, so that a `<` after it can start generics.
fn ends_with_path(text: &str) -> bool {
    let word = &text[text.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len()..];
    word.starts_with(|c: char| !c.is_numeric()) || text.ends_with("::")
}

/// Orders names by their lower-case form.
fn compare_names(left: &str, right: &str) -> Ordering {
    if left.is_ascii() && right.is_ascii() {
        let [left, right] = [left, right].map(|name| name.bytes().map(|b| b.to_ascii_lowercase()));
        return left.cmp(right);
    }
    to_lowercase_chars(left).cmp(to_lowercase_chars(right))
}

fn to_lowercase_chars(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_lowercase)
}

/// Whether the `<` at `offset` of the finished `text` starts a tag with one of `names`.
pub(super) fn is_tag_at(text: &str, offset: usize, names: TagNames) -> bool {
    Tag::parse(text, offset).is_some_and(|tag| names.iter().any(|name| tag.matches(name)))
}

/// The offset of each `<` in `value` that may start one of `names` once more text follows.
#[inline]
pub(crate) fn find_tag_candidates(value: &str, names: &[&str]) -> impl Iterator<Item = usize> {
    // The first letter excludes nearly every `<` in prose and code.
    let starts_other_name = move |next: &u8| {
        let differs = |first: &u8| first.is_ascii() && first | 0x20 != next | 0x20;
        next.is_ascii_graphic()
            && *next != b'/'
            && names.iter().all(|name| name.as_bytes().first().is_some_and(differs))
    };
    memchr::memchr_iter(b'<', value.as_bytes())
        .filter(move |offset| !value.as_bytes().get(offset + 1).is_some_and(starts_other_name))
        .filter(move |offset| shares_name_prefix(&value[offset + 1..], names))
}

#[inline(never)]
fn shares_name_prefix(after_bracket: &str, names: &[&str]) -> bool {
    let rest = TagStart::parse(after_bracket).rest;
    names.iter().any(|name| {
        let mut pairs = rest.chars().zip(name.chars());
        pairs.all(|(left, right)| {
            if left.is_ascii() && right.is_ascii() {
                left.eq_ignore_ascii_case(&right)
            } else {
                left.to_lowercase().eq(right.to_lowercase())
            }
        })
    })
}

/// Replaces with `&lt;` each `<` in `text` that starts a tag with one of `names`.
pub(crate) fn escape_tags(text: &mut String, names: &[String]) {
    // Sorted, so that a long list of names costs a binary search for each tag.
    let sorted_names = core::cell::LazyCell::new(|| {
        let mut sorted: Vec<&str> = names.iter().map(String::as_str).collect();
        sorted.sort_unstable_by(|left, right| compare_names(left, right));
        sorted
    });
    let is_listed = |tag: Tag<'_>| {
        tag.names.iter().any(|own| {
            let start = sorted_names.partition_point(|name| compare_names(name, own).is_lt());
            let rest = sorted_names[start..].iter();
            rest.take_while(|name| compare_names(name, own).is_eq()).any(|name| tag.matches(name))
        })
    };
    escape_matching_tags(text, &is_listed);
}

/// [`escape_tags`] for one name.
pub(crate) fn escape_tag(text: &mut String, name: &str) {
    escape_matching_tags(text, &|tag| tag.matches(name));
}

fn escape_matching_tags(text: &mut String, is_match: &dyn Fn(Tag<'_>) -> bool) {
    let mut escaped = String::new();
    let mut copied = 0;
    for offset in memchr::memchr_iter(b'<', text.as_bytes()) {
        if Tag::parse(text, offset).is_some_and(is_match) {
            escaped.extend([&text[copied..offset], "&lt;"]);
            copied = offset + 1;
        }
    }
    if copied > 0 {
        escaped.push_str(&text[copied..]);
        *text = escaped;
    }
}
