use prompt_runtime::prompt;

prompt! {
    struct Greeting;
    context: { name: &str } => "Hello {{ Name }}.",
}

fn main() {
    Greeting.render(&GreetingContext { name: "Ada" });
}
