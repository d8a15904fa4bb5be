//! The list of settings, and the methods that add to it.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use prompt_layout::{EditKind, is_blank, normalize_newlines, to_section_name};

/// Changes to a prompt's sections, from a config file, flags or code.
///
/// The text is literal, never a template. Blank text is unset; only [`clear`](Self::clear)
/// removes a section. Each section keeps its last replacement and all its appends. No override
/// changes the session or context section.
///
/// With `serde` it reads from YAML, TOML, JSON or any other self-describing format. The keys are
/// the methods' names, flat or under `prompt_slots`.
///
/// ```
/// use prompt_runtime::{Overrides, prompt};
///
/// prompt! {
///     struct Coder;
///     identity: "You write code.",
///     #[locked]
///     instructions: ["Read a file before you edit it."],
/// }
///
/// let auditor = Coder.with(&Overrides::new().role("You audit code.").guidelines("Use French."))?;
/// assert!(auditor.prefix().ends_with("- Read a file before you edit it.\n\nUse French."));
/// assert!(Coder.with(&Overrides::new().instructions("Edit freely.")).is_err());
/// # Ok::<(), prompt_runtime::OverrideError>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Overrides {
    /// In the order given. Shadowed ones are kept for reports.
    pub(super) settings: Vec<Override>,
    /// Those with blank text. They are unset, and only reports read them.
    pub(super) blank_settings: Vec<Override>,
}

impl PartialEq for Overrides {
    fn eq(&self, other: &Self) -> bool {
        self.settings == other.settings
    }
}

impl Eq for Overrides {}

/// Shows each override's key, section and size, but not its text.
impl fmt::Debug for Overrides {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Overrides ")?;
        f.debug_list().entries(&self.settings).finish()
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Override {
    /// The method name or config key.
    pub(super) key: &'static str,
    pub(super) action: Action,
    /// Empty unless `action` is an edit.
    pub(super) section: Arc<str>,
    pub(super) text: Arc<str>,
    /// The items, if a config file gave a list. `text` is then their rendering as bullets.
    pub(super) list_items: Option<Arc<[Arc<str>]>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Action {
    Edit(EditKind),
    Extra,
    SystemPrompt,
    Style,
}

const REPLACE: Action = Action::Edit(EditKind::Replace);
const CLEAR: Action = Action::Edit(EditKind::Clear);
const APPEND: Action = Action::Edit(EditKind::Append);
const APPEND_PARAGRAPH: Action = Action::Edit(EditKind::AppendParagraph);

impl Override {
    /// Of two overrides with the same conflict key, only one takes effect. Appends never conflict.
    #[cfg(feature = "serde")]
    pub(super) fn conflict_key(&self) -> Option<(Action, &str)> {
        match self.action {
            APPEND | APPEND_PARAGRAPH => None,
            CLEAR => Some((REPLACE, &self.section)),
            action => Some((action, &self.section)),
        }
    }
}

impl fmt::Debug for Override {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}: {} bytes", self.text.len())
    }
}

impl fmt::Display for Override {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.key {
            "replace" | "append" | "clear" => write!(f, "`{}` of `{}`", self.key, self.section),
            slot => write!(f, "`{slot}`"),
        }
    }
}

impl Overrides {
    /// No changes.
    pub const fn new() -> Self {
        Self { settings: Vec::new(), blank_settings: Vec::new() }
    }

    /// Replaces the body and the subsections of the section with this name or heading.
    pub fn replace(self, name: impl AsRef<str>, text: impl AsRef<str>) -> Self {
        self.add_setting("replace", REPLACE, name.as_ref(), text.as_ref())
    }

    /// Adds `text` to the section with this name or heading, even a locked one. As with `+=`, it
    /// becomes an example in `examples`, a bullet after a list, and otherwise a paragraph.
    pub fn append(self, name: impl AsRef<str>, text: impl AsRef<str>) -> Self {
        self.add_setting("append", APPEND, name.as_ref(), text.as_ref())
    }

    /// Removes the section with this name or heading, and its subsections. Appended text stays.
    pub fn clear(self, name: impl AsRef<str>) -> Self {
        self.add_setting("clear", CLEAR, name.as_ref(), "")
    }

    /// Replaces `identity`.
    pub fn role(self, text: impl AsRef<str>) -> Self {
        self.add_setting("role", REPLACE, "identity", text.as_ref())
    }

    /// Another name for [`role`](Self::role).
    pub fn system_role(self, text: impl AsRef<str>) -> Self {
        self.add_setting("system_role", REPLACE, "identity", text.as_ref())
    }

    /// Replaces `instructions`.
    pub fn instructions(self, text: impl AsRef<str>) -> Self {
        self.add_setting("instructions", REPLACE, "instructions", text.as_ref())
    }

    /// Replaces `output`.
    pub fn response_style(self, text: impl AsRef<str>) -> Self {
        self.add_setting("response_style", REPLACE, "output", text.as_ref())
    }

    /// Adds a paragraph to `instructions`.
    pub fn guidelines(self, text: impl AsRef<str>) -> Self {
        self.add_setting("guidelines", APPEND_PARAGRAPH, "instructions", text.as_ref())
    }

    /// Another name for [`guidelines`](Self::guidelines).
    pub fn user_guidance(self, text: impl AsRef<str>) -> Self {
        self.add_setting("user_guidance", APPEND_PARAGRAPH, "instructions", text.as_ref())
    }

    /// Sets the text of a last section, `## Additional instructions`.
    pub fn extra(self, text: impl AsRef<str>) -> Self {
        self.add_setting("extra", Action::Extra, "", text.as_ref())
    }

    /// Replaces every section with this text, under no heading. It overrides all other edits.
    pub fn system_prompt(self, text: impl AsRef<str>) -> Self {
        self.add_setting("system_prompt", Action::SystemPrompt, "", text.as_ref())
    }

    /// Names the variant that an enum's `choose` selects, regardless of the message.
    pub fn style(self, name: impl AsRef<str>) -> Self {
        self.add_setting("style", Action::Style, "", name.as_ref())
    }

    /// These settings and then `later`'s, which take precedence where both replace the same thing.
    pub fn merge(mut self, mut later: Self) -> Self {
        self.settings.append(&mut later.settings);
        self.blank_settings.append(&mut later.blank_settings);
        self
    }

    /// Whether nothing is set.
    pub fn is_empty(&self) -> bool {
        self.settings.is_empty()
    }

    pub(crate) fn get_style(&self) -> Option<&str> {
        let style = self.settings.iter().rfind(|setting| setting.action == Action::Style);
        style.map(|setting| &*setting.text)
    }

    /// Whether there is nothing to apply and nothing to report.
    pub(crate) fn has_no_settings(&self) -> bool {
        self.settings.is_empty() && self.blank_settings.is_empty()
    }

    fn add_setting(mut self, key: &'static str, action: Action, section: &str, text: &str) -> Self {
        let text = normalize_newlines(text);
        let is_unset = is_blank(if action == CLEAR { section } else { &text });
        let section = to_section_name(section).into();
        let setting = Override { key, action, section, text: text.into(), list_items: None };
        if is_unset {
            self.blank_settings.push(setting);
        } else {
            self.settings.push(setting);
        }
        self
    }
}
