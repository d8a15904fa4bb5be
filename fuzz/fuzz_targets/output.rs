//! Extracts JSON from arbitrary model output, complete and partial, and compares it with serde_json.

#![no_main]

use prompt_runtime::{Completion, Provider, Request};
use serde_json::{Map, Value, json};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let completion = Completion::new(text);
    let any = completion.parse::<Value>().ok();
    let object = completion.parse::<Map<String, Value>>().ok().map(Value::from);
    let array = completion.parse::<Vec<Value>>().ok().map(Value::from);
    match &any {
        Some(Value::Object(_)) => assert_eq!(object, any, "the only value is the only object"),
        Some(Value::Array(_)) => assert_eq!(array, any, "the only value is the only array"),
        _ => {}
    }

    let mut decoder = Provider::local("llama").decoder(&Request::default().stream(), 200);
    let event = json!({"choices": [{"delta": {"content": text}}]});
    decoder.feed(format!("data: {event}\n\n").as_bytes()).expect("the event is valid");
    let partial = decoder.partial_json();

    let Ok(expected @ (Value::Object(_) | Value::Array(_))) = serde_json::from_str(text) else {
        return;
    };
    assert_eq!(any.as_ref(), Some(&expected));
    assert_eq!(partial.as_ref(), Some(&expected));
    assert_eq!(Completion::new(format!("It is {text}.")).parse(), Ok(expected));
    let truncated = &text[..text.trim_end().len() - 1];
    assert!(Completion::new(truncated).parse::<Value>().is_err(), "a truncated value is rejected");
});
