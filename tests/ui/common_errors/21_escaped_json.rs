use prompt_runtime::prompt;

prompt! {
    struct Clerk;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    output: r#"Reply as {{"parcel": {{"id": 12}}}}"#,
}

fn main() {
    Clerk.render();
}
