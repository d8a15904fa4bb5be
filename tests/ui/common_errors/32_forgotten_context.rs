use prompt_runtime::prompt;

prompt! {
    struct Clerk;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    context: { today: &str },
}

fn main() {
    Clerk.render();
}
