use std::collections::{HashMap, HashSet};

use prompt_runtime::prompt;

type Stock = HashMap<String, u32>;

prompt! {
    struct Listed;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    context: { stock: &Stock },
}

prompt! {
    struct Looped;
    context: { stock: &Stock } => "{% for (name, count) in stock %}{{ name }}: {{ count }}{% endfor %}",
}

prompt! {
    struct Joined;
    context: { tags: HashSet<String> } => r#"{{ tags | join(", ") }}"#,
}

prompt! {
    struct Unsortable;
    context: { prices: &[f64] } => r#"{{ prices | sorted | join(", ") }}"#,
}

fn main() {
    Listed.render(&ListedContext { stock: &Stock::new() });
    Looped.render(&LoopedContext { stock: &Stock::new() });
    Joined.render(&JoinedContext { tags: HashSet::new() });
    Unsortable.render(&UnsortableContext { prices: &[] });
}
