use prompt_runtime::prompt;

prompt! {
    #[prompt(token_buget = 100, allow(fixed_dates), deny(everything), pin = "0x12")]
    #[prompt(min_prefix_tokens, crate = "prompt_runtime", warn = fixed_date)]
    #[allow(vague_rule)]
    struct Options;
    #[prompt(token_budget = 100)]
    identity: "You are a clerk.",
    #[lock]
    instructions: ["Be brief."],
    #[cfg(debug_assertions)]
    output: "Show your work.",
}

prompt! {
    #[prompt(pin = 0)]
    enum Pinned { General }
    identity: "You are a clerk.",
    instructions: ["Be brief."],
}

fn main() {
    Options.render();
    Pinned::General.render();
}
