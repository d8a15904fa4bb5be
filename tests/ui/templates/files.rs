use prompt_runtime::prompt;

prompt! {
    struct InFile;
    document: file("prompts/misspelt.md"),
    session: { name: &str },
}

prompt! {
    struct InInclude;
    document: r#"You are a clerk. {% include "prompts/windows.md" %}"#,
    session: { name: &str },
}

prompt! {
    struct MissingInclude;
    document: r#"{% include "prompts/clerks.md" %}"#,
}

prompt! {
    struct Cycle;
    document: file("prompts/cycle-a.md"),
}

fn main() {
    InFile.start(&InFileSession { name: "Ada" });
    InInclude.start(&InIncludeSession { name: "Ada" });
    MissingInclude.render();
    Cycle.render();
}
