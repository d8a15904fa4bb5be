//! Recognizes YAML and TOML front matter.
//!
//! A parser for either format would slow every user's build. The values are never needed, so this
//! checks only the syntax that distinguishes a mapping from prose between two thematic breaks.

use alloc::collections::BTreeSet;

use super::line::SPACE_OR_TAB;
use crate::whitespace::is_blank;

const DATA_EXTENSIONS: [&str; 11] =
    ["yaml", "yml", "toml", "json", "jsonl", "ndjson", "csv", "tsv", "xml", "diff", "patch"];

/// Extensions that follow the one that names the format, as in `deployment.yaml.j2`.
const TEMPLATE_EXTENSIONS: [&str; 9] =
    ["j2", "jinja", "jinja2", "hbs", "tera", "tmpl", "tpl", "template", "example"];

/// The length in bytes of the front matter that starts `text`, or 0. `text` has LF newlines.
pub fn measure_front_matter(file_name: &str, text: &str) -> usize {
    if is_data_file(file_name) {
        return 0;
    }
    let (opening_line, rest) = split_line(skip_blank_lines(text));
    let body = match opening_line.trim_end() {
        "---" => strip_yaml(rest),
        "+++" => strip_toml(rest),
        _ => None,
    };
    body.map_or(0, |body| text.len() - body.len())
}

fn is_data_file(file_name: &str) -> bool {
    let is_among = |extension: &str, list: &[&str]| {
        list.iter().any(|listed| listed.eq_ignore_ascii_case(extension))
    };
    let Some((_, extensions)) = file_name.split_once('.') else { return false };
    let format =
        extensions.rsplit('.').find(|extension| !is_among(extension, &TEMPLATE_EXTENSIONS));
    format.is_some_and(|extension| is_among(extension, &DATA_EXTENSIONS))
}

/// The text after the closing delimiter, if `text` starts with a YAML mapping.
fn strip_yaml(text: &str) -> Option<&str> {
    const TERMINATORS: [&str; 2] = ["---", "..."];
    let (block, body) = split_at_delimiter(text, &TERMINATORS)?;
    // Markdown authors put blank lines around a thematic break.
    if is_blank(split_line(block).0) && block.lines().next_back().is_some_and(is_blank) {
        return None;
    }
    let keys = parse_yaml_keys(block)?;
    // A second mapping with one of the same keys makes the file a stream of YAML documents.
    let next_document = body.strip_prefix("---\n").unwrap_or(body);
    let next_block =
        split_at_delimiter(next_document, &TERMINATORS).map_or(next_document, |(block, _)| block);
    let is_stream = parse_yaml_keys(next_block).is_some_and(|next| !next.is_disjoint(&keys));
    if is_stream { None } else { Some(body) }
}

/// What may follow a top-level key's line.
#[derive(Clone, Copy, PartialEq)]
enum Continuation {
    None,
    /// Indented lines of the same unquoted scalar.
    PlainScalar,
    /// Any indented lines.
    BlockScalar,
    /// Any indented lines, or an unindented sequence.
    Collection,
}

