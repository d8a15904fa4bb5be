//! The same text as in `budgets.rs`, and so the same values.

use prompt_runtime::prompt;

const ROLE: &str = "clerk";

prompt! {
    #[prompt(pin = 0x1234)]
    struct Pinned;
    identity: "You are a {{ ROLE }}.",
    instructions: ["Be brief."],
}

prompt! {
    #[prompt(token_budget = 10)]
    struct Long;
    identity: "You are a {{ ROLE }}.",
    instructions: ["Be brief."],
}

prompt! {
    #[prompt(min_prefix_tokens = 1024)]
    struct Short;
    identity: "You are a {{ ROLE }}.",
    instructions: ["Be brief."],
}

fn main() {
    Pinned.render();
    Long.render();
    Short.render();
}
