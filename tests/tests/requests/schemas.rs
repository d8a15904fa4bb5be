//! Output schemas in each API's strict mode.

#![expect(dead_code, reason = "the types are here for their schemas")]

use std::collections::BTreeMap;

use expect_test::expect;
use prompt_runtime::{Error, Request, Schema};
use schemars::JsonSchema;
use serde_json::{Value, json};

use prompt_tests::mock_api::*;

/// A report on one parcel.
#[derive(JsonSchema)]
struct Report {
    reasoning: String,
    days_late: u8,
    status: Status,
    /// Where it is going.
    address: Address,
    note: Option<String>,
    sender: Option<Address>,
}

#[derive(JsonSchema)]
enum Status {
    /// On its way.
    Moving,
    Lost,
}

/// A postal address.
#[derive(JsonSchema)]
struct Address {
    #[schemars(length(min = 4), regex(pattern = "^[0-9]+$"))]
    postcode: String,
}

#[derive(JsonSchema)]
struct Tree {
    children: Vec<Tree>,
}

#[derive(JsonSchema)]
struct Container<T> {
    field: T,
}

fn adapt_schema(api: Api, schema: impl Into<Schema>) -> Result<Value, Error> {
    let body = api.provider().body(&Request::default().user("Hi.").json_schema(schema))?;
    let body: Value = serde_json::from_slice(&body).unwrap();
    let mut schema: Value =
        match [find_all(&body, "schema"), find_all(&body, "responseJsonSchema")].concat()[0] {
            Value::String(text) => serde_json::from_str(text).unwrap(),
            schema => schema.clone(),
        };
    schema.sort_all_objects();
    Ok(schema)
}

/// The providers' published rules, implemented independently of the library's table.
fn check_strict(api: Api, schema: &Value, root: &Value) {
    let is_openai = matches!(api, Api::Chat | Api::Responses);
    let own = match api {
        Api::Anthropic | Api::Bedrock => "const minItems",
        Api::Chat | Api::Responses => {
            "const pattern minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems"
        }
        Api::Gemini => "minimum maximum minItems maxItems prefixItems",
        Api::Local => {
            "const pattern minimum maximum minLength maxLength minItems maxItems prefixItems"
        }
    };
    let known = format!(
        "type title description enum format anyOf $ref $defs items properties required additionalProperties {own}"
    );
    let node = schema.as_object().unwrap();
    for keyword in node.keys() {
        assert!(
            known.split(' ').any(|known| known == keyword),
            "{api:?} rejects `{keyword}` in {schema}"
        );
    }
    assert!(!schema["format"].as_str().is_some_and(|format| format.contains("int")), "{schema}");
    assert!(!(node.contains_key("anyOf") && node.contains_key("type")), "{schema}");
    if let Some(reference) = schema["$ref"].as_str() {
        assert!(node.len() == 1 && root.pointer(&reference[1..]).is_some(), "{schema}");
    }
    if let Some(properties) = schema["properties"].as_object() {
        assert_eq!(schema["additionalProperties"], false, "{schema}");
        assert!(
            !is_openai || schema["required"].as_array().unwrap().len() == properties.len(),
            "{schema}"
        );
    }
    let maps = ["properties", "$defs"]
        .iter()
        .filter_map(|key| schema[key].as_object())
        .flat_map(|map| map.values());
    for nested in
        maps.chain(schema["anyOf"].as_array().into_iter().flatten()).chain(node.get("items"))
    {
        check_strict(api, nested, root);
    }
}

#[test]
fn an_option_a_u8_an_enum_and_a_documented_struct_are_valid_in_every_strict_mode() {
    for api in Api::ALL {
        let schema = adapt_schema(api, Schema::of::<Report>()).unwrap();
        check_strict(api, &schema, &schema);
        let text = schema.to_string();
        for kept in [
            "Where it is going.",
            "A postal address.",
            "On its way.",
            "255",
            "minLength",
            "^[0-9]+$",
        ] {
            assert!(text.contains(kept), "{api:?} lost {kept}: {text}");
        }
        save_for_sdk_check(
            api,
            "returns",
            &build_body_text(&api.provider(), &Request::default().user("Hi.").returns::<Report>()),
        );
    }
}

