//! Reads JSON that a provider sent.

use alloc::format;
use alloc::string::String;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::json::after_string;
use crate::request::error::{Error, ErrorKind, Result};

pub(crate) const MAX_DEPTH: usize = 100;

/// Truncated JSON is `Incomplete`. Any other error is `Malformed`.
pub(crate) fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T> {
    serde_json::from_str(json).map_err(|cause| {
        // serde_json reports a truncated number that it skips as invalid, not as the end of input.
        let ends_in_number = json.starts_with('{') && json.ends_with(['-', '+', '.', 'e', 'E']);
        if cause.is_eof() || ends_in_number {
            Error::new(
                ErrorKind::Incomplete,
                format!("its JSON is truncated after {} bytes", json.len()),
            )
        } else {
            Error::malformed(format!("{cause}"))
        }
    })
}

/// Whether the text is one JSON object, within the depth limit.
pub(crate) fn is_object(text: &str) -> bool {
    text.trim_start().starts_with('{')
        && !is_too_deep(text)
        && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// serde_json limits no value that it skips or keeps raw, so depth is checked beforehand.
pub(crate) fn is_too_deep(json: &str) -> bool {
    // Most responses have too few brackets to exceed the limit. Byte-sized sums let the count
    // vectorize.
    let count_open_brackets =
        |chunk: &[u8]| chunk.iter().map(|&b| u8::from(b == b'{' || b == b'[')).sum::<u8>();
    let bracket_count: usize =
        json.as_bytes().chunks(224).map(|c| usize::from(count_open_brackets(c))).sum();
    if bracket_count <= MAX_DEPTH {
        return false;
    }
    let mut depth = 0_usize;
    let mut rest = json.as_bytes();
    while let [byte, after @ ..] = rest {
        rest = after;
        match byte {
            b'"' => rest = after_string(rest),
            b'{' | b'[' if depth == MAX_DEPTH => return true,
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    false
}

/// Replaces each escaped lone surrogate with `\ufffd`, because one would invalidate this response
/// and every later request that contains it. Returns `None` if there is none.
pub(crate) fn replace_lone_surrogates(json: &str) -> Option<String> {
    let read_code_unit = |index: usize| {
        let digits = json.get(index..index + 6)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let mut replaced: Option<String> = None;
    let mut pair_end = 0;
    for index in memchr::memmem::find_iter(json.as_bytes(), "\\u") {
        let Some(unit @ 0xD800..=0xDFFF) = read_code_unit(index) else { continue };
        let backslashes_before = json[..index].bytes().rev().take_while(|&b| b == b'\\').count();
        if index < pair_end || backslashes_before % 2 == 1 {
            continue;
        }
        if unit < 0xDC00 && matches!(read_code_unit(index + 6), Some(0xDC00..=0xDFFF)) {
            pair_end = index + 12;
        } else {
            replaced.get_or_insert_with(|| json.into()).replace_range(index..index + 6, "\\ufffd");
        }
    }
    replaced
}

/// A streamed fragment of a string, still escaped, so that a surrogate pair may span two of them.
#[derive(Clone, Copy)]
pub(crate) struct Fragment<'a>(&'a str);

impl<'a> Fragment<'a> {
    /// `None` unless the JSON value is a string.
    pub(crate) fn new(json: &'a str) -> Option<Self> {
        json.starts_with('"').then_some(Self(json))
    }

    pub(crate) fn quoted(self) -> &'a str {
        self.0
    }

    pub(crate) fn escaped(self) -> &'a str {
        &self.0[1..self.0.len() - 1]
    }

    pub(crate) fn is_empty(self) -> bool {
        self.escaped().is_empty()
    }

    pub(crate) fn decode(self) -> String {
        if !self.0.contains('\\') {
            return self.escaped().into();
        }
        serde_json::from_str(self.0)
            .or_else(|_| serde_json::from_str(&replace_lone_surrogates(self.0).unwrap_or_default()))
            .expect("only a lone surrogate can invalidate a string that was parsed as JSON")
    }
}
