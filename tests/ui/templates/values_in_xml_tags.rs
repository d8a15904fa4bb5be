use prompt_runtime::prompt;

prompt! {
    struct Tags;
    identity: "You are a clerk.",
    instructions: ["<{{ name }}>Hello</{{ name }}>", "<doc id={{ name }}>Hello</doc>"],
    session: { name: &str },
}

fn main() {
    Tags.start(&TagsSession { name: "doc" });
}
