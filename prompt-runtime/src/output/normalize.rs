//! Rewrites one relaxed JSON value as strict JSON, in one pass and without recursion.
//!
//! It accepts comments, trailing commas, single quotes, unquoted keys and control characters in
//! strings. The JSON5 crates do not serve: they have no depth limit, do not report where a value
//! ends, and accept `NaN`, which would become `null`.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::de::IgnoredAny;

/// serde_json's limit.
const MAX_DEPTH: usize = 127;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SyntaxError {
    Truncated,
    TooDeep,
    /// Names what the grammar allows at the offset.
    Expected(&'static str),
}

type SyntaxResult<T = ()> = Result<T, SyntaxError>;

pub(super) struct Normalizer<'a> {
    /// Starts with the value, and can continue after it.
    text: &'a str,
    /// The offset of the next byte in `text`.
    pub(super) offset: usize,
    json: String,
    /// The closing bracket of each open container, outermost first.
    closers: Vec<u8>,
    /// The length of the longest prefix of `json` that `closers` make valid.
    complete_len: usize,
    /// Whether the value uses any syntax that is not JSON.
    is_relaxed: bool,
}

impl<'a> Normalizer<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self {
            text,
            offset: 0,
            json: String::new(),
            closers: Vec::new(),
            complete_len: 0,
            is_relaxed: false,
        }
    }

    /// The value, after `read_value` has succeeded.
    pub(super) fn into_json(self) -> Cow<'a, str> {
        if self.is_relaxed { self.json.into() } else { self.text[..self.offset].into() }
    }

    /// The complete elements and any unfinished string, with all containers closed.
    pub(super) fn into_partial_json(mut self) -> String {
        self.json.truncate(self.complete_len);
        self.json.extend(self.closers.iter().rev().map(|&closer| char::from(closer)));
        self.json
    }

    pub(super) fn read_value(&mut self) -> SyntaxResult {
        loop {
            let mut is_first = self.begin_value()?;
            loop {
                self.complete_len = self.json.len();
                let Some(&closer) = self.closers.last() else { return Ok(()) };
                if self.begin_element(closer, is_first)? {
                    break;
                }
                self.copy_byte(closer);
                self.closers.pop();
                is_first = false;
            }
        }
    }

    /// Reads a scalar or an opening bracket, and returns whether it was a bracket.
    fn begin_value(&mut self) -> SyntaxResult<bool> {
        match self.peek_token()? {
            b'{' | b'[' if self.closers.len() == MAX_DEPTH => return Err(SyntaxError::TooDeep),
            opener @ (b'{' | b'[') => {
                self.copy_byte(opener);
                self.closers.push(if opener == b'{' { b'}' } else { b']' });
                return Ok(true);
            }
            quote @ (b'"' | b'\'') => {
                let result = self.read_string(quote);
                if result == Err(SyntaxError::Truncated) {
                    self.json.push('"');
                    self.complete_len = self.json.len();
                }
                result?;
            }
            _ => self.read_literal()?,
        }
        Ok(false)
    }

    /// Reads up to the next value of a container. Returns false if `closer` is next instead.
    fn begin_element(&mut self, closer: u8, is_first: bool) -> SyntaxResult<bool> {
        let byte = self.peek_token()?;
        if byte == closer {
            return Ok(false);
        }
        if !is_first {
            if byte != b',' {
                let expected = if closer == b'}' { "`,` or `}`" } else { "`,` or `]`" };
                return Err(SyntaxError::Expected(expected));
            }
            self.offset += 1;
            if self.peek_token()? == closer {
                self.is_relaxed = true;
                return Ok(false);
            }
            self.json.push(',');
        }
        if closer == b'}' {
            self.read_key()?;
        }
        Ok(true)
    }

    fn read_key(&mut self) -> SyntaxResult {
        if let quote @ (b'"' | b'\'') = self.peek_token()? {
            self.read_string(quote)?;
        } else {
            let key = self.peek_word();
            if key.is_empty() {
                return Err(SyntaxError::Expected("a key"));
            }
            self.json.extend(["\"", key, "\""]);
            self.offset += key.len();
            self.is_relaxed = true;
        }
        if self.peek_token()? != b':' {
            return Err(SyntaxError::Expected("`:`"));
        }
        self.copy_byte(b':');
        Ok(())
    }

    /// Reads a number, `true`, `false` or `null`.
    fn read_literal(&mut self) -> SyntaxResult {
        let word = self.peek_word();
        // `12` may be the start of `123`.
        let is_last = self.offset + word.len() == self.text.len() && !self.closers.is_empty();
        if is_last && !matches!(word, "true" | "false" | "null") {
            return Err(SyntaxError::Truncated);
        }
        if serde_json::from_str::<IgnoredAny>(word).is_err() {
            return Err(SyntaxError::Expected("a JSON value"));
        }
        self.json.push_str(word);
        self.offset += word.len();
        Ok(())
    }

    fn read_string(&mut self, quote: u8) -> SyntaxResult {
        self.is_relaxed |= quote == b'\'';
        self.offset += 1;
        self.json.push('"');
        loop {
            let rest = &self.text[self.offset..];
            let is_special = |byte: u8| byte == quote || matches!(byte, b'"' | b'\\' | 0..0x20);
            let plain_len = rest.bytes().position(is_special).unwrap_or(rest.len());
            self.json.push_str(&rest[..plain_len]);
            self.offset += plain_len;
            match *rest.as_bytes().get(plain_len).ok_or(SyntaxError::Truncated)? {
                b'\\' => self.read_escape()?,
                byte if byte == quote => {
                    self.copy_byte(b'"');
                    return Ok(());
                }
                byte => {
                    self.json.push_str(&format!("\\u{byte:04x}"));
                    self.offset += 1;
                    self.is_relaxed = true;
                }
            }
        }
    }

    fn read_escape(&mut self) -> SyntaxResult {
        const INVALID_ESCAPE: SyntaxError = SyntaxError::Expected("a JSON escape sequence");

        let rest = &self.text[self.offset..];
        let len = match rest.as_bytes()[1..] {
            [] => return Err(SyntaxError::Truncated),
            [b'\'', ..] => {
                self.offset += 1;
                self.copy_byte(b'\'');
                self.is_relaxed = true;
                return Ok(());
            }
            [b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
            // A surrogate pair is one unit, so that a partial string never ends inside it.
            [b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', ..] => 12,
            [b'u', ..] => 6,
            _ => return Err(INVALID_ESCAPE),
        };
        let is_expected = |(index, byte): (usize, u8)| match index % 6 {
            0 => byte == b'\\',
            1 => byte == b'u',
            _ => byte.is_ascii_hexdigit(),
        };
        if len > 2 && !rest.bytes().take(len).enumerate().all(is_expected) {
            return Err(INVALID_ESCAPE);
        }
        self.json.push_str(rest.get(..len).ok_or(SyntaxError::Truncated)?);
        self.offset += len;
        Ok(())
    }

    /// Skips whitespace and comments, and returns the next byte.
    fn peek_token(&mut self) -> SyntaxResult<u8> {
        loop {
            let terminator = match self.text.as_bytes()[self.offset..] {
                [] | [b'/'] => return Err(SyntaxError::Truncated),
                [b' ' | b'\t' | b'\r' | b'\n', ..] => {
                    self.offset += 1;
                    continue;
                }
                [b'/', b'/', ..] => "\n",
                [b'/', b'*', ..] => "*/",
                [byte, ..] => return Ok(byte),
            };
            let comment = &self.text[self.offset + 2..];
            let len = comment.find(terminator).ok_or(SyntaxError::Truncated)?;
            self.offset += 2 + len + terminator.len();
            self.is_relaxed = true;
        }
    }

    fn peek_word(&self) -> &'a str {
        let rest = &self.text[self.offset..];
        let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$' | '-' | '+' | '.');
        &rest[..rest.find(|c| !is_word(c)).unwrap_or(rest.len())]
    }

    /// Writes `byte` in place of the next byte of the text.
    fn copy_byte(&mut self, byte: u8) {
        self.json.push(char::from(byte));
        self.offset += 1;
    }
}
