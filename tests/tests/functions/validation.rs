//! The schema's constraints, and the messages that name them.

use expect_test::expect;
use prompt_runtime::{Completion, Error, Request, Schema};
use prompt_tests::mock_api::*;
use serde_json::{Value, json};

use crate::types::*;

fn parse_on(api: Api, schema: impl Into<Schema>, output: &Value) -> Result<Value, Error> {
    let request = Request::default().json_schema(schema);
    let response = MockResponse::text(&output.to_string()).to_body(api);
    api.provider().completion(&request, 200, &response)?.parse()
}

#[test]
fn a_constraint_that_the_api_cannot_carry_is_enforced() {
    const OUTPUT: &str = r#"{"urgency": 99, "category": "bug"}"#;
    const MESSAGE: &str = "`$.urgency` must be at most 5, but is 99";
    assert_eq!(Triage.parse_output(&Completion::new(OUTPUT)).unwrap_err().message(), MESSAGE);
    for api in Api::ALL {
        let request = Request::default().returns::<Ticket>();
        let response = MockResponse::text(OUTPUT);
        for (request, body) in [
            (request.clone(), response.to_body(api)),
            (request.stream(), response.to_stream(api, 5)),
        ] {
            let completion = api.provider().completion(&request, 200, &body).unwrap();
            assert_eq!(completion.parse::<Ticket>().unwrap_err().message(), MESSAGE);
        }
    }
    assert_eq!(Completion::new(OUTPUT).parse::<Ticket>().unwrap().urgency, 99);
}

