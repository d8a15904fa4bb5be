//! Describes a schema in a notation like TypeScript's, which has far fewer tokens.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ptr;

use serde_json::Value;

use super::flatten::{Node, order_properties, required, type_names};
use super::formats::get_integer_range;
use super::reference::{get_item_schemas, get_list, resolve_reference, visit_nodes};
use crate::request::json::MAX_DEPTH;

/// Keywords that the notation expresses by structure, or that do not concern the model.
const STRUCTURAL_KEYWORDS: &[&str] = &[
    "$comment",
    "$defs",
    "$id",
    "$ref",
    "$schema",
    "additionalItems",
    "additionalProperties",
    "allOf",
    "anyOf",
    "const",
    "definitions",
    "description",
    "enum",
    "items",
    "oneOf",
    "patternProperties",
    "prefixItems",
    "properties",
    "required",
    "title",
    "type",
];

/// The instruction and the type, followed by each named type that is used more than once.
pub(super) fn describe_schema(root: &Value) -> String {
    let mut describer = Describer::new(root, true);
    let answer = describer.describe(root);
    // JSON modes require the word "JSON" in the prompt.
    let mut text = String::from("Answer in JSON of this type:\n");
    let is_recursive = describer.named.iter().any(|(_, schema)| ptr::eq(*schema, root));
    let name = get_root_name(root);
    text += &answer.format_definition(is_recursive.then_some(name));
    let mut index = 0;
    while let Some((name, schema)) = describer.named.get(index).cloned() {
        if !ptr::eq(schema, root) {
            text.extend(["\n", &describer.describe(schema).format_definition(Some(&name))]);
        }
        index += 1;
    }
    text
}

fn get_root_name(root: &Value) -> &str {
    root["title"].as_str().filter(|title| is_identifier(title)).unwrap_or("Answer")
}

/// One line without comments, for an error message.
pub(super) fn describe_inline(schema: &Value, root: &Value) -> String {
    Describer::new(root, false).describe(schema).text
}

pub(super) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

#[derive(Default)]
struct TypeText {
    text: String,
    /// The descriptions of the schema and of those inlined in it, outermost first.
    comments: Vec<String>,
    /// Whether it has an operator at its top level, so that a suffix needs parentheses.
    is_compound: bool,
}

impl TypeText {
    fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    fn into_operand(mut self) -> Self {
        if self.is_compound {
            self.text = format!("({})", self.text);
            self.is_compound = false;
        }
        self
    }

    fn format_comments(&self) -> String {
        let lines = self.comments.iter().flat_map(|comment| comment.lines()).map(str::trim);
        Vec::from_iter(lines.filter(|line| !line.is_empty())).join(" ")
    }

    /// `prefix` and the type, with a comment after a one-line type and before any other.
    fn format_entry(&self, prefix: &str) -> String {
        let text = &self.text;
        let prefix = if text.starts_with('\n') { prefix.trim_end() } else { prefix };
        match self.format_comments() {
            comment if comment.is_empty() => format!("{prefix}{text}"),
            comment if text.contains('\n') => format!("// {comment}\n{prefix}{text}"),
            comment => format!("{prefix}{text} // {comment}"),
        }
    }

    fn format_definition(&self, name: Option<&str>) -> String {
        let prefix = name.map(|name| format!("{name} = ")).unwrap_or_default();
        self.format_entry(&prefix).trim_start().replace("\n\n", "\n")
    }
}

fn has_comments(parts: &[TypeText]) -> bool {
    parts.iter().any(|part| !part.comments.is_empty() || part.text.contains('\n'))
}

/// Joins alternatives. Each is on its own line if several have a comment.
fn join_alternatives(mut parts: Vec<TypeText>) -> TypeText {
    if parts.len() == 1 {
        return parts.remove(0);
    }
    if parts.iter().filter(|part| part.text != "null").count() > 1 && has_comments(&parts) {
        let lines = parts.iter().map(|part| format!("\n{}", part.format_entry("| ")));
        // The last newline ends a comment before any suffix.
        let text = lines.collect::<String>() + "\n";
        return TypeText { text, comments: Vec::new(), is_compound: true };
    }
    join_inline(parts, "|")
}

fn join_inline(parts: Vec<TypeText>, separator: &str) -> TypeText {
    let text = Vec::from_iter(parts.iter().map(|part| part.text.as_str())).join(separator);
    let is_compound = parts.len() > 1 || parts.iter().any(|part| part.is_compound);
    TypeText {
        text,
        is_compound,
        comments: parts.into_iter().flat_map(|part| part.comments).collect(),
    }
}

