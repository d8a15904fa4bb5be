use prompt_runtime::prompt;

prompt! {
    struct Clerk { name: String }
    identity: "You serve {{ name }}.",
    instructions: ["Be brief."],
}

fn main() {
    Clerk.render();
}
