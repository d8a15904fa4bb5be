//! Text that outlives a request, so it is hashed once, escaped once and never copied.

use alloc::borrow::Cow;
use alloc::sync::Arc;
use core::ops::Deref;

use super::fingerprint::LazyFingerprint;

/// A prefix or a session, with its cached fingerprint and JSON form.
#[derive(Debug)]
pub(crate) struct CachedText {
    text: Cow<'static, str>,
    /// Covers this tier and the tiers before it.
    fingerprint: LazyFingerprint,
    /// The fingerprint of the previous tier, or 0.
    seed: u64,
    /// The whitespace before a document's context tail, in place of one blank line.
    pub(crate) context_separator: Option<Cow<'static, str>>,
    #[cfg(feature = "request")]
    json: std::sync::OnceLock<alloc::boxed::Box<[u8]>>,
}

impl CachedText {
    /// A static prefix. `fingerprint` is 0 if it is not known.
    pub(crate) const fn new(text: &'static str, fingerprint: u64) -> Self {
        Self::from_cow(Cow::Borrowed(text), fingerprint, 0)
    }

    const fn from_cow(text: Cow<'static, str>, fingerprint: u64, seed: u64) -> Self {
        Self {
            text,
            fingerprint: LazyFingerprint::new(fingerprint),
            seed,
            context_separator: None,
            #[cfg(feature = "request")]
            json: std::sync::OnceLock::new(),
        }
    }

    /// Text whose fingerprint is computed with `seed`.
    pub(crate) fn with_seed(text: Cow<'static, str>, seed: u64) -> Self {
        Self::from_cow(text, 0, seed)
    }

    #[inline]
    pub(crate) fn fingerprint(&self) -> u64 {
        self.fingerprint.get(&self.text, self.seed)
    }

    pub(crate) const fn set_context_separator(&mut self, separator: Cow<'static, str>) {
        // The previous value is `None`, and a `const fn` cannot drop it.
        core::mem::forget(self.context_separator.replace(separator));
    }

    #[inline]
    pub(crate) fn as_str(&self) -> &str {
        &self.text
    }

    /// The text's JSON form. `escape` runs on the first call only.
    #[cfg(feature = "request")]
    pub(crate) fn json(&self, escape: impl FnOnce(&str) -> alloc::vec::Vec<u8>) -> &[u8] {
        self.json.get_or_init(|| escape(&self.text).into_boxed_slice())
    }
}

/// A handle to [`CachedText`] text that is cheap to clone.
#[derive(Clone, Debug)]
pub(crate) enum SharedText {
    Static(&'static CachedText),
    Heap(Arc<CachedText>),
}

static EMPTY: CachedText = CachedText::new("", xxhash_rust::const_xxh3::xxh3_64(b""));

impl SharedText {
    pub(crate) fn empty() -> Self {
        Self::Static(&EMPTY)
    }

    pub(crate) fn prefix(text: Cow<'static, str>) -> Self {
        CachedText::with_seed(text, 0).into()
    }

    pub(crate) fn session(text: Cow<'static, str>, prefix: &CachedText) -> Self {
        CachedText::with_seed(text, prefix.fingerprint()).into()
    }
}

impl From<CachedText> for SharedText {
    fn from(text: CachedText) -> Self {
        if text.text.is_empty() && text.context_separator.is_none() {
            return Self::empty();
        }
        Self::Heap(Arc::new(text))
    }
}

/// A [`SharedText`] that has not been cloned yet, and may never need to be.
#[derive(Clone, Copy)]
pub(crate) enum SharedTextRef<'a> {
    Static(&'static CachedText),
    Borrowed(&'a SharedText),
}

impl<'a> SharedTextRef<'a> {
    pub(crate) const EMPTY: Self = Self::Static(&EMPTY);

    #[inline]
    pub(crate) fn as_cached_text(self) -> &'a CachedText {
        match self {
            Self::Static(text) => text,
            Self::Borrowed(text) => text,
        }
    }

    #[inline]
    pub(crate) fn as_str(self) -> &'a str {
        self.as_cached_text().as_str()
    }

    #[inline]
    pub(crate) fn to_shared(self) -> SharedText {
        match self {
            Self::Static(text) => SharedText::Static(text),
            Self::Borrowed(text) => text.clone(),
        }
    }
}

impl Deref for SharedText {
    type Target = CachedText;

    #[inline]
    fn deref(&self) -> &CachedText {
        match self {
            Self::Static(text) => text,
            Self::Heap(text) => text,
        }
    }
}

impl Default for SharedText {
    fn default() -> Self {
        Self::empty()
    }
}

impl PartialEq for SharedText {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq::<CachedText>(&**self, &**other) || self.as_str() == other.as_str()
    }
}

impl Eq for SharedText {}
