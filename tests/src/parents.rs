//! Prompts for a test in another crate to extend. What they name is private on purpose.

use prompt_runtime::prompt;

const UNIT: &str = "grams";
const LIMIT: u32 = 30;
const IS_STRICT: bool = true;
const SAFETY: &str = "Never open a parcel.";

fn shout(text: &str) -> String {
    text.to_uppercase()
}

prompt! {
    /// Names a private constant in each way, a file, and a private function.
    pub struct Depot;
    identity: "You run a depot with {{ LIMIT }} bays.",
    #[locked]
    instructions: [SAFETY, "{% if IS_STRICT %}Ask for ID.{% else %}Trust people.{% endif %}"],
    section "Scales": file("fixtures/reuse/scales.md"),
    output: "Greet <name>{{ shout(customer) }}</name>.",
    session: { customer: &str },
    context: { waiting: u32 },
}

prompt! {
    /// A document in a file.
    pub struct Manual;
    document: file("fixtures/reuse/manual.md"),
}

/// A second generation, which reaches its parent by a path that means nothing elsewhere.
pub mod coastal {
    const UNIT: &str = "knots";

    prompt_runtime::prompt! {
        /// Has a `UNIT` of its own.
        pub struct Harbour: super::Depot;
        instructions += ["Give speeds in {{ UNIT }}."],
    }
}
