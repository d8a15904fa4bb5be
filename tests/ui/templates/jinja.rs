use prompt_runtime::prompt;

prompt! {
    struct Jinja;
    identity: "You are a clerk.",
    instructions: [
        "{% if busy and late %}Hurry.{% endif %}",
        "{% if not busy %}Chat.{% endif %}",
        "{% if name is defined %}Greet.{% endif %}",
        "{% if name in tags %}Greet.{% endif %}",
        "{% if name == 'Ada' %}Greet.{% endif %}",
        "{% if busy == True %}Hurry.{% endif %}",
        "{% if tags | length > 2 %}Sort.{% endif %}",
        "{{ name | upper }}",
        "{{ name if busy else 'friend' }}",
        "{{ name ~ '! Welcome, ' ~ name }}",
        "{{ name or 'friend' }}",
    ],
    section "Tags": [
        "{{- name }}",
        "{{ name -}}",
        "{{ name[:3] }}",
        "{{ tags | join(', ') }}",
        "{#- A note. -#}",
        "{% set count = 3 %}{{ count }}",
        "{% block rules %}Be kind.{% endblock %}",
        "{% for tag in tags %}{{ loop.index0 }}{% endfor %}",
        "{% for tag in tags if busy %}{{ tag }}{% endfor %}",
        "{% for key, value in tags %}{{ key }}{% endfor %}",
        "{% for n in range(3) %}{{ n }}{% endfor %}",
        "{% include 'prompts/clerk.md' %}",
    ],
    session: { name: &str, busy: bool, late: bool, tags: &[&str] },
}

fn main() {
    Jinja.start(&JinjaSession { name: "Ada", busy: true, late: true, tags: &[] });
}
