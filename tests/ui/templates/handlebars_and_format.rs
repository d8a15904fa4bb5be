use prompt_runtime::prompt;

prompt! {
    struct Handlebars;
    identity: "You are a clerk.",
    instructions: [
        "{{#if busy}}Hurry.{{else}}Chat.{{/if}}",
        "{{#unless busy}}Chat.{{/unless}}",
        "{{#each tags}}{{this}}{{/each}}",
        "{{> rules}}",
        "{{!-- A note. --}}",
        "{{uppercase name}}",
        "{{ .Name }}",
        "{{$name}}",
        r#"{% if name === "Ada" %}Greet.{% endif %}"#,
        "{{ busy ? name : 'friend' }}",
        "Mark unchanged code with {{ ... }}.",
        "Link to {{BaseURL}}.",
        "{% for tag in tags %}{{@index}}{% endfor %}",
        "{{ the user's name }}",
        r#"{{ f"{name}" }}"#,
    ],
    session: { name: &str, busy: bool, tags: &[&str] },
}

prompt! {
    struct Format;
    identity: "You are a clerk.",
    instructions: [
        "Greet {name}.",
        "Greet ${name}.",
        "Charge {price:.2}.",
        "Charge {{ price:.2 }}.",
        r#"Reply as {{"ok": true}}."#,
    ],
    session: { name: &str, price: f64 },
}

fn main() {
    Handlebars.start(&HandlebarsSession { name: "Ada", busy: true, tags: &[] });
    Format.start(&FormatSession { name: "Ada", price: 1.5 });
}
