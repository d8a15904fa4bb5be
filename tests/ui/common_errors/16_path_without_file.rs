use prompt_runtime::prompt;

prompt! {
    struct Clerk;
    document: "prompts/clerk.md",
}

fn main() {
    Clerk.render();
}
