//! Loads a string literal or a file as normalized text.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::{env, fs, io};

use litrs::StringLit;
use proc_macro2::Span;
use prompt_layout::{find_nearest, measure_front_matter, normalize_newlines};

use crate::diagnostics::Diagnostic;
use crate::limits;
use crate::source::SourceSpan;

/// The literal's text, dedented before escapes are processed, so indentation after `\n` is kept.
pub(crate) fn load_literal(literal: &StringLit<String>, span: Span) -> SourceSpan {
    let source = literal.raw_input();
    let dedented = match (source.find('"'), source.rfind('"')) {
        (Some(open), Some(close)) if source.contains('\n') => {
            let inside = unindent::unindent(&source[open + 1..close]);
            StringLit::parse([&source[..=open], &inside, &source[close..]].concat()).ok()
        }
        _ => None,
    };
    let text = dedented.as_ref().unwrap_or(literal).value();
    SourceSpan::new(normalize_newlines(text).into_owned(), None, span)
}

/// `name` is relative to the directory that contains the crate's Cargo.toml.
pub(crate) fn resolve_path(name: &str) -> PathBuf {
    Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join(name)
}

/// The files that a prompt has read.
#[derive(Default)]
pub(crate) struct Files {
    /// The absolute paths, which the compiler tracks for rebuilds.
    pub(crate) tracked_paths: BTreeSet<String>,
    /// The paths, as written, of the files whose front matter was removed.
    pub(crate) front_matter_paths: BTreeSet<String>,
}

impl Files {
    /// The file's text without its front matter, and its canonical path.
    pub(crate) fn read(
        &mut self,
        name: &str,
        span: Span,
    ) -> Result<(SourceSpan, PathBuf), Diagnostic> {
        let path = resolve_path(name);
        let to_load_error = |error: io::Error| describe_io_error(name, &path, span, &error);
        let metadata = fs::metadata(&path).map_err(to_load_error)?;
        if !metadata.is_file() {
            return Err(Diagnostic::new(
                span,
                format!("`{name}` is not a regular file"),
                "specify one text file",
            ));
        }
        if metadata.len() > limits::MAX_FILE_BYTES as u64 {
            let message = format!(
                "`{name}` exceeds the limit of {} MiB for one file",
                limits::MAX_FILE_BYTES >> 20
            );
            return Err(Diagnostic::new(
                span,
                message,
                "pass bulk text as a session or context field",
            ));
        }
        let bytes = fs::read(&path).map_err(to_load_error)?;
        let canonical_path = fs::canonicalize(&path).map_err(to_load_error)?;
        self.tracked_paths.insert(
            std::path::absolute(&path).map_err(to_load_error)?.to_string_lossy().into_owned(),
        );

        let Ok(text) = String::from_utf8(bytes) else {
            return Err(Diagnostic::new(
                span,
                format!("`{name}` is not UTF-8 text"),
                "save it as UTF-8",
            ));
        };
        if text.contains('\0') {
            let message = format!("`{name}` contains a NUL byte, as UTF-16 and binary files do");
            return Err(Diagnostic::new(span, message, "save it as UTF-8, with no NUL"));
        }
        if text.contains('\r') && !text.contains('\n') {
            let message = format!("`{name}` ends its lines with a lone carriage return");
            return Err(Diagnostic::new(span, message, "save it with LF or CRLF line endings"));
        }
        let source =
            SourceSpan::new(normalize_newlines(&text).into_owned(), Some(name.to_owned()), span);
        let front_matter_len = measure_front_matter(name, source.text());
        if front_matter_len > 0 {
            self.front_matter_paths.insert(name.to_owned());
        }
        Ok((source.split_at(front_matter_len).1, canonical_path))
    }
}

fn describe_io_error(name: &str, path: &Path, span: Span, error: &io::Error) -> Diagnostic {
    if error.kind() != io::ErrorKind::NotFound {
        return Diagnostic::new(
            span,
            format!("`{name}` cannot be read: {}", error.kind()),
            "check the path and its permissions",
        );
    }
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let siblings =
        path.parent().and_then(|directory| fs::read_dir(directory).ok()).into_iter().flatten();
    let mut names = BTreeSet::new();
    names.extend(siblings.filter_map(|entry| entry.ok()?.file_name().into_string().ok()));
    let nearest = find_nearest(&file_name, names.iter().map(String::as_str));
    let help = match nearest.filter(|nearest| **nearest != *file_name) {
        Some(nearest) => {
            format!("did you mean `{}`?", Path::new(name).with_file_name(nearest).display())
        }
        None if is_outside_crate(Path::new(name)) => {
            "the path is relative to the directory that contains the crate's Cargo.toml, and leaves \
             it; a package contains only its own directory, so move or symlink the file into the crate"
                .into()
        }
        None => "the path is relative to the directory that contains the crate's Cargo.toml".into(),
    };
    Diagnostic::new(span, format!("there is no file `{name}`"), help)
}

/// Whether `path`, resolved from the crate's directory, leaves that directory.
fn is_outside_crate(path: &Path) -> bool {
    let depth = path.components().try_fold(0_usize, |depth, component| match component {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    });
    depth.is_none()
}
