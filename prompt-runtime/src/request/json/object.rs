//! One level of a JSON object, with its values left as text.

use alloc::borrow::{Cow, ToOwned};
use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::escape::needs_escape;
use super::lenient::{AnyJson, Count, IfObject, NUMBER_KEY};
use super::read::{Fragment, parse};
use crate::json::Str;

/// An object with more members than this gets an index when it is modified.
const MAX_SCANNED_MEMBERS: usize = 32;

/// The value of a removed member, whose entry stays so that the index remains valid.
const REMOVED: &str = "";

/// Members in source order. Every value is valid JSON.
#[derive(Default)]
pub(crate) struct Object<'a> {
    members: Vec<(Cow<'a, str>, Cow<'a, str>)>,
    /// The index of each key in `members`. Empty until a large object is modified.
    indexes: BTreeMap<String, usize>,
}

impl<'a> Object<'a> {
    pub(crate) fn with_capacity(member_count: usize) -> Self {
        Self { members: Vec::with_capacity(member_count), indexes: BTreeMap::new() }
    }

    /// Appends a member while parsing, without checking for a duplicate.
    pub(crate) fn push_parsed(&mut self, key: Cow<'a, str>, json: &'a str) {
        self.members.push((key, Cow::Borrowed(json)));
    }

    /// The member's JSON, unless it is missing or null.
    pub(crate) fn get(&self, key: &str) -> Option<&str> {
        let json = &*self.members[self.position(key)?].1;
        (!matches!(json, "null" | REMOVED)).then_some(json)
    }

    pub(crate) fn get_count(&self, key: &str) -> u64 {
        self.get_any(key).parse_or_default::<Count>().to_count()
    }

    pub(crate) fn get_any(&self, key: &str) -> AnyJson<'_> {
        AnyJson::new(self.get(key))
    }

    /// The member, if it is an object.
    pub(crate) fn get_object(&self, key: &str) -> Option<Object<'_>> {
        self.get(key).filter(|json| json.starts_with('{')).and_then(|json| parse(json).ok())
    }

    /// The objects in the member, if it is an array.
    pub(crate) fn get_objects(&self, key: &str) -> impl Iterator<Item = Object<'_>> {
        self.get_any(key)
            .parse_or_default::<Vec<IfObject<Object<'_>>>>()
            .into_iter()
            .filter_map(|item| item.0)
    }

    /// The members that are not null.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, AnyJson<'_>)> {
        let members = self.iter_json().filter(|(_, json)| *json != "null");
        members.map(|(key, json)| (key, AnyJson::new(Some(json))))
    }

    fn iter_json(&self) -> impl Iterator<Item = (&str, &str)> + Clone {
        self.members
            .iter()
            .map(|(key, json)| (&**key, &**json))
            .filter(|(_, json)| *json != REMOVED)
    }

    /// The member, if it is a string.
    pub(crate) fn get_fragment(&self, key: &str) -> Option<Fragment<'_>> {
        self.get(key).and_then(Fragment::new)
    }

    /// The string member `key` without unescaping, for a discriminator such as a block's type.
    /// Empty if missing.
    pub(crate) fn get_tag(&self, key: &str) -> &str {
        self.get_fragment(key).map_or("", Fragment::escaped)
    }

    /// The member's text; empty unless it is a string.
    pub(crate) fn get_text(&self, key: &str) -> String {
        self.get_fragment(key).map(Fragment::decode).unwrap_or_default()
    }

    pub(crate) fn set(&mut self, key: &str, json: impl Into<String>) {
        *self.get_or_insert(key) = Cow::Owned(json.into());
    }

    /// Sets each member that `other` has, except to null.
    pub(crate) fn update(&mut self, other: &Object<'_>) {
        for (key, json) in other.iter_json().filter(|(_, json)| *json != "null") {
            self.set(key, json);
        }
    }

    /// Appends `fragment` to the string member `key`, creating it if necessary.
    pub(crate) fn append(&mut self, key: &str, fragment: Fragment<'_>) {
        let json = self.get_or_insert(key);
        if json.starts_with('"') {
            let json = json.to_mut();
            json.pop();
            json.push_str(&fragment.quoted()[1..]);
        } else {
            *json = Cow::Owned(fragment.quoted().into());
        }
    }

    /// Merges the members of a stream's delta that `keep` accepts: a string is appended, and any
    /// other value replaces the member.
    pub(crate) fn extend_with_delta(&mut self, delta: &Object<'_>, keep: impl Fn(&str) -> bool) {
        for (key, json) in delta.iter_json().filter(|(key, json)| keep(key) && *json != "null") {
            match Fragment::new(json) {
                Some(fragment) => self.append(key, fragment),
                None => self.set(key, json),
            }
        }
    }

    pub(crate) fn remove(&mut self, key: &str) {
        self.set(key, REMOVED);
    }

    /// The members that `keep` accepts by name and that are not null, or `None` if there are none.
    pub(crate) fn select_members(&self, keep: impl Fn(&str) -> bool) -> Option<String> {
        let kept = self.iter_json().filter(|(key, json)| keep(key) && *json != "null");
        kept.clone().next().is_some().then(|| write_members(kept))
    }

    pub(crate) fn to_json(&self) -> String {
        write_members(self.iter_json())
    }

    pub(crate) fn into_owned(self) -> Object<'static> {
        let owned = |text: Cow<'a, str>| Cow::Owned(text.into_owned());
        let members = self.members.into_iter().map(|(key, json)| (owned(key), owned(json)));
        Object { members: members.collect(), indexes: self.indexes }
    }

    fn position(&self, key: &str) -> Option<usize> {
        if self.indexes.is_empty() {
            self.members.iter().position(|(name, _)| name == key)
        } else {
            self.indexes.get(key).copied()
        }
    }

    fn get_or_insert(&mut self, key: &str) -> &mut Cow<'a, str> {
        if self.members.len() > MAX_SCANNED_MEMBERS && self.indexes.is_empty() {
            // In reverse order, so that the first of two equal keys is found, as in a scan.
            for (index, (name, _)) in self.members.iter().enumerate().rev() {
                self.indexes.insert(name.to_string(), index);
            }
        }
        let index = self.position(key).unwrap_or_else(|| {
            if !self.indexes.is_empty() {
                self.indexes.insert(key.into(), self.members.len());
            }
            self.members.push((Cow::Owned(key.into()), Cow::Borrowed(REMOVED)));
            self.members.len() - 1
        });
        &mut self.members[index].1
    }
}

