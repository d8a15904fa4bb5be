//! Key order and number formatting do not depend on serde_json's features. To enable them, add
//! `--features serde_json/preserve_order,serde_json/arbitrary_precision`.

use prompt_runtime::{Part, Request, Tool};
use prompt_tests::mock_api::*;
use serde_json::Value;

const SOURCE: &str = r#"{"type":"object","properties":{},"z":[1.50,1E3,-0,-7,18446744073709551615,18446744073709551616],"a":{"y":1,"x":2}}"#;
const CANONICAL: &str = r#"{"a":{"x":2,"y":1},"properties":{},"type":"object","z":[1.5,1000.0,-0.0,-7,18446744073709551615,1.8446744073709552e+19]}"#;

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

#[test]
fn every_value_in_a_body_is_canonical() {
    let build_patch = |key| parse(&format!(r#"{{"{key}":{SOURCE}}}"#));
    let request = Request::default()
        .tools([Tool::new("find", "", parse(SOURCE)), Tool::raw("search", parse(SOURCE))])
        .user(Part::raw(parse(SOURCE)))
        .extra(build_patch("first"));
    for api in Api::ALL {
        let body = build_body_text(&api.provider().extra(build_patch("second")), &request);
        assert_eq!(body.matches(CANONICAL).count(), 5, "{body}");
    }
}

#[test]
fn tools_with_equivalent_schemas_are_equal() {
    assert_eq!(Tool::new("find", "", parse(SOURCE)), Tool::new("find", "", parse(CANONICAL)));
}

#[test]
fn an_adapted_schema_has_sorted_constraints_and_optional_properties() {
    let schema = r#"{"type":"object","allOf":[
        {"properties":{"z":{"type":"number","minimum":1.0e0,"$comment":"","maximum":2.50}}},
        {"properties":{"a":{"type":"string"}}}]}"#;
    let request = Request::default().user("Hi.").json_schema(parse(schema));
    let body = build_body_text(&Api::Anthropic.provider(), &request);
    let expected = r#"{"additionalProperties":false,"properties":{"a":{"type":"string"},"z":{"description":"maximum: 2.5, minimum: 1.0","type":"number"}},"required":[],"type":"object"}"#;
    assert!(body.contains(expected), "{body}");
}
