use prompt_runtime::prompt;

prompt! {
    struct Clerk;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    context: { today: "Monday" },
}

fn main() {
    Clerk.render(&ClerkContext { today: "Monday" });
}
