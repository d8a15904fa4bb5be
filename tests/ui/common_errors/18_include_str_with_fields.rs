use prompt_runtime::prompt;

prompt! {
    struct Clerk;
    document: include_str!("../prompts/greeting.md"),
    session: { name: &str },
}

fn main() {
    Clerk.start(&ClerkSession { name: "Ada" });
}
