//! Reads the top level of any format version.

use core::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::{Deserialize, Deserializer, de};

use super::format::{Saved, deserialize_version};

const FIELD_NAMES: &[&str] = &[
    "version",
    "prefix",
    "session",
    "template_fingerprint",
    "context",
    "context_tags",
    "tools",
    "turns",
    "paused",
    "usage",
    "breaks",
    "state",
];

pub(super) fn deserialize_saved<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Saved, D::Error> {
    deserializer.deserialize_struct("Saved", FIELD_NAMES, SavedVisitor)
}

/// A format without field names cannot tell that a field is absent, so the derived visitor would read
/// past the end of a version 1 file.
struct SavedVisitor;

#[derive(Deserialize)]
#[serde(transparent)]
struct Version(#[serde(deserialize_with = "deserialize_version")] u32);

impl<'de> de::Visitor<'de> for SavedVisitor {
    type Value = Saved;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved conversation")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, fields: A) -> Result<Saved, A::Error> {
        Saved::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut fields: A) -> Result<Saved, A::Error> {
        let Version(version) = read_field(&mut fields)?;
        Ok(Saved {
            version,
            prefix: read_field(&mut fields)?,
            session: read_field(&mut fields)?,
            template_fingerprint: read_field(&mut fields)?,
            context: read_field(&mut fields)?,
            context_tags: read_field(&mut fields)?,
            tools: read_field(&mut fields)?,
            turns: read_field(&mut fields)?,
            paused: read_field(&mut fields)?,
            usage: read_field(&mut fields)?,
            breaks: read_field(&mut fields)?,
            state: if version == 1 { None } else { read_field(&mut fields)? },
        })
    }
}

fn read_field<'de, A: de::SeqAccess<'de>, T: Deserialize<'de>>(
    fields: &mut A,
) -> Result<T, A::Error> {
    let error = || de::Error::custom("the saved conversation is corrupt: it has too few fields");
    fields.next_element()?.ok_or_else(error)
}
