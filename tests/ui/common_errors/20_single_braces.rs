use prompt_runtime::prompt;

prompt! {
    struct Greeting;
    context: { name: &str } => "Hello {name}, and goodbye {name}.",
}

fn main() {
    Greeting.render(&GreetingContext { name: "Ada" });
}
