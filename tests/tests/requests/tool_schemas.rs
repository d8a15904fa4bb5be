//! Tool schemas are rewritten only into equivalent forms.

use prompt_runtime::{Request, Tool};
use serde_json::{Value, json};

use prompt_tests::mock_api::*;

fn build_request(tool: Tool) -> Request {
    Request::default().user("Hi.").tools([tool])
}

fn get_sent_schema(api: Api, tool: Tool) -> Value {
    let body = build_body_json(&api.provider(), &build_request(tool));
    let keys = ["input_schema", "parameters", "parametersJsonSchema", "json"];
    keys.iter().flat_map(|key| find_all(&body, key)).next().unwrap().clone()
}

#[test]
fn only_openai_compatible_servers_get_explicit_defaults() {
    let cases = [
        (json!({"type": "object"}), json!({"type": "object", "properties": {}})),
        (
            json!({"type": "object", "properties": {"any": true, "list": {"type": "array"}, "items": false}, "additionalProperties": false, "default": {"items": true}}),
            json!({"type": "object", "properties": {"any": {}, "list": {"type": "array", "items": {}}, "items": {"not": {}}}, "additionalProperties": false, "default": {"items": true}}),
        ),
    ];
    for (schema, rewritten) in &cases {
        for api in Api::ALL {
            let expected = if matches!(api, Api::Chat | Api::Responses | Api::Local) {
                rewritten
            } else {
                schema
            };
            assert_eq!(
                get_sent_schema(api, Tool::new("find", "", schema.clone())),
                *expected,
                "{api:?}"
            );
        }
    }
}

#[test]
fn old_drafts_and_indirect_roots_are_rewritten_for_every_api() {
    let number = json!({"properties": {"number": {"type": "integer"}}, "required": ["number"]});
    let cases = [
        (json!({}), json!({"type": "object", "properties": {}})),
        (
            json!({"type": "object", "required": null, "properties": {
                "pair": {"type": "array", "items": [{"type": "string"}], "additionalItems": false},
                "weight": {"minimum": 0, "exclusiveMinimum": true},
            }}),
            json!({"type": "object", "properties": {
                "pair": {"type": "array", "prefixItems": [{"type": "string"}], "items": false},
                "weight": {"exclusiveMinimum": 0},
            }}),
        ),
        (
            json!({"$defs": {"A": number}, "allOf": [{"$ref": "#/$defs/A"}, {"properties": {"note": {}}, "required": ["note"]}]}),
            json!({"$defs": {"A": number}, "type": "object", "properties": {"number": {"type": "integer"}, "note": {}}, "required": ["note", "number"]}),
        ),
    ];
    for (schema, expected) in cases {
        for api in Api::ALL {
            assert_eq!(
                get_sent_schema(api, Tool::new("find", "", schema.clone())),
                expected,
                "{api:?}"
            );
        }
    }
}

#[test]
fn a_root_without_an_equivalent_names_the_tool_and_the_keyword() {
    let closed = json!({"properties": {"a": {}}, "additionalProperties": false});
    let cases = [
        ("oneOf", json!({"oneOf": [{"required": ["a"]}, {"required": ["b"]}]})),
        // Merging would allow `b`.
        ("allOf", json!({"allOf": [closed, {"properties": {"b": {}}}]})),
        ("allOf", json!({"allOf": [{"$ref": "#"}]})),
    ];
    for (keyword, schema) in cases {
        for api in Api::ALL {
            let result = api.provider().body(&build_request(Tool::new("find", "", schema.clone())));
            if matches!(api, Api::Gemini | Api::Local) {
                assert!(str::from_utf8(&result.unwrap()).unwrap().contains(keyword));
            } else {
                let message = expect_invalid(result);
                assert!(
                    message.starts_with("tool `find`") && message.contains(keyword),
                    "{message}"
                );
            }
        }
    }
}

#[test]
fn a_strict_tool_is_adapted_as_an_output_schema() {
    let tool = build_tool("find").strict();
    let schema = get_sent_schema(Api::Responses, tool.clone());
    assert_eq!(
        (&schema["additionalProperties"], &schema["required"]),
        (&json!(false), &json!(["number"]))
    );
    assert_eq!(
        (tool.is_strict(), &*tool.description(), tool.raw_definition()),
        (true, "Looks it up.", None)
    );
    assert_eq!(tool.schema(), build_tool("find").schema());
    assert_ne!(tool, build_tool("find"));

    let map = Tool::new(
        "label",
        "",
        json!({"type": "object", "additionalProperties": {"type": "string"}}),
    );
    let message = expect_invalid(Api::Anthropic.provider().body(&build_request(map.strict())));
    assert!(
        message.starts_with("tool `label`: it cannot be strict, because the schema is a map"),
        "{message}"
    );
}

#[test]
fn anthropic_takes_a_longer_name_than_openai() {
    let request = build_request(build_tool(&"x".repeat(100)));
    assert!(Api::Anthropic.provider().body(&request).is_ok());
    assert!(expect_invalid(Api::Responses.provider().body(&request)).contains("1 to 64"));
}
