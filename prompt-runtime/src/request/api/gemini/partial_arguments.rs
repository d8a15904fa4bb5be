//! Builds a call's arguments from the `partialArgs` that Vertex AI streams: values at JSON paths.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use crate::request::json::{self, MAX_DEPTH, Object};

/// A JSON value whose members keep the order in which they arrived.
#[derive(Default)]
pub(super) struct PartialValue {
    /// The JSON of a value that has no children.
    scalar: String,
    /// Whether the next fragment continues the string in `scalar`.
    is_unfinished: bool,
    is_array: bool,
    children: Vec<(String, PartialValue)>,
    child_indexes: BTreeMap<String, usize>,
}

impl PartialValue {
    /// Applies one element of `partialArgs`.
    pub(super) fn apply(&mut self, argument: &Object<'_>) {
        let path = argument.get_text("jsonPath");
        let mut rest = path.trim_start_matches('$');
        let mut node = self;
        for _ in 0..MAX_DEPTH {
            let Some((key, is_index)) = split_off_segment(&mut rest) else { break };
            node.is_array = is_index;
            node = node.get_or_insert_child(key);
        }
        match argument.get_fragment("stringValue") {
            Some(text) if node.is_unfinished => {
                node.scalar.pop();
                node.scalar.push_str(&text.quoted()[1..]);
            }
            Some(text) => node.scalar = text.quoted().into(),
            None => {
                node.scalar = argument
                    .get("numberValue")
                    .or(argument.get("boolValue"))
                    .unwrap_or("null")
                    .into()
            }
        }
        node.is_unfinished =
            node.scalar.starts_with('"') && argument.get("willContinue") == Some("true");
    }

    fn get_or_insert_child(&mut self, key: &str) -> &mut Self {
        let index = *self.child_indexes.entry(key.into()).or_insert(self.children.len());
        if index == self.children.len() {
            self.children.push((key.into(), Self::default()));
        }
        &mut self.children[index].1
    }

    pub(super) fn to_json(&self) -> String {
        if self.children.is_empty() && !self.scalar.is_empty() {
            return self.scalar.clone();
        }
        if self.is_array {
            return json::build_array(self.children.iter().map(|(_, child)| child.to_json()));
        }
        let mut object = Object::default();
        self.children.iter().for_each(|(key, child)| object.set(key, child.to_json()));
        object.to_json()
    }
}

/// Removes `.key`, `['key']` or `[0]` from the start of `path`. Returns it, and whether it is an index.
fn split_off_segment<'a>(path: &mut &'a str) -> Option<(&'a str, bool)> {
    if let Some(rest) = path.strip_prefix('.') {
        let (key, rest) = rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()));
        *path = rest;
        return Some((key, false));
    }
    let (open, close) = [("['", "']"), ("[\"", "\"]"), ("[", "]")]
        .into_iter()
        .find(|(open, _)| path.starts_with(open))?;
    let (key, rest) = path[open.len()..].split_once(close)?;
    *path = rest;
    Some((key, open == "["))
}
