use prompt_runtime::prompt;

prompt! {
    struct Clerk;
    identity: "You are a clerk."
    instructions: ["Be brief."],
}

fn main() {
    Clerk.render();
}
