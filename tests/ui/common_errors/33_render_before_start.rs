use prompt_runtime::prompt;

prompt! {
    struct Clerk;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    session: { depot: &str },
}

fn main() {
    Clerk.render();
}
