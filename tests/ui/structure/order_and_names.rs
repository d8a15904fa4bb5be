use prompt_runtime::prompt;

prompt! {
    struct Repeated;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    instructions: ["Be kind."],
}

prompt! {
    struct RepeatedSection;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    section "Tool use": "Search first.",
    section "tool-use": "Then read.",
}

prompt! {
    struct Misplaced;
    identity: "You are a clerk.",
    output: "One line.",
    instructions: ["Be brief."],
}

prompt! {
    struct ContextFirst;
    context: { today: &str },
    identity: "You are a clerk.",
    instructions: ["Be brief."],
}

prompt! {
    struct Misspelt;
    identity: "You are a clerk.",
    instuctions: ["Be brief."],
}

prompt! {
    struct MisspeltContext;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    contxt: { today: &str },
}

prompt! {
    struct DocumentAndSection;
    document: "You are a clerk.",
    output: "One line.",
}

prompt! {
    struct Headings;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    section Tools: "Search first.",
    section "## Tone": "Be calm.",
    section "!!": "Be calm.",
    "Safety": "Refuse politely.",
}

fn main() {
    Repeated.render();
    RepeatedSection.render();
    Misplaced.render();
    ContextFirst.render(&ContextFirstContext { today: "Monday" });
    Misspelt.render();
    MisspeltContext.render(&MisspeltContextContext { today: "Monday" });
    DocumentAndSection.render();
    Headings.render();
}
