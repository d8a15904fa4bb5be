use prompt_runtime::prompt;

prompt! {
    #[prompt(pin = 0x1234)]
    struct Pinned;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
}

prompt! {
    #[prompt(token_budget = 10)]
    struct Long;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
}

prompt! {
    #[prompt(min_prefix_tokens = 1024)]
    struct Short;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
}

prompt! {
    #[prompt(token_budget = 16)]
    enum Mode {
        #[prompt(pin = 0)]
        General,
        Plan { instructions += ["Change no file."] },
    }
    identity: "You are a clerk.",
    instructions: ["Be brief."],
}

fn main() {
    Pinned.render();
    Long.render();
    Short.render();
    Mode::Plan.render();
}
