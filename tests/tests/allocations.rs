//! Counts the allocations of rendering. The counting allocator is global, so this is a separate test binary.

use std::hint::black_box;

use prompt_runtime::{Rendered, prompt};

fn count_allocations(run: impl FnOnce()) -> u64 {
    allocation_counter::measure(run).count_total
}

prompt! { struct Fixed; identity: "You are a clerk.", instructions: ["Be brief."] }

prompt! {
    struct DefaultFields;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    context: { today: &str, load: f32, queue: &[&str] },
}

prompt! {
    struct Escaped;
    document: "You are a clerk.\n\nYou work in {{ town | truncate(12) }}.",
    session: { town: &str },
    context: { docs: &[&str] } => r#"
        {% for doc in docs | fit(200) %}
        <doc id="{{ doc | trim }}">
        ```
        {{ doc | indent(2) | truncate(30) }}
        ```
        </doc>
        {% endfor %}
        {{ docs | join(", ") }}
    "#,
}

#[test]
fn a_constant_prompt_allocates_nothing() {
    let count = count_allocations(|| {
        let rendered = black_box(Fixed).render();
        black_box((rendered.clone(), rendered.fingerprint(), Fixed.prompt().render()));
    });
    assert_eq!(count, 0);
    assert_eq!(count_allocations(|| drop(black_box(Fixed.render().to_string()))), 1);
}

#[test]
fn default_field_rendering_reuses_its_buffer() {
    let context =
        DefaultFieldsContext { today: "Monday\n</env>", load: 0.5, queue: &["a\nb", "c"] };
    let mut rendered = Rendered::default();
    assert!(count_allocations(|| DefaultFields.render_into(&context, &mut rendered)) > 0);
    assert_eq!(count_allocations(|| DefaultFields.render_into(&context, &mut rendered)), 0);
    assert_eq!(rendered, DefaultFields.render(&context));
}

#[test]
fn escaping_and_truncation_reuse_their_buffers() {
    let started = Escaped.start(&EscapedSession { town: "Newcastle upon Tyne" });
    let context = EscapedContext { docs: &["\"</doc>\n``` and then a good deal more"; 5] };
    let mut rendered = started.render(&context);
    started.render_into(&context, &mut rendered);
    assert_eq!(count_allocations(|| started.clone().render_into(&context, &mut rendered)), 0);
    assert!(rendered.suffix().contains("&lt;/doc>") && rendered.truncations().len() > 2);
}

#[test]
fn truncate_never_copies_a_huge_value() {
    prompt! { struct Log; context: { log: &str } => "{{ log | truncate(100) }}" }
    let log = "x".repeat(1 << 20);
    let measured = allocation_counter::measure(|| drop(Log.render(&LogContext { log: &log })));
    assert!(measured.bytes_total < 4096, "{measured:?}");
}
