use prompt_runtime::prompt;

prompt! {
    struct Filters;
    identity: "You are a clerk.",
    instructions: [
        "{{ note | trunacte(20) }}",
        "{{ note | truncate }}",
        "{{ note | fit(20) }}",
        "{{ tags | sorted }}",
        r#"{{ tags | trim | join(", ") }}"#,
        "{% for tag in tags | trim %}{{ tag }}{% endfor %}",
        "{% if note | trim %}Read it.{% endif %}",
    ],
    session: { note: &str, tags: &[&str] },
}

fn main() {
    Filters.start(&FiltersSession { note: "Late.", tags: &[] });
}
