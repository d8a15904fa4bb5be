use prompt_runtime::prompt;

prompt! {
    struct NoIdentity;
    instructions: ["Be brief."],
}

prompt! {
    struct NoInstructions;
    identity: "You are a clerk.",
}

prompt! {
    struct Nothing;
}

prompt! {
    struct BlankIdentity;
    identity: "  \n",
    instructions: ["Be brief."],
}

prompt! {
    struct EmptyList;
    identity: "You are a clerk.",
    instructions: [],
}

prompt! {
    struct BlankDocument;
    document: "{# to do #}",
}

const EMPTY: &str = " ";

prompt! {
    struct BlankConstant;
    identity: EMPTY,
    instructions: ["Be brief."],
}

fn main() {
    NoIdentity.render();
    NoInstructions.render();
    Nothing.render();
    BlankIdentity.render();
    EmptyList.render();
    BlankDocument.render();
    BlankConstant.render();
}
