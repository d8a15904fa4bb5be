//! Deserializes the members of a response so that an unexpected type is a missing value, not an error.

use alloc::string::String;
use core::fmt;
use core::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::read::{Fragment, parse};

/// With serde_json's `arbitrary_precision`, a number is visited as a map with this key.
pub(super) const NUMBER_KEY: &str = "$serde_json::private::Number";

macro_rules! ignore_scalars {
    ($($method:ident($($type:ty)?)),*) => {$(
        fn $method<E>(self $(, _: $type)?) -> Result<Self::Value, E> {
            Ok(None)
        }
    )*};
}

/// Any JSON value, as text. Each accessor returns an empty value for another type.
#[derive(Clone, Copy, Default)]
pub(crate) struct AnyJson<'a>(Option<&'a str>);

impl<'a> AnyJson<'a> {
    pub(super) fn new(json: Option<&'a str>) -> Self {
        Self(json.filter(|json| *json != "null"))
    }

    /// The JSON, unless it is missing or null.
    pub(crate) fn as_json(self) -> Option<&'a str> {
        self.0
    }

    pub(crate) fn as_fragment(self) -> Option<Fragment<'a>> {
        self.0.and_then(Fragment::new)
    }

    /// The string without unescaping, for a discriminator such as a block's type.
    pub(crate) fn as_tag(self) -> &'a str {
        self.as_fragment().map_or("", Fragment::escaped)
    }

    pub(crate) fn to_text(self) -> String {
        self.as_fragment().map(Fragment::decode).unwrap_or_default()
    }

    /// Whether it is a string, an array or an object, and is not empty.
    pub(crate) fn has_content(self) -> bool {
        let json = self.0.unwrap_or_default();
        json.starts_with(['"', '[', '{']) && !json[1..json.len() - 1].trim_ascii().is_empty()
    }

    /// Parses it again, as a `T` or else as `T::default()`.
    pub(crate) fn parse_or_default<T: Deserialize<'a> + Default>(self) -> T {
        self.0.and_then(|json| parse(json).ok()).unwrap_or_default()
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for AnyJson<'a> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::new(Some(<&RawValue>::deserialize(deserializer)?.get())))
    }
}

/// A non-negative number, also if it is written as a float or as a string.
#[derive(Clone, Copy, Default)]
pub(crate) struct Count(pub(crate) Option<u64>);

impl Count {
    /// The number, or 0 for any other value.
    pub(crate) fn to_count(self) -> u64 {
        self.0.unwrap_or(0)
    }
}

impl<'de> Deserialize<'de> for Count {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(CountVisitor).map(Self)
    }
}

struct CountVisitor;

impl<'de> Visitor<'de> for CountVisitor {
    type Value = Option<u64>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    ignore_scalars!(visit_unit(), visit_bool(bool), visit_i64(i64));

    fn visit_u64<E>(self, count: u64) -> Result<Option<u64>, E> {
        Ok(Some(count))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Option<u64>, E> {
        Ok((number.is_finite() && number >= 0.0).then_some(number as u64))
    }

    fn visit_str<E: de::Error>(self, digits: &str) -> Result<Option<u64>, E> {
        match digits.parse() {
            Ok(count) => Ok(Some(count)),
            Err(_) => self.visit_f64(digits.parse().unwrap_or(f64::NAN)),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Option<u64>, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| None)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Option<u64>, A::Error> {
        match members.next_key::<String>()? {
            None => Ok(None),
            Some(key) if key == NUMBER_KEY => {
                let Count(count) = members.next_value()?;
                IgnoredAny.visit_map(members).map(|_| count)
            }
            Some(_) => {
                members.next_value::<IgnoredAny>()?;
                IgnoredAny.visit_map(members).map(|_| None)
            }
        }
    }
}

/// A `T` if the value is an object, in one pass.
pub(crate) type IfObject<T> = IfContainer<T, false>;
/// A list of `T`s if the value is an array, in one pass.
pub(crate) type IfArray<T> = IfContainer<alloc::vec::Vec<T>, true>;

pub(crate) struct IfContainer<T, const IS_ARRAY: bool>(pub(crate) Option<T>);

impl<T: Default, const IS_ARRAY: bool> IfContainer<T, IS_ARRAY> {
    pub(crate) fn into_inner(self) -> T {
        self.0.unwrap_or_default()
    }
}

impl<T, const IS_ARRAY: bool> Default for IfContainer<T, IS_ARRAY> {
    fn default() -> Self {
        Self(None)
    }
}

impl<'de, T: Deserialize<'de>, const IS_ARRAY: bool> Deserialize<'de> for IfContainer<T, IS_ARRAY> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ContainerVisitor::<T, IS_ARRAY>(PhantomData)).map(Self)
    }
}

struct ContainerVisitor<T, const IS_ARRAY: bool>(PhantomData<T>);

impl<'de, T: Deserialize<'de>, const IS_ARRAY: bool> Visitor<'de>
    for ContainerVisitor<T, IS_ARRAY>
{
    type Value = Option<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    ignore_scalars!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Option<T>, A::Error> {
        if IS_ARRAY {
            return T::deserialize(SeqAccessDeserializer::new(items)).map(Some);
        }
        IgnoredAny.visit_seq(items).map(|_| None)
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<Option<T>, A::Error> {
        if IS_ARRAY {
            return IgnoredAny.visit_map(members).map(|_| None);
        }
        T::deserialize(MapAccessDeserializer::new(members)).map(Some)
    }
}
