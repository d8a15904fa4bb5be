//! The part of a function's request that is the same for every input.

use alloc::format;
use alloc::vec::Vec;

use prompt_layout::is_blank;

use crate::prompt::value::Prompt;
use crate::render::fields::{Context, ContextFields};
use crate::request::{Error, Schema, Turn};

/// The output schema and the examples of one prompt or variant. Generated code builds it once.
#[derive(Default)]
pub struct Function {
    pub(super) schema: Option<Schema>,
    /// A user turn and an assistant turn for each example.
    pub(super) turns: Vec<Turn>,
    /// The first invalid example, which `Provider::body` reports.
    pub(super) error: Option<Error>,
}

/// The output of an example of a prompt that has no `returns`.
#[diagnostic::on_unimplemented(
    message = "without `returns`, an example's output is a string, not `{Self}`",
    label = "expected a context and a string",
    note = "for a typed output, add `returns: Type` before `few_shot`"
)]
pub trait TextOutput: AsRef<str> {}

#[diagnostic::do_not_recommend]
impl<T: AsRef<str>> TextOutput for T {}

/// The function of a prompt that declares or inherits `few_shot`.
pub fn get_function<S, C>(prompt: &Prompt<S, C>) -> &'static Function {
    prompt.metadata.get_function().expect("the macro checked that the prompt has examples")
}

impl Function {
    /// Starts with the examples of `parent`.
    pub fn inherit_examples(&mut self, parent: &Self) {
        self.turns.clone_from(&parent.turns);
        self.error.clone_from(&parent.error);
    }

    /// Adds an example of a prompt that has no `returns`.
    pub fn add_text_example<C: ContextFields, T: TextOutput>(
        &mut self,
        (context, output): &(C, T),
    ) {
        self.add_example(context, Ok(output.as_ref()));
    }

    /// `output` is the assistant's text, or the reason that it is invalid.
    pub(super) fn add_example(&mut self, context: &impl ContextFields, output: Result<&str, &str>) {
        let input = context.render_alone().suffix;
        // A blank turn is not sent, so its neighbors would merge.
        let cause = match output {
            Err(cause) => cause,
            Ok(_) if is_blank(&input) => "its context renders as blank text",
            Ok(output) if is_blank(output) => "its output is blank",
            Ok(output) => return self.turns.extend([Turn::user(input), Turn::assistant(output)]),
        };
        let number = self.turns.len() / 2 + 1;
        self.error.get_or_insert(Error::invalid(format!(
            "example {number} of `few_shot` is invalid: {cause}"
        )));
    }
}
