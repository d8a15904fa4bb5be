use prompt_runtime::prompt;

prompt! {
    struct Clerk;
    identity: role,
    instructions: ["Be brief."],
}

fn main() {
    Clerk.render();
}
