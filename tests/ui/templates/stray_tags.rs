use prompt_runtime::prompt;

prompt! {
    struct Stray;
    identity: "You are a clerk.",
    instructions: [
        "Hello.{% endraw %}",
        "{% match name %}{% endmatch %}",
        "{% if busy %}Hurry.{% endif busy %}",
        "{% name %}",
        "{{ name | }}",
    ],
    session: { name: &str, busy: bool },
}

fn main() {
    Stray.start(&StraySession { name: "Ada", busy: true });
}
