use prompt_runtime::prompt;

prompt! {
    struct Parent;
    context: { number: u32 } => "{{ number }}",
    returns: u32,
    few_shot: [(ParentContext { number: 1 }, 2)],
}

prompt! { struct OtherOutput: Parent; returns: bool }

prompt! { struct OtherContext: Parent; context: { text: &str } => "{{ text }}" }

prompt! { enum Styles: Parent { Short { returns: bool } } }

prompt! { struct Words; context: { text: &str } => "{{ text }}", returns: "a number" }

prompt! { struct Early; returns: u32, context: { text: &str } => "{{ text }}" }

prompt! { struct Synonym; context: { text: &str } => "{{ text }}", output_type: u32 }

prompt! { struct NoParent; context: { text: &str } => "{{ text }}", few_shot += [] }

prompt! {
    struct NoContext;
    identity: "You add.",
    instructions: ["Be exact."],
    few_shot: [("1 + 1", "2")],
}

fn main() {}
