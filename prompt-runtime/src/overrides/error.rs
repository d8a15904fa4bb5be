//! The errors for overrides that are invalid for a prompt.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use prompt_layout::{format_suggestion, normalize_name};

use super::builder::{Action, Override};
use crate::render::metadata::Style;

/// Overrides that are invalid for a prompt, or a name that is not one of an enum's styles.
///
/// ```
/// use prompt_runtime::{OverrideErrorKind, Overrides};
/// # prompt_runtime::prompt! { struct Clerk; identity: "You are a clerk.", instructions: ["Be brief."] }
///
/// let error = Clerk.with(&Overrides::new().replace("identiy", "You audit.")).unwrap_err();
/// assert_eq!(error.kind(), OverrideErrorKind::UnknownSection);
/// assert_eq!(error.to_string(), "Clerk has no section `identiy`; did you mean `identity`?");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OverrideError {
    kind: OverrideErrorKind,
    message: String,
}

/// The category of an [`OverrideError`].
///
/// ```
/// use prompt_runtime::{OverrideError, OverrideErrorKind};
///
/// fn is_forbidden(error: &OverrideError) -> bool {
///     error.kind() == OverrideErrorKind::Locked
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OverrideErrorKind {
    /// The prompt has no section with that name.
    UnknownSection,
    /// The prompt has no variant with that name.
    UnknownStyle,
    /// It would replace or clear a locked section or subsection.
    Locked,
    /// It would delete all of a document that has no headings, or only a title.
    WholeDocument,
}

impl OverrideError {
    /// The error's category.
    pub fn kind(&self) -> OverrideErrorKind {
        self.kind
    }

    pub(super) fn unknown_section<'a>(
        prompt_name: &str,
        name: &str,
        valid_names: impl Iterator<Item = &'a str>,
    ) -> Self {
        let help = match name {
            "session" | "context" => "overrides cannot change that section".into(),
            _ => format_suggestion(name, valid_names),
        };
        let message = format!("{prompt_name} has no section `{name}`; {help}");
        Self { kind: OverrideErrorKind::UnknownSection, message }
    }

    fn unknown_style(name: &str, styles: &[Style]) -> Self {
        let valid_names: Vec<&str> = styles.iter().map(|style| style.name).collect();
        let help = match valid_names[..] {
            [] => "this prompt has no variants, so remove `style`".into(),
            _ => format_suggestion(name, valid_names),
        };
        let message = format!("there is no style `{}`; {help}", name.trim());
        Self { kind: OverrideErrorKind::UnknownStyle, message }
    }

    pub(super) fn locked(prompt_name: &str, setting: &Override, section: &str) -> Self {
        let alternative = match (setting.action, section) {
            (Action::SystemPrompt, _) => "extra",
            (_, "instructions") => "guidelines",
            _ => "append",
        };
        let message = format!(
            "{setting} would remove `{section}`, which {prompt_name} has locked; \
             add to it with `{alternative}` instead"
        );
        Self { kind: OverrideErrorKind::Locked, message }
    }

    pub(super) fn whole_document(prompt_name: &str, setting: &Override, has_title: bool) -> Self {
        let qualifier = if has_title { " after its title" } else { "" };
        let message = format!(
            "{setting} would delete all of {prompt_name}, a document with no headings{qualifier}; \
             use `system_prompt` to replace it, or `extra` to add to it"
        );
        Self { kind: OverrideErrorKind::WholeDocument, message }
    }
}

/// The index of the variant called `name`, ignoring case, `_` and `-`.
pub fn find_style(styles: &[Style], name: &str) -> Result<usize, OverrideError> {
    let found = styles.iter().position(|style| normalize_name(style.name).eq(normalize_name(name)));
    found.ok_or_else(|| OverrideError::unknown_style(name, styles))
}

impl fmt::Display for OverrideError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl core::error::Error for OverrideError {}
