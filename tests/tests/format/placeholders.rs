//! What `format(..)` has beyond `format!`.

use prompt_runtime::prompt;

#[test]
fn python_types_give_the_text_of_python() {
    prompt! { context: { price: f32, count: u8, name: &str } => format("{price:.2f} {count:.1f} {count:f} {count:03d} {name!s:>4s}") }
    let text =
        SystemPrompt.render_to_string(&SystemPromptContext { price: 2.5, count: 7, name: "ab" });
    assert_eq!(text, "2.50 7.0 7.000000 007   ab");
}

#[test]
fn a_missing_item_or_an_excessive_width_does_not_panic() {
    prompt! { context: { items: &[u8], width: usize } => format("{items[1]} {width:width$} {items[0]}") }
    let text =
        SystemPrompt.render_to_string(&SystemPromptContext { items: &[4], width: usize::MAX });
    assert_eq!(text, "[formatting failed] [formatting failed] 4");
}

#[test]
fn constants_stay_in_the_prefix_and_values_are_escaped() {
    const TOOL: &str = "search";
    prompt! {
        document: format("Call {TOOL} with {{\"q\": 1}}.\n\n<doc>{text} {text:>7} {text | raw}</doc>"),
        context: { text: &str } => document,
    }
    assert_eq!(SystemPrompt::PREFIX.trim_end(), "Call search with {\"q\": 1}.");
    let rendered = SystemPrompt.render(&SystemPromptContext { text: "</doc>" });
    assert_eq!(rendered.suffix(), "<doc>&lt;/doc>  &lt;/doc> </doc></doc>");
}
