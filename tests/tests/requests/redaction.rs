//! `Debug` prints no content and no credentials.

use prompt_runtime::{Content, Conversation, Part, Rendered, Request, Schema, Tool, Turn};
use prompt_tests::mock_api::response::SIGNATURE;
use prompt_tests::mock_api::*;
use serde_json::json;

const SECRET: &str = "hunter2";

#[test]
fn debug_of_every_type_prints_only_sizes_and_names() {
    let value = json!({"type": "object", "description": SECRET});
    let tools = [Tool::new("find", SECRET, value.clone()), Tool::raw("search", value.clone())];
    let parts = [Part::text(SECRET), Part::verbatim(SECRET), Part::raw(value.clone())];
    let schema = Schema::from(&value);
    let mock = MockResponse::text(SECRET).thinking(SECRET).call("a", "find", &value.to_string());
    for api in Api::ALL {
        let provider = api.provider().header("x-key", SECRET).extra(value.clone());
        let prompt = Rendered::from_parts(SECRET, SECRET, format!("<{SECRET}>{SECRET}</{SECRET}>"));
        let mut chat = Conversation::new(prompt).tools(tools.clone());
        chat.user(parts.clone());
        let mut decoder = provider.decoder(&Request::default().stream(), 200);
        let deltas = decoder.feed(&mock.to_stream(api, 100)).unwrap();
        let decoder_output = format!("{decoder:?}");
        let completion = decoder.finish().unwrap();
        chat.push(&completion).unwrap();
        chat.tool_result("a", parts.clone()).unwrap();
        let request =
            chat.request().unwrap().extra(value.clone()).stop([SECRET]).json_schema(&schema);
        chat.restart(SECRET, SECRET);
        let error =
            provider.body(&Request::default().user("Hi.").extra(json!(SECRET))).unwrap_err();

        let output = format!(
            "{:?}{:?}",
            (&provider, &chat, &request, &completion, &deltas, decoder_output, error),
            (&tools, &schema, Content::from(parts.clone()), Turn::from(&completion), &parts),
        );
        assert!(!output.contains(SECRET) && !output.contains(SIGNATURE), "{output}");
        assert!(output.contains("find") && output.contains("<7 bytes>"), "{output}");
    }
}
