use prompt_runtime::prompt;

prompt! {
    enum Mode { General }
    identity: "You are a clerk.",
    instructions: ["Be brief."],
}

prompt! {
    struct ExtendsEnum: Mode;
    output: "One line.",
}

prompt! {
    struct Broken;
    identity: "You are a clerk.",
}

prompt! {
    struct ChildOfBroken: Broken;
    output: "One line.",
}

prompt! {
    struct TwoParents: Broken + Mode;
    output: "One line.",
}

fn main() {
    Mode::General.render();
    ExtendsEnum.render();
    Broken.render();
    ChildOfBroken.render();
    TwoParents.render();
}
