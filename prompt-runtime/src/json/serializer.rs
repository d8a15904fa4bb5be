//! Maps serde's data model to the [`Encoder`], with the same representation as serde_json.

use alloc::string::String;
use core::fmt::{Display, Write};

use serde::ser::{self, Error as _, Serialize, SerializeMap as _, SerializeSeq as _};
use serde_json::{Error, Result};

use super::encoder::{Encoder, StringRole};
use super::sort::is_hash_iterator;

/// An open array or object.
pub(super) struct Compound<'a, 'output> {
    encoder: &'a mut Encoder<'output>,
    kind: CompoundKind,
    /// Whether `{"Variant":` precedes it.
    is_variant: bool,
}

enum CompoundKind {
    Array,
    Object {
        first_member: usize,
        is_hash_map: bool,
    },
    /// A struct with a name that serde_json reserves, whose only field is JSON text.
    Embedded(StringRole),
}

impl<'output> Encoder<'output> {
    fn begin_variant(&mut self, variant: &str) {
        self.output.push('{');
        self.write_string(variant);
        self.output.push(':');
    }

    #[inline]
    fn open_array(&mut self) -> Compound<'_, 'output> {
        self.output.push('[');
        Compound { encoder: self, kind: CompoundKind::Array, is_variant: false }
    }

    #[inline]
    fn open_object(&mut self, is_hash_map: bool) -> Compound<'_, 'output> {
        let kind = CompoundKind::Object { first_member: self.begin_object(), is_hash_map };
        Compound { encoder: self, kind, is_variant: false }
    }
}

impl Compound<'_, '_> {
    #[inline]
    fn write_element(&mut self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        self.encoder.write_separator();
        self.encoder.write_value(value);
        Ok(())
    }

    #[inline]
    fn write_field(&mut self, key: &str, value: &(impl Serialize + ?Sized)) -> Result<()> {
        match self.kind {
            CompoundKind::Embedded(embedded) => self.encoder.next_string = Some(embedded),
            _ => {
                self.encoder.write_separator();
                self.encoder.write_string_key(key);
            }
        }
        self.encoder.write_value(value);
        Ok(())
    }

    #[inline]
    fn close(self) -> Result<()> {
        match self.kind {
            CompoundKind::Array => self.encoder.output.push(']'),
            CompoundKind::Object { first_member, is_hash_map } => {
                self.encoder.end_object(first_member, is_hash_map);
            }
            CompoundKind::Embedded(_) => {}
        }
        if self.is_variant {
            self.encoder.output.push('}');
        }
        Ok(())
    }
}

/// Defines methods that write one value and cannot fail.
macro_rules! define_infallible_methods {
    ($($($method:ident($type:ty)),+ => |$encoder:ident, $value:ident| $body:expr;)+) => {$($(
        #[inline]
        fn $method(self, $value: $type) -> Result<()> {
            let $encoder = self;
            $body;
            Ok(())
        }
    )+)+};
}