#[test]
fn a_rejected_bound_moves_into_the_description() {
    let schema = json!({"type": "object", "properties": {"n": {"type": "integer", "description": "Days.", "minimum": 1}}, "required": ["n"]});
    assert_eq!(
        adapt_schema(Api::Anthropic, &schema).unwrap()["properties"]["n"],
        json!({"type": "integer", "description": "Days. (minimum: 1)"})
    );
    assert_eq!(
        adapt_schema(Api::Chat, &schema).unwrap()["properties"]["n"],
        schema["properties"]["n"]
    );
}

#[test]
fn properties_keep_the_order_of_the_fields() {
    for api in Api::ALL {
        let body =
            build_body_text(&api.provider(), &Request::default().user("Hi.").returns::<Report>());
        let offsets = ["reasoning", "days_late", "status", "address"]
            .map(|name| body.replace('\\', "").find(&format!("\"{name}\":")).unwrap());
        assert!(offsets.is_sorted(), "{api:?}: {body}");
    }
}

#[test]
fn an_optional_property_becomes_required_and_nullable_only_on_openai() {
    let schema = json!({"type": "object", "properties": {"a": {"type": "string"}, "b": {"type": ["string", "null"]}}});
    let strict = adapt_schema(Api::Responses, &schema).unwrap();
    assert_eq!(strict["required"], json!(["a", "b"]));
    assert_eq!(
        strict["properties"],
        json!({"a": {"anyOf": [{"type": "string"}, {"type": "null"}]}, "b": {"type": ["string", "null"]}})
    );
    let lenient = adapt_schema(Api::Anthropic, &schema).unwrap();
    assert_eq!((&lenient["required"], &lenient["properties"]), (&json!([]), &schema["properties"]));
}

#[test]
fn a_field_with_a_default_is_not_made_nullable_since_serde_would_reject_null() {
    #[derive(JsonSchema)]
    struct Tags {
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        tags: Vec<String>,
    }

    let schema = adapt_schema(Api::Chat, Schema::of::<Tags>()).unwrap();
    assert_eq!(
        (&schema["required"], &schema["properties"]["tags"]["type"]),
        (&json!(["tags"]), &json!("array"))
    );
}

#[test]
fn tagged_and_flattened_enums_become_closed_alternatives() {
    #[derive(JsonSchema)]
    #[serde(tag = "kind")]
    enum Step {
        Send(Address),
        Wait { days: u8 },
    }

    #[derive(JsonSchema)]
    struct Plan {
        why: String,
        #[serde(flatten)]
        step: Step,
    }

    for api in Api::ALL {
        let schema = adapt_schema(api, Schema::of::<Container<Plan>>()).unwrap();
        check_strict(api, &schema, &schema);
        let choices = schema["$defs"]["Plan"]["anyOf"].as_array().unwrap();
        let names = Vec::from_iter(
            choices
                .iter()
                .map(|choice| Vec::from_iter(choice["properties"].as_object().unwrap().keys())),
        );
        assert_eq!(names, [["kind", "postcode", "why"], ["days", "kind", "why"]]);
    }
}

#[test]
fn a_map_is_never_closed() {
    for api in [Api::Gemini, Api::Local] {
        let schema = adapt_schema(api, Schema::of::<Container<BTreeMap<String, bool>>>()).unwrap();
        assert_eq!(
            schema["properties"]["field"],
            json!({"type": "object", "additionalProperties": {"type": "boolean"}})
        );
        assert_eq!(
            adapt_schema(api, json!({"type": "object"})).unwrap()["additionalProperties"],
            true
        );
    }
}

#[test]
fn recursion_stays_where_the_api_has_it() {
    #[derive(JsonSchema)]
    struct Chain {
        next: Option<Box<Chain>>,
    }

    assert_eq!(
        adapt_schema(Api::Chat, Schema::of::<Tree>()).unwrap()["properties"]["children"]["items"],
        json!({"$ref": "#"})
    );
    let schema = adapt_schema(Api::Gemini, Schema::of::<Container<Chain>>()).unwrap();
    check_strict(Api::Gemini, &schema, &schema);
}

