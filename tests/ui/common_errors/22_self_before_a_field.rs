use prompt_runtime::prompt;

prompt! {
    struct Greeting;
    context: { name: &str } => "Hello {{ self.name }}.",
}

fn main() {
    Greeting.render(&GreetingContext { name: "Ada" });
}
