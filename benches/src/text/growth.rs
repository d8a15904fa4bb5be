//! Each template feature at its usual size, and at 10 and 100 times that.

use std::collections::BTreeMap;
use std::hint::black_box;

use prompt_runtime::{Rendered, prompt};

use crate::table::Growth;
use crate::timing::measure;
use prompt_benches::workloads::{LONG_PREFIX, generate_line, generate_text};

prompt! { struct DefaultFields; document: LONG_PREFIX, context: { today: &str, note: &str, scans: &[String] } }
prompt! { struct Tagged; context: { text: &str } => "<doc>{{ text }}</doc>" }
prompt! { struct Attribute; context: { text: &str } => r#"<doc title="{{ text }}"/>"# }
prompt! { struct Fenced; context: { text: &str } => "```\n{{ text }}\n```" }
prompt! { struct Indented; context: { text: &str } => "{{ text | trim | indent(4) }}" }
prompt! { struct Truncated; context: { text: &str } => "{{ text | truncate(500) }}" }
prompt! { struct Joined; context: { items: &[String] } => r#"{{ items | sorted | join(", ") }}"# }
prompt! { struct Json; context: { map: &BTreeMap<String, Vec<u32>> } => "{{ map | json }}" }
prompt! {
    struct Fitted;
    context: { items: &[String], budget: usize } => "{% for item in items | fit(budget) %}<i>{{ item }}</i>{% endfor %}",
}
prompt! {
    struct Sections;
    identity: LONG_PREFIX,
    instructions: ["Be brief.", "The customer is {{ name }}.", "Their file says: {{ file }}"],
    session: { name: &str, file: &str },
}
prompt! {
    struct Document;
    document: "{{ LONG_PREFIX }}\n\n# Customer\n\n{{ name }}\n\n<file>{{ file }}</file>",
    session: { name: &str, file: &str },
}

pub fn run() {
    let mut table = Growth::new("Templates and sessions");
    let lines =
        |count: usize| Vec::from_iter((0..count as u64).map(|seed| generate_line(seed, 48)));
    let mut with_text = |label, extra: &str, render: &dyn Fn(&str) -> Rendered| {
        table.add_row(label, |scale| {
            let text = (generate_text(1, 1024 - extra.len()) + extra).repeat(scale);
            measure(|| render(black_box(&text)))
        });
    };
    with_text("1 KB in a tag", "", &|text| Tagged.render(&TaggedContext { text }));
    with_text("The same, with 20 closing tags in it", &"</doc>".repeat(20), &|text| {
        Tagged.render(&TaggedContext { text })
    });
    with_text("1 KB in an attribute", "", &|text| Attribute.render(&AttributeContext { text }));
    with_text("1 KB in a fence, with a fence in it", "```", &|text| {
        Fenced.render(&FencedContext { text })
    });
    with_text("1 KB through `trim` and `indent`", "", &|text| {
        Indented.render(&IndentedContext { text })
    });
    with_text("1 KB through `truncate(500)`", "", &|text| {
        Truncated.render(&TruncatedContext { text })
    });
    with_text("1 KB in default field rendering", "", &|note| {
        DefaultFields.render(&DefaultFieldsContext { today: "Monday", note, scans: &[] })
    });
    with_text("`start`: 1 KB after a section of 16 KB", "", &|file| {
        Sections.start(&SectionsSession { name: "Zoë", file }).render()
    });
    with_text("`start`: 1 KB after a document of 16 KB", "", &|file| {
        Document.start(&DocumentSession { name: "Zoë", file }).render()
    });
    with_text("`Rendered::from_parts` with 1 KB each", "", &|text| {
        Rendered::from_parts(text, text, text)
    });
    table.add_row("20 items in default field rendering, by `render_into`", |scale| {
        let scans = lines(20 * scale);
        let mut rendered = Rendered::default();
        measure(|| {
            DefaultFields.render_into(
                black_box(&DefaultFieldsContext { today: "Monday", note: "", scans: &scans }),
                &mut rendered,
            )
        })
    });
    table.add_row("20 items through `fit`, half of them kept", |scale| {
        let items = lines(20 * scale);
        measure(|| Fitted.render(black_box(&FittedContext { items: &items, budget: 600 * scale })))
    });
    table.add_row("20 items through `sorted` and `join`", |scale| {
        let items = lines(20 * scale);
        measure(|| Joined.render(black_box(&JoinedContext { items: &items })))
    });
    table.add_row("20 entries through `json`", |scale| {
        let map = lines(20 * scale).into_iter().map(|key| (key, vec![1, 2, 3])).collect();
        measure(|| Json.render(black_box(&JsonContext { map: &map })))
    });
    table.print();
}
