//! `truncate`, `fit` and their truncation records.

use prompt_runtime::{Cut, Rendered, prompt};

fn list_truncations(rendered: &Rendered) -> Vec<(&str, usize, Cut)> {
    rendered
        .truncations()
        .iter()
        .map(|record| (record.expression, record.budget, record.cut))
        .collect()
}

#[test]
fn truncate_respects_char_boundaries() {
    let rendered = rendered!("{{ notes | truncate(15) }}", notes: String = "荷".repeat(10));
    assert_eq!(rendered.suffix(), "荷[truncated]");
    assert_eq!(
        list_truncations(&rendered),
        [("notes", 15, Cut::Text { original_bytes: 30, kept_bytes: 3 })]
    );
}

#[test]
fn a_budget_smaller_than_the_suffix_renders_nothing() {
    let render = |n| rendered!("[{{ a | truncate(n) }}]", a: &str = "twelve bytes", n: usize = n);
    assert_eq!(
        [10, 11, 12].map(|n| render(n).to_string()),
        ["[]", "[[truncated]]", "[twelve bytes]"]
    );
    assert_eq!([10, 11, 12].map(|n| render(n).truncations().len()), [1, 1, 0]);
}

#[test]
fn a_budget_counts_unescaped_bytes_and_truncation_cannot_form_a_tag() {
    let text = |a| text!("<doc>{{ a | truncate(16) }}</doc>", a: &str = a);
    assert_eq!(text("</doc>0123456789"), "<doc>&lt;/doc>0123456789</doc>");
    assert_eq!(text("</documentation is long>"), "<doc>&lt;/doc[truncated]</doc>");
}

fn render_lines(items: &[&str], budget: usize) -> Rendered {
    rendered!(
        "{% for item in items | fit(budget) %}\n{{ item }}\n{% else %}\nnone\n{% endfor %}\nEnd",
        items: &[&str] = items,
        budget: usize = budget,
    )
}

#[test]
fn fit_keeps_complete_items_from_the_start() {
    let items = ["aaaaaaa", "bbbbbbb", "ccccccc", "d"];
    assert_eq!(render_lines(&items, 26).suffix(), "aaaaaaa\nbbbbbbb\nccccccc\nd\nEnd");
    assert_eq!(list_truncations(&render_lines(&items, 26)), []);
    assert_eq!(render_lines(&items, 25).suffix(), "aaaaaaa\n[truncated]\nEnd");
    assert_eq!(
        list_truncations(&render_lines(&items, 25)),
        [("items", 25, Cut::Items { kept: 1 })]
    );
}

#[test]
fn the_suffix_newline_counts_against_the_budget() {
    let items = ["aaaaaaa", "bbbbbbb", "ccccccc"];
    assert_eq!(
        [11, 12, 19, 20].map(|budget| render_lines(&items, budget).to_string()),
        ["End", "[truncated]\nEnd", "[truncated]\nEnd", "aaaaaaa\n[truncated]\nEnd"]
    );
}

#[test]
fn else_runs_only_for_an_empty_collection() {
    assert_eq!(render_lines(&[&"x".repeat(100)], 20).suffix(), "[truncated]\nEnd");
    assert_eq!(render_lines(&["x"], 0).suffix(), "End");
    assert_eq!(render_lines(&[], 20).suffix(), "none\nEnd");
}

#[test]
fn the_suffix_has_a_newline_only_if_the_body_ends_in_one() {
    let text = text!("{% for n in 0..n | fit(15) %}{{ n }},{% endfor %}.", n: u64 = u64::MAX);
    assert_eq!(text, "0,1,[truncated].");
}

#[test]
fn a_dropped_item_rolls_back_its_escaping_and_truncation() {
    let rendered = rendered!(
        "```\n{% for a in items | fit(35) %}\n<q>{{ a | truncate(15) }}</q>\n{% endfor %}\n```",
        items: [&str; 2] = ["the first long item", "</q>```"],
    );
    assert_eq!(rendered.suffix(), "```\n<q>the [truncated]</q>\n[truncated]\n```");
    let first = ("a", 15, Cut::Text { original_bytes: 19, kept_bytes: 4 });
    assert_eq!(list_truncations(&rendered), [first, ("items", 35, Cut::Items { kept: 1 })]);
}

#[test]
fn every_render_lists_the_session_truncations() {
    prompt! {
        document: "{{ a | truncate(0) }}.",
        session: { a: u8 },
        context: { b: u8 } => "{{ b | truncate(1) }}",
    }
    let started = SystemPrompt.start(&SystemPromptSession { a: 1 });
    let mut rendered = started.render(&SystemPromptContext { b: 10 });
    assert_eq!(list_truncations(&rendered).iter().map(|record| record.0).collect::<String>(), "ab");
    started.render_into(&SystemPromptContext { b: 1 }, &mut rendered);
    assert_eq!(list_truncations(&rendered).iter().map(|record| record.0).collect::<String>(), "a");
}
