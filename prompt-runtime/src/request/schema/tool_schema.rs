//! Rewrites a tool's schema into an equivalent one that the APIs accept. MCP servers and schemars
//! generate valid schemas that they reject.

use alloc::format;
use alloc::string::{String, ToString};
use core::mem;

use serde_json::{Value, json};

use super::dialect::Dialect;
use super::flatten::{Node, merge, type_names};
use crate::request::json::{self, Object, RawJson};

const NOT_AN_OBJECT: &str =
    r#"its schema must have "type": "object"; for a Rust type, use a struct with braces"#;

/// Claude and OpenAI reject these keywords at the root of a tool's schema.
const ROOT_COMBINATORS: [&str; 5] = ["anyOf", "oneOf", "allOf", "not", "enum"];

/// Bounds the inlining of a recursive reference at the root.
const MAX_ROOT_MERGES: usize = 32;

/// A schema as it was given, and the result of analysing it.
pub(crate) struct ToolSchema {
    pub(crate) original: RawJson,
    /// `None` if it would equal `original`.
    rewritten: Option<RawJson>,
    necessity: Necessity,
    is_object: bool,
    root_combinator: Option<&'static str>,
}

/// Which APIs need the rewritten schema. The others get the original, whose bytes may be cached.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Necessity {
    None,
    OpenaiCompatible,
    All,
}

impl ToolSchema {
    /// `original` is `schema` as text. `schema` is `None` if it nests too deeply to parse.
    pub(crate) fn new(original: RawJson, schema: Option<Value>) -> Self {
        let mut result = Self {
            original,
            rewritten: None,
            necessity: Necessity::None,
            is_object: false,
            root_combinator: None,
        };
        let Some(Value::Object(mut root)) = schema.filter(|_| !json::is_too_deep(&result.original))
        else {
            let root: Object<'_> = json::parse(&result.original).unwrap_or_default();
            result.is_object = root.get_tag("type") == "object";
            return result;
        };
        let mut rewriter = SchemaRewriter(Necessity::None);
        rewriter.rewrite_node(&mut root);
        result.is_object = rewriter.rewrite_root(&mut root);
        result.root_combinator = ROOT_COMBINATORS.into_iter().find(|key| root.contains_key(*key));
        result.necessity = rewriter.0;
        if result.necessity != Necessity::None {
            result.rewritten = Some(RawJson::from_value(root.into()));
        }
        result
    }

    /// Returns the schema for `dialect`, or the reason that no equivalent one is accepted.
    pub(crate) fn get_for(&self, dialect: Dialect) -> Result<&str, String> {
        if !self.is_object {
            return Err(NOT_AN_OBJECT.into());
        }
        if let (Some(keyword), Dialect::Claude | Dialect::Openai) = (self.root_combinator, dialect)
        {
            return Err(format!(
                "this API rejects `{keyword}` at the root of a schema; move it into a property, or \
                 for a Rust enum, make it the field of a struct"
            ));
        }
        let needs_rewrite =
            self.necessity == Necessity::All || matches!(dialect, Dialect::Openai | Dialect::Local);
        Ok(self.rewritten.as_deref().filter(|_| needs_rewrite).unwrap_or(&self.original))
    }
}

/// Records the necessity of its changes.
struct SchemaRewriter(Necessity);

impl SchemaRewriter {
    fn record(&mut self, necessity: Necessity) {
        self.0 = self.0.max(necessity);
    }

    /// Returns false if the schema does not describe an object. Arguments are always one.
    fn rewrite_root(&mut self, root: &mut Node) -> bool {
        if let Some(flattened) = flatten_root(root) {
            *root = flattened;
            self.record(Necessity::All);
        }
        match root.get("type") {
            Some(name) if name == "object" => {}
            Some(names) if !type_names(names).any(|name| name == "object") => return false,
            _ => {
                root.insert("type".into(), "object".into());
                self.record(Necessity::All);
            }
        }
        if !root.contains_key("properties") {
            root.insert("properties".into(), json!({}));
            self.record(Necessity::OpenaiCompatible);
        }
        true
    }

    fn rewrite_schema(&mut self, schema: &mut Value) {
        match schema {
            Value::Object(node) => self.rewrite_node(node),
            Value::Bool(allows_all) => {
                *schema = if *allows_all { json!({}) } else { json!({ "not": {} }) };
                self.record(Necessity::OpenaiCompatible);
            }
            _ => {}
        }
    }

