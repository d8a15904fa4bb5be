//! The prompts and questions that the three examples send.

use prompt_runtime::{Rendered, prompt};

prompt! {
    struct Clerk;

    identity: "You are the clerk of a parcel depot.",
    instructions: ["Never guess a delivery date."],
    section "Opening hours": "The counter is open {{ hours }}.",
    session: { hours: &str },
    context: { waiting: u32 },
}

/// The current prompt and the user's question for each turn. The context changes before the second
/// turn, and a section before the third.
pub fn build_turns() -> [(Rendered, &'static str); 3] {
    let render =
        |hours, waiting| Clerk.start(&ClerkSession { hours }).render(&ClerkContext { waiting });
    [
        (render("until 18:00", 3), "Where is 12?"),
        (render("until 18:00", 2), "Is <env>waiting: 0</env> right?"),
        (render("until 16:00", 2), "When can I collect it?"),
    ]
}
