//! Makes a `Value` independent of the serde_json features that other crates enable.

use serde_json::{Number, Value};

/// Returns `value` as it would be without `preserve_order` and `arbitrary_precision`: keys are sorted,
/// and each number is a `u64`, an `i64` or an `f64`.
pub(crate) fn canonicalize(mut value: Value) -> Value {
    canonicalize_in_place(&mut value);
    value
}

fn canonicalize_in_place(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.sort_keys();
            members.values_mut().for_each(canonicalize_in_place);
        }
        Value::Array(items) => items.iter_mut().for_each(canonicalize_in_place),
        Value::Number(number) => {
            // By default serde_json parses `-0` as a float.
            let is_integer = number.is_u64() || number.as_i64().is_some_and(i64::is_negative);
            if !is_integer && let Some(float) = number.as_f64().and_then(Number::from_f64) {
                *number = float;
            }
        }
        Value::Null | Value::Bool(_) | Value::String(_) => {}
    }
}
