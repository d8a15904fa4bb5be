use prompt_runtime::prompt;

prompt! {
    "You are a clerk."
}

fn main() {
    SystemPrompt.render();
}
