//! Anthropic's body without this library, from a context that sailfish has rendered.
//!
//! With no history the context is the last system block. Otherwise it starts the last user message, and
//! the last two user messages have cache breakpoints, as in our conversations.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use sonic_rs::OwnedLazyValue;

use super::inputs::QUESTION;

pub const MODEL: &str = "model-a";
pub const MAX_TOKENS: u32 = 300;

/// No serializer: literal punctuation, sonic-rs only to escape text, and the prefix and the
/// tools copied. With no history this is a lower bound.
pub struct Handwritten {
    preamble: Vec<u8>,
}

impl Handwritten {
    pub fn new(prefix: &str, tools: &[Value]) -> Self {
        let prefix = json!(prefix);
        let tools = json!(tools);
        let settings = format!(r#""model":"{MODEL}","max_tokens":{MAX_TOKENS},"tools":{tools}"#);
        let system =
            format!(r#"{{"type":"text","text":{prefix},"cache_control":{{"type":"ephemeral"}}}}"#);
        Self { preamble: format!(r#"{{{settings},"system":[{system}"#).into_bytes() }
    }

    pub fn write(&self, output: &mut Vec<u8>, history: &[String], context: &str) {
        const CACHE_CONTROL: &str = r#","cache_control":{"type":"ephemeral"}"#;

        fn write_string(output: &mut Vec<u8>, before: &str, text: &str, after: &str) {
            output.extend_from_slice(before.as_bytes());
            sonic_rs::to_writer(&mut *output, text).expect("a Vec accepts every write");
            output.extend_from_slice(after.as_bytes());
        }

        output.clear();
        output.extend_from_slice(&self.preamble);
        if history.is_empty() {
            write_string(output, r#",{"type":"text","text":"#, context, r#"}],"messages":["#);
            write_string(
                output,
                r#"{"role":"user","content":[{"type":"text","text":"#,
                QUESTION,
                "}]}]}",
            );
            return;
        }
        output.extend_from_slice(br#"],"messages":["#);
        for (turn, text) in history.iter().enumerate() {
            let open = [
                r#"{"role":"user","content":[{"type":"text","text":"#,
                r#"{"role":"assistant","content":[{"type":"text","text":"#,
            ];
            write_string(
                output,
                open[turn % 2],
                text,
                if turn + 2 == history.len() { CACHE_CONTROL } else { "" },
            );
            output.extend_from_slice(b"}]},");
        }
        write_string(output, r#"{"role":"user","content":[{"type":"text","text":"#, context, "},");
        write_string(output, r#"{"type":"text","text":"#, QUESTION, CACHE_CONTROL);
        output.extend_from_slice(b"}]}]}");
    }
}

/// sonic-rs on structs that borrow, with the prefix and the tools serialized once.
pub struct Tuned {
    prefix: OwnedLazyValue,
    tools: OwnedLazyValue,
}

impl Tuned {
    pub fn new(prefix: &str, tools: &[Value]) -> Self {
        let preserialize = |value: Value| sonic_rs::to_lazyvalue(&value).expect("a Value is JSON");
        Self { prefix: preserialize(json!(prefix)), tools: preserialize(json!(tools)) }
    }

    pub fn write(&self, output: &mut Vec<u8>, history: &[String], context: &str) {
        output.clear();
        sonic_rs::to_writer(output, &build_body(&self.prefix, &self.tools, history, context))
            .expect("JSON");
    }
}

/// serde_json on the same structs.
pub fn serialize_structs(
    prefix: &str,
    tools: &[Value],
    history: &[String],
    context: &str,
) -> Vec<u8> {
    serde_json::to_vec(&build_body(prefix, tools, history, context)).expect("JSON")
}

/// `json!`, as most programs use it.
pub fn serialize_json_macro(
    prefix: &str,
    tools: &[Value],
    history: &[String],
    context: &str,
) -> Vec<u8> {
    let Body { model, max_tokens, tools, system, messages } =
        build_body(prefix, tools, history, context);
    let body = json!({"model": model, "max_tokens": max_tokens, "tools": tools, "system": system, "messages": messages});
    serde_json::to_vec(&body).expect("JSON")
}

#[derive(Serialize)]
struct Body<'a, Prefix, Tools> {
    model: &'a str,
    max_tokens: u32,
    tools: Tools,
    system: Blocks<'a, Prefix>,
    messages: Vec<Message<'a>>,
}

#[derive(Serialize)]
struct Message<'a> {
    role: &'a str,
    content: Blocks<'a, &'a str>,
}

/// A list of one or two, with no allocation.
struct Blocks<'a, Text>(Block<Text>, Option<Block<&'a str>>);

impl<Text: Serialize> Serialize for Blocks<'_, Text> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self(only, None) => (only,).serialize(serializer),
            Self(first, Some(second)) => (first, second).serialize(serializer),
        }
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "text")]
struct Block<Text> {
    text: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    cache_control: Option<CacheControl>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "ephemeral")]
struct CacheControl {}

fn create_block<Text>(text: Text, has_breakpoint: bool) -> Block<Text> {
    Block { text, cache_control: has_breakpoint.then_some(CacheControl {}) }
}

fn build_body<'a, Prefix, Tools>(
    prefix: Prefix,
    tools: Tools,
    history: &'a [String],
    context: &'a str,
) -> Body<'a, Prefix, Tools> {
    let (tail, last) = match history {
        [] => (Some(create_block(context, false)), Blocks(create_block(QUESTION, false), None)),
        _ => (None, Blocks(create_block(context, false), Some(create_block(QUESTION, true)))),
    };
    let earlier = history.iter().enumerate().map(|(turn, text)| Message {
        role: ["user", "assistant"][turn % 2],
        content: Blocks(create_block(text.as_str(), turn + 2 == history.len()), None),
    });
    let messages = earlier.chain([Message { role: "user", content: last }]).collect();
    Body {
        model: MODEL,
        max_tokens: MAX_TOKENS,
        tools,
        system: Blocks(create_block(prefix, true), tail),
        messages,
    }
}
