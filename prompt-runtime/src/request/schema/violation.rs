//! A failed validation, and its message. It is formatted only if no alternative succeeds.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde_json::Value;

use super::describe::{describe_inline, is_identifier};
use super::flatten::type_names;
use super::formats::{find_format_violation, get_integer_range};

/// The longest part of the model's output that a message quotes, in bytes.
const MAX_QUOTE_LEN: usize = 60;

#[derive(Clone, Copy)]
pub(super) enum PathSegment<'a> {
    Key(&'a str),
    Index(usize),
}

#[derive(Clone)]
pub(super) struct Violation<'a> {
    /// From the invalid value to the root.
    reversed_path: Vec<PathSegment<'a>>,
    keyword: &'a str,
    /// The keyword's value, or for `required` the missing name.
    argument: &'a Value,
    value: &'a Value,
}

impl<'a> Violation<'a> {
    pub(super) fn new(keyword: &'a str, argument: &'a Value, value: &'a Value) -> Self {
        Self { reversed_path: Vec::new(), keyword, argument, value }
    }

    pub(super) fn inside(mut self, segment: PathSegment<'a>) -> Self {
        self.reversed_path.push(segment);
        self
    }

    /// Whether the schema is at fault, and not the value.
    pub(super) fn is_schema_error(&self) -> bool {
        self.keyword == "$ref"
    }

    /// How much of an alternative matched. It is 0 if the value has another type or tag.
    pub(super) fn measure_progress(&self) -> usize {
        match (self.keyword, self.reversed_path.len()) {
            ("type" | "enum", 0) | ("const", 0 | 1) => 0,
            ("false", 1) => 1,
            (_, depth) => 1 + depth,
        }
    }

    pub(super) fn format_message(&self, root: &Value) -> String {
        let mut path = String::from("$");
        for segment in self.reversed_path.iter().rev() {
            path += &match *segment {
                PathSegment::Key(key) if is_identifier(key) => format!(".{}", shorten(key)),
                PathSegment::Key(key) => format!("[{}]", shorten(&Value::from(key).to_string())),
                PathSegment::Index(index) => format!("[{index}]"),
            };
        }
        format!("`{path}` {}", self.format_rule(root))
    }

    fn format_rule(&self, root: &Value) -> String {
        let Self { keyword, argument, value, .. } = *self;
        let bound = if keyword.starts_with("min") { "at least" } else { "at most" };
        let format_count = |unit: &str, count: usize| {
            let plural = if *argument == 1 { "" } else { "s" };
            format!("must have {bound} {argument} {unit}{plural}, but has {count}")
        };
        let requirement = match (keyword, value) {
            ("false", _) => return "is not allowed; remove it".into(),
            ("$ref", _) => return format!("refers to {argument}, which is missing or a cycle"),
            ("required", _) => return format!("lacks the required key {argument}"),
            ("uniqueItems", _) => return "must not have duplicate items".into(),
            ("propertyNames", _) => {
                return format!("is not a valid key; use {}", describe_inline(argument, root));
            }
            ("contains", _) => {
                return format!("has the wrong number of items that match its rule: {argument}");
            }
            ("minLength" | "maxLength", Value::String(text)) => {
                return format_count("character", text.chars().count());
            }
            ("minItems" | "maxItems", Value::Array(items)) => {
                return format_count("item", items.len());
            }
            ("minProperties" | "maxProperties", Value::Object(members)) => {
                return format_count("key", members.len());
            }
            ("type", _) => {
                format!("be of type {}", Vec::from_iter(type_names(argument)).join(" or "))
            }
            ("const", _) => format!("be {argument}"),
            ("enum", _) => format!("be one of {argument}"),
            ("minimum" | "maximum", _) => format!("be {bound} {argument}"),
            ("exclusiveMinimum", _) => format!("be greater than {argument}"),
            ("exclusiveMaximum", _) => format!("be less than {argument}"),
            ("multipleOf", _) => format!("be a multiple of {argument}"),
            ("pattern", _) => format!("match /{}/", argument.as_str().unwrap_or_default()),
            ("format", _) => format_format_rule(argument.as_str().unwrap_or_default(), value),
            ("not", _) => format!("not be {}", describe_inline(argument, root)),
            _ => {
                let alternatives = argument.as_array().into_iter().flatten();
                let types = Vec::from_iter(alternatives.map(|each| describe_inline(each, root)));
                let count = if keyword == "oneOf" { "exactly one" } else { "one" };
                format!("be {count} of {}", types.join(" | "))
            }
        };
        format!("must {requirement}, but is {}", shorten(&value.to_string()))
    }
}

fn format_format_rule(format: &str, value: &Value) -> String {
    if let Some(range) = get_integer_range(format) {
        return format!("be from {} to {}", range.start(), range.end());
    }
    let example = find_format_violation(format, value.as_str().unwrap_or_default());
    format!("have the format {format}, such as \"{}\"", example.unwrap_or_default())
}

fn shorten(text: &str) -> String {
    let len = text.floor_char_boundary(MAX_QUOTE_LEN);
    format!("{}{}", &text[..len], if len < text.len() { "..." } else { "" })
}
