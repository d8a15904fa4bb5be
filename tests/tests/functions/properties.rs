//! Seeded comparisons with serde_json.

use prompt_runtime::Completion;
use prompt_tests::mock_api::seeded_config;
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use serde_json::Value;

/// Strings contain the syntax that the extractor searches for.
pub fn arbitrary_json() -> impl Strategy<Value = Value> {
    let text = || r#"(\PC|[\[\]{}"'\\\n,:]|\{\}|\[1\]|```|//|/\*|</?think>){0,5}"#;
    let scalar = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        text().prop_map(Value::from),
    ];
    scalar.prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Value::from),
            btree_map(text(), inner, 0..4).prop_map(Value::from_iter),
        ]
    })
}

/// Writes `value` with every relaxed syntax.
fn format_relaxed(value: &Value) -> String {
    let quote = |text: &str| format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'"));
    match value {
        Value::String(text) => quote(text),
        Value::Array(items) => {
            format!(
                "[{}]",
                String::from_iter(items.iter().map(|item| format_relaxed(item) + ", // ]\n"))
            )
        }
        Value::Object(members) => {
            let to_entry = |(key, member): (&String, &Value)| {
                let is_plain = !key.is_empty() && key.chars().all(char::is_alphanumeric);
                let key = if is_plain { key.clone() } else { quote(key) };
                format!("{key}: /* }} */ {},", format_relaxed(member))
            };
            format!("{{{}}}", String::from_iter(members.iter().map(to_entry)))
        }
        scalar => scalar.to_string(),
    }
}

fn parse(text: &str) -> Option<Value> {
    Completion::new(text).parse().ok()
}

proptest! {
    #![proptest_config(seeded_config(400))]

    #[test]
    fn valid_json_parses_as_with_serde_json_and_no_truncation_parses_to_another_value(value in arbitrary_json()) {
        let expected: Value = serde_json::from_str(&value.to_string()).unwrap();
        let mut wrappers = vec![("```json\n", "\n```")];
        // A truncated bare number is valid JSON, so only the stop reason reveals it.
        if !value.is_number() {
            wrappers.extend([("", ""), ("<think>[0]</think>", "")]);
        }
        if value.is_array() || value.is_object() {
            wrappers.push(("The {answer} is: ", " Done."));
        }
        for json in [value.to_string(), format!("{value:#}"), format_relaxed(&value)] {
            for (before, after) in &wrappers {
                let text = format!("{before}{json}{after}");
                prop_assert_eq!(parse(&text), Some(expected.clone()), "{}", text);
                for (len, _) in text.char_indices() {
                    let parsed = parse(&text[..len]);
                    prop_assert!(parsed.is_none_or(|parsed| parsed == expected), "{}", &text[..len]);
                }
            }
        }
    }
}
