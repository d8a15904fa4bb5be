use prompt_runtime::prompt;

prompt! {
    struct Files;
    identity: file("prompts/clrek.md"),
    instructions: [
        file("src/agent.md"),
        file("prompts"),
        file("prompts/utf16.md"),
        file("prompts/utf16-no-bom.md"),
        verbatim(file("prompts/latin1.md")),
        file(PATH),
    ],
}

fn main() {
    Files.render();
}
