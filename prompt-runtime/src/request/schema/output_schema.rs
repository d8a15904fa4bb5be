//! The public schema type, and the serialization of its adapted forms.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use core::fmt;
use std::sync::OnceLock;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::adapt::{SchemaSource, adapt};
use super::describe::describe_schema;
use super::dialect::Dialect;
use super::flatten;
use super::pattern::Patterns;
use super::reference::find_target_kind;
use super::validate::{ValidationRules, Validator};
use crate::output::TargetKind;
use crate::request::error::Error;
use crate::request::json::{canonicalize, to_json_string};
use crate::request::once_map::OnceMap;
use crate::request::redact::ByteCount;

/// The JSON Schema that the model's output must match.
///
/// It is adapted to an API's strict mode when a body first needs it, and a clone shares that work.
///
/// ```
/// use prompt_runtime::{Request, Schema};
/// use serde_json::json;
///
/// let schema = Schema::from(json!({"type": "object", "properties": {"late": {"type": "boolean"}}}));
/// let request = Request::default().user("Is 12 late?").json_schema(&schema);
/// assert_eq!(request.json_schema, Some(schema));
/// ```
#[derive(Clone)]
pub struct Schema(Arc<SchemaData>);

struct SchemaData {
    value: Value,
    source: SchemaSource,
    adapted: OnceMap<Dialect, Result<String, String>>,
    patterns: OnceLock<Patterns>,
    /// The result of `describe`, as a JSON string.
    quoted_description: OnceLock<alloc::vec::Vec<u8>>,
}

impl Schema {
    /// The schema of a Rust type. Its doc comments become descriptions that the model reads.
    #[cfg(feature = "schema")]
    pub fn of<T: schemars::JsonSchema>() -> Self {
        Self::new(schemars::schema_for!(T).to_value(), SchemaSource::RustType)
    }

    pub(crate) fn new(value: Value, source: SchemaSource) -> Self {
        Self(Arc::new(SchemaData {
            value: canonicalize(value),
            source,
            adapted: OnceMap::new(),
            patterns: OnceLock::new(),
            quoted_description: OnceLock::new(),
        }))
    }

    /// The schema before adaptation, with sorted keys.
    pub fn as_value(&self) -> &Value {
        &self.0.value
    }

    /// The instruction that a model without structured output gets in place of the schema. It has
    /// every description and constraint, in a notation like TypeScript's.
    ///
    /// ```
    /// use prompt_runtime::Schema;
    /// use serde_json::json;
    ///
    /// let schema = Schema::from(json!({"type": "array", "items": {"type": "integer", "maximum": 5}}));
    /// assert_eq!(schema.describe(), "Answer in JSON of this type:\nint(<=5)[]");
    /// ```
    pub fn describe(&self) -> String {
        describe_schema(&self.0.value)
    }

    pub(crate) fn get_quoted_description(&self) -> &[u8] {
        self.0.quoted_description.get_or_init(|| to_json_string(&self.describe()))
    }

    pub(crate) fn get_target_kind(&self) -> TargetKind {
        find_target_kind(&self.0.value)
    }

    /// Validates an output. `is_openai` is whether the model saw the schema in OpenAI's dialect, in
    /// which `null` represents an omitted property.
    pub(crate) fn validate(&self, value: &Value, is_openai: bool) -> Result<(), Error> {
        let root = &self.0.value;
        let patterns = self.get_patterns()?;
        let is_raw = self.0.source == SchemaSource::RawJson;
        let rules =
            ValidationRules { is_one_of_exclusive: is_raw, is_null_omitted: is_raw && is_openai };
        Validator::new(root, patterns, rules).check(root, value).map_err(|violation| {
            let message = violation.format_message(root);
            if violation.is_schema_error() {
                return Error::invalid(format!("`json_schema` is invalid: the rule for {message}"));
            }
            Error::malformed(message)
        })
    }

    /// Fails if a pattern is invalid, so that no output could be validated.
    pub(crate) fn check_patterns(&self) -> Result<(), Error> {
        self.get_patterns().map(|_| ())
    }

    fn get_patterns(&self) -> Result<&Patterns, Error> {
        let patterns = self.0.patterns.get_or_init(|| Patterns::compile(&self.0.value));
        match patterns.find_error() {
            Some(cause) => Err(Error::invalid(format!("`json_schema` is invalid: {cause}"))),
            None => Ok(patterns),
        }
    }

    /// Serializes the output of an example as a model would generate it, or returns its violation.
    #[cfg(feature = "schema")]
    pub(crate) fn format_example(&self, value: &Value) -> Result<String, String> {
        use super::key_order::{OrderedValue, list_key_orders};

        self.validate(value, false).map_err(|error| error.message().to_string())?;
        let orders = &list_key_orders(&self.0.value);
        Ok(serde_json::to_string(&OrderedValue { value, orders }).expect("a Value is JSON"))
    }

    /// Returns the schema as JSON in `dialect`, or the reason that `dialect` cannot express it.
    pub(crate) fn get_adapted(&self, dialect: Dialect) -> Result<&str, &String> {
        let adapted = self.0.adapted.get_or_init(dialect, || {
            let schema = adapt(&self.0.value, self.0.source, dialect)?;
            Ok(serde_json::to_string(&OrderedSchema(&schema)).expect("a Value is JSON"))
        });
        adapted.as_deref()
    }
}

/// Serializes properties in the order of `required`. A model generates them in schema order, so
/// `reasoning` must stay before `answer`, and only that list preserves the order in a `Value`.
struct OrderedSchema<'a>(&'a Value);

impl Serialize for OrderedSchema<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;

        let members = match self.0 {
            Value::Array(items) => return serializer.collect_seq(items.iter().map(OrderedSchema)),
            Value::Object(members) => members,
            other => return other.serialize(serializer),
        };
        let mut map = serializer.serialize_map(None)?;
        for (key, value) in members {
            match (key.as_str(), value) {
                ("properties", Value::Object(properties)) => {
                    map.serialize_entry(key, &OrderedProperties { properties, schema: members })?;
                }
                _ => map.serialize_entry(key, &OrderedSchema(value))?,
            }
        }
        map.end()
    }
}

struct OrderedProperties<'a> {
    properties: &'a Map<String, Value>,
    schema: &'a Map<String, Value>,
}

impl Serialize for OrderedProperties<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let names = flatten::order_properties(self.schema, self.properties);
        let entry = |name| (name, OrderedSchema(&self.properties[name]));
        serializer.collect_map(names.into_iter().map(|(name, _)| entry(name)))
    }
}

impl From<Value> for Schema {
    fn from(value: Value) -> Self {
        Self::new(value, SchemaSource::RawJson)
    }
}

impl From<&Value> for Schema {
    fn from(value: &Value) -> Self {
        value.clone().into()
    }
}

impl From<&Schema> for Schema {
    fn from(schema: &Schema) -> Self {
        schema.clone()
    }
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        self.0.source == other.0.source && self.0.value == other.0.value
    }
}

impl Eq for Schema {}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Schema").field(&ByteCount(self.0.value.to_string().len())).finish()
    }
}
