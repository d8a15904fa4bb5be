//! Determines whether a Rust type deserializes from an object, an array or a scalar.

use core::fmt;

use serde::de::Visitor;
use serde::{Deserialize, Deserializer};

/// The containers that can be the answer. A scalar has neither.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TargetKind {
    pub(crate) is_object: bool,
    pub(crate) is_array: bool,
}

impl TargetKind {
    pub(crate) const ANY: Self = Self { is_object: true, is_array: true };
    pub(crate) const OBJECT: Self = Self { is_object: true, is_array: false };
    pub(crate) const ARRAY: Self = Self { is_object: false, is_array: true };
    pub(crate) const SCALAR: Self = Self { is_object: false, is_array: false };

    /// The kind that `T` first requests from a deserializer.
    pub(crate) fn of<'de, T: Deserialize<'de>>() -> Self {
        T::deserialize(KindProbe { depth: 0 }).err().unwrap_or(Self::ANY)
    }

    pub(crate) fn intersect(self, other: Self) -> Self {
        Self {
            is_object: self.is_object && other.is_object,
            is_array: self.is_array && other.is_array,
        }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            is_object: self.is_object || other.is_object,
            is_array: self.is_array || other.is_array,
        }
    }

    pub(super) fn accepts_opener(self, opener: u8) -> bool {
        if opener == b'{' { self.is_object } else { self.is_array }
    }
}

/// The kind's name in an error message.
impl fmt::Display for TargetKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::OBJECT => "JSON object",
            Self::ARRAY => "JSON array",
            _ => "JSON value",
        })
    }
}

impl core::error::Error for TargetKind {}

impl serde::de::Error for TargetKind {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self::ANY
    }
}

/// A deserializer whose error is the kind that was requested.
struct KindProbe {
    /// The number of enclosing newtypes and options, which a recursive type would make infinite.
    depth: usize,
}

impl KindProbe {
    fn descend(self) -> Result<Self, TargetKind> {
        if self.depth < 16 { Ok(Self { depth: self.depth + 1 }) } else { Err(TargetKind::ANY) }
    }
}

macro_rules! report_kinds {
    ($($kind:ident: $($method:ident($($parameter:ty),*))*;)*) => {$($(
        fn $method<V: Visitor<'de>>(self, $(_: $parameter,)* _: V) -> Result<V::Value, TargetKind> {
            Err(TargetKind::$kind)
        }
    )*)*};
}

impl<'de> Deserializer<'de> for KindProbe {
    type Error = TargetKind;

    report_kinds! {
        ANY: deserialize_any() deserialize_ignored_any();
        OBJECT: deserialize_map() deserialize_struct(&'static str, &'static [&'static str])
            deserialize_enum(&'static str, &'static [&'static str]);
        ARRAY: deserialize_seq() deserialize_tuple(usize)
            deserialize_tuple_struct(&'static str, usize) deserialize_bytes() deserialize_byte_buf();
        SCALAR: deserialize_bool() deserialize_char() deserialize_str() deserialize_string()
            deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
            deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
            deserialize_f32() deserialize_f64() deserialize_unit()
            deserialize_unit_struct(&'static str) deserialize_identifier();
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, TargetKind> {
        visitor.visit_some(self.descend()?)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, TargetKind> {
        visitor.visit_newtype_struct(self.descend()?)
    }
}
