//! Validates a value against a JSON Schema. The validator crates need about 60 dependencies.

use alloc::vec::Vec;
use core::{mem, ptr};
use std::collections::HashMap;

use serde_json::Value;

use super::flatten::{Node, required};
use super::pattern::Patterns;
use super::reference::{MAX_REFERENCE_CHAIN, get_item_schemas, get_list, resolve_reference};
use super::scalar_rules::{has_type, is_equal, satisfies_keyword};
use super::violation::{PathSegment, Violation};

type Validation<'a> = Result<(), Violation<'a>>;

/// How the schema's source and its adaptation change the standard rules.
#[derive(Clone, Copy)]
pub(super) struct ValidationRules {
    /// Whether a value that matches two alternatives of `oneOf` is invalid.
    pub(super) is_one_of_exclusive: bool,
    /// Whether `null` represents an optional property that is omitted.
    pub(super) is_null_omitted: bool,
}

pub(super) struct Validator<'a> {
    root: &'a Value,
    patterns: &'a Patterns,
    rules: ValidationRules,
    /// The references followed since the last descent into the value.
    reference_count: usize,
    /// The number of enclosing lists of alternatives.
    alternative_depth: usize,
    /// Results by schema and value. Without them, nested alternatives take exponential time.
    results: HashMap<(*const Value, *const Value), Validation<'a>>,
}

impl<'a> Validator<'a> {
    pub(super) fn new(root: &'a Value, patterns: &'a Patterns, rules: ValidationRules) -> Self {
        let results = HashMap::new();
        Self { root, patterns, rules, reference_count: 0, alternative_depth: 0, results }
    }

