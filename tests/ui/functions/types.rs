use prompt_runtime::prompt;

#[derive(serde::Deserialize)]
struct NoSchema;

prompt! { struct First; context: { text: &str } => "{{ text }}", returns: NoSchema }

#[derive(schemars::JsonSchema)]
struct NoDeserialize;

prompt! { struct Second; context: { text: &str } => "{{ text }}", returns: NoDeserialize }

prompt! { struct Misspelt; context: { text: &str } => "{{ text }}", returns: NoSchemas }

prompt! {
    struct Clerk;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    session: { depot: &str },
    context: { text: &str },
}

fn main() {
    let _ = Clerk.build_request(&ClerkContext { text: "a" });
}
