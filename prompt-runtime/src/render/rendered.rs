//! A finished prompt, in its three tiers.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use prompt_layout::is_blank;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::join::{get_context_separator, get_text_parts, join_parts};
use super::shared_text::SharedText;
use crate::escape::context_tags::ContextTags;
use crate::escape::edits::EditQueue;
use crate::template::truncation::Truncation;

/// A finished prompt: a prefix, a session and a suffix, any of which may be empty.
///
/// The prefix and the session are shared with the prompt that produced them, so neither rendering nor
/// cloning copies them. `Display` gives the whole text. `Debug` shows sizes and fingerprints only,
/// so a value never reaches a log by accident.
///
/// ```
/// use prompt_runtime::Rendered;
///
/// let rendered = Rendered::from_parts("You are a clerk.", "", "It is Monday.");
/// assert_eq!(rendered.suffix(), "It is Monday.");
/// assert_eq!(rendered.to_string(), "You are a clerk.\n\nIt is Monday.");
/// ```
#[derive(Clone, Default)]
pub struct Rendered {
    pub(crate) prefix: SharedText,
    pub(crate) session: SharedText,
    pub(crate) suffix: String,
    /// `None` for text that no template produced.
    pub(crate) template_fingerprint: Option<u64>,
    /// The outermost tags of the context's template; `None` for text that no template produced.
    pub(crate) context_tags: Option<&'static ContextTags>,
    pub(crate) truncations: Vec<Truncation>,
    /// The number of leading `truncations` that belong to the session.
    pub(crate) session_truncation_count: usize,
    pub(crate) edits: EditQueue,
}

impl Rendered {
    /// Creates a `Rendered` from existing text, which is not escaped or trimmed.
    pub fn from_parts(
        prefix: impl Into<String>,
        session: impl Into<String>,
        suffix: impl Into<String>,
    ) -> Self {
        let prefix = SharedText::prefix(Cow::Owned(prefix.into()));
        let session = SharedText::session(Cow::Owned(session.into()), &prefix);
        Self { prefix, session, suffix: suffix.into(), ..Self::default() }
    }

    /// The text that is fixed for the build, and the text after it that uses only `#[shared]` fields.
    #[inline]
    pub fn prefix(&self) -> &str {
        self.prefix.as_str()
    }

    /// The text that is fixed for one conversation.
    #[inline]
    pub fn session(&self) -> &str {
        self.session.as_str()
    }

    /// The text of this request only: the rendered context.
    #[inline]
    pub fn suffix(&self) -> &str {
        &self.suffix
    }

    /// XXH3-64 of [`prefix`](Self::prefix), with seed 0.
    #[inline]
    pub fn prefix_fingerprint(&self) -> u64 {
        self.prefix.fingerprint()
    }

    /// The version of the prompt's template text in all tiers, independent of values. For text that no
    /// template produced, it is the prefix's fingerprint.
    #[inline]
    pub fn template_fingerprint(&self) -> u64 {
        self.template_fingerprint.unwrap_or_else(|| self.prefix.fingerprint())
    }

    /// Covers the whole text: the prefix's fingerprint seeds XXH3-64 of the session, and that seeds
    /// XXH3-64 of the suffix. An empty tier is skipped. Only the suffix is hashed by this call.
    #[inline]
    pub fn fingerprint(&self) -> u64 {
        let last_cached = if self.session().is_empty() { &self.prefix } else { &self.session };
        match self.suffix.as_bytes() {
            [] => last_cached.fingerprint(),
            suffix => xxh3_64_with_seed(suffix, last_cached.fingerprint()),
        }
    }

    /// The tiers that are not blank. With `serde`, the list serialises as Anthropic's `system` array.
    pub fn system_blocks(&self) -> Vec<SystemBlock<'_>> {
        self.iter_blocks().collect()
    }

    /// What `truncate` and `fit` removed from the session and the suffix.
    #[inline]
    pub fn truncations(&self) -> &[Truncation] {
        &self.truncations
    }

    pub(crate) fn get_context_truncations(&self) -> &[Truncation] {
        &self.truncations[self.session_truncation_count..]
    }

    /// The whole text, as `Display` gives it, in one allocation of the right size.
    #[expect(clippy::inherent_to_string_shadow_display, reason = "`Display` cannot presize")]
    pub fn to_string(&self) -> String {
        join_parts(get_text_parts(&self.prefix, &self.session, &self.suffix), 0)
    }

    #[inline]
    fn iter_blocks(&self) -> impl Iterator<Item = SystemBlock<'_>> {
        [
            (Tier::Prefix, self.prefix()),
            (Tier::Session, self.session()),
            (Tier::Context, self.suffix()),
        ]
        .into_iter()
        .filter(|(_, text)| !is_blank(text))
        .map(|(tier, text)| SystemBlock { tier, text })
    }

    /// The names of the context's outermost XML tags.
    pub(crate) fn context_tags(&self) -> Vec<&str> {
        match self.context_tags {
            Some(tags) => tags.names.to_vec(),
            None => crate::escape::context_tags::find_outermost_names(&self.suffix),
        }
    }

    /// Whether every value of the context is inside one of its outermost XML tags.
    pub(crate) fn is_context_enclosed(&self) -> bool {
        match self.context_tags {
            Some(tags) => tags.is_enclosed,
            None => crate::escape::context_tags::is_text_enclosed(&self.suffix),
        }
    }
}

