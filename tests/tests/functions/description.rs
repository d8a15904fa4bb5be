//! The compact type description.

use expect_test::expect;
use prompt_runtime::Schema;
use prompt_tests::mock_api::find_all;
use serde_json::json;

use crate::types::*;

fn list_schemas() -> [Schema; 5] {
    [
        Schema::of::<Invoice>(),
        Schema::of::<Review>(),
        Schema::of::<Plan>(),
        Schema::of::<Outline>(),
        Schema::of::<Resume>(),
    ]
}

#[test]
fn nested_types_have_every_comment_and_constraint() {
    for schema in list_schemas() {
        let description = schema.describe();
        for keyword in ["description", "pattern", "const", "minLength", "maxLength", "maxItems"] {
            for value in find_all(schema.as_value(), keyword) {
                let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                assert!(description.contains(&text), "{keyword} {text}: {description}");
            }
        }
    }
    expect![[r#"
        Answer in JSON of this type:
        // A supplier's invoice.
        {
        number: string(/^INV-\d{4}$/)
        seller: Party
        buyer: Party
        lines: {
        item: string
        quantity: uint32
        unit_price: number(>=0.0) // Before tax.
        }[](length>=1, length<=50)
        is_paid: bool
        }
        Party = {name: string(length>=1), email?: string(email)|null}

        Answer in JSON of this type:
        {
        reasoning: string // Think here before the verdict.
        findings: {
        path: string // Relative to the repository's root.
        lines: [uint32, uint32]
        confidence: number(>=0, <=1)
        fix?: string|null
        }[]
        verdict:
        | "approve" // Ready to merge.
        | "request_changes" // A finding must be fixed first.
        }

        Answer in JSON of this type:
        {
        goal: string
        steps: (
        | {action: "search", query: string, limit: uint8(>=1, <=20)} // Query the index.
        | {action: "open", url: string(uri)}
        | {
        action: "finish"
        answer: string // Shown to the user.
        }
        )[](length<=3)
        }

        Answer in JSON of this type:
        // A section of a document.
        Outline = {
        heading: string(length<=80)
        children: Outline[]
        pages?: {
        first: uint16
        last: uint16 // Inclusive.
        }|null
        }

        Answer in JSON of this type:
        {
        name: string
        jobs: {
        employer: string
        start_year: int32(>=1950)
        end_year?: int32|null // Null for the current job.
        }[]
        skills: {[string]: uint8} // Years of use, by skill.
        degree?: "Bachelor"|"Master"|"Doctorate"|null
        }"#]]
    .assert_eq(&list_schemas().map(|schema| schema.describe()).join("\n\n"));
}

/// `--nocapture` prints the counts in docs/functions.md.
#[test]
fn the_description_has_at_most_half_the_tokens_of_the_schema() {
    let tokenizer = tiktoken::get_encoding("o200k_base").unwrap();
    for schema in list_schemas() {
        let mut json = schema.as_value().clone();
        json.as_object_mut().unwrap().remove("$schema");
        let schema_tokens = tokenizer.count(&json.to_string());
        let description_tokens = tokenizer.count(&schema.describe());
        println!("{}: {description_tokens} of {schema_tokens} tokens", json["title"]);
        assert!(description_tokens * 2 <= schema_tokens, "{description_tokens} of {schema_tokens}");
    }
}

#[test]
fn rare_forms_keep_their_meaning() {
    let schemas = [
        json!({"type": "array", "items": {"type": ["string", "null"], "maxLength": 3}, "uniqueItems": true}),
        json!({"type": "array", "items": {"oneOf": [{"const": 1, "description": "One.\n\nOr so."}, {"const": 2}]}}),
        json!({"properties": {"a b": {"default": 1}}, "required": ["c"], "patternProperties": {"^x": false}}),
        json!({"allOf": [{"type": "number", "multipleOf": 2}, {"not": {"enum": [2, 4], "description": "Taken."}}]}),
        json!({"$ref": "#/$defs/A", "$defs": {"A": {"type": "array", "items": {"$ref": "#/$defs/A"}}}}),
    ];
    let describe =
        |schema| Schema::from(schema).describe().replace("Answer in JSON of this type:\n", "");
    expect![[r#"
        (string(length<=3)|null)[](unique)

        (
        | 1 // One. Or so.
        | 2
        )[]

        {"a b"?: any(default 1), c: any, [/^x/]: never}

        number(multipleOf 2) & any(not 2|4 // Taken.
        )

        A
        A = A[]"#]]
    .assert_eq(&schemas.map(describe).join("\n\n"));
}
