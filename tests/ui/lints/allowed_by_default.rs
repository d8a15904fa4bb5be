use prompt_runtime::prompt;

compile_error!("only so that this case fails");

prompt! {
    #[prompt(warn(many_rules))]
    struct Many;
    identity: "You are a clerk.",
    instructions: ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"],
}

prompt! {
    #[prompt(warn(vague_rule))]
    struct Vague;
    identity: "You are a clerk.",
    instructions: ["Be helpful.", "Answer in French."],
}

fn main() {
    Many.render();
    Vague.render();
}