/// The top-level keys, if `block` is a YAML mapping whose first key is one word or is quoted.
fn parse_yaml_keys(block: &str) -> Option<BTreeSet<&str>> {
    let mut keys = BTreeSet::new();
    let mut continuation = Continuation::None;
    let mut has_invalid_scalar = false;
    let mut rest = block;
    while !rest.is_empty() {
        let (line, next_lines) = split_line(rest);
        if is_comment_or_blank(line) {
            rest = next_lines;
        } else if line.starts_with(SPACE_OR_TAB) {
            match continuation {
                Continuation::None => return None,
                Continuation::PlainScalar => has_invalid_scalar |= find_key_end(line).is_some(),
                Continuation::BlockScalar | Continuation::Collection => {}
            }
            rest = next_lines;
        } else if continuation == Continuation::Collection && is_sequence_entry(line) {
            rest = next_lines;
        } else if keys.is_empty() && line.starts_with('{') {
            keys.insert(parse_yaml_key(split_line(rest[1..].trim_start()).0, true)?.0);
            rest = skip_line_end(skip_delimited(rest)?)?;
        } else {
            let (key, value) = parse_yaml_key(line, keys.is_empty())?;
            if !keys.insert(key) {
                return None;
            }
            let value_start = &rest[line.len() - value.len()..];
            rest = next_lines;
            continuation = match value.bytes().next() {
                None | Some(b'#' | b'&' | b'!') => Continuation::Collection,
                Some(b'|' | b'>') if is_block_scalar_header(value) => Continuation::BlockScalar,
                Some(b'"' | b'\'' | b'[' | b'{') => {
                    match skip_line_end(skip_delimited(value_start)?) {
                        Some(after_value) => rest = after_value,
                        None if line_contains_value(value) => has_invalid_scalar = true,
                        None => return None,
                    }
                    Continuation::None
                }
                Some(_) => {
                    has_invalid_scalar |= !is_plain_scalar(value);
                    Continuation::PlainScalar
                }
            };
        }
    }
    // Agent and rule files often omit required quotes, as in `globs: *.rs`, and their tools accept
    // that. Prose does not have several lower-case keys.
    let is_metadata = keys.len() > 1 && keys.iter().all(|key| key.starts_with(char::is_lowercase));
    let is_mapping = !keys.is_empty() && (is_metadata || !has_invalid_scalar);
    is_mapping.then_some(keys)
}

/// The key of a `key: value` line, and its value without leading whitespace.
fn parse_yaml_key(line: &str, is_first_key: bool) -> Option<(&str, &str)> {
    if line.starts_with(['"', '\'']) {
        let after_key = skip_delimited(line)?;
        let value = after_key.trim_start().strip_prefix(':')?;
        return Some((&line[1..line.len() - after_key.len() - 1], value.trim_start()));
    }
    let key_end = find_key_end(line)?;
    let key = line[..key_end].trim_end();
    let is_valid = if is_first_key {
        key.chars().all(|c| c.is_alphanumeric() || "_-.$/:".contains(c))
    } else {
        is_plain_scalar(key) && !key.starts_with(['[', '{'])
    };
    (is_valid && !key.is_empty()).then(|| (key, line[key_end + 1..].trim_start()))
}

/// The offset of the first `:` that precedes whitespace or the end, and is not in a comment.
fn find_key_end(line: &str) -> Option<usize> {
    let code = line.split_once(" #").map_or(line, |(code, _)| code);
    let mut colons = code.match_indices(':').map(|(offset, _)| offset);
    colons.find(|offset| code[offset + 1..].chars().next().is_none_or(char::is_whitespace))
}

fn is_plain_scalar(text: &str) -> bool {
    !text.starts_with(['*', '@', '`', '%', '|', '>', ',', ']', '}'])
        && !is_sequence_entry(text)
        && find_key_end(text).is_none()
}

fn is_sequence_entry(text: &str) -> bool {
    text.strip_prefix('-').is_some_and(|rest| rest.is_empty() || rest.starts_with(SPACE_OR_TAB))
}

fn is_block_scalar_header(value: &str) -> bool {
    is_comment_or_blank(value[1..].trim_start_matches(|c| matches!(c, '+' | '-' | '1'..='9')))
}

/// Whether the string or collection that starts `value` ends on the same line.
fn line_contains_value(value: &str) -> bool {
    skip_delimited(value).is_some()
}

/// The text after the closing delimiter, if `text` starts with a TOML table.
fn strip_toml(text: &str) -> Option<&str> {
    let mut has_key = false;
    let mut rest = text;
    while !rest.is_empty() {
        let (line, next_lines) = split_line(rest);
        let content = line.trim_start();
        if line.trim_end() == "+++" {
            return has_key.then_some(next_lines);
        } else if is_comment_or_blank(line) {
            rest = next_lines;
        } else if content.starts_with('[') {
            skip_line_end(skip_delimited(content)?)?;
            rest = next_lines;
        } else {
            let value = strip_toml_key(content)?;
            rest = skip_line_end(skip_toml_value(&rest[line.len() - value.len()..])?)?;
            has_key = true;
        }
    }
    None
}

