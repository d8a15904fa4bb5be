use prompt_runtime::prompt;

prompt! {
    struct Clerk;
    identity: "Today is {{ today }}.",
    instructions: ["Never guess a delivery date."],
    context: { today: &str },
}

fn main() {
    Clerk.render(&ClerkContext { today: "2027-01-04" });
}
