//! Reads [`Overrides`] from a config file. Each error names its key.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use prompt_layout::{
    ItemKind, LayoutItem, SectionInfo, SectionKind, format_suggestion, is_blank, layout_to_string,
    normalize_name, normalize_newlines, to_section_name,
};
use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Unexpected, Visitor,
};

use super::builder::Overrides;

type SectionSetter = fn(Overrides, String, String) -> Overrides;

#[derive(Clone, Copy)]
enum ConfigKey {
    Slot(fn(Overrides, String) -> Overrides),
    BySection(SectionSetter),
    Style,
    Clear,
    Slots,
}

const CONFIG_KEYS: [(&str, ConfigKey); 13] = [
    ("role", ConfigKey::Slot(Overrides::role)),
    ("system_role", ConfigKey::Slot(Overrides::system_role)),
    ("instructions", ConfigKey::Slot(Overrides::instructions)),
    ("guidelines", ConfigKey::Slot(Overrides::guidelines)),
    ("user_guidance", ConfigKey::Slot(Overrides::user_guidance)),
    ("response_style", ConfigKey::Slot(Overrides::response_style)),
    ("extra", ConfigKey::Slot(Overrides::extra)),
    ("system_prompt", ConfigKey::Slot(Overrides::system_prompt)),
    ("style", ConfigKey::Style),
    ("replace", ConfigKey::BySection(Overrides::replace)),
    ("append", ConfigKey::BySection(Overrides::append)),
    ("clear", ConfigKey::Clear),
    ("prompt_slots", ConfigKey::Slots),
];

impl<'de> Deserialize<'de> for Overrides {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut overrides = MapVisitor::Keys { nested: false }.deserialize(deserializer)?;
        // Formats differ in key order, so the order must not affect the prompt, and neither of two
        // conflicting keys can take precedence.
        for settings in [&mut overrides.settings, &mut overrides.blank_settings] {
            settings.sort_by(|a, b| (a.key, &a.section).cmp(&(b.key, &b.section)));
        }
        let mut conflicts = BTreeMap::new();
        for setting in &overrides.settings {
            match setting
                .conflict_key()
                .and_then(|conflict_key| conflicts.insert(conflict_key, setting))
            {
                None => {}
                Some(first) if first.key == setting.key && first.text == setting.text => {}
                Some(first) if first.key == setting.key => {
                    return Err(Error::custom(format!("{setting} is given twice; keep one")));
                }
                Some(first) => {
                    let message = format!("{first} and {setting} set the same thing; keep one");
                    return Err(Error::custom(message));
                }
            }
        }
        Ok(overrides)
    }
}

/// Reads a map, null or a blank string.
enum MapVisitor {
    Keys { nested: bool },
    Sections(&'static str, SectionSetter),
}

impl<'de> DeserializeSeed<'de> for MapVisitor {
    type Value = Overrides;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Overrides, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for MapVisitor {
    type Value = Overrides;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Keys { nested: false } => f.write_str(
                "prompt overrides: keys such as `role` or `system_prompt`, each with its text",
            ),
            Self::Keys { nested: true } => {
                f.write_str("keys such as `role` under `prompt_slots`, each with its text")
            }
            Self::Sections(key, _) => write!(f, "section names under `{key}`, each with its text"),
        }
    }

    fn visit_unit<E>(self) -> Result<Overrides, E> {
        Ok(Overrides::new())
    }

    fn visit_none<E>(self) -> Result<Overrides, E> {
        Ok(Overrides::new())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Overrides, E> {
        // Not `Unexpected::Str`, which would print a whole prompt.
        let build_error = || Error::invalid_type(Unexpected::Other("text"), &self);
        if is_blank(text) { Ok(Overrides::new()) } else { Err(build_error()) }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Overrides, A::Error> {
        let mut overrides = Overrides::new();
        match self {
            Self::Sections(_, set) => {
                while let Some(section) = map.next_key::<String>()? {
                    let value = map.next_value_seed(ValueVisitor(&section))?;
                    overrides = overrides.merge(value.to_section_edit(section, set));
                }
            }
            Self::Keys { nested } => {
                let key_visitor =
                    KeyVisitor(&CONFIG_KEYS[..CONFIG_KEYS.len() - usize::from(nested)]);
                while let Some((name, key)) = map.next_key_seed(key_visitor)? {
                    overrides = read_value(overrides, name, key, &mut map)?;
                }
            }
        }
        Ok(overrides)
    }
}

/// Reads one of these keys. It fails while the parser is still at the key, so the error has its line.
#[derive(Clone, Copy)]
struct KeyVisitor(&'static [(&'static str, ConfigKey)]);

