use prompt_runtime::prompt;

compile_error!("only so that this case fails");

prompt! {
    struct Duplicate;
    identity: "You are a clerk.",
    instructions: ["Never guess a date.", "Look the parcel up.", "never guess a date"],
}

prompt! {
    struct Dated;
    identity: "You are a clerk. Today is 4 January 2027.",
    instructions: ["Be brief."],
}

prompt! {
    struct Invisible;
    identity: "You are a\u{200B} clerk.",
    instructions: ["Be brief."],
}

prompt! {
    struct Fence;
    identity: "You are a clerk.",
    instructions: "Reply like this:\n```json\n{}",
    output: "One line.",
}

prompt! {
    struct Stranded;
    identity: "You serve {{ name }}.",
    instructions: file("prompts/long.md"),
    session: { name: &str },
}

prompt! {
    struct TooMany;
    identity: "You are a clerk.",
    instructions: [
        "a", "b", "c", "d", "e", "f", "g", "h", "i", "j",
        "k", "l", "m", "n", "o", "p", "q", "r", "s", "t",
    ],
}

prompt! {
    struct Joined;
    context: { late: bool } => "One.\n{%- if late %}\nTwo.\n{%- endif %}\nThree.",
}

prompt! {
    struct JoinedItems;
    context: { items: &[u8] } => "{% for item in items %}\n- {{ item }}\n{%- endfor %}",
}

fn main() {
    JoinedItems.render(&JoinedItemsContext { items: &[] });
    Joined.render(&JoinedContext { late: true });
    Duplicate.render();
    Dated.render();
    Invisible.render();
    Fence.render();
    Stranded.start(&StrandedSession { name: "Ada" });
    TooMany.render();
}
