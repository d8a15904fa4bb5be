use prompt_runtime::prompt;

prompt! {
    struct Clerk;
    identity: "You are a clerk.",
    #[locked]
    instructions: ["Be brief."],
}

prompt! {
    struct Replaces: Clerk;
    instructions: ["Say anything."],
}

prompt! {
    struct ReplacesAll: Clerk;
    document: "Say anything.",
}

prompt! {
    enum Mode {
        Plain,
        Free { instructions: ["Say anything."] },
    }
    identity: "You are a clerk.",
    #[locked]
    instructions: ["Be brief."],
}

prompt! {
    struct LockedRule;
    identity: "You are a clerk.",
    instructions: [#[locked] "Be brief."],
}

fn main() {
    Clerk.render();
    Replaces.render();
    ReplacesAll.render();
    Mode::Free.render();
    LockedRule.render();
}
