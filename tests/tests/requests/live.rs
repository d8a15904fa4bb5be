//! Tests against a real server that implements four of the APIs, such as llama.cpp's:
//! `PROMPT_TEST_SERVER=http://127.0.0.1:8080 cargo test --test requests -- --ignored --test-threads 1`

use std::io::Read;

use prompt_runtime::{
    Completion, Conversation, Delta, Error, ErrorKind, Rendered, Request, Stop, Turn,
};
use serde::Deserialize;

use prompt_tests::mock_api::*;

const APIS: [Api; 4] = [Api::Chat, Api::Responses, Api::Anthropic, Api::Local];

/// Each API, unstreamed and streamed.
fn get_modes(apis: &[Api]) -> impl Iterator<Item = (Api, bool)> {
    apis.iter().flat_map(|&api| [(api, false), (api, true)])
}

fn send(api: Api, is_streamed: bool, request: Request) -> Result<Completion, Error> {
    let server =
        std::env::var("PROMPT_TEST_SERVER").expect("PROMPT_TEST_SERVER contains the server's URL");
    // As a patch, because the Anthropic API has no temperature. It keeps the small model repeatable.
    let request = request.extra(serde_json::json!({"temperature": 0}));
    let provider = api.provider();
    let request = if is_streamed { request.stream() } else { request };
    let mut post =
        ureq::post(server + &provider.path(&request)).config().http_status_as_error(false).build();
    for (name, value) in provider.headers() {
        post = post.header(name, value);
    }
    let mut response = post.send(provider.body(&request)?).unwrap();
    let status = response.status().as_u16();
    if !is_streamed {
        return provider.completion(&request, status, &response.body_mut().read_to_vec().unwrap());
    }
    let mut decoder = provider.decoder(&request, status);
    let mut reader = response.body_mut().as_reader();
    let mut chunk = [0; 512];
    let mut streamed_text = String::new();
    while let count @ 1.. = reader.read(&mut chunk).unwrap() {
        for delta in decoder.feed(&chunk[..count])? {
            if let Delta::Text(text) = delta {
                streamed_text += &text;
            }
        }
    }
    decoder.finish().inspect(|completion| assert_eq!(completion.text, streamed_text))
}

/// Starts differently for each use, so that no earlier test has cached it.
fn build_unique_prefix(purpose: &str, api: Api, is_streamed: bool) -> String {
    format!(
        "{is_streamed} {api:?} {purpose}. {}",
        "You are the clerk of a parcel depot. Be brief. ".repeat(10)
    )
}

#[test]
#[ignore = "needs a server"]
fn a_response_parses_and_the_second_request_reads_the_prefix_from_the_cache() {
    for (api, is_streamed) in get_modes(&APIS) {
        let send_question = |context: &str| {
            let system = Rendered::from_parts(
                build_unique_prefix("one request", api, is_streamed),
                "",
                context,
            );
            send(
                api,
                is_streamed,
                Request::default().system(system).user("Say hello.").max_tokens(16),
            )
            .unwrap()
        };
        let first = send_question("It is Monday.");
        let second = send_question("It is Tuesday.");
        assert!(!first.text.is_empty() && first.usage.output > 0, "{first:?}");
        assert!(matches!(first.stop, Stop::End | Stop::MaxTokens), "{first:?}");
        assert!(
            first.usage.cache_read < 20 && second.usage.cache_read > 100,
            "{api:?}: {} then {}",
            first.usage,
            second.usage
        );
    }
}

#[test]
#[ignore = "needs a server"]
fn output_matches_the_schema() {
    #[derive(Debug, Deserialize, schemars::JsonSchema)]
    #[serde(deny_unknown_fields)]
    struct Verdict {
        /// How it travels.
        carrier: Carrier,
        #[schemars(range(min = 3, max = 5))]
        days: u8,
        #[expect(dead_code)]
        insured: Option<bool>,
    }

    #[derive(Debug, Deserialize, schemars::JsonSchema)]
    enum Carrier {
        Van,
        Barge,
    }

    for (api, is_streamed) in get_modes(&[Api::Chat, Api::Local]) {
        let request =
            Request::default().user("The parcel came by van in four days.").returns::<Verdict>();
        let completion = send(api, is_streamed, request.max_tokens(200)).unwrap();
        let verdict: Verdict = completion.parse().unwrap();
        assert!((3..=5).contains(&verdict.days), "{verdict:?}");
        assert_eq!(completion.json.unwrap()["carrier"], format!("{:?}", verdict.carrier));
    }
}

#[test]
#[ignore = "needs a server"]
fn a_conversation_reads_its_whole_history_from_the_cache() {
    for (api, is_streamed) in get_modes(&APIS) {
        let mut chat = Conversation::new(build_unique_prefix("conversation", api, is_streamed));
        let mut sent = 0;
        for turn in 0..3 {
            chat.context(&Rendered::from_parts("", "", format!("<env>\nwaiting: {turn}\n</env>")));
            chat.user("Say hello.");
            let completion =
                send(api, is_streamed, chat.request().unwrap().max_tokens(16)).unwrap();
            // The response's first token may merge with the end of the template before it.
            assert!(
                completion.usage.cache_read + 2 >= sent,
                "{api:?}: {} after {sent}",
                completion.usage
            );
            sent = completion.usage.prompt_tokens();
            chat.push(&completion).unwrap();
        }
    }
}

#[test]
#[ignore = "needs a server"]
fn a_history_with_tool_calls_is_accepted() {
    let response = Completion::new("Let me look.")
        .tool_call("a", "find", r#"{"number":12}"#)
        .tool_call("b", "find", "{oops");
    let request = Request::default()
        .tools([build_tool("find")])
        .user("Where is 12?")
        .turn(&response)
        .max_tokens(16);
    let request = request
        .turn(Turn::tool_result(&response.tool_calls[0], "In the van."))
        .turn(Turn::tool_error(&response.tool_calls[1], "Not JSON."));
    for api in APIS {
        assert!(send(api, false, request.clone()).unwrap().usage.output > 0, "{api:?}");
    }
}

#[test]
#[ignore = "needs a server"]
fn a_request_exceeding_the_context_size_is_an_overflow() {
    for (api, is_streamed) in get_modes(&APIS) {
        let error =
            send(api, is_streamed, Request::default().user("one two ".repeat(20_000))).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::ContextOverflow, "{api:?}: {error}");
    }
}
