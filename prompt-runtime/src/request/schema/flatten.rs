//! Merges the members of an `allOf`, since an object can be closed only if one schema lists all its
//! properties. Rust's flattened fields and tagged enums generate such schemas.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde_json::{Map, Value, json};

pub(super) type Node = Map<String, Value>;

/// Whether `keyword` has no effect on validation.
pub(super) fn is_annotation(keyword: &str) -> bool {
    matches!(
        keyword,
        "title" | "description" | "default" | "examples" | "deprecated" | "readOnly" | "writeOnly"
    )
}

/// Adds the constraints of `other` to `node`, or returns the reason that they conflict.
pub(super) fn merge(node: &mut Node, mut other: Node) -> Result<(), String> {
    other.sort_keys();
    for (keyword, incoming) in other {
        let Some(existing) = node.get_mut(&keyword) else {
            node.insert(keyword, incoming);
            continue;
        };
        match (keyword.as_str(), existing, incoming) {
            (_, existing, incoming) if *existing == incoming => {}
            ("description", Value::String(existing), Value::String(incoming)) => {
                existing.extend(["\n\n", &incoming]);
            }
            ("type", existing, incoming) => *existing = intersect_types(existing, &incoming)?,
            (keyword, ..) if is_annotation(keyword) => {}
            ("required" | "allOf", Value::Array(existing), Value::Array(incoming)) => {
                existing.extend(incoming)
            }
            ("properties", Value::Object(existing), Value::Object(incoming)) => {
                for (name, incoming) in incoming {
                    let merged = match existing.remove(&name) {
                        Some(existing) if existing != incoming => {
                            json!({ "allOf": [existing, incoming] })
                        }
                        _ => incoming,
                    };
                    existing.insert(name, merged);
                }
            }
            _ => {
                return Err(format!("combines two different `{keyword}`s; write it as one schema"));
            }
        }
    }
    Ok(())
}

fn intersect_types(existing: &Value, incoming: &Value) -> Result<Value, String> {
    let mut common: Vec<&str> = type_names(existing).collect();
    common.retain(|name| type_names(incoming).any(|other| other == *name));
    match common[..] {
        [] => Err(format!("must be both {existing} and {incoming}; write it as one schema")),
        [only] => Ok(only.into()),
        _ => Ok(common.into()),
    }
}

/// `type` is one name or a list of them.
pub(super) fn type_names(types: &Value) -> impl Iterator<Item = &str> {
    let names = types.as_array().map_or(core::slice::from_ref(types), Vec::as_slice);
    names.iter().filter_map(Value::as_str)
}

pub(super) fn required(schema: &Node) -> impl Iterator<Item = &str> {
    let names = schema.get("required").and_then(Value::as_array);
    names.into_iter().flatten().filter_map(Value::as_str)
}

/// Returns each property once, with whether it is required. Required ones are first, in `required`
/// order.
pub(super) fn order_properties<'a>(schema: &'a Node, properties: &'a Node) -> Vec<(&'a str, bool)> {
    let mut seen = BTreeSet::new();
    let first = required(schema).filter(|name| properties.contains_key(*name));
    let rest = properties.keys().map(|name| (name.as_str(), false));
    first.map(|name| (name, true)).chain(rest).filter(|(name, _)| seen.insert(*name)).collect()
}
