//! The typed function: its input, its output and its examples.

use prompt_runtime::prompt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

prompt! {
    pub struct Intake;

    identity: "You turn a customer's message into a claim for a parcel depot.",
    instructions: ["Use only what the message says.", "Give null for a number that it does not state."],
    context: { message: &str } => "<message>{{ message }}</message>",
    returns: Claim,
    few_shot: [
        (
            IntakeContext { message: "Number 310 was due on Monday. Where is it?" },
            Claim { problem: Problem::Late, wants_refund: false, parcel: Some(310) },
        ),
        (
            IntakeContext { message: "The lamp arrived in pieces. Refund me, please." },
            Claim { problem: Problem::Damaged, wants_refund: true, parcel: None },
        ),
        (
            IntakeContext { message: "Nobody can find 5582. Send it again." },
            Claim { problem: Problem::Lost, wants_refund: false, parcel: Some(5582) },
        ),
    ],
}

/// What a customer says went wrong.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Claim {
    pub problem: Problem,
    pub wants_refund: bool,
    /// The number on the parcel's label.
    #[schemars(range(max = 9999))]
    pub parcel: Option<u32>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Problem {
    Late,
    Damaged,
    Lost,
}