    pub(super) fn check(&mut self, schema: &'a Value, value: &'a Value) -> Validation<'a> {
        let node = match schema {
            Value::Object(node) => node,
            Value::Bool(false) => return Err(Violation::new("false", schema, value)),
            _ => return Ok(()),
        };
        if value.is_null() && schema["nullable"] == true {
            return Ok(());
        }
        // The type and the tag come first, because they identify the intended alternative.
        if let Some(types) = node.get("type").filter(|types| !has_type(value, types)) {
            return Err(Violation::new("type", types, value));
        }
        if self.alternative_depth > 0 {
            check_tags(node, value)?;
        }
        for (keyword, argument) in node {
            self.check_keyword(node, keyword, argument, value)?;
        }
        match value {
            Value::Array(items) => self.check_items(node, items, value),
            Value::Object(members) => self.check_members(node, members, value),
            _ => Ok(()),
        }
    }

    fn check_keyword(
        &mut self,
        node: &'a Node,
        keyword: &'a str,
        argument: &'a Value,
        value: &'a Value,
    ) -> Validation<'a> {
        let is_valid = match (keyword, value) {
            ("$ref", _) => return self.check_reference(argument, value),
            ("allOf", _) => {
                return get_list(node, keyword).iter().try_for_each(|each| self.check(each, value));
            }
            ("anyOf" | "oneOf", _) => return self.check_alternatives(keyword, argument, value),
            ("if", _) => {
                let branch = if self.is_valid(argument, value)? { "then" } else { "else" };
                return node.get(branch).map_or(Ok(()), |branch| self.check(branch, value));
            }
            ("required", Value::Object(members)) => {
                return check_required(argument, members, value);
            }
            ("dependentRequired" | "dependentSchemas" | "dependencies", Value::Object(members)) => {
                let rules = members.keys().filter_map(|key| argument.get(key));
                return rules.into_iter().try_for_each(|rule| match rule {
                    Value::Array(_) => check_required(rule, members, value),
                    _ => self.check(rule, value),
                });
            }
            ("not", _) => !self.is_valid(argument, value)?,
            ("contains", Value::Array(items)) => {
                let get_limit = |name| node.get(name).and_then(Value::as_f64);
                let count =
                    items.iter().filter(|item| self.descend(argument, item).is_ok()).count();
                (get_limit("minContains").unwrap_or(1.0)
                    ..=get_limit("maxContains").unwrap_or(f64::MAX))
                    .contains(&(count as f64))
            }
            _ => satisfies_keyword(keyword, argument, value, self.patterns),
        };
        if is_valid { Ok(()) } else { Err(Violation::new(keyword, argument, value)) }
    }

    /// Fails only for an error in the schema.
    fn is_valid(&mut self, schema: &'a Value, value: &'a Value) -> Result<bool, Violation<'a>> {
        match self.check(schema, value) {
            Err(violation) if violation.is_schema_error() => Err(violation),
            result => Ok(result.is_ok()),
        }
    }

    fn descend(&mut self, schema: &'a Value, child: &'a Value) -> Validation<'a> {
        let reference_count = mem::take(&mut self.reference_count);
        let result = self.check(schema, child);
        self.reference_count = reference_count;
        result
    }

    fn check_reference(&mut self, reference: &'a Value, value: &'a Value) -> Validation<'a> {
        let target = resolve_reference(self.root, reference)
            .filter(|_| self.reference_count < MAX_REFERENCE_CHAIN)
            .ok_or_else(|| Violation::new("$ref", reference, value))?;
        let key = (ptr::from_ref(target), ptr::from_ref(value));
        let is_memoized = self.alternative_depth > 1 && (value.is_object() || value.is_array());
        if is_memoized && let Some(result) = self.results.get(&key) {
            return result.clone();
        }
        self.reference_count += 1;
        let result = self.check(target, value);
        self.reference_count -= 1;
        if is_memoized {
            self.results.insert(key, result.clone());
        }
        result
    }

    /// Reports the violation of the alternative that matched furthest, if there is only one such.
    fn check_alternatives(
        &mut self,
        keyword: &'a str,
        alternatives: &'a Value,
        value: &'a Value,
    ) -> Validation<'a> {
        let is_exclusive = keyword == "oneOf" && self.rules.is_one_of_exclusive;
        let mut match_count = 0;
        let mut closest = None;
        let mut max_progress = 0;
        for alternative in alternatives.as_array().into_iter().flatten() {
            self.alternative_depth += 1;
            let result = self.check(alternative, value);
            self.alternative_depth -= 1;
            match result {
                Ok(()) if !is_exclusive => return Ok(()),
                Ok(()) => match_count += 1,
                Err(violation) if violation.is_schema_error() => return Err(violation),
                Err(violation) if violation.measure_progress() > max_progress => {
                    max_progress = violation.measure_progress();
                    closest = Some(violation);
                }
                Err(violation) if violation.measure_progress() == max_progress => closest = None,
                Err(_) => {}
            }
        }
        match match_count {
            0 => Err(closest.unwrap_or_else(|| Violation::new("anyOf", alternatives, value))),
            1 => Ok(()),
            _ => Err(Violation::new("oneOf", alternatives, value)),
        }
    }

    fn check_items(
        &mut self,
        node: &'a Node,
        items: &'a [Value],
        array: &'a Value,
    ) -> Validation<'a> {
        let (positions, rest) = get_item_schemas(node);
        let unevaluated = node.get("unevaluatedItems");
        for (index, item) in items.iter().enumerate() {
            let schema = positions.get(index).or(rest).or_else(|| {
                unevaluated
                    .filter(|_| !self.is_evaluated(node, array, PathSegment::Index(index), 0))
            });
            let Some(schema) = schema else { continue };
            self.descend(schema, item)
                .map_err(|violation| violation.inside(PathSegment::Index(index)))?;
        }
        Ok(())
    }

    fn check_members(
        &mut self,
        node: &'a Node,
        members: &'a Node,
        object: &'a Value,
    ) -> Validation<'a> {
        let properties = node.get("properties");
        let pattern_properties = node.get("patternProperties").and_then(Value::as_object);
        let additional = node.get("additionalProperties");
        let unevaluated = node.get("unevaluatedProperties");
        let names = node.get("propertyNames");
        for (key, member) in members {
            let locate = |violation: Violation<'a>| violation.inside(PathSegment::Key(key));
            if let Some(names) = names {
                let name = Value::from(key.as_str());
                if Validator::new(self.root, self.patterns, self.rules).check(names, &name).is_err()
                {
                    return Err(locate(Violation::new("propertyNames", names, member)));
                }
            }
            let declared = properties.and_then(|properties| properties.get(key));
            let is_omitted = self.rules.is_null_omitted
                && member.is_null()
                && !required(node).any(|name| name == key);
            if let Some(schema) = declared.filter(|_| !is_omitted) {
                self.descend(schema, member).map_err(locate)?;
            }
            let mut is_matched = declared.is_some();
            for (pattern, schema) in pattern_properties.into_iter().flatten() {
                if self.patterns.is_match(pattern, key) {
                    is_matched = true;
                    self.descend(schema, member).map_err(locate)?;
                }
            }
            let fallback = additional.or_else(|| {
                unevaluated.filter(|_| !self.is_evaluated(node, object, PathSegment::Key(key), 0))
            });
            if let Some(schema) = fallback.filter(|_| !is_matched) {
                self.descend(schema, member).map_err(locate)?;
            }
        }
        Ok(())
    }

    /// Whether `node`, or a subschema of it that `parent` matches, has a rule for the child at
    /// `segment`. `depth` is 0 for the node that has the `unevaluated` keyword.
    fn is_evaluated(
        &mut self,
        node: &'a Node,
        parent: &'a Value,
        segment: PathSegment<'_>,
        depth: usize,
    ) -> bool {
        let has_rule = match segment {
            PathSegment::Key(key) => {
                let mut patterns =
                    node.get("patternProperties").and_then(Value::as_object).into_iter().flatten();
                node.get("properties").is_some_and(|properties| properties.get(key).is_some())
                    || node.contains_key("additionalProperties")
                    || (depth > 0 && node.contains_key("unevaluatedProperties"))
                    || patterns.any(|(pattern, _)| self.patterns.is_match(pattern, key))
            }
            PathSegment::Index(index) => {
                index < get_list(node, "prefixItems").len()
                    || node.contains_key("items")
                    || (depth > 0 && node.contains_key("unevaluatedItems"))
                    || node
                        .get("contains")
                        .is_some_and(|rule| self.descend(rule, &parent[index]).is_ok())
            }
        };
        if has_rule || depth == MAX_REFERENCE_CHAIN {
            return has_rule;
        }
        self.list_subschemas(node, parent).into_iter().any(|schema| {
            schema
                .as_object()
                .is_some_and(|node| self.is_evaluated(node, parent, segment, depth + 1))
                && self.check(schema, parent).is_ok()
        })
    }

    /// The subschemas that `node` applies to `value` itself.
    fn list_subschemas(&mut self, node: &'a Node, value: &'a Value) -> Vec<&'a Value> {
        let lists = ["allOf", "anyOf", "oneOf"].iter().flat_map(|name| get_list(node, name));
        let mut subschemas = Vec::from_iter(lists);
        subschemas
            .extend(node.get("$ref").and_then(|reference| resolve_reference(self.root, reference)));
        if let Some(condition) = node.get("if") {
            let branch = if self.check(condition, value).is_ok() { "then" } else { "else" };
            subschemas.push(condition);
            subschemas.extend(node.get(branch));
        }
        let dependent =
            node.get("dependentSchemas").and_then(Value::as_object).into_iter().flatten();
        subschemas.extend(
            dependent.filter(|(key, _)| value.get(key).is_some()).map(|(_, schema)| schema),
        );
        subschemas
    }
}

/// Checks the properties that have a constant value, such as an enum's tag.
fn check_tags<'a>(node: &'a Node, value: &'a Value) -> Validation<'a> {
    for (key, schema) in node.get("properties").and_then(Value::as_object).into_iter().flatten() {
        if let (Some(tag), Some(member)) = (schema.get("const"), value.get(key))
            && !member.is_null()
            && !is_equal(tag, member)
        {
            return Err(Violation::new("const", tag, member).inside(PathSegment::Key(key)));
        }
    }
    Ok(())
}

fn check_required<'a>(names: &'a Value, members: &Node, object: &'a Value) -> Validation<'a> {
    let is_missing = |name: &&Value| name.as_str().is_some_and(|name| !members.contains_key(name));
    match names.as_array().into_iter().flatten().find(is_missing) {
        Some(name) => Err(Violation::new("required", name, object)),
        None => Ok(()),
    }
}
