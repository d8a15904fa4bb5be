//! The traits of the structs that `prompt!` generates.

use core::mem::take;

use super::rendered::Rendered;
use crate::escape::context_tags::ContextTags;
use crate::template::Writer;

/// A prompt's session struct. `prompt!` implements it; use it as a bound in generic code.
///
/// ```
/// use prompt_runtime::{Prompt, SessionFields, Started};
///
/// fn start_session<S: SessionFields, C>(prompt: &Prompt<S, C>, session: &S::At<'_>) -> Started<C> {
///     prompt.start(session)
/// }
/// ```
pub trait SessionFields: 'static {
    /// The same struct, borrowing for `'a`.
    type At<'a>;
}

/// A prompt's context struct. `prompt!` implements it; use it as a bound in generic code.
///
/// ```
/// use prompt_runtime::{ContextFields, Prompt};
///
/// fn measure_suffix<C: ContextFields>(prompt: &Prompt<(), C>, context: &C::At<'_>) -> usize {
///     prompt.render(context).suffix().len()
/// }
/// ```
pub trait ContextFields {
    /// The same struct, borrowing for `'a`.
    type At<'a>: ContextFields;

    #[doc(hidden)]
    const TAGS: &'static ContextTags;

    #[doc(hidden)]
    const IS_DOCUMENT_TAIL: bool = false;

    #[doc(hidden)]
    fn write_context(&self, out: &mut Writer);
}

/// The text that changes from one request to the next: a prompt's context struct, or a [`Rendered`].
///
/// ```
/// use prompt_runtime::{Context, prompt};
///
/// prompt! {
///     struct Clerk;
///     identity: "You are a clerk.",
///     instructions: ["Be brief."],
///     context: { today: &str } => "It is {{ today }}.",
/// }
///
/// assert_eq!(ClerkContext { today: "Monday" }.render_alone().to_string(), "It is Monday.");
/// ```
pub trait Context {
    /// Renders only the context, with no prefix and no session.
    fn render_alone(&self) -> Rendered;

    /// `render_alone`, for a caller that can estimate the length.
    #[doc(hidden)]
    fn render_with_capacity(&self, _capacity: usize) -> Rendered {
        self.render_alone()
    }
}

impl<C: ContextFields> Context for C {
    fn render_alone(&self) -> Rendered {
        self.render_with_capacity(0)
    }

    fn render_with_capacity(&self, capacity: usize) -> Rendered {
        let mut rendered = Rendered::default();
        rendered.suffix.reserve(capacity);
        write_suffix(self, &mut rendered);
        rendered
    }
}

impl Context for Rendered {
    fn render_alone(&self) -> Rendered {
        Rendered {
            suffix: self.suffix.clone(),
            context_tags: self.context_tags,
            truncations: self.get_context_truncations().to_vec(),
            ..Rendered::default()
        }
    }
}

/// Appends the context to `out`. `follows_text` is whether the cached tiers have any text.
#[inline(always)]
pub(crate) fn write_context<C: ContextFields>(context: &C, out: &mut Writer, follows_text: bool) {
    context.write_context(out);
    if C::IS_DOCUMENT_TAIL {
        out.finish_document_tail(follows_text);
    } else {
        out.finish_and_trim();
    }
}

/// Writes the context to `rendered`, whose suffix is empty.
#[inline]
pub(crate) fn write_suffix<C: ContextFields>(context: &C, rendered: &mut Rendered) {
    let follows_text = !rendered.prefix().is_empty() || !rendered.session().is_empty();
    let Rendered { suffix, truncations, edits, context_tags, .. } = rendered;
    let mut out = Writer::new(take(suffix), take(truncations), take(edits));
    write_context(context, &mut out, follows_text);
    *suffix = out.text;
    *truncations = out.truncations;
    *edits = out.edits;
    *context_tags = Some(C::TAGS);
}
