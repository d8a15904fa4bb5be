//! The syntaxes that a template can have, and the help that names them.

/// The syntax in which a tag was written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Syntax {
    Native,
    Jinja,
    Format,
}

impl Syntax {
    /// The source text of an interpolation of `expression`.
    pub(crate) fn format_interpolation(self, expression: &str) -> String {
        match self {
            Self::Native | Self::Jinja => format!("{{{{ {expression} }}}}"),
            Self::Format => format!("{{{expression}}}"),
        }
    }
}

/// The whitespace options of `jinja(..)`, which are Jinja's.
#[derive(Clone, Copy, Default)]
pub(crate) struct JinjaOptions {
    pub(crate) trim_blocks: bool,
    pub(crate) lstrip_blocks: bool,
}

pub(crate) const RAW_HELP: &str = "to keep it as text, put it in `{% raw %} .. {% endraw %}`, or the whole text in `verbatim(..)`";
pub(crate) const BRACE_HELP: &str = "to keep a brace as text, double it: `{{` or `}}`";
pub(crate) const JINJA_HELP: &str =
    "to compile a Jinja template unedited, wrap it in `jinja(..)`, with the cargo feature `jinja`";
pub(crate) const FORMAT_HELP: &str =
    "to compile a `format!` or `str.format` template unedited, wrap it in `format(..)`";
