use prompt_runtime::prompt;

compile_error!("only so that this case fails");

const TOOL: &str = "search";

prompt! {
    struct Clerk;
    identity: "You are a clerk.",
    instructions: ["Be brief.", "Call {{ TOOL }} first.", "Call {{ TOOL }} first."],
}

prompt! {
    struct RepeatsItsParent: Clerk;
    instructions += ["Be brief."],
}

prompt! {
    enum WarnsOnceForSharedText {
        General,
        #[prompt(allow(fixed_date))]
        Frozen { output: "Today is 1969-07-20." },
    }
    identity: "Today is 2027-01-04.",
    instructions: ["Be brief."],
}

fn main() {
    Clerk.render();
    RepeatsItsParent.render();
    WarnsOnceForSharedText::Frozen.render();
}
