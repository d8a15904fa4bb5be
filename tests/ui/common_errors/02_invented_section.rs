use prompt_runtime::prompt;

prompt! {
    struct Clerk;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    tone_of_voice: "Be calm.",
}

fn main() {
    Clerk.render();
}