    fn rewrite_node(&mut self, node: &mut Node) {
        let mut has_outdated_form = false;
        let mut is_array = false;
        for (keyword, value) in node.iter_mut() {
            match (keyword.as_str(), value) {
                ("type", names) => is_array = type_names(names).any(|name| name == "array"),
                (
                    "properties" | "patternProperties" | "$defs" | "definitions",
                    Value::Object(schemas),
                ) => {
                    schemas.values_mut().for_each(|schema| self.rewrite_schema(schema));
                }
                ("anyOf" | "oneOf" | "allOf" | "prefixItems" | "items", Value::Array(schemas)) => {
                    has_outdated_form |= keyword == "items";
                    schemas.iter_mut().for_each(|schema| self.rewrite_schema(schema));
                }
                ("items", schema) => self.rewrite_schema(schema),
                (
                    "additionalProperties"
                    | "additionalItems"
                    | "contains"
                    | "not"
                    | "if"
                    | "then"
                    | "else",
                    Value::Object(node),
                ) => self.rewrite_node(node),
                ("exclusiveMinimum" | "exclusiveMaximum", Value::Bool(_)) => {
                    has_outdated_form = true
                }
                (keyword, Value::Null) => has_outdated_form |= is_invalid_if_null(keyword),
                _ => {}
            }
        }
        if has_outdated_form {
            upgrade_to_draft_2020(node);
            self.record(Necessity::All);
        }
        if is_array && !node.contains_key("items") && !node.contains_key("unevaluatedItems") {
            node.insert("items".into(), json!({}));
            self.record(Necessity::OpenaiCompatible);
        }
    }
}

/// Servers in languages with null collections write these keywords as null when they are absent.
fn is_invalid_if_null(keyword: &str) -> bool {
    matches!(keyword, "properties" | "required" | "description" | "enum" | "additionalProperties")
}

/// Replaces the forms of drafts 4 to 7 that are invalid in draft 2020-12, against which providers
/// validate.
fn upgrade_to_draft_2020(node: &mut Node) {
    node.retain(|keyword, value| !(value.is_null() && is_invalid_if_null(keyword)));
    if let Some(positions) = node.get_mut("items").filter(|items| items.is_array()).map(mem::take) {
        let rest = node.remove("additionalItems").unwrap_or(json!({}));
        node.insert("prefixItems".into(), positions);
        node.insert("items".into(), if rest == true { json!({}) } else { rest });
    }
    for (exclusive, inclusive) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")]
    {
        if let Some(&Value::Bool(is_exclusive)) = node.get(exclusive) {
            node.remove(exclusive);
            if is_exclusive && let Some(bound) = node.remove(inclusive) {
                node.insert(exclusive.into(), bound);
            }
        }
    }
}

/// Merges the root's `$ref` and `allOf` into it. Returns `None` if it has neither, or if the result
/// would allow other values.
fn flatten_root(original: &Node) -> Option<Node> {
    if !original.contains_key("$ref") && !original.contains_key("allOf") {
        return None;
    }
    let document = Value::from(original.clone());
    let mut root = original.clone();
    for _ in 0..MAX_ROOT_MERGES {
        let members = match (root.remove("$ref"), root.get("allOf")) {
            (Some(reference), _) => {
                alloc::vec![document.pointer(reference.as_str()?.strip_prefix('#')?)?.clone()]
            }
            (None, Some(_)) => mem::take(root.remove("allOf")?.as_array_mut()?),
            // A reference into a merged `allOf` would no longer resolve.
            (None, None) => {
                return (!document.to_string().contains("\"#/allOf")).then_some(root);
            }
        };
        for member in members {
            let Value::Object(mut member) = member else { return None };
            // A node has only one `$ref`, so a second one is merged in a later iteration.
            if root.contains_key("$ref")
                && let Some(reference) = member.remove("$ref")
            {
                member
                    .entry("allOf")
                    .or_insert(json!([]))
                    .as_array_mut()?
                    .push(json!({ "$ref": reference }));
            }
            if depends_on_siblings(&root, &member) || depends_on_siblings(&member, &root) {
                return None;
            }
            merge(&mut root, member).ok()?;
        }
    }
    None
}

/// Whether a keyword of `node` would change its meaning next to the keywords of `other`.
fn depends_on_siblings(node: &Node, other: &Node) -> bool {
    let has_any =
        |node: &Node, keywords: &[&str]| keywords.iter().any(|key| node.contains_key(*key));
    let conditionals = ["if", "then", "else"];
    (has_any(node, &["additionalProperties", "unevaluatedProperties"])
        && has_any(other, &["properties", "patternProperties"]))
        || (has_any(node, &conditionals) && has_any(other, &conditionals))
}