impl<'a, 'output> ser::Serializer for &'a mut Encoder<'output> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Compound<'a, 'output>;
    type SerializeTuple = Compound<'a, 'output>;
    type SerializeTupleStruct = Compound<'a, 'output>;
    type SerializeTupleVariant = Compound<'a, 'output>;
    type SerializeMap = Compound<'a, 'output>;
    type SerializeStruct = Compound<'a, 'output>;
    type SerializeStructVariant = Compound<'a, 'output>;

    define_infallible_methods! {
        serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64),
        serialize_u8(u8), serialize_u16(u16), serialize_u32(u32), serialize_u64(u64),
        serialize_i128(i128), serialize_u128(u128)
            => |encoder, value| encoder.output.push_str(value.format_into(&mut core::fmt::NumBuffer::new()));
        serialize_f32(f32), serialize_f64(f64) => |encoder, value| encoder.write_short_scalar(value);
        serialize_bytes(&[u8]) => |encoder, value| encoder.write_scalar(value);
        serialize_bool(bool)
            => |encoder, value| encoder.output.push_str(if value { "true" } else { "false" });
        serialize_char(char)
            => |encoder, value| encoder.write_string(value.encode_utf8(&mut [0; 4]));
        serialize_str(&str) => |encoder, value| match encoder.next_string.take() {
            Some(StringRole::Key { start }) if start == encoder.output.len() => {
                encoder.write_string_key(value);
            }
            None | Some(StringRole::Key { .. }) => encoder.write_string(value),
            Some(StringRole::RawValue) => encoder.write_raw_value(value),
            Some(StringRole::Number) => encoder.write_number(value),
        };
    }

    #[inline]
    fn serialize_unit(self) -> Result<()> {
        self.output.push_str("null");
        Ok(())
    }

    #[inline]
    fn serialize_none(self) -> Result<()> {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        value.serialize(self)
    }

    fn serialize_unit_struct(self, _: &str) -> Result<()> {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Result<()> {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result<()> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &str,
        value: &T,
    ) -> Result<()> {
        self.begin_variant(variant);
        self.write_value(value);
        self.output.push('}');
        Ok(())
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Self::SerializeSeq> {
        Ok(self.open_array())
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Self::SerializeTuple> {
        Ok(self.open_array())
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self::SerializeTupleStruct> {
        Ok(self.open_array())
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        variant: &str,
        _: usize,
    ) -> Result<Self::SerializeTupleVariant> {
        self.begin_variant(variant);
        Ok(Compound { is_variant: true, ..self.open_array() })
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Self::SerializeMap> {
        Ok(self.open_object(false))
    }

    #[inline]
    fn serialize_struct(self, name: &str, _: usize) -> Result<Self::SerializeStruct> {
        let embedded = match name {
            "$serde_json::private::RawValue" => StringRole::RawValue,
            "$serde_json::private::Number" => StringRole::Number,
            _ => return Ok(self.open_object(false)),
        };
        Ok(Compound { encoder: self, kind: CompoundKind::Embedded(embedded), is_variant: false })
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        variant: &str,
        _: usize,
    ) -> Result<Self::SerializeStructVariant> {
        self.begin_variant(variant);
        Ok(Compound { is_variant: true, ..self.open_object(false) })
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, elements: I) -> Result<()> {
        if is_hash_iterator::<I::IntoIter>() {
            self.write_sorted_array(elements.into_iter());
            return Ok(());
        }
        let mut array = self.open_array();
        for element in elements {
            array.serialize_element(&element)?;
        }
        array.close()
    }

    fn collect_map<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>>(
        self,
        entries: I,
    ) -> Result<()> {
        let mut object = self.open_object(is_hash_iterator::<I::IntoIter>());
        for (key, value) in entries {
            object.serialize_entry(&key, &value)?;
        }
        object.close()
    }

    /// The default implementation panics if `value`'s `Display` fails.
    fn collect_str<T: Display + ?Sized>(self, value: &T) -> Result<()> {
        let mut text = String::new();
        write!(text, "{value}").map_err(Error::custom)?;
        self.serialize_str(&text)
    }
}

/// Implements each serde trait by forwarding its method to one of [`Compound`]'s.
macro_rules! implement_compound_traits {
    ($($trait:ident::$method:ident($($key:ident)?) => $target:ident;)+) => {$(
        impl ser::$trait for Compound<'_, '_> {
            type Ok = ();
            type Error = Error;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &str,)? value: &T) -> Result<()> {
                self.$target($($key,)? value)
            }

            #[inline]
            fn end(self) -> Result<()> {
                self.close()
            }
        }
    )+};
}

implement_compound_traits! {
    SerializeSeq::serialize_element() => write_element;
    SerializeTuple::serialize_element() => write_element;
    SerializeTupleStruct::serialize_field() => write_element;
    SerializeTupleVariant::serialize_field() => write_element;
    SerializeStruct::serialize_field(key) => write_field;
    SerializeStructVariant::serialize_field(key) => write_field;
}

impl ser::SerializeMap for Compound<'_, '_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.encoder.write_separator();
        self.encoder.write_key(key);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.encoder.write_value(value);
        Ok(())
    }

    #[inline]
    fn end(self) -> Result<()> {
        self.close()
    }
}
