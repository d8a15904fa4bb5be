use prompt_runtime::prompt;

prompt! {
    struct Shapes;
    identity: 42,
    instructions: ("Be brief.", "Be kind."),
    output: { "One line." },
    examples: [("Where is 12?", "It left.", "Thanks.")],
    section "Tools": [["Search first."]],
    section "Tone": "Be " + "calm.",
    section "Safety": fiel("prompts/clerk.md"),
    section "Bytes": b"Be calm.",
}

prompt! {
    struct DocumentList;
    document: ["You are a clerk.", "Be brief."],
}

prompt! {
    struct LoneExample;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    examples: ("Where is 12?", "It left."),
}

fn main() {
    Shapes.render();
    DocumentList.render();
    LoneExample.render();
}
