//! Keeps users' text from acting as a terminal's control codes or as Markdown.

use prompt_layout::measure_longest_run;

/// Whether a terminal would interpret `c`, hide it, or show it as an ordinary space.
pub(super) fn is_unprintable(c: char) -> bool {
    if c.is_ascii() {
        return c.is_control() && c != '\n' && c != '\t';
    }
    // After another character, `escape_debug` keeps a combining mark.
    String::from_iter(['a', c]).escape_debug().nth(1) != Some(c)
}

/// Replaces each unprintable character by its Rust escape, such as `\u{1b}`.
pub(super) fn escape_unprintable(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) {
            escaped.extend(c.escape_unicode());
        } else {
            escaped.push(c);
        }
    }
    escaped
}

pub(super) fn escape_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Escapes `text` for a Markdown paragraph or table cell.
pub(super) fn escape_markdown(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in escape_unprintable(text).replace('\n', " ").chars() {
        if r"\`*_[]<>|&~$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// A Markdown code block whose fence is longer than any in `text`.
pub(super) fn format_code_block(text: &str) -> String {
    let fence =
        "`".repeat(measure_longest_run(memchr::memchr_iter(b'`', text.as_bytes())).max(2) + 1);
    format!("{fence}text\n{}\n{fence}\n", escape_unprintable(text))
}
