//! Counts what a prompt's templates read, against the limits that every front end shares.

use std::path::PathBuf;

use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::limits::{self, MAX_INCLUDE_DEPTH, MAX_INCLUDES, MAX_TAGS, MAX_TEXT_BYTES};
use crate::load::Files;
use crate::source::SourceSpan;

/// The totals for one call of `prompt!`. Only the first limit that they exceed is reported.
#[derive(Default)]
pub(crate) struct ResourceUsage {
    pub(crate) files: Files,
    text_len: usize,
    include_count: usize,
    tag_count: usize,
}

impl ResourceUsage {
    pub(crate) fn exceeds_text_limit(&self) -> bool {
        self.text_len > MAX_TEXT_BYTES
    }

    /// Counts `text`, and returns whether it is within the limit.
    pub(crate) fn add_text(&mut self, text: &SourceSpan, diagnostics: &mut Diagnostics) -> bool {
        let was_exceeded = self.exceeds_text_limit();
        self.text_len += text.range.len();
        if self.exceeds_text_limit() && !was_exceeded {
            diagnostics.push(limits::create_text_limit_error(text.span()));
        }
        !self.exceeds_text_limit()
    }

    /// Counts the tag that starts with `opener`, and returns whether parsing can continue.
    pub(super) fn add_tag(&mut self, opener: &SourceSpan, diagnostics: &mut Diagnostics) -> bool {
        if self.include_count > MAX_INCLUDES || self.exceeds_text_limit() {
            return false;
        }
        self.tag_count += 1;
        if self.tag_count == MAX_TAGS + 1 {
            let message = format!(
                "this prompt exceeds the limit of {MAX_TAGS} interpolations and block tags"
            );
            diagnostics.error(opener, message, "use a `{% for %}` loop, or split the prompt");
        }
        self.tag_count <= MAX_TAGS
    }
}

/// The files that are being parsed, outermost first.
pub(super) struct IncludeStack {
    /// Each file's canonical path, and its name as written.
    files: Vec<(PathBuf, String)>,
    depth: usize,
}

impl IncludeStack {
    /// `path` is the canonical path of `root`, if that is a file.
    pub(super) fn new(root: &SourceSpan, path: Option<PathBuf>) -> Self {
        let files = path.map(|path| (path, root.file().unwrap_or_default().to_owned()));
        Self { files: Vec::from_iter(files), depth: 0 }
    }

    /// Reads the file `name`, which `argument` includes, and makes it the innermost file.
    pub(super) fn push(
        &mut self,
        name: String,
        argument: &SourceSpan,
        usage: &mut ResourceUsage,
    ) -> Result<SourceSpan, Diagnostic> {
        usage.include_count += 1;
        if usage.include_count > MAX_INCLUDES {
            let message = format!("this prompt exceeds the limit of {MAX_INCLUDES} includes");
            let help = "merge some of the files, or use a `{% for %}` loop";
            return Err(Diagnostic::new(argument, message, help));
        }
        let read = usage.files.read(&name, argument.span());
        let (text, path) = read.map_err(|error| error.with_location(argument))?;
        if let Some(first) = self.files.iter().position(|(open, _)| *open == path) {
            let cycle = Vec::from_iter(self.files[first..].iter().map(|(_, name)| name.as_str()));
            let message = format!("`{name}` includes itself: {} -> {name}", cycle.join(" -> "));
            return Err(Diagnostic::new(argument, message, "remove one of these includes"));
        }
        if self.depth == MAX_INCLUDE_DEPTH {
            let message = format!("this include exceeds the nesting limit of {MAX_INCLUDE_DEPTH}");
            return Err(Diagnostic::new(argument, message, "include all the parts from one file"));
        }
        self.files.push((path, name));
        self.depth += 1;
        Ok(text)
    }

    pub(super) fn pop(&mut self) {
        self.files.pop();
        self.depth -= 1;
    }
}
