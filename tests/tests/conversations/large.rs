//! Input sizes at which a quadratic algorithm would take minutes.

use prompt_runtime::{Completion, Conversation, Rendered};

use crate::support::*;

const COUNT: usize = 50_000;

#[test]
fn results_added_in_any_order_are_stored_in_call_order() {
    let completion = build_calls(&["duplicate"; COUNT]);
    let ids: Vec<&str> = completion.tool_calls.iter().map(|call| &*call.id).collect();
    assert_eq!([ids[0], ids[1], ids[COUNT - 1]], ["duplicate", "call_1", "call_49999"]);
    // Each stride is coprime with `COUNT`: forward, scattered and reverse order.
    for stride in [1, 7919, COUNT - 1] {
        let mut chat = start_conversation();
        chat.push(&completion).unwrap();
        for index in 0..COUNT {
            chat.tool_result(ids[index * stride % COUNT], "<env>").unwrap();
        }
        let request = chat.request().unwrap();
        let results = request.messages[2].tool_results();
        assert!(results.iter().map(|result| &result.call().id).eq(&ids));
    }
}

#[test]
fn a_context_with_many_tags_escapes_each() {
    let context: String = (0..COUNT).map(|index| format!("<t{index}>x</t{index}>\n")).collect();
    let mut chat = Conversation::new(Rendered::from_parts("PREFIX", "", &context));
    chat.user(&context);
    assert_eq!(chat.messages()[0].text(), context.replace('<', "&lt;"));
    chat.push(&Completion::new("Noted.")).unwrap();
    chat.context(&render_context(""));
    chat.user("And now?");
    assert_eq!(chat.messages()[2].context().unwrap().matches("</").count(), COUNT);
}

#[test]
fn a_turn_with_many_parts_escapes_each() {
    let mut chat = start_conversation();
    (0..COUNT).for_each(|_| chat.user("<env> <"));
    assert_eq!(chat.messages()[0].text().matches("&lt;env> <").count(), COUNT);
}
