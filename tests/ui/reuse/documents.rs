use prompt_runtime::prompt;

const TEXT: &str = "## Rules\n\nBe brief.";

prompt! {
    struct Plain;
    document: "You are a clerk.",
}

prompt! {
    struct ReplacesItAll: Plain;
    identity: "You are the night clerk.",
}

prompt! {
    struct Constant;
    document: TEXT,
}

prompt! {
    struct EditsConstant: Constant;
    section "Rules": "Be kind.",
}

prompt! {
    struct Sections;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
}

prompt! {
    struct NoDocument: Sections;
    document += "Be kind.",
}

fn main() {
    Plain.render();
    ReplacesItAll.render();
    Constant.render();
    EditsConstant.render();
    Sections.render();
    NoDocument.render();
}