#[test]
fn each_keyword_accepts_and_rejects() {
    // A schema, a valid value and an invalid value.
    let cases = json!([
        [{"type": ["integer", "null"]}, 2.0, 2.5],
        [{"const": [1]}, [1.0], [2]],
        [{"enum": ["a", "b"]}, "b", "B"],
        [{"minimum": 1}, 1, 0.5],
        [{"maximum": 9007199254740992_u64}, 9007199254740992_u64, 9007199254740993_u64],
        [{"exclusiveMinimum": 0}, 0.1, 0],
        [{"exclusiveMaximum": 1}, 0.9, 1],
        [{"multipleOf": 0.01}, 0.07, 0.075],
        [{"format": "int8"}, -128, 128],
        [{"minLength": 1}, "é", ""],
        [{"maxLength": 2}, "😀😀", "abc"],
        [{"pattern": "^(?!x)\\p{L}+$"}, "été", "xy"],
        [{"pattern": "(?i)^a\\-b$"}, "A-B", "ab"],
        [{"pattern": "^(a+)+$"}, "aa", "a".repeat(80) + "!"],
        [{"format": "date"}, "2028-02-29", "2100-02-29"],
        [{"format": "time"}, "23:59:60.5+01:00", "24:00:00Z"],
        [{"format": "date-time"}, "2030-01-01T00:00:00Z", "2030-01-01T00:00:00"],
        [{"format": "duration"}, "P1Y2DT0.5S", "P1H"],
        [{"format": "email"}, "a.b+c@example.com", "a@b@c"],
        [{"format": "hostname"}, "a-b.example", "-a.example"],
        [{"format": "ipv4"}, "192.0.2.1", "192.0.2"],
        [{"format": "ipv6"}, "::1", ":1"],
        [{"format": "uri"}, "mailto:a@example.com", "example.com"],
        [{"format": "uuid"}, "00000000-0000-0000-0000-00000000000A", "0-0-0-0-0"],
        [{"minItems": 1}, [1], []],
        [{"uniqueItems": true}, [1, 1.5], [[1], [1.0]]],
        [{"prefixItems": [true], "items": false}, [1], [1, 2]],
        [{"contains": {"const": 1}, "maxContains": 1}, [1, 2], [1, 1]],
        [{"allOf": [{"prefixItems": [true]}], "unevaluatedItems": false}, [1], [1, 2]],
        [{"maxProperties": 0}, {}, {"a": 1}],
        [{"required": ["a"]}, {"a": null}, {}],
        [{"dependentRequired": {"a": ["b"]}}, {"b": 1}, {"a": 1}],
        [{"propertyNames": {"maxLength": 1}}, {"a": 1}, {"a b": 1}],
        [{"patternProperties": {"^\\d+$": true}, "additionalProperties": false}, {"1": 1}, {"a": 1}],
        [{"anyOf": [{"properties": {"a": true}}], "unevaluatedProperties": false}, {"a": 1}, {"b": 1}],
        [{"allOf": [{"minimum": 1}, {"maximum": 2}]}, 2, 3],
        [{"oneOf": [{"type": "integer"}, {"type": "number"}]}, 0.5, 1],
        [{"not": {"const": 1}}, 2, 1],
        [{"if": {"minimum": 10}, "then": {"multipleOf": 10}}, 9, 11],
    ]);
    let mut messages = String::new();
    for case in cases.as_array().unwrap() {
        assert_eq!(parse_on(Api::Local, &case[0], &case[1]).as_ref(), Ok(&case[1]), "{case}");
        messages +=
            parse_on(Api::Local, &case[0], &case[2]).expect_err(&case.to_string()).message();
        messages.push('\n');
    }
    expect![[r#"
        `$` must be of type integer or null, but is 2.5
        `$` must be [1], but is [2]
        `$` must be one of ["a","b"], but is "B"
        `$` must be at least 1, but is 0.5
        `$` must be at most 9007199254740992, but is 9007199254740993
        `$` must be greater than 0, but is 0
        `$` must be less than 1, but is 1
        `$` must be a multiple of 0.01, but is 0.075
        `$` must be from -128 to 127, but is 128
        `$` must have at least 1 character, but has 0
        `$` must have at most 2 characters, but has 3
        `$` must match /^(?!x)\p{L}+$/, but is "xy"
        `$` must match /(?i)^a\-b$/, but is "ab"
        `$` must match /^(a+)+$/, but is "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa...
        `$` must have the format date, such as "2030-12-31", but is "2100-02-29"
        `$` must have the format time, such as "23:59:00Z", but is "24:00:00Z"
        `$` must have the format date-time, such as "2030-12-31T23:59:00Z", but is "2030-01-01T00:00:00"
        `$` must have the format duration, such as "P1DT12H", but is "P1H"
        `$` must have the format email, such as "name@example.com", but is "a@b@c"
        `$` must have the format hostname, such as "example.com", but is "-a.example"
        `$` must have the format ipv4, such as "192.0.2.1", but is "192.0.2"
        `$` must have the format ipv6, such as "2001:db8::1", but is ":1"
        `$` must have the format uri, such as "https://example.com/page", but is "example.com"
        `$` must have the format uuid, such as "123e4567-e89b-12d3-a456-426614174000", but is "0-0-0-0-0"
        `$` must have at least 1 item, but has 0
        `$` must not have duplicate items
        `$[1]` is not allowed; remove it
        `$` has the wrong number of items that match its rule: {"const":1}
        `$[1]` is not allowed; remove it
        `$` must have at most 0 keys, but has 1
        `$` lacks the required key "a"
        `$` lacks the required key "b"
        `$["a b"]` is not a valid key; use any(length<=1)
        `$.a` is not allowed; remove it
        `$.b` is not allowed; remove it
        `$` must be at most 2, but is 3
        `$` must be exactly one of int | number, but is 1
        `$` must not be 1, but is 1
        `$` must be a multiple of 10, but is 11
    "#]].assert_eq(&messages);
}

#[test]
fn an_error_in_an_enum_names_the_intended_variant() {
    let steps = [
        json!({"action": "search", "query": "a", "limit": 21}),
        json!({"action": "search", "query": "a"}),
        json!({"action": "finish", "answer": "a", "extra": 1}),
        json!({"action": "wait"}),
    ];
    let mut messages = String::new();
    for step in steps {
        let plan =
            json!({"goal": "a", "steps": [{"action": "open", "url": "https://example.com"}, step]});
        messages += parse_on(Api::Local, Schema::of::<Plan>(), &plan).unwrap_err().message();
        messages.push('\n');
    }
    let outline = json!({"heading": "a", "children": [{"heading": "b", "children": [], "pages": {"first": -1, "last": 1}}]});
    messages += parse_on(Api::Local, Schema::of::<Outline>(), &outline).unwrap_err().message();
    expect![[r#"
        `$.steps[1].limit` must be at most 20, but is 21
        `$.steps[1]` lacks the required key "limit"
        `$.steps[1].extra` is not allowed; remove it
        `$.steps[1]` must be one of {action: "search", query: string, limit: uint8(>=1, <=20)} | {action: "open", url: string(uri)} | {action: "finish", answer: string}, but is {"action":"wait"}
        `$.children[0].pages.first` must be from 0 to 65535, but is -1"#]].assert_eq(&messages);
}

#[test]
fn null_is_an_omitted_property_only_in_the_dialect_that_requires_it() {
    let schema = json!({"type": "object", "properties": {"note": {"type": "string"}}});
    assert!(parse_on(Api::Chat, &schema, &json!({"note": null})).is_ok());
    assert!(parse_on(Api::Anthropic, &schema, &json!({"note": null})).is_err());
}

#[test]
fn an_invalid_schema_is_the_callers_error() {
    let request =
        Request::default().user("Hi.").json_schema(json!({"type": "string", "pattern": "("}));
    assert!(expect_invalid(Api::Local.provider().body(&request)).contains("the pattern `(`"));
    let cycle = json!({"anyOf": [{"$ref": "#"}, {"$ref": "#"}]});
    assert!(expect_invalid(parse_on(Api::Local, cycle, &json!(1))).contains("cycle"));
}

/// Without memoization, this takes 2^100 steps.
#[test]
fn nested_alternatives_are_validated_once() {
    let list = json!({"type": "array", "items": {"$ref": "#"}});
    let output = (0..100).fold(json!(1), |inner, _| json!([inner]));
    assert!(parse_on(Api::Local, json!({"anyOf": [list, list]}), &output).is_err());
}
