//! Rewrites a schema into a dialect. A constraint stays, moves into the description or is an error.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::mem;

use serde_json::{Value, json};

use super::dialect::Dialect;
use super::flatten::{Node, is_annotation, merge, order_properties, required, type_names};
use super::reference::resolve_reference;
use crate::request::json::MAX_DEPTH;

/// Inlining references can be exponential or infinite, so the number of JSON values processed is
/// limited.
const MAX_VALUE_COUNT: usize = 1_000_000;

/// The error names the unsupported construct and its path.
type AdaptResult<T> = Result<T, String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SchemaSource {
    RawJson,
    /// Its alternatives never overlap, and only its nullable properties can be deserialized from
    /// null.
    RustType,
}

pub(super) fn adapt(root: &Value, source: SchemaSource, dialect: Dialect) -> AdaptResult<Value> {
    let mut adapter = Adapter {
        root,
        source,
        dialect,
        path: Vec::new(),
        optional_depth: 0,
        value_count: 0,
        references: BTreeMap::from([(
            "#".into(),
            Reference { target: "#".into(), active_depth: Some(0) },
        )]),
        definitions: Node::new(),
    };
    let mut schema =
        adapter.adapt_root().map_err(|error| format!("{} {error}", adapter.format_path()))?;
    if !adapter.definitions.is_empty() {
        schema["$defs"] = adapter.definitions.into();
    }
    schema.sort_all_objects();
    Ok(schema)
}

struct Adapter<'a> {
    root: &'a Value,
    source: SchemaSource,
    dialect: Dialect,
    /// The path from the root to the current schema. After an error, it identifies the invalid
    /// schema.
    path: Vec<String>,
    /// The number of optional properties in `path`.
    optional_depth: usize,
    value_count: usize,
    references: BTreeMap<String, Reference>,
    definitions: Node,
}

struct Reference {
    /// The `$ref` value in the adapted schema.
    target: String,
    /// While it is being adapted, the `optional_depth` at which that began.
    active_depth: Option<usize>,
}

