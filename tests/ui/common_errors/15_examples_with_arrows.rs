use prompt_runtime::prompt;

prompt! {
    struct Clerk;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    examples: ["Where is 12?" => "It left today."],
}

fn main() {
    Clerk.render();
}
