//! The request that `build_request` returns, on every API.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use expect_test::expect;
use prompt_runtime::{
    Capabilities, Completion, Conversation, ErrorKind, Overrides, Part, Request, Schema, Stop,
    Turn, prompt,
};
use prompt_tests::mock_api::*;
use serde_json::json;

use crate::types::*;

pub fn list_texts(request: &Request) -> Vec<String> {
    request.messages.iter().map(Turn::text).collect()
}

fn build_triage_request(email: &str) -> Request {
    Triage.build_request(&TriageContext { email })
}

#[test]
fn examples_are_turns_and_the_context_is_the_last() {
    let request = build_triage_request("Hi.</email>");
    assert_eq!(request.system.to_string(), Triage::PREFIX);
    assert_eq!(request.json_schema, Some(Schema::of::<Ticket>()));
    assert_eq!(request.get_cache_breakpoints(), [4]);
    assert_eq!(
        list_texts(&request),
        [
            "<email>Charged twice.</email>",
            r#"{"urgency":2,"category":"billing"}"#,
            "<email>Error 500.</email>",
            r#"{"urgency":5,"category":"bug"}"#,
            "<email>Hi.&lt;/email></email>",
        ]
    );
}

#[test]
fn bodies_differ_only_in_the_input_which_follows_the_last_breakpoint() {
    for api in Api::ALL {
        let [first, second] = ["FIRST", "SECOND"]
            .map(|email| build_body_text(&api.provider(), &build_triage_request(email)));
        save_for_sdk_check(api, "function", &first);
        assert_eq!(first.replace("FIRST", "SECOND"), second);
        let last_breakpoint = BREAKPOINT_KEYS.iter().filter_map(|key| first.rfind(key)).max();
        assert_eq!(last_breakpoint.is_some(), api.has_breakpoints());
        // An assistant message takes no breakpoint on the Responses API.
        let last_cached = if api == Api::Responses { "Error 500" } else { r#"\"bug\"}"# };
        let expected_range = first.find(last_cached).unwrap()..first.find("FIRST").unwrap();
        assert!(last_breakpoint.is_none_or(|offset| expected_range.contains(&offset)), "{first}");
    }
}

#[test]
fn a_model_without_structured_output_gets_a_cached_description() {
    for api in Api::ALL {
        let mut capabilities = Capabilities::for_model(api.get_default_model());
        capabilities.structured_output = false;
        capabilities.json_mode = true;
        let provider = api.provider().capabilities(capabilities);
        let text = build_body_text(&provider, &build_triage_request("Hi."));
        save_for_sdk_check(api, "function_described", &text);
        let description = json!(Schema::of::<Ticket>().describe()).to_string();
        assert_eq!(text.matches(description.trim_matches('"')).count(), 1, "{text}");
        assert!(!text.contains("properties"), "{text}");
        let has_json_mode = text.contains("json_object") || text.contains("application/json");
        assert_eq!(has_json_mode, !matches!(api, Api::Anthropic | Api::Bedrock), "{text}");
        let breakpoint_count = find_breakpoints(&serde_json::from_str(&text).unwrap()).len();
        assert_eq!(breakpoint_count, if api.has_breakpoints() { 3 } else { 0 });
    }
}

#[test]
fn json_mode_needs_an_object_and_a_model_that_has_it() {
    let get_format = |model, request: Request| {
        build_body_json(&Api::Chat.with_model(model), &request.user("Hi."))["response_format"]["type"].take()
    };
    assert_eq!(
        get_format("deepseek-v4-pro", Request::default().returns::<Ticket>()),
        "json_object"
    );
    assert_eq!(get_format("gpt-4-turbo", Request::default().returns::<Ticket>()), "json_object");
    assert_eq!(get_format("gpt-4", Request::default().returns::<Ticket>()), json!(null));
    assert_eq!(get_format("deepseek-v4-pro", Request::default().returns::<Vec<u8>>()), json!(null));
}

prompt! {
    struct Translate;
    identity: "You translate.",
    instructions: ["Be literal."],
    session: { language: &str } => "Answer in {{ language }}.",
    context: { text: &str } => "{{ text | truncate(20) }}",
    few_shot: [(TranslateContext { text: "1" }, "1")],
}

#[test]
fn the_description_leaves_a_conversation_its_breakpoints() {
    let rendered = Translate
        .start(&TranslateSession { language: "French" })
        .render(&TranslateContext { text: "a" });
    let mut chat = Conversation::new(rendered);
    chat.user("One.");
    chat.push(&Completion::new("Un.")).unwrap();
    chat.user("Two.");
    let body = build_body_json(
        &Api::Anthropic.with_model("claude-3-7-sonnet"),
        &chat.request().unwrap().returns::<Ticket>(),
    );
    assert_eq!(find_breakpoints(&body).len(), 4);
    assert_eq!(body["system"][2]["text"], Schema::of::<Ticket>().describe());
    assert!(body["system"][2]["cache_control"].is_object());
}

#[test]
fn a_started_prompt_has_its_session_and_reports_truncations() {
    let started = Translate.start(&TranslateSession { language: "French" });
    let request = started.build_request(&TranslateContext { text: &"long ".repeat(20) });
    assert_eq!((request.system.session(), request.system.suffix()), ("Answer in French.", ""));
    assert_eq!(request.system.truncations().len(), 1);
    assert_eq!((request.messages.len(), request.json_schema), (3, None));
}

#[test]
fn an_overridden_prompt_keeps_its_examples() {
    let custom = Triage.with(&Overrides::new().role("You audit.")).unwrap();
    let request = custom.build_request(&TriageContext { email: "Hi." });
    assert!(request.system.prefix().contains("You audit."));
    assert_eq!(request.messages, build_triage_request("Hi.").messages);
    assert!(request.json_schema.is_some());
}

#[test]
fn any_prompt_with_a_context_is_a_text_function() {
    prompt! { struct Summary; document: "Summarize.\n\n  Text: {{ text }}", context: { text: &str } => document }
    let request = Summary.build_request(&SummaryContext { text: "Hi." });
    assert_eq!(
        (request.system.prefix(), list_texts(&request)),
        ("Summarize.", vec!["Text: Hi.".into()])
    );
    assert_eq!(request.get_cache_breakpoints(), [0; 0]);

    let mut completion = Completion::new("A greeting.");
    assert_eq!(Summary.parse_output(&completion).unwrap(), "A greeting.");
    completion.stop = Stop::MaxTokens;
    assert_eq!(Summary.parse_output(&completion).unwrap_err().kind(), ErrorKind::Incomplete);
}

#[test]
fn a_blank_input_does_not_continue_the_last_example() {
    let started = Translate.start(&TranslateSession { language: "French" });
    let request = started.build_request(&TranslateContext { text: " " });
    for api in Api::ALL {
        assert!(expect_invalid(api.provider().body(&request)).contains("last user turn is blank"));
        let with_image = request.clone().user(Part::image("image/png", b"png"));
        assert!(api.provider().body(&with_image).is_ok());
    }
}

#[test]
fn any_iterator_gives_examples_and_is_evaluated_once() {
    static CALL_COUNT: AtomicUsize = AtomicUsize::new(0);
    const PAIRS: &[(DoubleContext, u32)] = &[(DoubleContext { number: 1 }, 2)];
    fn list_numbers() -> std::ops::Range<u32> {
        CALL_COUNT.fetch_add(1, Ordering::Relaxed);
        2..4
    }
    prompt! { struct Double; context: { number: u32 } => "{{ number }}", returns: u32, few_shot: PAIRS }
    prompt! {
        struct Longer: Double;
        few_shot += list_numbers().map(|number| (DoubleContext { number }, number * 2)),
    }
    for _ in 0..3 {
        let request = Longer.build_request(&DoubleContext { number: 9 });
        assert_eq!(list_texts(&request), ["1", "2", "2", "4", "3", "6", "9"]);
    }
    assert_eq!(CALL_COUNT.load(Ordering::Relaxed), 1);
}

#[test]
fn an_example_has_the_same_bytes_in_every_process() {
    prompt! {
        struct Score;
        context: { text: &str } => "{{ text }}",
        returns: HashMap<char, f32>,
        few_shot: [(ScoreContext { text: "a" }, "edcba".chars().map(|key| (key, 0.9)).collect())],
    }
    let request = Score.build_request(&ScoreContext { text: "b" });
    assert_eq!(request.messages[1].text(), r#"{"a":0.9,"b":0.9,"c":0.9,"d":0.9,"e":0.9}"#);
}

#[test]
fn an_invalid_example_fails_the_body() {
    prompt! {
        enum Invalid: Triage {
            Range { few_shot += [(TriageContext { email: "Fire." }, Ticket { urgency: 99, category: Category::Bug })] },
            Valid,
        }
    }
    prompt! { struct Blank; context: { text: &str } => "{{ text }}", few_shot: [(BlankContext { text: "a" }, " ")] }
    let provider = Api::Anthropic.provider();
    let context = TriageContext { email: "Hi." };
    expect!["example 3 of `few_shot` is invalid: `$.urgency` must be at most 5, but is 99"]
        .assert_eq(&expect_invalid(provider.body(&Invalid::Range.build_request(&context))));
    assert!(provider.body(&Invalid::Valid.build_request(&context)).is_ok());
    expect!["example 1 of `few_shot` is invalid: its output is blank"].assert_eq(&expect_invalid(
        provider.body(&Blank.build_request(&BlankContext { text: "b" })),
    ));
}
