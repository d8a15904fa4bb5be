use prompt_runtime::prompt;

prompt! {
    struct Clerk;
    role: "You are a clerk.",
    instructions: ["Be brief."],
}

fn main() {
    Clerk.render();
}
