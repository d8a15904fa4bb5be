//! What each API's strict mode accepts.

use serde_json::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Claude,
    Openai,
    Gemini,
    Local,
}

impl Dialect {
    /// Whether maps, tuples and values of any type can be described.
    pub(super) fn supports_open_schemas(self) -> bool {
        matches!(self, Self::Gemini | Self::Local)
    }

    /// Whether a keyword that contains no schema may stay. Any other moves into the description.
    pub(super) fn supports_keyword(self, keyword: &str, value: &Value) -> bool {
        match (keyword, self) {
            ("type" | "title" | "description", _) => true,
            ("format", _) => value.as_str().is_some_and(|format| self.supports_format(format)),
            ("enum", _) => {
                value.as_array().is_some_and(|all| all.iter().all(|v| self.supports_enum_value(v)))
            }
            ("const", _) => self != Self::Gemini && self.supports_enum_value(value),
            ("minItems", Self::Claude) => matches!(value.as_u64(), Some(0 | 1)),
            (_, Self::Claude) => false,
            ("minItems" | "maxItems" | "minimum" | "maximum", _) => true,
            ("propertyOrdering", Self::Gemini) => true,
            (_, Self::Gemini) => false,
            ("pattern" | "exclusiveMinimum" | "exclusiveMaximum", _) => true,
            ("multipleOf", Self::Openai) | ("minLength" | "maxLength", Self::Local) => true,
            _ => false,
        }
    }

    fn supports_format(self, format: &str) -> bool {
        match format {
            "date-time" | "date" | "time" => true,
            "uuid" => self != Self::Gemini,
            "duration" | "email" | "hostname" | "ipv4" | "ipv6" => !self.supports_open_schemas(),
            "uri" => self == Self::Claude,
            _ => false,
        }
    }

    /// Whether `enum` may contain this value.
    pub(super) fn supports_enum_value(self, value: &Value) -> bool {
        match value {
            Value::String(_) | Value::Number(_) => true,
            Value::Bool(_) | Value::Null => self != Self::Gemini,
            Value::Array(_) | Value::Object(_) => self == Self::Local,
        }
    }
}
