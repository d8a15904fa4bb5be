use prompt_runtime::prompt;

prompt! { struct List; document: "{% for event in events %}{{ event }}{% endfor %}" }
prompt! { struct Flag; document: "{% if !strict %}Guess.{% endif %}" }
prompt! { struct Json; document: "Reply so:\n{{\n  \"a\": 1\n}}" }
prompt! { struct Filter; context: { tools: &[u8] } => "{% for t in tools | list %}{{ t }}{% endfor %}" }
prompt! { struct PlusAfter; context: { on: bool } => "{% if on %}On.{% endif +%}" }
prompt! { struct PlusBefore; context: { on: bool } => "{%+ if on %}On.{% endif %}" }
prompt! { struct Comment; document: "Go. {#-\n  Why.\n-#}" }

// The error hides how much text is stranded, so only it is reported.
prompt! {
    struct Stranded;
    identity: "You serve {{ name }} at {{ depot }}.",
    instructions: file("prompts/long.md"),
    session: { name: &str },
}

fn main() {}
