//! The `tojson` filter.
//!
//! It differs from the canonical `json` filter as minijinja does: a struct keeps its field order,
//! integer keys sort by value, an `f32` is widened, separators have spaces, and `<`, `>`, `&` and
//! `'` are escaped.

mod serializer;

use alloc::borrow::Cow;
use alloc::string::String;
use core::fmt::Write;

use serde::{Serialize, Serializer};

use self::serializer::{JsonNode, build_tree};
use super::json_value::JsonValue;
use super::list::{Items, ListValue};
use super::map::MapValue;
use super::number::{INVALID_OPERATION, NumberValue};
use super::text::MAX_INDENT_WIDTH;
use super::value::{Either, Nothing, Undefinable, UserValue, match_either};
use crate::json::write_canonical;
use crate::template::value::FastDisplay;

/// A value that `tojson` accepts.
#[diagnostic::on_unimplemented(
    message = "`tojson` needs a value that implements `Serialize`, and this is `{Self}`",
    label = "in this template",
    note = "add `#[derive(serde::Serialize)]` to the type"
)]
pub trait Serializable: Serialize {}

#[diagnostic::do_not_recommend]
impl<T: Serialize> Serializable for T {}

/// The `tojson` filter. With `indent`, each item has its own line.
pub fn to_json(value: impl Serializable, indent: Option<NumberValue>) -> Cow<'static, str> {
    let indent = indent.map(|width| width.to_usize().min(MAX_INDENT_WIDTH));
    let mut writer = JsonWriter { out: String::new(), indent, depth: 0 };
    writer.write_node(&build_tree(&value));
    writer.out.into()
}

struct JsonWriter {
    out: String,
    indent: Option<usize>,
    depth: usize,
}

impl JsonWriter {
    fn write_node(&mut self, node: &JsonNode) {
        match node {
            JsonNode::Literal(text) => self.out.push_str(text),
            JsonNode::Number(NumberValue::Float(number)) => write_canonical(number, &mut self.out),
            JsonNode::Number(number) => _ = number.write_fast(&mut self.out),
            JsonNode::Text(text) => self.write_string(text),
            JsonNode::Array(items) => self.write_items(items, ['[', ']'], Self::write_node),
            JsonNode::Object(entries) => self.write_items(entries, ['{', '}'], Self::write_entry),
        }
    }

    fn write_entry(&mut self, (key, value): &(JsonNode, JsonNode)) {
        if let JsonNode::Text(text) = key {
            self.write_string(text);
        } else {
            let mut key_writer = Self { out: String::new(), indent: None, depth: 0 };
            key_writer.write_node(key);
            self.write_string(&key_writer.out);
        }
        self.out.push_str(": ");
        self.write_node(value);
    }

    fn write_items<T>(&mut self, items: &[T], [open, close]: [char; 2], write: fn(&mut Self, &T)) {
        self.out.push(open);
        self.depth += 1;
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.out.push_str(if self.indent.is_some() { "," } else { ", " });
            }
            self.start_line();
            write(self, item);
        }
        self.depth -= 1;
        if !items.is_empty() {
            self.start_line();
        }
        self.out.push(close);
    }

    fn start_line(&mut self) {
        if let Some(width) = self.indent {
            self.out.push('\n');
            self.out.extend(core::iter::repeat_n(' ', width * self.depth));
        }
    }

    fn write_string(&mut self, mut text: &str) {
        let needs_escape =
            |byte| matches!(byte, ..b' ' | b'"' | b'\\' | b'<' | b'>' | b'&' | b'\'');
        self.out.reserve(text.len() + 2);
        self.out.push('"');
        while let Some(offset) = text.bytes().position(needs_escape) {
            self.out.push_str(&text[..offset]);
            match text.as_bytes()[offset] {
                b'\x08' => self.out.push_str("\\b"),
                b'\x0c' => self.out.push_str("\\f"),
                byte @ (b'"' | b'\\' | b'\n' | b'\r' | b'\t') => {
                    self.out.extend(char::from(byte).escape_default());
                }
                byte => _ = write!(self.out, "\\u{byte:04x}"),
            }
            text = &text[offset + 1..];
        }
        self.out.push_str(text);
        self.out.push('"');
    }
}

macro_rules! impl_serialize {
    ($([$($generics:tt)*] $type:ty => |$value:ident, $serializer:pat_param| $body:expr;)*) => {$(
        impl<$($generics)*> Serialize for $type {
            fn serialize<S: Serializer>(&self, $serializer: S) -> Result<S::Ok, S::Error> {
                let $value = self;
                $body
            }
        }
    )*};
}

impl_serialize! {
    [] Nothing => |nothing, _| match *nothing {};
    [T: Serialize] UserValue<T> => |object, serializer| object.0.serialize(serializer);
    [T: Serialize] Undefinable<T> => |value, serializer| value.0.serialize(serializer);
    [M: Serialize] MapValue<'_, M> => |map, serializer| map.0.serialize(serializer);
    [I: Items<Item: Serialize> + Clone] ListValue<I> => |list, serializer| serializer.collect_seq(list.0.clone());
    [L: Serialize, R: Serialize] Either<L, R>
        => |either, serializer| match_either!(either, value => value.serialize(serializer));
    [] JsonValue<'_> => |json, serializer| match json {
        JsonValue::Text(text) => text.serialize(serializer),
        JsonValue::Other(json) => json.serialize(serializer),
    };
    [] NumberValue => |number, serializer| match number {
        NumberValue::Integer(number) => number.serialize(serializer),
        NumberValue::Large(number) => number.serialize(serializer),
        NumberValue::Float(number) => number.serialize(serializer),
        NumberValue::Invalid => INVALID_OPERATION.serialize(serializer),
    };
}