impl<'de> DeserializeSeed<'de> for KeyVisitor {
    type Value = (&'static str, ConfigKey);

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for KeyVisitor {
    type Value = (&'static str, ConfigKey);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a prompt key, such as `role`")
    }

    fn visit_str<E: Error>(self, input: &str) -> Result<Self::Value, E> {
        let found = self.0.iter().find(|(name, _)| normalize_name(name).eq(normalize_name(input)));
        found.copied().ok_or_else(|| {
            // The names that `prompt!` and reports use are the likeliest wrong keys.
            let help = match &*to_section_name(input) {
                "identity" => "did you mean `role`?".into(),
                "output" => "did you mean `response_style`?".into(),
                "examples" => "put it under `replace` or `append`".into(),
                _ => format_suggestion(input, self.0.iter().map(|(name, _)| *name)),
            };
            Error::custom(format!("unknown prompt key `{input}`; {help}"))
        })
    }
}

fn read_value<'de, A: MapAccess<'de>>(
    overrides: Overrides,
    name: &'static str,
    key: ConfigKey,
    map: &mut A,
) -> Result<Overrides, A::Error> {
    Ok(match key {
        ConfigKey::Slots => {
            overrides.merge(map.next_value_seed(MapVisitor::Keys { nested: true })?)
        }
        ConfigKey::BySection(set) => {
            overrides.merge(map.next_value_seed(MapVisitor::Sections(name, set))?)
        }
        ConfigKey::Slot(set) => match map.next_value_seed(ValueVisitor(name))?.to_text() {
            Some(text) => set(overrides, text),
            None => overrides,
        },
        ConfigKey::Style => match map.next_value_seed(ValueVisitor(name))? {
            ConfigValue::Null => overrides,
            ConfigValue::Single(style) => overrides.style(style),
            ConfigValue::List(_) => {
                return Err(Error::custom(format!("`{name}` takes one name, not a list")));
            }
        },
        ConfigKey::Clear => match map.next_value_seed(ValueVisitor(name))? {
            ConfigValue::Null => overrides,
            ConfigValue::Single(section) => overrides.clear(section),
            ConfigValue::List(sections) => sections.into_iter().fold(overrides, Overrides::clear),
        },
    })
}

/// Reads the value of the given key: a string, a list of strings, or null.
#[derive(Clone, Copy)]
struct ValueVisitor<'a>(&'a str);

enum ConfigValue {
    Null,
    Single(String),
    List(Vec<String>),
}

impl ConfigValue {
    /// The value as a string, or `None` for null. A list becomes bullets, as it does in `prompt!`.
    fn to_text(&self) -> Option<String> {
        let list = match self {
            Self::Null => return None,
            Self::Single(text) => return Some(text.clone()),
            Self::List(list) => list,
        };
        let texts: Vec<_> = list.iter().map(|text| normalize_newlines(text)).collect();
        let mut items = Vec::from([LayoutItem::Section(SectionInfo::unnamed(SectionKind::Headed))]);
        items.extend(texts.iter().map(|text| LayoutItem::text(ItemKind::Bullet, text)));
        Some(layout_to_string(&items, &mut []).0)
    }

    /// The edit of `section`. A list keeps its items, so each can become a bullet or an example.
    fn to_section_edit(&self, section: String, set: SectionSetter) -> Overrides {
        let Some(text) = self.to_text() else { return Overrides::new() };
        let mut edit = set(Overrides::new(), section, text);
        if let (Self::List(list), [setting]) = (self, &mut edit.settings[..]) {
            setting.list_items =
                Some(list.iter().map(|text| normalize_newlines(text).into()).collect());
        }
        edit
    }
}

impl<'de> DeserializeSeed<'de> for ValueVisitor<'_> {
    type Value = ConfigValue;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<ConfigValue, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for ValueVisitor<'_> {
    type Value = ConfigValue;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a string or a list of strings for `{}` (put the text in quotes)", self.0)
    }

    fn visit_str<E>(self, text: &str) -> Result<ConfigValue, E> {
        Ok(ConfigValue::Single(text.into()))
    }

    fn visit_unit<E>(self) -> Result<ConfigValue, E> {
        Ok(ConfigValue::Null)
    }

    fn visit_none<E: Error>(self) -> Result<ConfigValue, E> {
        self.visit_unit()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<ConfigValue, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(self)? {
            match item {
                ConfigValue::Null => {}
                ConfigValue::Single(text) => items.push(text),
                ConfigValue::List(_) => {
                    return Err(Error::custom(format!(
                        "`{}` takes a list of strings, not of lists",
                        self.0
                    )));
                }
            }
        }
        Ok(ConfigValue::List(items))
    }
}
