//! The keywords that test a value without applying a subschema.

use core::cmp::Ordering;
use std::collections::HashSet;

use serde_json::{Number, Value};

use super::flatten::type_names;
use super::formats::{find_format_violation, get_integer_range};
use super::pattern::Patterns;

pub(super) fn has_type(value: &Value, types: &Value) -> bool {
    type_names(types).any(|name| match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) if name == "integer" => {
            number.as_f64().is_some_and(|float| float.fract() == 0.0)
        }
        Value::Number(_) => name == "number",
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    })
}

/// Whether `value` satisfies `keyword`. An unknown keyword, or one for another type, is satisfied.
pub(super) fn satisfies_keyword(
    keyword: &str,
    argument: &Value,
    value: &Value,
    patterns: &Patterns,
) -> bool {
    let is_within_limit = |count: usize| match argument.as_f64() {
        Some(limit) if keyword.starts_with("min") => count as f64 >= limit,
        Some(limit) => count as f64 <= limit,
        None => true,
    };
    match (keyword, argument, value) {
        ("const", ..) => is_equal(argument, value),
        ("enum", Value::Array(options), _) => options.iter().any(|option| is_equal(option, value)),
        ("minLength" | "maxLength", _, Value::String(text)) => {
            is_within_limit(text.chars().count())
        }
        ("minItems" | "maxItems", _, Value::Array(items)) => is_within_limit(items.len()),
        ("minProperties" | "maxProperties", _, Value::Object(members)) => {
            is_within_limit(members.len())
        }
        ("uniqueItems", Value::Bool(true), Value::Array(items)) => {
            HashSet::<Value>::from_iter(items.iter().map(normalize_numbers)).len() == items.len()
        }
        ("pattern", Value::String(pattern), Value::String(text)) => {
            patterns.is_match(pattern, text)
        }
        ("format", Value::String(format), Value::String(text)) => {
            find_format_violation(format, text).is_none()
        }
        ("format", Value::String(format), Value::Number(number)) => {
            let integer = number.as_i128().or(number.as_f64().map(|float| float as i128));
            get_integer_range(format).zip(integer).is_none_or(|(range, n)| range.contains(&n))
        }
        (_, Value::Number(limit), Value::Number(number)) => match keyword {
            "minimum" => compare_numbers(number, limit).is_ge(),
            "maximum" => compare_numbers(number, limit).is_le(),
            "exclusiveMinimum" => compare_numbers(number, limit).is_gt(),
            "exclusiveMaximum" => compare_numbers(number, limit).is_lt(),
            "multipleOf" => is_multiple(number, limit),
            _ => true,
        },
        _ => true,
    }
}

/// JSON Schema's equality, in which `1` equals `1.0`.
pub(super) fn is_equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => compare_numbers(left, right).is_eq(),
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(a, b)| is_equal(a, b))
        }
        (Value::Object(left), Value::Object(right)) => {
            left.len() == right.len()
                && left.iter().all(|(key, a)| right.get(key).is_some_and(|b| is_equal(a, b)))
        }
        _ => left == right,
    }
}

/// A value that hashes as `is_equal` compares.
fn normalize_numbers(value: &Value) -> Value {
    match value {
        Value::Number(number) if number.is_f64() => {
            let integer = Value::from(number.as_f64().unwrap_or_default() as i64);
            if is_equal(&integer, value) { integer } else { value.clone() }
        }
        Value::Array(items) => items.iter().map(normalize_numbers).collect(),
        Value::Object(members) => {
            members.iter().map(|(key, member)| (key.clone(), normalize_numbers(member))).collect()
        }
        _ => value.clone(),
    }
}

fn compare_numbers(left: &Number, right: &Number) -> Ordering {
    match (left.as_i128(), right.as_i128()) {
        (Some(left), Some(right)) => left.cmp(&right),
        _ => left.as_f64().partial_cmp(&right.as_f64()).unwrap_or(Ordering::Equal),
    }
}

fn is_multiple(number: &Number, divisor: &Number) -> bool {
    if let (Some(number), Some(divisor @ 1..)) = (number.as_i128(), divisor.as_i128()) {
        return number % divisor == 0;
    }
    let (Some(number), Some(divisor)) = (number.as_f64(), divisor.as_f64()) else { return false };
    // In binary, 0.07 / 0.01 is not exactly 7.
    let quotient = number / divisor;
    (quotient - quotient.round()).abs() <= quotient.abs() * 4.0 * f64::EPSILON
}