fn write_members<'a>(members: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> String {
    // Two quotes, a colon and a comma.
    const PUNCTUATION_LENGTH: usize = 4;

    let size: usize =
        members.clone().map(|(key, json)| key.len() + json.len() + PUNCTUATION_LENGTH).sum();
    let mut out = String::with_capacity(size + 2);
    for (key, json) in members {
        out.push(if out.is_empty() { '{' } else { ',' });
        if key.bytes().any(needs_escape) {
            out.push_str(&Value::from(key).to_string());
        } else {
            out.extend(["\"", key, "\""]);
        }
        out.push(':');
        out.push_str(json);
    }
    out.push_str(if out.is_empty() { "{}" } else { "}" });
    out
}

/// A JSON array of values that are already JSON.
pub(crate) fn build_array(values: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut out = "[".to_owned();
    for (index, value) in values.into_iter().enumerate() {
        out.push_str(if index == 0 { "" } else { "," });
        out.push_str(value.as_ref());
    }
    out + "]"
}

/// Applies RFC 7396, where `None` is a missing value. Members that `patch` does not name keep their
/// bytes.
pub(crate) fn merge_patch(target: Option<&str>, patch: &Value) -> Option<String> {
    let changes = match patch {
        Value::Null => return None,
        Value::Object(changes) => changes,
        other => return Some(other.to_string()),
    };
    let mut object: Object<'_> = target.and_then(|json| parse(json).ok()).unwrap_or_default();
    for (key, change) in changes {
        match merge_patch(object.get(key), change) {
            Some(json) => object.set(key, json),
            None => object.remove(key),
        }
    }
    Some(object.to_json())
}

impl<'de: 'a, 'a> Deserialize<'de> for Object<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct ObjectVisitor;

        impl<'de> Visitor<'de> for ObjectVisitor {
            type Value = Object<'de>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Object<'de>, A::Error> {
                let mut object = Object::with_capacity(8);
                while let Some(key) = next_key(&mut map)? {
                    object.push_parsed(key, map.next_value::<&RawValue>()?.get());
                }
                Ok(object)
            }
        }

        deserializer.deserialize_map(ObjectVisitor)
    }
}

/// Returns the next key of an object. A number that is visited as a map has none.
pub(crate) fn next_key<'de, A: MapAccess<'de>>(
    map: &mut A,
) -> Result<Option<Cow<'de, str>>, A::Error> {
    match map.next_key()? {
        Some(Str(key)) if key == NUMBER_KEY => map.next_value::<IgnoredAny>().map(|_| None),
        key => Ok(key.map(|Str(key)| key)),
    }
}
