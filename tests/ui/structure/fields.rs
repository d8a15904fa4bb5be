use prompt_runtime::prompt;

prompt! {
    struct BadFields;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    context: {
        today,
        waiting: u32 = 0,
        name: str,
        note: impl ToString,
        city: &'b str,
        ready: bool,
        ready: bool,
    },
}

prompt! {
    struct Keyword;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    context: { type: &str },
}

prompt! {
    struct NoComma;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    context: { today: &str waiting: u32 },
}

prompt! {
    struct NoFields;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    context: {},
}

prompt! {
    struct NoArrow;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    context: { today: &str } "It is {{ today }}.",
}

prompt! {
    struct Conditional;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    context: { #[cfg(debug_assertions)] trace: u32 },
}

fn main() {
    BadFields.render(&BadFieldsContext {
        today: "Monday",
        waiting: 3,
        name: "Ada",
        note: "none",
        city: "Oslo",
        ready: true,
    });
    Keyword.render(&KeywordContext { r#type: "small" });
    NoComma.render(&NoCommaContext { today: "Monday", waiting: 3 });
    NoFields.render(&NoFieldsContext {});
    NoArrow.render(&NoArrowContext { today: "Monday" });
    Conditional.render(&ConditionalContext { trace: 1 });
}
