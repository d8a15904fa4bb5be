use prompt_runtime::prompt;

prompt! {
    struct SessionFieldInTail;
    document: "You translate.\n\n{{ text }}\n\nAnswer in {{ language }}.",
    session: { language: &str },
    context: { text: &str } => document,
}

prompt! {
    struct LockedTail;
    #[locked]
    document: "You translate.\n\n{{ text }}",
    context: { text: &str } => document,
}

prompt! {
    struct NoDocument;
    identity: "You translate.",
    instructions: ["Be brief."],
    context: { text: &str } => document,
}

prompt! {
    struct SessionDocument;
    document: "Answer in {{ language }}.",
    session: { language: &str } => document,
}

prompt! {
    struct SharedContext;
    document: "You translate.",
    context: { #[shared] text: &str },
}

prompt! {
    struct ContextFieldInDocument;
    document: "You translate.\n\n{{ text }}",
    context: { text: &str },
}

fn main() {}
