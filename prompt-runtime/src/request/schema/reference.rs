//! Follows `$ref` and lists the subschemas of a schema.

use alloc::vec::Vec;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::flatten::{Node, type_names};
use crate::output::TargetKind;

/// The longest chain of references that does not enter a value. A longer one is a cycle.
pub(super) const MAX_REFERENCE_CHAIN: usize = 32;

pub(super) fn resolve_reference<'a>(root: &'a Value, reference: &Value) -> Option<&'a Value> {
    let pointer = reference.as_str()?.strip_prefix('#')?;
    // The form that schemars generates, without the allocations of `Value::pointer`.
    let definition = pointer.strip_prefix("/$defs/").and_then(|name| root.get("$defs")?.get(name));
    definition.or_else(|| root.pointer(&percent_decode_str(pointer).decode_utf8_lossy()))
}

pub(super) fn get_list<'a>(node: &'a Node, keyword: &str) -> &'a [Value] {
    node.get(keyword).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// An array's schemas for its first positions, and its schema for the other items. Older drafts list
/// the positions in `items`.
pub(super) fn get_item_schemas(node: &Node) -> (&[Value], Option<&Value>) {
    match node.get("items") {
        Some(Value::Array(positions)) => (positions, node.get("additionalItems")),
        rest => (get_list(node, "prefixItems"), rest),
    }
}

/// Calls `visit` on every object in `schema`, which includes every subschema.
pub(super) fn visit_nodes<'a>(schema: &'a Value, visit: &mut impl FnMut(&'a Node)) {
    match schema {
        Value::Array(items) => items.iter().for_each(|item| visit_nodes(item, visit)),
        Value::Object(node) => {
            visit(node);
            node.values().for_each(|member| visit_nodes(member, visit));
        }
        _ => {}
    }
}

/// The containers that `root` may allow at its top level.
pub(super) fn find_target_kind(root: &Value) -> TargetKind {
    let get_declared_kind = |schema: &Value| {
        let schema = resolve_reference(root, &schema["$ref"]).unwrap_or(schema);
        schema.get("type").map_or(TargetKind::ANY, |types| TargetKind {
            is_object: type_names(types).any(|name| name == "object"),
            is_array: type_names(types).any(|name| name == "array"),
        })
    };
    let alternatives = root["anyOf"].as_array().or(root["oneOf"].as_array());
    let union = alternatives.into_iter().flatten().map(get_declared_kind).reduce(TargetKind::union);
    get_declared_kind(root).intersect(union.unwrap_or(TargetKind::ANY))
}
