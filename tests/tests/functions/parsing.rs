//! Which outputs have a certain answer.

use expect_test::expect;
use prompt_runtime::{Completion, ErrorKind, Request};
use prompt_tests::mock_api::*;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::types::*;

#[test]
fn a_certain_answer_is_accepted() {
    const JSON: &str = r#"{"urgency": 2, "category": "bug"}"#;
    let outputs = [
        "@",
        "\u{FEFF} @\r\n",
        "```json\r\n@\r\n```",
        "```@```",
        "Here it is:\n```json\n@\n```\nIt's a bug, isn't it?",
        "<think>Perhaps {\"urgency\": 1}, or [</think>\n@",
        "Well. <thinking>{}</thinking> @",
        "\"Bug\" fits best: @",
        "See [1], [the guide](url), {name}, {{ x }} and [{\"a\": 1}]. :] @",
        "{urgency: 2, category: 'bug',}",
        "{ // It's \"low\" }\n 'urgency': /* ] */ 2, \"category\": \"bug\" }",
    ];
    for output in outputs {
        let completion = Completion::new(output.replace('@', JSON));
        let expected = Ok(Ticket { urgency: 2, category: Category::Bug });
        assert_eq!(Triage.parse_output(&completion), expected, "{output}");
        assert_eq!(completion.parse(), expected, "{output}");
    }
}

#[test]
fn an_uncertain_answer_is_rejected_with_its_cause() {
    const JSON: &str = r#"{"urgency": 2, "category": "bug"}"#;
    let outputs = [
        "I cannot tell.",
        "@ or @",
        "The format is {}. ```json\n@\n```",
        r#"@ {"urgency": 3"#,
        "[@, ",
        "[@]",
        "\"The ticket is {urgency: 2, category: 'bug'}",
        "<think>@",
        "@, \"more\": 1}",
        "{\"ticket\": oops, \"old\": @}",
        "{urgency: 2,\n category: bug}",
        "{urgency: 2 category: 'bug'}",
        "{urgency: NaN, category: 'bug'}",
        "{urgency: '2', category: 'bug'}",
        "{urgency: 2}",
        "{urgency: 2, urgency: 3, category: 'bug'}",
    ];
    let messages = outputs.map(|output| {
        let error = Triage.parse_output(&Completion::new(output.replace('@', JSON))).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Malformed);
        format!("{output:?}: {}\n", error.message())
    });
    expect![[r#"
        "I cannot tell.": the output has no JSON object; answer with exactly one
        "@ or @": the output has more than one JSON object; answer with exactly one
        "The format is {}. ```json\n@\n```": the output has more than one JSON object; answer with exactly one
        "@ {\"urgency\": 3": the output ends before its JSON value does
        "[@, ": the output ends before its JSON value does
        "[@]": `$` must be of type object, but is [{"category":"bug","urgency":2}]
        "\"The ticket is {urgency: 2, category: 'bug'}": the output ends before its JSON value does
        "<think>@": the output ends inside its thinking block
        "@, \"more\": 1}": the closing bracket at line 1 column 45 has no opening bracket
        "{\"ticket\": oops, \"old\": @}": the output is not valid JSON: expected a JSON value at line 1 column 12
        "{urgency: 2,\n category: bug}": the output is not valid JSON: expected a JSON value at line 2 column 12
        "{urgency: 2 category: 'bug'}": the output is not valid JSON: expected `,` or `}` at line 1 column 13
        "{urgency: NaN, category: 'bug'}": the output is not valid JSON: expected a JSON value at line 1 column 11
        "{urgency: '2', category: 'bug'}": `$.urgency` must be of type integer, but is "2"
        "{urgency: 2}": `$` lacks the required key "category"
        "{urgency: 2, urgency: 3, category: 'bug'}": the output does not match the requested JSON type: duplicate field `urgency` at line 1 column 23
    "#]].assert_eq(&messages.concat());
}

#[test]
fn the_target_type_selects_the_kind() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct Numbers(Option<Vec<u8>>);

    let completion = Completion::new(r#"Given {"a": [9]}, it is [1, 2]."#);
    assert_eq!(completion.parse(), Ok(Numbers(Some(vec![1, 2]))));
    assert_eq!(completion.parse::<serde_json::Map<_, _>>().unwrap()["a"], json!([9]));
    assert!(completion.parse::<Value>().is_err());
    assert!(completion.parse::<u8>().is_err());
    assert_eq!(completion.json, None);
    assert!(Completion::new("See [1]: [2, x]").parse::<Vec<u8>>().is_err());
}

#[test]
fn the_schema_selects_the_kind_for_a_type_that_takes_any() {
    let provider = Api::Local.provider();
    let response = MockResponse::text(r#"See [1]: {"a": 1}"#).to_body(Api::Local);
    let request = Request::default().json_schema(json!({"type": "object"}));
    let completion = provider.completion(&request, 200, &response).unwrap();
    assert_eq!(completion.parse(), Ok(json!({"a": 1})));
}

#[test]
fn a_scalar_must_be_the_whole_output_or_the_only_fence() {
    let parse = |text: &str| Completion::new(text).parse::<Value>().ok();
    assert_eq!(parse("<think>7?</think> 12"), Some(json!(12)));
    assert_eq!(parse("'bug'"), Some(json!("bug")));
    assert_eq!(parse("It is:\n```json\n12\n```\nDone."), Some(json!(12)));
    for text in ["It is 12.", "bug", "```json\n12", "```\n1\n``` or ```\n2\n```", ""] {
        assert_eq!(parse(text), None, "{text}");
    }
}

#[test]
fn strings_keep_their_content() {
    let completion =
        Completion::new("['it\\'s \"so\"', \"a\n\tb // c\", \"</think> ``` \\ud83d\\ude00\",]");
    assert_eq!(
        completion.parse::<Vec<String>>().unwrap(),
        ["it's \"so\"", "a\n\tb // c", "</think> ``` 😀"]
    );
    assert_eq!(Completion::new("It is [\"borrowed\"].").parse(), Ok(["borrowed"]));
    assert_eq!(Completion::new(format!("[{},]", u128::MAX)).parse(), Ok([u128::MAX]));
}

#[test]
fn only_the_final_answer_of_the_responses_api_is_read() {
    let parse = |phases: &[(&str, &str)]| {
        let to_message = |(phase, text): &(&str, &str)| json!({"type": "message", "phase": phase, "content": [{"type": "output_text", "text": text}]});
        let output = Vec::from_iter(phases.iter().map(to_message));
        let completion = parse_response(
            &Api::Responses.provider(),
            &json!({"status": "completed", "output": output}),
        );
        assert_eq!(completion.parse().ok(), completion.json);
        completion.json
    };
    assert_eq!(parse(&[("commentary", "[1]"), ("final_answer", "[2]")]), Some(json!([2])));
    assert_eq!(parse(&[("final_answer", "[2]"), ("commentary", "[1]")]), Some(json!([2])));
    assert_eq!(parse(&[("commentary", "[1]")]), None);
}

/// A quadratic scan of one of these would take hours.
#[test]
fn a_megabyte_of_hostile_text_is_rejected() {
    for unit in
        ["{", "[", "{a} ", "[1] ", "{a:", "[/*", "<think>", "<", "}", "```\n", "{'", "{[]x}"]
    {
        let completion = Completion::new(unit.repeat((1 << 20) / unit.len()));
        assert_eq!(
            Triage.parse_output(&completion).unwrap_err().kind(),
            ErrorKind::Malformed,
            "{unit}"
        );
    }
}