/// Encloses entries, each a prefix and a type, in `brackets`.
fn join_entries([open, close]: [char; 2], entries: Vec<(String, TypeText)>) -> TypeText {
    let (prefixes, types): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
    let entries = prefixes.iter().zip(&types).map(|(prefix, ty)| ty.format_entry(prefix));
    let entries = Vec::from_iter(entries);
    TypeText::new(if has_comments(&types) {
        format!("{open}\n{}\n{close}", entries.join("\n"))
    } else {
        format!("{open}{}{close}", entries.join(", "))
    })
}

struct Describer<'a> {
    root: &'a Value,
    includes_comments: bool,
    use_counts: BTreeMap<&'a str, usize>,
    /// The schemas that the text refers to by name.
    named: Vec<(String, &'a Value)>,
    depth: usize,
}

impl<'a> Describer<'a> {
    fn new(root: &'a Value, includes_comments: bool) -> Self {
        let mut use_counts = BTreeMap::new();
        visit_nodes(root, &mut |node| {
            if let Some(reference) = node.get("$ref").and_then(Value::as_str) {
                *use_counts.entry(reference).or_default() += 1;
            }
        });
        Self { root, includes_comments, use_counts, named: Vec::new(), depth: 0 }
    }

    fn describe(&mut self, schema: &'a Value) -> TypeText {
        let Value::Object(node) = schema else {
            return TypeText::new(if *schema == false { "never" } else { "any" });
        };
        self.depth += 1;
        let mut parts = Vec::from_iter(self.describe_own_type(node));
        parts.extend(node.get("$ref").map(|reference| self.describe_reference(reference)));
        parts.extend(self.describe_list(node, "allOf"));
        for keyword in ["anyOf", "oneOf"].into_iter().filter(|name| node.contains_key(*name)) {
            parts.push(join_alternatives(self.describe_list(node, keyword)));
        }
        let mut described = match parts.len() {
            0 => TypeText::new("any"),
            1 => parts.remove(0),
            _ => join_inline(parts.into_iter().map(TypeText::into_operand).collect(), " & "),
        };
        let constraints = self.describe_constraints(node);
        if !constraints.is_empty() {
            // A constraint never applies to null, so it follows the other type.
            let nullable = described.text.strip_suffix("|null").filter(|text| !text.contains('|'));
            described.text = match nullable {
                Some(text) => format!("{text}({constraints})|null"),
                None if described.is_compound => format!("({})({constraints})", described.text),
                None => format!("{}({constraints})", described.text),
            };
        }
        self.depth -= 1;
        let get_text = |keyword| node.get(keyword).and_then(Value::as_str);
        // The root's title is the name of its Rust type, unless its doc comment has a heading.
        let title =
            get_text("title").filter(|title| !(ptr::eq(schema, self.root) && is_identifier(title)));
        let comments =
            title.into_iter().chain(get_text("description")).filter(|_| self.includes_comments);
        described.comments.splice(..0, comments.map(String::from));
        described
    }

    fn describe_list(&mut self, node: &'a Node, keyword: &str) -> Vec<TypeText> {
        get_list(node, keyword).iter().map(|schema| self.describe(schema)).collect()
    }

    fn describe_reference(&mut self, reference: &'a Value) -> TypeText {
        let pointer = reference.as_str().unwrap_or_default();
        let Some(target) = resolve_reference(self.root, reference) else {
            return TypeText::new(pointer);
        };
        let is_root = ptr::eq(target, self.root);
        if !is_root && self.use_counts.get(pointer) == Some(&1) && self.depth < MAX_DEPTH / 4 {
            return self.describe(target);
        }
        if let Some((name, _)) = self.named.iter().find(|(_, known)| ptr::eq(*known, target)) {
            return TypeText::new(name);
        }
        let root_name = get_root_name(self.root);
        let mut name = String::from(if is_root {
            root_name
        } else {
            pointer.rsplit('/').next().unwrap_or_default()
        });
        while !is_root && (name == root_name || self.named.iter().any(|(known, _)| *known == name))
        {
            name.push('_');
        }
        self.named.push((name.clone(), target));
        TypeText::new(name)
    }

    /// The type that `const`, `enum` or `type` gives.
    fn describe_own_type(&mut self, node: &'a Node) -> Option<TypeText> {
        let values = node.get("const").map_or(get_list(node, "enum"), core::slice::from_ref);
        if !values.is_empty() {
            let literals = values.iter().map(|value| TypeText::new(value.to_string()));
            return Some(join_inline(literals.collect(), "|"));
        }
        let mut names = Vec::from_iter(node.get("type").into_iter().flat_map(type_names));
        if names.is_empty() && ["properties", "required"].iter().any(|key| node.contains_key(*key))
        {
            names.push("object");
        } else if names.is_empty()
            && ["items", "prefixItems"].iter().any(|key| node.contains_key(*key))
        {
            names.push("array");
        }
        let types = names.iter().map(|name| match *name {
            "object" => self.describe_object(node),
            "array" => self.describe_array(node),
            "integer" => TypeText::new(get_integer_format(node).unwrap_or("int")),
            "boolean" => TypeText::new("bool"),
            name => TypeText::new(name),
        });
        (!names.is_empty()).then(|| join_inline(types.collect(), "|"))
    }

