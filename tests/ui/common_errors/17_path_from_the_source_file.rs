use prompt_runtime::prompt;

prompt! {
    struct Clerk;
    document: file("../prompts/clerk.md"),
}

fn main() {
    Clerk.render();
}
