//! The XML tags that delimit a context, which a conversation escapes in untrusted text.

use alloc::vec::Vec;

/// The result of the macro's escaping analysis for a context template.
#[derive(Debug)]
pub struct ContextTags {
    /// The names of the elements that no other element encloses.
    pub names: &'static [&'static str],
    /// Whether there is such an element, and all text that depends on a field is inside one.
    pub is_enclosed: bool,
}

impl ContextTags {
    /// For a prompt with no context, which has no text to enclose.
    pub(crate) const NONE: Self = Self { names: &[], is_enclosed: true };
}

/// The sorted names of the outermost elements of `text`, which no template produced.
pub(crate) fn find_outermost_names(text: &str) -> Vec<&str> {
    let elements = prompt_layout::find_outermost_elements(text);
    let mut names: Vec<&str> = elements.into_iter().map(|(_, name)| name).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// Whether `text` has an element, and only headings outside its elements. Without a template, any
/// other text may be a value.
pub(crate) fn is_text_enclosed(text: &str) -> bool {
    let has_only_headings = |outside: &str| {
        let mut lines = outside.lines().filter(|line| !prompt_layout::is_blank(line));
        lines.all(|line| line.trim_start_matches('#').starts_with(' ') && line.starts_with('#'))
    };
    let mut end = 0;
    for (range, _) in prompt_layout::find_outermost_elements(text) {
        if !has_only_headings(text.get(end..range.start).unwrap_or_default()) {
            return false;
        }
        end = range.end;
    }
    end > 0 && has_only_headings(&text[end..])
}
