//! A prompt as a value.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt;
use core::marker::PhantomData;

use prompt_layout::{LayoutItem, estimated_tokens};

use crate::overrides::{OverriddenPrompt, OverrideError, Overrides};
use crate::prompt::report::Report;
use crate::render::cached_tiers::CachedTiers;
use crate::render::fields::{ContextFields, SessionFields};
use crate::render::metadata::{PromptMetadata, SessionCode};
use crate::render::rendered::Rendered;
use crate::render::session::{SessionText, render_session};
use crate::render::shared_prefix::split_tiers;
use crate::render::shared_text::SharedTextRef;
use crate::render::started::Started;
use crate::render::started::render_methods;

/// A prompt as a value, for registries and generic code, and the result of applying [`Overrides`].
///
/// `S` and `C` are its session and context structs, or `()` for a tier that it lacks. A parent, its
/// children, its variants and any overridden form of them have one type. Cloning is cheap.
///
/// ```
/// use prompt_runtime::{Overrides, Prompt, prompt};
///
/// prompt! {
///     struct Clerk;
///     identity: "You are a clerk.",
///     instructions: ["Be brief."],
///     context: { today: &str },
/// }
///
/// let auditor = Clerk.with(&Overrides::new().role("You are an auditor."))?;
/// let desk: [Prompt<(), ClerkContext>; 2] = [Clerk.prompt(), auditor];
/// for prompt in &desk {
///     assert!(prompt.render(&ClerkContext { today: "Monday" }).suffix().contains("Monday"));
/// }
/// # Ok::<(), prompt_runtime::OverrideError>(())
/// ```
pub struct Prompt<S = (), C = ()> {
    pub(crate) metadata: &'static PromptMetadata,
    overridden: Option<Arc<OverriddenPrompt>>,
    fields: PhantomData<fn() -> (S, C)>,
}

/// The functions that generated methods call. Calling through a `Prompt` would add drop code to
/// each method, which is slower to compile.
impl PromptMetadata {
    /// The prompt that this describes.
    #[inline]
    pub const fn prompt<S, C>(&'static self) -> Prompt<S, C> {
        Prompt { metadata: self, overridden: None, fields: PhantomData }
    }

    /// See [`Prompt::report`].
    pub fn report(&'static self) -> Report {
        Report::new(self, None)
    }

    /// See [`Prompt::with`].
    pub fn with<S, C>(&'static self, overrides: &Overrides) -> Result<Prompt<S, C>, OverrideError> {
        self.prompt().with(overrides)
    }

    /// The static tiers that rendering starts from.
    #[inline]
    pub fn cached_tiers(&'static self) -> CachedTiers<'static> {
        CachedTiers {
            prefix: SharedTextRef::Static(&self.prefix),
            session: SharedTextRef::EMPTY,
            template_fingerprint: self.template_fingerprint(),
            truncations: &[],
            size_hint: &self.size_hint,
        }
    }
}

impl<S, C> Prompt<S, C> {
    /// The name of the type that declared it, such as `Clerk` or `Coder::Plan`.
    pub fn name(&self) -> &'static str {
        self.metadata.name
    }

    /// Every section before the first that uses a session field.
    pub fn prefix(&self) -> &str {
        self.cached_tiers().prefix.as_str()
    }

    /// XXH3-64 of [`prefix`](Self::prefix), with seed 0.
    pub fn fingerprint(&self) -> u64 {
        self.cached_tiers().prefix.as_cached_text().fingerprint()
    }

    /// All tiers laid out, with interpolations and block tags as written.
    pub fn template(&self) -> &str {
        self.overridden.as_ref().map_or(self.metadata.template, |overridden| &overridden.template)
    }

    /// XXH3-64 of [`template`](Self::template), with seed 0.
    #[inline]
    pub fn template_fingerprint(&self) -> u64 {
        self.cached_tiers().template_fingerprint
    }

    /// A quarter of the prefix's bytes, rounded up.
    pub fn estimated_tokens(&self) -> usize {
        estimated_tokens(self.prefix().len())
    }

    /// Each section's tier, size and origin, and what any overrides did.
    pub fn report(&self) -> Report {
        Report::new(self.metadata, self.overridden.as_deref())
    }

    /// This prompt with `overrides` applied, on top of any that it already has.
    ///
    /// # Errors
    ///
    /// If they name a section or style that it lacks, or would remove locked text.
    pub fn with(&self, overrides: &Overrides) -> Result<Self, OverrideError> {
        if overrides.has_no_settings() {
            return Ok(self.clone());
        }
        let earlier = self.overridden.as_ref().map(|overridden| overridden.overrides.clone());
        let overrides = earlier.unwrap_or_default().merge(overrides.clone());
        let overridden = Some(Arc::new(OverriddenPrompt::new(self.metadata, overrides)?));
        Ok(Self { overridden, ..*self })
    }

    #[inline]
    pub(crate) fn cached_tiers(&self) -> CachedTiers<'_> {
        let built_in = self.metadata.cached_tiers();
        self.overridden.as_ref().map_or(built_in, |overridden| CachedTiers {
            prefix: SharedTextRef::Borrowed(&overridden.prefix),
            template_fingerprint: overridden.template_fingerprint,
            ..built_in
        })
    }

    fn items(&self) -> Vec<LayoutItem<'_>> {
        self.overridden
            .as_ref()
            .map_or_else(|| self.metadata.items(), |overridden| overridden.to_items())
    }
}

render_methods!(Prompt, Prompt<(), C>);

impl<S: SessionFields, C> Prompt<S, C> {
    /// Renders the session text, once for a whole conversation.
    pub fn start(&self, session: &S::At<'_>) -> Started<C> {
        let code: &dyn Any = self.metadata.session_code;
        let SessionCode::<S> { render_item, has_shared_fields } =
            code.downcast_ref().expect("`S` and the metadata come from the same prompt");
        let prefix = self.cached_tiers().prefix.to_shared();
        let SessionText { text, shared_len, context_separator, truncations } = render_session(
            &self.items(),
            prefix.as_str().len(),
            *has_shared_fields,
            &|index, writer| render_item(index, session, writer),
        );
        let (prefix, session) = split_tiers(prefix, text, shared_len, context_separator);
        Started {
            session,
            prefix,
            template_fingerprint: self.template_fingerprint(),
            truncations: (!truncations.is_empty()).then(|| truncations.into()),
            metadata: self.metadata,
            context: PhantomData,
        }
    }
}

impl<S, C> Clone for Prompt<S, C> {
    fn clone(&self) -> Self {
        Self { overridden: self.overridden.clone(), ..*self }
    }
}

impl<S, C> fmt::Debug for Prompt<S, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prompt")
            .field("name", &self.name())
            .field("overridden", &self.overridden.is_some())
            .field("fingerprint", &format_args!("{:#018x}", self.fingerprint()))
            .finish()
    }
}
