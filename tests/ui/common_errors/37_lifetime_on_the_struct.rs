use prompt_runtime::prompt;

prompt! {
    struct Greeting<'a>;
    context: { name: &'a str } => "Hello {{ name }}.",
}

fn main() {
    Greeting.render(&GreetingContext { name: "Ada" });
}
