use prompt_runtime::prompt;

prompt! {
    struct Reviewer;
    identity: "You review workflows that use ${{ secrets.TOKEN }}.",
    instructions: ["Be brief."],
}

fn main() {
    Reviewer.render();
}
