use prompt_runtime::prompt;

prompt! {
    struct Misspelt;
    context: { name: &str } => "Hello {{ nmae }}, and goodbye {{ nmae }}.",
}

prompt! {
    struct Undeclared;
    identity: "You serve {{ customer }}.",
    instructions: ["Be brief."],
}

prompt! {
    struct LoopVariable;
    context: { parcels: &[u32] } => "{% for parcel in parcels %}{{ parcle }}{% endfor %}",
}

prompt! {
    struct OutsideLoop;
    context: { name: &str } => "{{ loop.index }}. {{ name }}",
}

prompt! {
    struct Keyword;
    context: { r#type: &str } => "A {{ type }} parcel.",
}

prompt! {
    struct LongLiteral;
    context: { name: &str, city: &str } => "
        Hello {{ name }}.
        你好，欢迎来到 {{ ctiy }}。
        Goodbye.
    ",
}

fn main() {
    Misspelt.render(&MisspeltContext { name: "Ada" });
    Undeclared.render();
    LoopVariable.render(&LoopVariableContext { parcels: &[12] });
    OutsideLoop.render(&OutsideLoopContext { name: "Ada" });
    Keyword.render(&KeywordContext { r#type: "small" });
    LongLiteral.render(&LongLiteralContext { name: "Ada", city: "Oslo" });
}
