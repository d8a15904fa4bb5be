use prompt_runtime::prompt;

prompt! {
    struct NoParent;
    identity: "You are a clerk.",
    instructions += ["Be brief."],
}

prompt! {
    struct Clerk;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    section "Tool use": "Search first.",
    session: { depot: &str },
}

prompt! {
    struct Misspelt: Clerk;
    section "Tools use" += "Then read.",
}

prompt! {
    struct SecondSession: Clerk;
    session: { city: &str },
}

prompt! {
    struct AddsFields: Clerk;
    context += { today: &str },
}

fn main() {
    NoParent.render();
    Clerk.start(&ClerkSession { depot: "Oslo" });
    Misspelt.start(&MisspeltSession { depot: "Oslo" });
    SecondSession.start(&SecondSessionSession { depot: "Oslo" });
    AddsFields.start(&AddsFieldsSession { depot: "Oslo" });
}