/// The value of a `key = value` line.
fn strip_toml_key(line: &str) -> Option<&str> {
    let mut rest = line;
    loop {
        let after_key = if rest.starts_with(['"', '\'']) {
            skip_delimited(rest)?
        } else {
            rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '-')
        };
        if after_key.len() == rest.len() {
            return None;
        }
        match after_key.trim_start().split_at_checked(1)? {
            (".", next_key) => rest = next_key.trim_start(),
            ("=", value) => return Some(value.trim_start()),
            _ => return None,
        }
    }
}

fn skip_toml_value(text: &str) -> Option<&str> {
    if text.starts_with(['"', '\'', '[', '{']) {
        return skip_delimited(text);
    }
    let is_number_char = |c: char| c.is_ascii_hexdigit() || "+-_.: xoTZtz".contains(c);
    let unsigned = text.trim_start_matches(['+', '-']);
    if unsigned.starts_with(|c: char| c.is_ascii_digit()) {
        return Some(unsigned.trim_start_matches(is_number_char));
    }
    ["true", "false", "inf", "nan"].into_iter().find_map(|keyword| unsigned.strip_prefix(keyword))
}

/// The text after the quoted string or bracketed collection that starts `text`.
fn skip_delimited(text: &str) -> Option<&str> {
    let mut depth = 0_usize;
    // An apostrophe inside an unquoted YAML scalar opens no string.
    let mut is_value_start = true;
    let mut rest = text;
    loop {
        let first = rest.chars().next()?;
        rest = match first {
            '"' | '\'' if is_value_start => skip_string(rest)?,
            ' ' | '\t' | '\n' if rest[1..].starts_with('#') => &rest[1 + rest[1..].find('\n')?..],
            _ => &rest[first.len_utf8()..],
        };
        match first {
            '[' | '{' => depth += 1,
            ']' | '}' => depth = depth.checked_sub(1)?,
            _ => {}
        }
        if depth == 0 {
            return Some(rest);
        }
        if !first.is_whitespace() {
            is_value_start = matches!(first, '[' | '{' | ',' | ':' | '=');
        }
    }
}

/// The text after the YAML or TOML string that starts `text`.
fn skip_string(text: &str) -> Option<&str> {
    let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| text.starts_with(quote))?;
    let mut rest = &text[quote.len()..];
    loop {
        if quote == "'" && rest.starts_with("''") {
            rest = &rest[2..];
        } else if let Some(after_string) = rest.strip_prefix(quote) {
            // Quotes directly before a triple quote are content.
            return Some(after_string.trim_start_matches(&quote[..1]));
        } else {
            let mut chars = rest.chars();
            if chars.next()? == '\\' && quote.starts_with('"') {
                chars.next();
            }
            rest = chars.as_str();
        }
    }
}

/// The following lines, if only whitespace or a comment remains on the current one.
fn skip_line_end(text: &str) -> Option<&str> {
    let (remainder, next_lines) = split_line(text);
    is_comment_or_blank(remainder).then_some(next_lines)
}

fn is_comment_or_blank(line: &str) -> bool {
    line.trim_start().chars().next().is_none_or(|first| first == '#')
}

/// The text before and after the first line that is one of `delimiters`.
fn split_at_delimiter<'a>(text: &'a str, delimiters: &[&str]) -> Option<(&'a str, &'a str)> {
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        if delimiters.contains(&line.trim_end()) {
            return Some((&text[..offset], &text[offset + line.len()..]));
        }
        offset += line.len();
    }
    None
}

fn skip_blank_lines(text: &str) -> &str {
    let blank_lines = text.split_inclusive('\n').take_while(|line| is_blank(line));
    &text[blank_lines.map(str::len).sum()..]
}

fn split_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}
