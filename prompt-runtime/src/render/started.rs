//! A prompt whose session has been rendered.

use alloc::string::String;
use alloc::sync::Arc;
use core::fmt;
use core::marker::PhantomData;

use super::cached_tiers::CachedTiers;
use super::fields::ContextFields;
use super::metadata::PromptMetadata;
use super::rendered::Rendered;
use super::shared_text::{SharedText, SharedTextRef};
use crate::template::truncation::Truncation;

/// A prompt with its session text, rendered once. Keep it for as long as the conversation lasts.
///
/// It borrows nothing and is cheap to clone. `C` is the context struct, or `()` for none.
///
/// ```
/// use prompt_runtime::prompt;
///
/// prompt! {
///     struct Clerk;
///     identity: "You are a clerk.",
///     instructions: ["Be brief."],
///     session: { depot: &str } => "You work in {{ depot }}.",
///     context: { waiting: u32 } => "{{ waiting }} people are waiting.",
/// }
///
/// let started = Clerk.start(&ClerkSession { depot: "Leeds" });
/// let rendered = started.render(&ClerkContext { waiting: 3 });
/// assert_eq!(rendered.session(), "You work in Leeds.");
/// assert_eq!(rendered.suffix(), "3 people are waiting.");
/// ```
pub struct Started<C = ()> {
    pub(crate) prefix: SharedText,
    pub(crate) session: SharedText,
    pub(crate) template_fingerprint: u64,
    pub(crate) truncations: Option<Arc<[Truncation]>>,
    pub(crate) metadata: &'static PromptMetadata,
    pub(crate) context: PhantomData<fn() -> C>,
}

impl<C> Started<C> {
    /// The text that is fixed for the build, and the text after it that uses only `#[shared]` fields.
    pub fn prefix(&self) -> &str {
        self.prefix.as_str()
    }

    /// The text that is fixed for this conversation.
    pub fn session(&self) -> &str {
        self.session.as_str()
    }

    #[inline]
    pub(crate) fn cached_tiers(&self) -> CachedTiers<'_> {
        CachedTiers {
            prefix: SharedTextRef::Borrowed(&self.prefix),
            session: SharedTextRef::Borrowed(&self.session),
            template_fingerprint: self.template_fingerprint,
            truncations: self.truncations.as_deref().unwrap_or_default(),
            size_hint: &self.metadata.size_hint,
        }
    }
}

/// Implements the render methods, with and without a context, for a type that has `cached_tiers`.
macro_rules! render_methods {
    ($without_context:ty, $with_context:ty) => {
        impl $without_context {
            /// The finished prompt. With no session, this allocates nothing.
            #[inline]
            pub fn render(&self) -> Rendered {
                self.cached_tiers().render_without_context()
            }

            /// The same as `render`, reusing the buffer of `rendered`.
            #[inline]
            pub fn render_into(&self, rendered: &mut Rendered) {
                self.cached_tiers().render_without_context_into(rendered);
            }

            /// The whole text as one string.
            pub fn render_to_string(&self) -> String {
                self.cached_tiers().join_to_string(0)
            }
        }

        impl<C: ContextFields> $with_context {
            /// The finished prompt for one request.
            #[inline]
            pub fn render(&self, context: &C::At<'_>) -> Rendered {
                self.cached_tiers().render(context)
            }

            /// The same as `render`, reusing the buffer of `rendered`.
            #[inline]
            pub fn render_into(&self, context: &C::At<'_>, rendered: &mut Rendered) {
                self.cached_tiers().render_into(context, rendered);
            }

            /// The text of `render(context).to_string()`, without the second copy of the suffix.
            #[inline]
            pub fn render_to_string(&self, context: &C::At<'_>) -> String {
                self.cached_tiers().render_to_string(context)
            }
        }
    };
}

pub(crate) use render_methods;

render_methods!(Started, Started<C>);

impl<C> Clone for Started<C> {
    #[inline]
    fn clone(&self) -> Self {
        Self {
            prefix: self.prefix.clone(),
            session: self.session.clone(),
            truncations: self.truncations.clone(),
            ..*self
        }
    }
}

impl<C> fmt::Debug for Started<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Started").field(&self.cached_tiers().render_without_context()).finish()
    }
}
