use clap::Parser;
use serde_json::{Value, json};

use crate::offline::MockModel;
use crate::{Arguments, SAMPLE_MESSAGES, extract_claims};

/// The error if any, the records and the progress text.
fn run_offline(messages: &str) -> (Option<String>, Vec<Value>, String) {
    let mut model = MockModel::default();
    let mut output = Vec::new();
    let mut progress = Vec::new();
    let result =
        extract_claims(messages, |request| model.send(&request), &mut output, &mut progress);
    let records = serde_json::Deserializer::from_slice(&output).into_iter().map(Result::unwrap);
    (
        result.err().map(|error| error.to_string()),
        records.collect(),
        String::from_utf8(progress).unwrap(),
    )
}

#[test]
fn each_message_gives_a_claim_and_a_progress_line() {
    let (error, records, progress) = run_offline(SAMPLE_MESSAGES);
    assert_eq!((error, records.len(), progress.lines().count()), (None, 6, 6));
    assert_eq!(
        records[0],
        json!({"line": 1, "claim": {"problem": "damaged", "wants_refund": true, "parcel": 4017}})
    );
    assert!(progress.starts_with("[1/6] 0 of "), "{progress}");
    assert!(!progress.contains("[2/6] 0 of "), "{progress}");
}

#[test]
fn a_file_from_windows_gives_the_same_result() {
    let saved = format!("\u{FEFF}{}\r\n \r\n", SAMPLE_MESSAGES.replace('\n', "\r\n"));
    assert_eq!(run_offline(&saved), run_offline(SAMPLE_MESSAGES));
    assert_eq!(run_offline("\n").0.unwrap(), "the file has no messages");
}

#[test]
fn an_invalid_answer_is_recorded_and_the_run_continues() {
    let (error, records, _) = run_offline("Parcel 123456 is lost.\n\nParcel 7 is lost.");
    assert_eq!(error.unwrap(), "1 of 2 answers were invalid");
    assert_eq!(records[0]["error"], "`$.parcel` must be at most 9999, but is 123456");
    assert_eq!((&records[1]["line"], &records[1]["claim"]["parcel"]), (&json!(3), &json!(7)));
}

#[test]
#[ignore = "needs a llama.cpp server at PROMPT_TEST_SERVER"]
fn each_later_request_reads_all_but_its_input_from_the_cache() {
    /// The chat template's tokens after the input, and the closing XML tag.
    const TRAILER_TOKENS: u64 = 10;

    let url = std::env::var("PROMPT_TEST_SERVER").unwrap();
    let endpoint =
        Arguments::parse_from(["extract", "--url", &url]).endpoint.create_endpoint(|_| None);
    let endpoint = endpoint.unwrap().unwrap();
    let mut usages = Vec::new();
    let send = |request: prompt_runtime::Request| {
        let completion = endpoint.send(request.temperature(0.0), &mut |_| {})?;
        usages.push(completion.usage);
        Ok(completion)
    };
    // Each message is one token.
    extract_claims("late\nlost\nbroken", send, &mut std::io::sink(), &mut std::io::stderr())
        .unwrap();
    for usage in &usages[1..] {
        assert!(usage.cache_read > 100 && usage.input <= 1 + TRAILER_TOKENS, "{usage}");
    }
}