    fn describe_object(&mut self, node: &'a Node) -> TypeText {
        let format_key = |name: &str, is_required: bool| {
            let name =
                if is_identifier(name) { name.into() } else { Value::from(name).to_string() };
            format!("{name}{}: ", if is_required { "" } else { "?" })
        };
        let mut entries = Vec::new();
        let properties = node.get("properties").and_then(Value::as_object);
        if let Some(properties) = properties {
            for (name, is_required) in order_properties(node, properties) {
                entries.push((format_key(name, is_required), self.describe(&properties[name])));
            }
        }
        let is_unlisted = |name: &&str| properties.is_none_or(|listed| !listed.contains_key(*name));
        entries.extend(
            required(node)
                .filter(is_unlisted)
                .map(|name| (format_key(name, true), TypeText::new("any"))),
        );
        for (pattern, schema) in
            node.get("patternProperties").and_then(Value::as_object).into_iter().flatten()
        {
            entries.push((format!("[/{pattern}/]: "), self.describe(schema)));
        }
        // An object has only the listed keys, unless it has this entry.
        match node.get("additionalProperties") {
            Some(Value::Bool(false)) => {}
            Some(schema) => entries.push(("[string]: ".into(), self.describe(schema))),
            None if entries.is_empty() => return TypeText::new("object"),
            None => {}
        }
        join_entries(['{', '}'], entries)
    }

    fn describe_array(&mut self, node: &'a Node) -> TypeText {
        let (positions, rest) = get_item_schemas(node);
        if positions.is_empty() {
            let mut item = self.describe(rest.unwrap_or(&Value::Bool(true))).into_operand();
            item.text += "[]";
            return item;
        }
        let mut entries =
            Vec::from_iter(positions.iter().map(|schema| (String::new(), self.describe(schema))));
        entries.extend(
            rest.filter(|rest| **rest != false).map(|rest| ("...".into(), self.describe(rest))),
        );
        join_entries(['[', ']'], entries)
    }

    fn describe_constraints(&mut self, node: &'a Node) -> String {
        let integer_range = get_integer_format(node).and_then(get_integer_range);
        let tuple_len = get_list(node, "prefixItems").len();
        let mut constraints = Vec::new();
        let keywords = node.iter().filter(|(key, _)| !STRUCTURAL_KEYWORDS.contains(&key.as_str()));
        for (keyword, argument) in keywords {
            let integer = argument.as_number().and_then(serde_json::Number::as_i128);
            let range = integer_range.as_ref();
            let text = argument.as_str().unwrap_or_default();
            let constraint = match keyword.as_str() {
                // The type's notation implies these.
                "minimum" if range.is_some_and(|range| Some(*range.start()) == integer) => continue,
                "maximum" if range.is_some_and(|range| Some(*range.end()) == integer) => continue,
                "format" if range.is_some() || matches!(text, "double" | "float") => continue,
                "minItems" | "maxItems" if tuple_len > 0 && *argument == tuple_len => continue,
                "unevaluatedProperties" if *argument == false => continue,
                "minimum" => format!(">={argument}"),
                "maximum" => format!("<={argument}"),
                "exclusiveMinimum" => format!(">{argument}"),
                "exclusiveMaximum" => format!("<{argument}"),
                "minLength" | "minItems" | "minProperties" => format!("length>={argument}"),
                "maxLength" | "maxItems" | "maxProperties" => format!("length<={argument}"),
                "format" => text.into(),
                "pattern" => format!("/{text}/"),
                "uniqueItems" if *argument == true => "unique".into(),
                "not"
                | "if"
                | "then"
                | "else"
                | "contains"
                | "propertyNames"
                | "unevaluatedProperties" => {
                    let subschema = self.describe(argument);
                    let entry = subschema.format_entry(&format!("{keyword} "));
                    if subschema.comments.is_empty() { entry } else { entry + "\n" }
                }
                _ => format!("{keyword} {argument}"),
            };
            // A lower bound reads better before an upper one.
            let is_lower_bound = keyword.starts_with("min") || keyword == "exclusiveMinimum";
            constraints.insert(if is_lower_bound { 0 } else { constraints.len() }, constraint);
        }
        constraints.join(", ")
    }
}

/// A format such as `uint8`, which serves as the type's name.
fn get_integer_format(node: &Node) -> Option<&str> {
    node.get("format")?.as_str().filter(|format| get_integer_range(format).is_some())
}