impl PartialEq for Rendered {
    fn eq(&self, other: &Self) -> bool {
        self.prefix == other.prefix
            && self.session == other.session
            && self.suffix == other.suffix
            && get_context_separator(&self.prefix, &self.session)
                == get_context_separator(&other.prefix, &other.session)
            && self.template_fingerprint() == other.template_fingerprint()
            && self.truncations == other.truncations
    }
}

impl Eq for Rendered {}

impl fmt::Display for Rendered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = get_text_parts(&self.prefix, &self.session, &self.suffix);
        parts.into_iter().try_for_each(|part| f.write_str(part))
    }
}

impl fmt::Debug for Rendered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rendered")
            .field("prefix_bytes", &self.prefix().len())
            .field("session_bytes", &self.session().len())
            .field("suffix_bytes", &self.suffix.len())
            .field("prefix_fingerprint", &format_args!("{:#018x}", self.prefix_fingerprint()))
            .field("template_fingerprint", &format_args!("{:#018x}", self.template_fingerprint()))
            .field("truncations", &self.truncations.len())
            .finish()
    }
}

impl From<String> for Rendered {
    fn from(prefix: String) -> Self {
        Self::from_parts(prefix, "", "")
    }
}

impl From<&str> for Rendered {
    fn from(prefix: &str) -> Self {
        Self::from_parts(prefix, "", "")
    }
}

impl From<&String> for Rendered {
    fn from(prefix: &String) -> Self {
        prefix.as_str().into()
    }
}

impl From<&Rendered> for Rendered {
    fn from(rendered: &Rendered) -> Self {
        rendered.clone()
    }
}

/// How long a part of a prompt stays unchanged.
///
/// ```
/// use prompt_runtime::{Rendered, Tier};
///
/// assert_eq!(Rendered::from("You are a clerk.").system_blocks()[0].tier, Tier::Prefix);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tier {
    /// Fixed for the build.
    Prefix,
    /// Fixed for one conversation.
    Session,
    /// Fixed for one request.
    Context,
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Prefix => "prefix",
            Self::Session => "session",
            Self::Context => "context",
        })
    }
}

/// One tier of a [`Rendered`] that is not blank.
///
/// With `serde` it serialises as an Anthropic text block, with a cache breakpoint unless it is the context.
///
/// ```
/// use prompt_runtime::Rendered;
///
/// let rendered = Rendered::from_parts("You are a clerk.", "", "It is Monday.");
/// let cached: Vec<bool> = rendered.system_blocks().iter().map(|block| block.is_cached()).collect();
/// assert_eq!(cached, [true, false]);
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct SystemBlock<'a> {
    /// Which tier this is.
    pub tier: Tier,
    /// The tier's text.
    pub text: &'a str,
}

impl SystemBlock<'_> {
    /// Whether a request should put a cache breakpoint on this block.
    pub fn is_cached(&self) -> bool {
        self.tier != Tier::Context
    }
}

/// Shows the size and not the text, which may contain values.
impl fmt::Debug for SystemBlock<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SystemBlock")
            .field("tier", &self.tier)
            .field("bytes", &self.text.len())
            .finish()
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for SystemBlock<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        #[serde(tag = "type", rename = "ephemeral")]
        struct CacheControl {}

        #[derive(serde::Serialize)]
        #[serde(tag = "type", rename = "text")]
        struct SerializedSystemBlock<'a> {
            text: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            cache_control: Option<CacheControl>,
        }

        SerializedSystemBlock {
            text: self.text,
            cache_control: self.is_cached().then_some(CacheControl {}),
        }
        .serialize(serializer)
    }
}
