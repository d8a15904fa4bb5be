//! Writes shadow files: the lines of a template that contain tags, as valid Rust tokens.
//!
//! Each tag becomes one brace group. Other text is kept as it is if it lexes, and commented out
//! otherwise.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use xxhash_rust::xxh3::xxh3_64;

use crate::source::{SourceSpan, escape_invisible};

/// The maximum number of bytes of static text that is shown on each side of a tag.
const MAX_CONTEXT_LEN: usize = 80;

pub(super) fn format_macro_name(hash: u64) -> String {
    format!("__prompt_source_{hash:016x}")
}

/// Writes the shadow file of `tags`, which are sorted and have one source. Returns its hash and path.
pub(super) fn write_shadow_file(tags: &[&SourceSpan]) -> Option<(u64, String)> {
    // rust-analyzer cannot load a module that appears during expansion.
    if !proc_macro::is_available() || is_rust_analyzer() {
        return None;
    }
    let (file_name, line_numbers) = find_lines(tags)?;
    let content = format_shadow(tags, &line_numbers);
    let hash = xxh3_64(format!("{file_name}\n{content}").as_bytes());
    let mut path = PathBuf::from(option_env!("OUT_DIR")?).join(format!("{hash:016x}"));
    path.extend(Path::new(&file_name).components().filter(|c| matches!(c, Component::Normal(_))));
    if !path.exists() {
        write_atomically(&path, &format!("__!{{[{content}\n]${}}}", format_macro_name(hash)))
            .ok()?;
    }
    Some((hash, path.into_os_string().into_string().ok()?))
}

fn is_rust_analyzer() -> bool {
    std::env::var_os("RUST_ANALYZER_INTERNALS_DO_NOT_USE").is_some()
}

/// The name of the file that contains `tags`, and the line number of each.
fn find_lines(tags: &[&SourceSpan]) -> Option<(String, Vec<usize>)> {
    let first = tags.first()?;
    if let Some(file) = first.file() {
        return Some((file.to_owned(), tags.iter().map(|tag| tag.line_number()).collect()));
    }
    // Escapes and dedenting change a literal's lines, but not the order of its braces.
    let literal = first.span().unwrap();
    let source = literal.source_text()?.replace("\\u{", "");
    let mut brace_lines = Vec::new();
    for (index, line) in source.split('\n').enumerate() {
        brace_lines.extend(line.matches('{').map(|_| literal.line() + index));
    }
    let mut line_numbers = Vec::new();
    let mut brace_count = 0;
    let mut counted_len = 0;
    for tag in tags {
        let before = tag.split_source().0;
        brace_count += before[counted_len..].matches('{').count();
        counted_len = before.len();
        line_numbers.push(*brace_lines.get(brace_count)?);
    }
    Some((literal.file(), line_numbers))
}

fn format_shadow(tags: &[&SourceSpan], line_numbers: &[usize]) -> String {
    let mut shadow = String::new();
    let mut line_number = 1;
    let mut written_len = 0;
    for (index, tag) in tags.iter().enumerate() {
        let (before, after) = tag.split_source();
        shadow.push_str(&"\n".repeat(line_numbers[index].saturating_sub(line_number)));
        line_number = line_number.max(line_numbers[index]) + tag.text().matches('\n').count();

        let before = before[written_len..].rsplit('\n').next().unwrap_or_default();
        let start = before.floor_char_boundary(before.len().saturating_sub(MAX_CONTEXT_LEN));
        push_text(&mut shadow, &before[start..]);
        push_tag(&mut shadow, tag.text());
        written_len = tag.range.end;

        // The text up to the next tag on the same line is written with that tag.
        if line_numbers.get(index + 1).is_none_or(|next| *next > line_number) {
            let after = &after[..after.floor_char_boundary(MAX_CONTEXT_LEN)];
            push_text(&mut shadow, after.split('\n').next().unwrap_or_default());
        }
    }
    shadow
}

fn push_text(shadow: &mut String, text: &str) {
    if is_plain_tokens(text) { shadow.push_str(text) } else { push_comment(shadow, text) }
}

fn push_tag(shadow: &mut String, tag: &str) {
    let content = tag.strip_circumfix('{', '}').unwrap_or(tag);
    shadow.push('{');
    if is_lexable(content) {
        shadow.push_str(content)
    } else {
        push_comment(shadow, content)
    }
    shadow.push('}');
}

fn push_comment(shadow: &mut String, text: &str) {
    let lines: Vec<String> = text.split('\n').map(escape_invisible).collect();
    let text = lines.join("\n").replace("/*", "/ *").replace("*/", "* /");
    // The spaces prevent a doc comment, and a delimiter that `text` completes.
    shadow.extend(["/* ", &text, " */"]);
}

/// Whether `text` has only words, integers and punctuation, which every edition lexes.
fn is_plain_tokens(text: &str) -> bool {
    let is_word_char = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let is_plain_word = |word: &str| {
        !word.starts_with(|c: char| c.is_ascii_digit()) || word.bytes().all(|b| b.is_ascii_digit())
    };
    text.chars().all(|c| is_word_char(c) || " \t\n.,:;!?-=<>+|&%@~^*/".contains(c))
        && text.split(|c| !is_word_char(c)).all(is_plain_word)
        && !text.contains("//")
        && !text.contains("/*")
}

/// Whether `code` has only plain tokens, balanced brackets and ASCII strings with no escapes.
fn is_lexable(code: &str) -> bool {
    let parts: Vec<&str> = code.split('"').collect();
    let mut closers = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        if index % 2 == 1 {
            let has_prefix = parts[index - 1].ends_with(|c: char| c.is_alphanumeric() || c == '_');
            if has_prefix || part.contains(['\\', '\r']) || !part.is_ascii() {
                return false;
            }
            continue;
        }
        if !part.split(['(', '[', '{', ')', ']', '}']).all(is_plain_tokens) {
            return false;
        }
        for c in part.chars() {
            match c {
                '(' => closers.push(')'),
                '[' => closers.push(']'),
                '{' => closers.push('}'),
                ')' | ']' | '}' if closers.pop() != Some(c) => return false,
                _ => {}
            }
        }
    }
    parts.len() % 2 == 1 && closers.is_empty()
}

/// A parallel build that writes the same path writes the same bytes, and never reads a partial file.
fn write_atomically(path: &Path, content: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let temporary_path = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let mut file = File::create(&temporary_path)?;
    file.write_all(content.as_bytes())?;
    // Cargo rebuilds a crate if one of its files is newer than the start of its last build.
    file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000))?;
    drop(file);
    fs::rename(temporary_path, path)
}
