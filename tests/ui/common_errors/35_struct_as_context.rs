use prompt_runtime::prompt;

struct Visit;

prompt! {
    struct Clerk;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    context: Visit,
}

fn main() {
    let _ = (Clerk::PREFIX, Visit);
}
