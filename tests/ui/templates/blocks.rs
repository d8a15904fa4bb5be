use prompt_runtime::prompt;

prompt! {
    struct Blocks;
    identity: "You serve {{ name }.",
    instructions: [
        "{% if busy %}Hurry.",
        "{% if busy %}Hurry.{% endfor %}",
        "Hurry.{% endif %}",
        "{% if busy %}a{% else %}b{% else %}c{% endif %}",
        "{% iff busy %}Hurry.{% endif %}",
        "{% if %}Hurry.{% endif %}",
        "{% match name %}text{% when _ %}Hello.{% endmatch %}",
        "{% for name %}Hello.{% endfor %}",
        "{% raw %}{{ name }}",
        "{# Say more here.",
        "Run `echo ${#args[@]}` and count to #}",
        "Hello {{ }}.",
    ],
    session: { name: &str, busy: bool },
}

fn main() {
    Blocks.start(&BlocksSession { name: "Ada", busy: true });
}
