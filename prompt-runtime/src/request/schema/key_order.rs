//! Serializes a value with its keys in the order in which a model must generate them.

use alloc::vec::Vec;

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::flatten::order_properties;
use super::reference::visit_nodes;

/// The property names of each object type in `root`, in schema order.
pub(super) fn list_key_orders(root: &Value) -> Vec<Vec<&str>> {
    let mut orders = Vec::new();
    visit_nodes(root, &mut |node| {
        if let Some(properties) = node.get("properties").and_then(Value::as_object) {
            orders.push(order_properties(node, properties).iter().map(|(name, _)| *name).collect());
        }
    });
    orders
}

/// Each object uses the order that has the most of its keys. Its other keys follow.
pub(super) struct OrderedValue<'a> {
    pub(super) value: &'a Value,
    pub(super) orders: &'a [Vec<&'a str>],
}

impl Serialize for OrderedValue<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let wrap = |value| Self { value, orders: self.orders };
        let members = match self.value {
            Value::Array(items) => return serializer.collect_seq(items.iter().map(wrap)),
            Value::Object(members) => members,
            scalar => return scalar.serialize(serializer),
        };
        let order = self.orders.iter().max_by_key(|order| {
            let common_count = order.iter().filter(|name| members.contains_key(**name)).count();
            (common_count, usize::MAX - order.len())
        });
        let mut entries = Vec::from_iter(members);
        entries.sort_by_key(|(key, _)| {
            order.and_then(|order| order.iter().position(|name| name == key)).unwrap_or(usize::MAX)
        });
        serializer.collect_map(entries.into_iter().map(|(key, value)| (key, wrap(value))))
    }
}