#[test]
fn what_strict_mode_cannot_express_is_an_error_that_names_the_path() {
    let property =
        |schema: Value| Schema::from(json!({"type": "object", "properties": {"a": schema}}));
    let cases = [
        (Api::Chat, Schema::of::<Container<Vec<BTreeMap<String, u8>>>>()),
        (Api::Anthropic, Schema::of::<Container<BTreeMap<u32, u8>>>()),
        (Api::Anthropic, Schema::of::<Container<Value>>()),
        (Api::Bedrock, Schema::of::<Container<(u8, String)>>()),
        (Api::Anthropic, Schema::of::<Container<Tree>>()),
        (Api::Gemini, Schema::of::<Tree>()),
        (Api::Responses, Schema::of::<Vec<Address>>()),
        (Api::Chat, Schema::of::<Status>()),
        (Api::Local, property(json!({"$ref": "https://example.com/a.json"}))),
        (Api::Local, property(json!(7))),
        (Api::Local, property(json!({"allOf": [{"type": "string"}, {"type": "integer"}]}))),
        (Api::Local, json!({"type": "object", "properties": {}, "required": ["b"]}).into()),
    ];
    let messages = cases.map(|(api, schema)| expect_invalid(adapt_schema(api, schema)) + "\n");
    expect![[r#"
        `json_schema` cannot be sent to OpenAI Chat: `field[]` is a map; use a list of objects that each contain a key and a value
        `json_schema` cannot be sent to Anthropic: `field` is a map; use a list of objects that each contain a key and a value
        `json_schema` cannot be sent to Anthropic: `field` can be any JSON value; give it a type
        `json_schema` cannot be sent to Bedrock: `field` is a tuple; use an object or a struct with named fields
        `json_schema` cannot be sent to Anthropic: `field.children[]` is recursive; use a type of fixed depth
        `json_schema` cannot be sent to Gemini: `children[]` is recursive through required properties; make one of them optional
        `json_schema` cannot be sent to OpenAI Responses: the schema is not an object; wrap it in one, or in a struct
        `json_schema` cannot be sent to OpenAI Chat: the schema is not an object; wrap it in one, or in a struct
        `json_schema` cannot be sent to a local server: `a` refers to "https://example.com/a.json", which is not in the schema
        `json_schema` cannot be sent to a local server: `a` is 7, which is not a schema
        `json_schema` cannot be sent to a local server: `a` must be both "string" and "integer"; write it as one schema
        `json_schema` cannot be sent to a local server: the schema requires `b`, which is not among its properties
    "#]].assert_eq(&messages.concat());
}

#[test]
fn keywords_as_property_names_and_odd_references_are_unchanged() {
    let schema = json!({
        "$ref": "#/definitions/Root",
        "definitions": {
            "Root": {"type": "object", "properties": {"$ref": {"$ref": "#/definitions/a%20b"}, "properties": {"$ref": "#/definitions/a_b"}}},
            "a b": {"type": "string"},
            "a_b": {"type": "boolean"},
            "Unused": {"type": "object"},
        },
    });
    let schema = adapt_schema(Api::Anthropic, schema).unwrap();
    let type_of = |name: &str| {
        &schema.pointer(&schema["properties"][name]["$ref"].as_str().unwrap()[1..]).unwrap()["type"]
    };
    assert_eq!([type_of("$ref"), type_of("properties")], ["string", "boolean"]);
}

#[test]
fn references_that_double_stay_small_and_infinite_ones_are_rejected() {
    let doubling = |combine: fn(Value) -> Value| {
        let mut definitions = json!({"d40": {"type": "object", "properties": {}}});
        for level in 0..40 {
            definitions[format!("d{level}")] =
                combine(json!({"$ref": format!("#/$defs/d{}", level + 1)}));
        }
        json!({"$ref": "#/$defs/d0", "$defs": definitions})
    };
    let shared = doubling(|next| json!({"type": "object", "properties": {"a": next, "b": next}}));
    assert!(adapt_schema(Api::Anthropic, shared).unwrap().to_string().len() < 10_000);

    let folded = doubling(|next| json!({"type": "object", "anyOf": [next, next]}));
    let infinite = json!({"$ref": "#"});
    let nested = json!({"type": "object", "properties": {"a": {"$ref": "#", "type": "object"}}});
    for schema in [folded, infinite, nested] {
        let message = expect_invalid(adapt_schema(Api::Chat, schema));
        assert!(
            message.contains("infinite or too large") || message.contains("limit of 100"),
            "{message}"
        );
    }
}
