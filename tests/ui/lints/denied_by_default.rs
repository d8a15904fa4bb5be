use prompt_runtime::prompt;

prompt! {
    struct Unused;
    context: { name: &str, city: &str } => "Hello {{ name }}.",
}

prompt! {
    struct SingleBraces;
    context: { name: &str } => "Hello {name}.",
}

prompt! {
    struct Leak;
    document: file("prompts/leak.md"),
}

fn main() {
    Unused.render(&UnusedContext { name: "Ada", city: "Oslo" });
    SingleBraces.render(&SingleBracesContext { name: "Ada" });
    Leak.render();
}