impl Adapter<'_> {
    fn format_path(&self) -> String {
        match self.path.concat().trim_start_matches('.') {
            "" => "the schema".into(),
            path => format!("`{path}`"),
        }
    }

    fn adapt_root(&mut self) -> AdaptResult<Value> {
        let schema = self.adapt(self.root.clone())?;
        if self.dialect == Dialect::Openai && schema["type"] != "object" {
            return Err("is not an object; wrap it in one, or in a struct".into());
        }
        Ok(schema)
    }

    fn descend(&mut self, segment: impl Into<String>, schema: Value) -> AdaptResult<Value> {
        if self.path.len() == MAX_DEPTH {
            self.path.clear();
            return Err(format!("nests deeper than the limit of {MAX_DEPTH}"));
        }
        self.path.push(segment.into());
        let adapted = self.adapt(schema)?;
        self.path.pop();
        Ok(adapted)
    }

    fn adapt(&mut self, schema: Value) -> AdaptResult<Value> {
        let mut node = self.flatten(schema)?;
        let mut out = Node::new();
        let mut constraints = Vec::new();
        if let Some(reference) = node.remove("$ref") {
            let reference = json!({ "$ref": self.adapt_reference(&reference)? });
            if node.is_empty() {
                return Ok(reference);
            }
            // Strict modes allow nothing beside a `$ref`, not even a description.
            out.insert("anyOf".into(), json!([reference]));
        } else if let Some(alternatives) = node.remove("anyOf") {
            out.insert("anyOf".into(), self.adapt_alternatives(alternatives, &mut node)?);
        } else if let Some(alternatives) = node.remove("oneOf") {
            out.insert("anyOf".into(), self.adapt_alternatives(alternatives, &mut node)?);
            if self.source == SchemaSource::RawJson {
                constraints.push("exactly one alternative must fit".into());
            }
        } else if has_type(&node, "object") || node.contains_key("properties") {
            self.adapt_object(&mut node, &mut out)?;
        } else if has_type(&node, "array") || node.contains_key("items") {
            self.adapt_array(&mut node, &mut out)?;
        }

        // With serde_json's `preserve_order`, insertion and removal reorder the keys.
        node.sort_keys();
        for (keyword, mut value) in node {
            if self.dialect.supports_keyword(&keyword, &value) {
                out.insert(keyword, value);
            } else if keyword == "const" && self.dialect.supports_enum_value(&value) {
                out.insert("enum".into(), json!([value]));
            } else {
                value.sort_all_objects();
                constraints.push(format!("{keyword}: {value}"));
            }
        }
        let has_type_constraint =
            ["type", "anyOf", "enum", "const"].iter().any(|key| out.contains_key(*key));
        if !has_type_constraint {
            self.require_open_schemas("can be any JSON value; give it a type")?;
        }
        append_constraints(&mut out, &constraints);
        Ok(out.into())
    }

    /// Merges `allOf` into the node, and inlines a `$ref` that has sibling constraints or is the
    /// root.
    fn flatten(&mut self, schema: Value) -> AdaptResult<Node> {
        let mut node = self.enter_schema(schema)?;
        loop {
            if let Some(Value::Array(members)) = node.remove("allOf") {
                for member in members {
                    let mut member = self.enter_schema(member)?;
                    // A node has only one `$ref`, so the second is inlined immediately.
                    if node.contains_key("$ref") {
                        self.inline(&mut member)?;
                    }
                    merge(&mut node, member)?;
                }
            } else if node.contains_key("$ref")
                && (self.path.is_empty()
                    || node.keys().any(|key| key != "$ref" && !is_annotation(key)))
            {
                self.inline(&mut node)?;
            } else {
                return Ok(node);
            }
        }
    }

    fn inline(&mut self, node: &mut Node) -> AdaptResult<()> {
        let Some(reference) = node.remove("$ref") else { return Ok(()) };
        let target = self.enter_schema(self.resolve(&reference)?)?;
        merge(node, target)
    }

    fn enter_schema(&mut self, schema: Value) -> AdaptResult<Node> {
        self.value_count += count_values(&schema);
        if self.value_count > MAX_VALUE_COUNT {
            self.path.clear();
            return Err("is infinite or too large once its references are inlined".into());
        }
        let mut node = match schema {
            Value::Object(node) => node,
            Value::Bool(true) => Node::new(),
            Value::Bool(false) => return Err("matches no value; remove it".into()),
            other => return Err(format!("is {other}, which is not a schema")),
        };
        // Definitions are adapted when they are referenced. The other keywords are irrelevant to
        // the model.
        for keyword in ["$defs", "definitions", "$schema", "$id", "$comment"] {
            node.remove(keyword);
        }
        Ok(node)
    }

    fn resolve(&self, reference: &Value) -> AdaptResult<Value> {
        resolve_reference(self.root, reference)
            .cloned()
            .ok_or_else(|| format!("refers to {reference}, which is not in the schema"))
    }

    /// Adapts the target of `reference`, once, and returns the new `$ref` value.
    fn adapt_reference(&mut self, reference: &Value) -> AdaptResult<String> {
        let pointer_text = reference.as_str().unwrap_or_default();
        if let Some(known) = self.references.get(pointer_text) {
            return match (known.active_depth, self.dialect) {
                (Some(_), Dialect::Claude) => Err("is recursive; use a type of fixed depth".into()),
                (Some(depth), Dialect::Gemini) if depth == self.optional_depth => {
                    Err("is recursive through required properties; make one of them optional"
                        .into())
                }
                _ => Ok(known.target.clone()),
            };
        }
        let schema = self.resolve(reference)?;
        let name = self.reserve_name(pointer_text);
        let target = format!("#/$defs/{name}");
        let reference = |active_depth| Reference { target: target.clone(), active_depth };
        self.references.insert(pointer_text.into(), reference(Some(self.optional_depth)));
        let adapted = self.descend("", schema)?;
        self.definitions.insert(name, adapted);
        self.references.insert(pointer_text.into(), reference(None));
        Ok(target)
    }

    fn reserve_name(&mut self, pointer_text: &str) -> String {
        let last_segment = pointer_text.rsplit('/').next().unwrap_or_default();
        let mut name = last_segment.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        while self.definitions.contains_key(&name) {
            name = format!("{name}_{}", self.definitions.len());
        }
        self.definitions.insert(name.clone(), Value::Null);
        name
    }

    /// Adapts `alternatives`, merging the sibling constraints in `node` into each.
    fn adapt_alternatives(&mut self, alternatives: Value, node: &mut Node) -> AdaptResult<Value> {
        let Value::Array(alternatives) = alternatives else {
            return Err("has alternatives that are not in a list".into());
        };
        let (annotations, shared): (Node, Node) =
            mem::take(node).into_iter().partition(|(keyword, _)| is_annotation(keyword));
        *node = annotations;
        let adapt = |alternative| self.descend("", json!({ "allOf": [shared, alternative] }));
        alternatives.into_iter().map(adapt).collect()
    }

    fn adapt_object(&mut self, node: &mut Node, out: &mut Node) -> AdaptResult<()> {
        node.entry("type").or_insert("object".into());
        let listed = node.remove("properties");
        let additional =
            node.remove("additionalProperties").or(node.remove("unevaluatedProperties"));
        let is_map = node.contains_key("patternProperties")
            || additional.as_ref().map_or(listed.is_none(), |additional| *additional != false);
        let mut properties = match listed {
            Some(Value::Object(properties)) => properties,
            Some(_) => return Err("has `properties` that are not an object".into()),
            None => Node::new(),
        };
        properties.sort_keys();

        let additional = if is_map {
            self.require_open_schemas(
                "is a map; use a list of objects that each contain a key and a value",
            )?;
            match additional {
                Some(schema @ Value::Object(_)) => self.descend(".*", schema)?,
                _ => true.into(),
            }
        } else {
            false.into()
        };
        out.insert("additionalProperties".into(), additional);

        let unlisted = required(node).filter(|name| !properties.contains_key(*name));
        let mut names: Vec<String> = unlisted.map(String::from).collect();
        if !is_map && let Some(name) = names.first() {
            return Err(format!("requires `{name}`, which is not among its properties"));
        }
        let order: Vec<_> = order_properties(node, &properties)
            .iter()
            .map(|&(name, is_required)| (name.to_string(), is_required))
            .collect();
        for (name, is_required) in order {
            let schema = properties[&name].take();
            properties[&name] = self.adapt_property(&name, schema, is_required)?;
            if is_required || self.dialect == Dialect::Openai {
                names.push(name);
            }
        }
        node.remove("required");
        if !properties.is_empty() || !is_map {
            out.insert("properties".into(), properties.into());
        }
        if !names.is_empty() || !is_map {
            out.insert("required".into(), names.into());
        }
        Ok(())
    }

    fn adapt_property(
        &mut self,
        name: &str,
        schema: Value,
        is_required: bool,
    ) -> AdaptResult<Value> {
        self.optional_depth += usize::from(!is_required);
        let schema = self.descend(format!(".{name}"), schema)?;
        self.optional_depth -= usize::from(!is_required);
        // OpenAI requires every property, so null represents an omitted one.
        let needs_null =
            !is_required && self.dialect == Dialect::Openai && self.source == SchemaSource::RawJson;
        Ok(if needs_null && !allows_null(&schema) {
            json!({ "anyOf": [schema, { "type": "null" }] })
        } else {
            schema
        })
    }

    fn adapt_array(&mut self, node: &mut Node, out: &mut Node) -> AdaptResult<()> {
        node.entry("type").or_insert("array".into());
        let (positions, rest) = match (node.remove("prefixItems"), node.remove("items")) {
            (Some(Value::Array(positions)), rest) => (positions, rest),
            (_, Some(Value::Array(positions))) => (positions, node.remove("additionalItems")),
            (_, rest) => (Vec::new(), rest),
        };
        let length = positions.len();
        if length > 0 {
            self.require_open_schemas("is a tuple; use an object or a struct with named fields")?;
            let adapt = |(index, schema)| self.descend(format!("[{index}]"), schema);
            let adapted: AdaptResult<Value> =
                positions.into_iter().enumerate().map(adapt).collect();
            out.insert("prefixItems".into(), adapted?);
        }
        match rest {
            Some(Value::Bool(false)) => {
                node.insert("maxItems".into(), length.into());
            }
            Some(schema) => {
                out.insert("items".into(), self.descend("[]", schema)?);
            }
            None => self.require_open_schemas("is a list of any JSON values; give it `items`")?,
        }
        Ok(())
    }

    fn require_open_schemas(&self, error: &str) -> AdaptResult<()> {
        if self.dialect.supports_open_schemas() { Ok(()) } else { Err(error.into()) }
    }
}

fn has_type(node: &Node, name: &str) -> bool {
    node.get("type").is_some_and(|types| type_names(types).any(|each| each == name))
}

fn allows_null(schema: &Value) -> bool {
    let Some(node) = schema.as_object() else { return false };
    match (&schema["anyOf"], &schema["enum"]) {
        (Value::Array(alternatives), _) => alternatives.iter().any(allows_null),
        (_, Value::Array(values)) if !values.contains(&Value::Null) => false,
        _ => has_type(node, "null") && !node.contains_key("const"),
    }
}

/// Appends `constraints`, which the dialect does not support, to the description that the model
/// reads.
fn append_constraints(node: &mut Node, constraints: &[String]) {
    if constraints.is_empty() {
        return;
    }
    let constraints = constraints.join(", ");
    let description = match node.get("description").and_then(Value::as_str) {
        Some(description) => format!("{description} ({constraints})"),
        None => constraints,
    };
    node.insert("description".into(), description.into());
}

fn count_values(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(count_values).sum(),
        Value::Object(members) => members.values().map(count_values).sum(),
        _ => 0,
    }
}
