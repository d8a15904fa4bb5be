use prompt_runtime::prompt;

const RULES: &[&str] = &["Be brief."];
const LIMIT: f32 = 0.5;
const COUNT: usize = 3;

fn greeting() -> &'static str {
    "Hello."
}

prompt! {
    struct ListConstant;
    identity: "You are a clerk.",
    instructions: RULES,
}

prompt! {
    struct Call;
    identity: greeting(),
    instructions: ["Be brief."],
}

prompt! {
    struct Float;
    identity: "Stay under {{ LIMIT }}.",
    instructions: ["Be brief."],
}

prompt! {
    struct NotABool;
    identity: "You are a clerk.{% if COUNT %} Count.{% endif %}",
    instructions: ["Be brief."],
}

prompt! {
    struct Undeclared;
    identity: "Use {{ TOOL }}.",
    instructions: ["Be brief."],
}

fn main() {
    ListConstant.render();
    Call.render();
    Float.render();
    NotABool.render();
    Undeclared.render();
}
