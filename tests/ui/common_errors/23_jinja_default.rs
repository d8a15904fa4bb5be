use prompt_runtime::prompt;

prompt! {
    struct Greeting;
    context: { name: Option<&str> } => r#"Hello {{ name | default("friend") }}."#,
}

fn main() {
    Greeting.render(&GreetingContext { name: None });
}
