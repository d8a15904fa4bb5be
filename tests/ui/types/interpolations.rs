use prompt_runtime::prompt;

struct Parcel {
    id: u32,
}

prompt! {
    struct Holes;
    identity: "You are a clerk.",
    instructions: [
        "Greet {{ nickname }}.",
        "Know {{ tags }}.",
        "Track {{ parcel }}.",
        "Weigh {{ parcel.weight }} of {{ parcel.id }}.",
        "{% if nickname %}Be informal.{% endif %}",
        "{% for n in count %}{{ n }}{% endfor %}",
        r#"{{ count | join(", ") }}"#,
        r#"{{ count | truncate("20") }}"#,
    ],
    session: { nickname: Option<&str>, tags: Vec<String>, parcel: Parcel, count: u32 },
}

prompt! {
    struct Listed;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    context: { parcel: Parcel },
}

fn main() {
    Holes.start(&HolesSession { nickname: None, tags: vec![], parcel: Parcel { id: 12 }, count: 1 });
    Listed.render(&ListedContext { parcel: Parcel { id: 12 } });
}
