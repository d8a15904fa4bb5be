use prompt_runtime::prompt;

prompt! {
    struct Greeting;
    context: { user_name: &str } => "Hello {{USER_NAME}}.",
}

fn main() {
    Greeting.render(&GreetingContext { user_name: "Ada" });
}
