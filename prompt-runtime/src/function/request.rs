//! Builds the request for one input.

use alloc::string::String;

use crate::prompt::value::Prompt;
use crate::render::cached_tiers::CachedTiers;
use crate::render::fields::ContextFields;
use crate::render::metadata::PromptMetadata;
use crate::render::shared_text::SharedTextRef;
use crate::render::started::Started;
use crate::request::{Completion, Error, Request, Turn};

/// The output of a prompt that has no `returns`.
pub fn parse_text(completion: &Completion) -> Result<String, Error> {
    completion.get_finished_answer().map(String::from)
}

impl PromptMetadata {
    /// See [`Prompt::build_request`].
    #[inline]
    pub fn build_request(&'static self, context: &impl ContextFields) -> Request {
        self.build_request_from(self.cached_tiers(), context)
    }

    #[inline]
    fn build_request_from(&self, tiers: CachedTiers<'_>, context: &impl ContextFields) -> Request {
        // As in an example, the context is rendered as if no text preceded it.
        let empty = SharedTextRef::EMPTY;
        let input = CachedTiers { prefix: empty, session: empty, ..tiers }.render(context);
        let mut system = tiers.render_without_context();
        system.truncations = input.truncations;
        let input = Turn::user(input.suffix);
        self.add_function(Request::default().system(system)).turn(input)
    }

    fn add_function(&self, mut request: Request) -> Request {
        let Some(function) = self.get_function() else { return request };
        request.json_schema.clone_from(&function.schema);
        request.error = function.error.as_ref();
        if function.turns.is_empty() {
            return request;
        }
        request.messages.reserve_exact(function.turns.len() + 1);
        request.messages.extend_from_slice(&function.turns);
        request.cache_breakpoint()
    }
}

impl<C: ContextFields> Prompt<(), C> {
    /// The request for one input: the prefix as the system prompt, a user turn and an assistant turn
    /// for each example, a cache breakpoint, and `context` as the last user turn.
    ///
    /// ```
    /// use prompt_runtime::{Overrides, prompt};
    ///
    /// prompt! {
    ///     struct Translate;
    ///     identity: "You translate.",
    ///     instructions: ["Answer in French."],
    ///     context: { text: &str } => "<text>{{ text }}</text>",
    ///     few_shot: [(TranslateContext { text: "Hello." }, "Bonjour.")],
    /// }
    ///
    /// let formal = Translate.with(&Overrides::new().role("You translate contracts."))?;
    /// let request = formal.build_request(&TranslateContext { text: "Signed." });
    /// assert_eq!(request.messages[1].text(), "Bonjour.");
    /// assert_eq!(request.messages[2].text(), "<text>Signed.</text>");
    /// # Ok::<(), prompt_runtime::OverrideError>(())
    /// ```
    pub fn build_request(&self, context: &C::At<'_>) -> Request {
        self.metadata.build_request_from(self.cached_tiers(), context)
    }
}

impl<C: ContextFields> Started<C> {
    /// Like [`Prompt::build_request`], with the prefix and the session as the system prompt.
    pub fn build_request(&self, context: &C::At<'_>) -> Request {
        self.metadata.build_request_from(self.cached_tiers(), context)
    }
}
