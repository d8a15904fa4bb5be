//! A prompt's template, tiers and identity.

use std::cell::OnceCell;
use std::ops::Range;

use anyhow::{Result, anyhow};
use prompt_runtime::Tier;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::details::Details;
use super::tokens::count_tokens;

/// The version of this tool, and of the library whose layout and report it contains.
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A struct, or one variant of an enum.
pub(crate) struct Prompt {
    /// The shortest end of `path` that identifies the prompt.
    pub(crate) name: String,
    /// The module path and `type_name`. If prompts share it, `#1`, `#2` and so on follow.
    pub(crate) path: String,
    /// The type's name, with the variant's if any.
    pub(crate) type_name: String,
    pub(crate) file: String,
    pub(crate) line: usize,
    pub(crate) template: String,
    /// The length of `PREFIX`.
    pub(super) prefix_len: usize,
    /// The length of the prefix and the session.
    pub(super) cached_len: usize,
    pub(super) library_version: String,
    /// `None` if the package's library encodes or lays out items differently from the tool's.
    pub(super) details: Option<Details>,
    pub(super) tokens: OnceCell<TierCounts>,
}

/// The number of tokens in each tier of a template.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct TierCounts {
    pub(crate) prefix: usize,
    pub(crate) session: usize,
    pub(crate) context: usize,
}

impl TierCounts {
    pub(crate) fn sum(self) -> usize {
        self.prefix + self.session + self.context
    }

    /// The share of the tokens that precede the last cache breakpoint, rounded down.
    pub(crate) fn compute_cached_percent(self) -> usize {
        ((self.prefix + self.session) * 100).checked_div(self.sum()).unwrap_or(0)
    }
}

impl Prompt {
    pub(crate) fn format_location(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }

    /// `FINGERPRINT`, in the form that `report()` prints.
    pub(crate) fn format_fingerprint(&self) -> String {
        format!("{:#018x}", xxh3_64(&self.template.as_bytes()[..self.prefix_len]))
    }

    /// The range of each tier in `template`, without the newlines that separate the tiers.
    pub(crate) fn get_tiers(&self) -> [(Tier, Range<usize>); 3] {
        let trim = |range: Range<usize>| {
            range.end - self.template[range.clone()].trim_start_matches('\n').len()..range.end
        };
        let prefix_len = self.get_shared_prefix_len().unwrap_or(self.prefix_len);
        [
            (Tier::Prefix, 0..prefix_len),
            (Tier::Session, trim(prefix_len..self.cached_len)),
            (Tier::Context, trim(self.cached_len..self.template.len())),
        ]
    }

    /// The offset of the first cache breakpoint, if `#[shared]` fields move it beyond `PREFIX`.
    pub(crate) fn get_shared_prefix_len(&self) -> Option<usize> {
        let len = self.details.as_ref()?.shared_prefix_len?.min(self.cached_len);
        Some(len).filter(|len| *len > self.prefix_len)
    }

    pub(crate) fn count_tokens(&self) -> TierCounts {
        *self.tokens.get_or_init(|| {
            let [prefix, session, context] =
                self.get_tiers().map(|(_, range)| count_tokens(&self.template[range]));
            TierCounts { prefix, session, context }
        })
    }

    /// The number of the template's line that contains `offset`. It starts at 1.
    pub(crate) fn find_line_number(&self, offset: usize) -> usize {
        memchr::memchr_iter(b'\n', &self.template.as_bytes()[..offset]).count() + 1
    }

    pub(crate) fn get_details(&self) -> Result<&Details> {
        self.details.as_ref().ok_or_else(|| create_version_error(&self.library_version))
    }
}

pub(super) fn create_version_error(library_version: &str) -> anyhow::Error {
    let help = if library_version == VERSION {
        "they are from different commits; install the tool from the library's source".to_owned()
    } else {
        format!("run `cargo install cargo-prompt@{library_version}`")
    };
    anyhow!("cargo-prompt {VERSION} cannot read prompt-runtime {library_version}\nhelp: {help}")
}
