use prompt_runtime::prompt;

struct Config;

prompt! {
    struct Child: Config;
    output: "One line.",
}

prompt! {
    struct Clerk;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
}

prompt! {
    struct Misspelt: Clrek;
    output: "One line.",
}

fn main() {
    let _ = Config;
    Child.render();
    Clerk.render();
    Misspelt.render();
}
