//! Parsing streaming and non-streaming responses.

use std::hint::black_box;

use async_openai::types::chat::{CreateChatCompletionResponse, CreateChatCompletionStreamResponse};
use async_openai::types::responses::{Response, ResponseStreamEvent};
use aws_smithy_eventstream::frame::read_message_from;
use prompt_runtime::{Completion, Provider, Request};

use crate::table::Comparison;
use crate::timing::Benchmark;
use prompt_benches::workloads;
use prompt_tests::mock_api::Api;
use prompt_tests::mock_api::MockResponse;
use prompt_tests::recordings::RECORDS;

/// About a token.
const CHARACTERS_PER_EVENT: usize = 4;
const CHUNK_BYTES: usize = 1400;

fn create_mock_responses() -> [(&'static str, MockResponse); 4] {
    let text = |bytes| MockResponse::text(&workloads::generate_text(7, bytes));
    let arguments = |call| {
        serde_json::json!({"number": call, "note": workloads::generate_line(call, 80)}).to_string()
    };
    let calls = (0..3).fold(text(100), |mock_response, call| {
        mock_response.call(&format!("call_{call:024}"), "tool_0001", &arguments(call))
    });
    [("200 B", text(200)), ("3 calls", calls), ("4 KB", text(4096)), ("40 KB", text(40_960))]
}

fn parse_response(provider: &Provider, request: &Request, response: &[u8]) -> Completion {
    provider.completion(request, 200, black_box(response)).unwrap()
}

fn decode_stream(provider: &Provider, request: &Request, stream: &[u8]) -> Completion {
    let mut decoder = provider.decoder(request, 200);
    for chunk in black_box(stream).chunks(CHUNK_BYTES) {
        black_box(decoder.feed(chunk).unwrap());
    }
    decoder.finish().unwrap()
}

/// The baselines get the entire stream at once, split it at minimal cost, and accumulate nothing.
fn for_each_event(format: Api, mut stream: &[u8], mut parse: impl FnMut(&[u8])) {
    while format == Api::Bedrock && !stream.is_empty() {
        parse(read_message_from(&mut stream).unwrap().payload());
    }
    while let Some(end) = memchr::memchr(b'\n', stream) {
        if let Some(data) = stream[..end].strip_prefix(b"data: ").filter(|data| *data != b"[DONE]")
        {
            parse(data);
        }
        stream = &stream[end + 1..];
    }
}

fn parse_with_serde<T: serde::de::DeserializeOwned>(json: &[u8]) {
    black_box(serde_json::from_slice::<T>(black_box(json)).unwrap());
}

fn parse_with_sonic(json: &[u8]) {
    black_box(sonic_rs::from_slice::<sonic_rs::Value>(black_box(json)).unwrap());
}

pub fn run() {
    type Parser = fn(&[u8]);
    let typed: [(Api, Parser, Parser); 2] = [
        (
            Api::Chat,
            parse_with_serde::<CreateChatCompletionResponse>,
            parse_with_serde::<CreateChatCompletionStreamResponse>,
        ),
        (Api::Responses, parse_with_serde::<Response>, parse_with_serde::<ResponseStreamEvent>),
    ];
    let typed = typed.map(|(format, response, event)| (format, vec![(response, event)]));
    compare_parsers("", &["ours", "serde_json into async-openai's types"], typed);

    let trees: [Parser; 2] = [parse_with_serde::<serde_json::Value>, parse_with_sonic];
    let trees = Api::ALL.map(|format| (format, trees.map(|parse| (parse, parse)).to_vec()));
    compare_parsers(
        " on each API format",
        &["ours", "serde_json, to a tree", "sonic-rs, to a tree"],
        trees,
    );
}

/// Times the recorded responses that async-openai's types accept, if the recordings exist.
pub fn run_recordings() {
    let mut table = Comparison::new(
        "Recorded responses, mean for one",
        &["ours", "serde_json into async-openai's types"],
    );
    add_recordings::<CreateChatCompletionResponse>(&mut table, Api::Chat, false);
    add_recordings::<Response>(&mut table, Api::Responses, false);
    add_recordings::<CreateChatCompletionStreamResponse>(&mut table, Api::Chat, true);
    add_recordings::<ResponseStreamEvent>(&mut table, Api::Responses, true);
    if !RECORDS.is_empty() {
        table.print();
    }
}

fn add_recordings<T: serde::de::DeserializeOwned>(
    table: &mut Comparison,
    api: Api,
    is_stream: bool,
) {
    let for_each_json = |body: &[u8], parse: &mut dyn FnMut(&[u8])| match is_stream {
        true => for_each_event(api, body, parse),
        false => parse(body),
    };
    let is_accepted = |body: &Vec<u8>| {
        let mut is_accepted = true;
        for_each_json(body, &mut |json| is_accepted &= serde_json::from_slice::<T>(json).is_ok());
        is_accepted
    };
    let records = RECORDS.iter().filter(|record| {
        record.get_api() == api && record.stream == is_stream && !record.expected.error
    });
    let bodies: Vec<Vec<u8>> =
        records.map(|record| record.get_body()).filter(is_accepted).collect();
    let provider = api.provider();
    let request = Request::default();
    let parse = if is_stream { decode_stream } else { parse_response };
    let times = Benchmark::new()
        .candidate(|| {
            bodies.iter().for_each(|body| drop(black_box(parse(&provider, &request, body))))
        })
        .candidate(|| {
            bodies.iter().for_each(|body| for_each_json(body, &mut parse_with_serde::<T>))
        })
        .run();
    let label =
        format!("{api:?}, {} {}", bodies.len(), if is_stream { "streams" } else { "responses" });
    table.add_row(label, times.iter().map(|time| time / bodies.len() as f64).collect());
}

/// Each baseline is a parser for a non-streaming response and one for an event.
fn compare_parsers<P: Fn(&[u8])>(
    scope: &str,
    candidates: &[&'static str],
    formats: impl IntoIterator<Item = (Api, Vec<(P, P)>)>,
) {
    let mut response_table = Comparison::new(format!("Parsing a response{scope}"), candidates);
    let mut stream_table = Comparison::new(format!("Decoding a stream{scope}"), candidates);
    let request = Request::default();
    for (format, baselines) in formats {
        let provider = format.provider();
        for (size, mock_response) in create_mock_responses() {
            let response = mock_response.to_body(format);
            let stream = mock_response.to_stream(format, CHARACTERS_PER_EVENT);
            let completion = parse_response(&provider, &request, &response);
            assert!(
                completion.text == mock_response.text
                    && completion == decode_stream(&provider, &request, &stream)
            );

            let benchmark =
                Benchmark::new().candidate(|| parse_response(&provider, &request, &response));
            let benchmark = baselines
                .iter()
                .fold(benchmark, |benchmark, (parse, _)| benchmark.candidate(|| parse(&response)));
            response_table.add_row(format!("{format:?}, {size}"), benchmark.run());

            let benchmark =
                Benchmark::new().candidate(|| decode_stream(&provider, &request, &stream));
            let stream = &stream;
            let benchmark = baselines.iter().fold(benchmark, |benchmark, (_, parse)| {
                benchmark.candidate(move || for_each_event(format, stream, parse))
            });
            stream_table.add_row(format!("{format:?}, {size}"), benchmark.run());
        }
    }
    response_table.print();
    stream_table.print();
}
