use prompt_runtime::prompt;

prompt! {
    #[prompt]
    #[prompt(token_budget = 100, token_budget = 200)]
    struct Attributes;
    #[default]
    identity: "You are a clerk.",
    #[prompt(crate = ::runtime)]
    instructions: ["Be brief."],
    #[locked]
}

prompt! {
    struct NoSemicolon
    identity: "You are a clerk.",
    instructions: ["Be brief."],
}

prompt! {
    struct Texts;
    identity: verbatim("You are", "a clerk."),
    instructions: "Be brief.", "Be kind.",
    section "One\nTwo": "Be calm.",
    section "For {{ name }}": "Be calm.",
}

prompt! {
    struct FieldsUnderAnotherName;
    identity: "You serve {{ name }}.",
    instructions: ["Be brief."],
    customer: { name: &str },
}

prompt! {
    pub(crat) struct Visibility;
    document: "You are a clerk.",
}

fn main() {
    Visibility.render();
    Attributes.render();
    NoSemicolon.render();
    Texts.render();
    FieldsUnderAnotherName.render();
}
