//! The typed output of a prompt that has `returns`.

use alloc::string::{String, ToString};

use serde::{Deserialize, Serialize};

use super::examples::Function;
use crate::render::fields::ContextFields;
use crate::request::{Completion, Error, Schema};

/// Implemented by a prompt whose output is a `T`. An associated type would have to be as public as
/// the prompt.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not return `{T}`",
    label = "expected the type in `returns`"
)]
pub trait Returns<T> {
    /// The schema of `T`, which is generated once.
    fn get_schema() -> &'static Schema;
}

/// Parses the output of the prompt `P`, and validates it against the schema of `T`.
pub fn parse_output<'a, P: Returns<T>, T: Deserialize<'a>>(
    completion: &'a Completion,
) -> Result<T, Error> {
    completion.parse_with_schema(Some(P::get_schema()))
}

impl Function {
    /// The function of the prompt `P`, without examples.
    pub fn with_schema<P: Returns<T>, T>() -> Self {
        Self { schema: Some(P::get_schema().clone()), ..Self::default() }
    }

    /// Adds an example of the prompt `P`, and validates its output.
    pub fn add_json_example<P: Returns<T>, C: ContextFields, T: Serialize>(
        &mut self,
        (context, output): &(C, T),
    ) {
        let json = serialize_output(output, P::get_schema());
        self.add_example(context, json.as_deref().map_err(String::as_str));
    }
}

fn serialize_output(output: &impl Serialize, schema: &Schema) -> Result<String, String> {
    // The canonical form sorts hash maps and sets, but writes an error into the text.
    serde_json::to_string(output).map_err(|cause| cause.to_string())?;
    let mut json = String::new();
    crate::json::write_canonical(output, &mut json);
    schema.format_example(&serde_json::from_str(&json).map_err(|cause| cause.to_string())?)
}
