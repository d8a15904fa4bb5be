//! Every step of a conversation, as its history grows.

use std::hint::black_box;

use prompt_runtime::{Completion, Conversation};

use super::inputs;
use crate::table;
use crate::timing::measure;
use prompt_benches::workloads;
use prompt_tests::mock_api::Api;
use prompt_tests::mock_api::MockResponse;

pub fn run() {
    let format = Api::Anthropic;
    let text = workloads::generate_text(9, 1024);
    let provider = format.provider();
    let conversations = [4, 40, 400].map(|turns| inputs::build_agent_conversation(format, turns));
    let mut rows = Vec::new();
    let mut add_row = |label: &str, operation: &dyn Fn(&Conversation) -> f64| {
        rows.push(
            [label.to_owned()]
                .into_iter()
                .chain(
                    conversations
                        .iter()
                        .map(|conversation| table::format_duration(operation(conversation))),
                )
                .collect(),
        );
    };
    // Each step modifies a clone, whose cost has a separate row.
    let measure_on_clone = |conversation: &Conversation, step: &dyn Fn(&mut Conversation)| {
        measure(|| {
            let mut copy = black_box(conversation).clone();
            step(&mut copy);
            copy
        })
    };
    let response =
        MockResponse::text(&text).call("call_new", "tool_0001", r#"{"number":12}"#).to_body(format);
    let context = inputs::create_context(9999);

    add_row(
        "A turn: `request`, `body`, `completion`, `push`, `tool_result`, `context`",
        &|conversation| {
            measure_on_clone(conversation, &|conversation| {
                let request = conversation.request().unwrap();
                black_box(provider.body(&request).unwrap());
                conversation.push(&provider.completion(&request, 200, &response).unwrap()).unwrap();
                conversation.tool_result("call_new", &text).unwrap();
                conversation.context(&context);
            })
        },
    );
    add_row("`clone`, which is in each row that changes the conversation", &|conversation| {
        measure(|| conversation.clone())
    });
    add_row("`request`", &|conversation| measure(|| conversation.request().unwrap()));
    add_row("`user`, with 1 KB", &|conversation| {
        measure_on_clone(conversation, &|conversation| conversation.user(&text))
    });
    add_row("`push` of 12 calls, and `cancel_pending`", &|conversation| {
        let calls = (0..12).fold(Completion::new(""), |response, call| {
            response.tool_call(format!("c{call}"), "tool_0001", "{}")
        });
        measure_on_clone(conversation, &|conversation| {
            conversation.push(&calls).unwrap();
            conversation.cancel_pending("Stopped.");
        })
    });
    add_row("`cache_diff`", &|conversation| {
        let earlier = conversation.request().unwrap();
        let later = conversation.request().unwrap().user("And 40?");
        measure(|| later.cache_diff(black_box(&earlier)))
    });
    add_row("`restart`", &|conversation| {
        measure_on_clone(conversation, &|conversation| {
            conversation.restart(workloads::SHORT_PREFIX, "a deploy")
        })
    });
    add_row("`compact`, keeping 2", &|conversation| {
        measure_on_clone(conversation, &|conversation| conversation.compact(&text, 2).unwrap())
    });
    add_row("Saving, with serde_json", &|conversation| {
        measure(|| serde_json::to_vec(conversation).unwrap())
    });
    add_row("Loading, with serde_json", &|conversation| {
        let saved = serde_json::to_vec(conversation).unwrap();
        measure(|| serde_json::from_slice::<Conversation>(&saved).unwrap())
    });
    add_row("For reference: the saved file to a `Value` and back", &|conversation| {
        let saved = serde_json::to_vec(conversation).unwrap();
        measure(|| {
            serde_json::to_vec(&serde_json::from_slice::<serde_json::Value>(&saved).unwrap())
                .unwrap()
        })
    });
    table::print("A conversation", &["Operation", "4 turns", "40 turns", "400 turns"], &rows);
}
