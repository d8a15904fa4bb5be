use prompt_runtime::prompt;

prompt! {
    struct Clerk;
    identity: "You are a clerk.",
    instructions: [
        "Be brief."
        "Be kind.",
    ],
}

fn main() {
    Clerk.render();
}
