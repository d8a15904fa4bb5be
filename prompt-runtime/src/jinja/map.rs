//! Maps, which iterate in key order as in minijinja. A `HashMap` therefore gives stable text.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, btree_map};
use alloc::rc::Rc;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use core::borrow::Borrow;
use core::hash::Hash;

use super::compare::Scalar;
use super::list::{ComputedList, Items, Iterable, ListValue, SortableValue};
use super::number::NumberValue;
use super::print::write_string_repr;
use super::value::{Undefinable, impl_defined_value};
use crate::template::value::FastDisplay;

/// A map, or a `HashSet`.
pub struct MapValue<'a, M>(pub(super) &'a M);

impl<M> Clone for MapValue<'_, M> {
    fn clone(&self) -> Self {
        Self(self.0)
    }
}

impl_defined_value! { [M: Counted] MapValue<'_, M> => |map| map.0.count_entries() > 0; }

/// A key type whose `Ord` is minijinja's order.
pub trait MapKey: Ord + Hash + Borrow<Self::Query> {
    /// The type that a lookup takes.
    type Query: Ord + Hash + ?Sized;

    /// Calls `find` with `key`, if it has this type.
    fn look_up<T>(key: &Scalar<'_>, find: impl FnOnce(&Self::Query) -> Option<T>) -> Option<T>;
    /// Writes it in Python's notation.
    fn write_key(&self, out: &mut String);
}

macro_rules! impl_string_keys {
    ($($type:ty),*) => {$(
        impl MapKey for $type {
            type Query = str;

            #[inline]
            fn look_up<T>(key: &Scalar<'_>, find: impl FnOnce(&str) -> Option<T>) -> Option<T> {
                if let Scalar::Text(text) = key { find(text) } else { None }
            }

            fn write_key(&self, out: &mut String) {
                write_string_repr(self, out);
            }
        }
    )*};
}

macro_rules! impl_integer_keys {
    ($($type:ty),*) => {$(
        impl MapKey for $type {
            type Query = Self;

            #[inline]
            fn look_up<T>(key: &Scalar<'_>, find: impl FnOnce(&Self) -> Option<T>) -> Option<T> {
                let integer = match key.as_number()? {
                    NumberValue::Integer(integer) => integer,
                    number => number.to_index()? as i128,
                };
                find(&integer.try_into().ok()?)
            }

            fn write_key(&self, out: &mut String) {
                self.write_fast(out);
            }
        }
    )*};
}

impl_string_keys!(&str, String, Box<str>, Rc<str>, Arc<str>, Cow<'_, str>);
impl_integer_keys!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

/// A map with any type of key.
pub trait Counted {
    /// The number of entries.
    fn count_entries(&self) -> usize;
}

/// A map whose keys a template can use.
pub trait Keyed {
    /// The key type.
    type Key: MapKey;
    /// The value type.
    type Entry;
    /// The iterator of [`Self::get_entries`].
    type Entries<'a>: Items<Item = (&'a Self::Key, &'a Self::Entry)>
    where
        Self: 'a;

    /// The value of `key`.
    fn find_entry(&self, key: &Scalar<'_>) -> Option<&Self::Entry>;
    /// The entries, in key order.
    fn get_entries(&self) -> Self::Entries<'_>;
}

impl<K, V> Counted for BTreeMap<K, V> {
    #[inline]
    fn count_entries(&self) -> usize {
        self.len()
    }
}

impl<K: MapKey, V> Keyed for BTreeMap<K, V> {
    type Key = K;
    type Entry = V;
    type Entries<'a>
        = btree_map::Iter<'a, K, V>
    where
        Self: 'a;

    #[inline]
    fn find_entry(&self, key: &Scalar<'_>) -> Option<&V> {
        K::look_up(key, |key| self.get(key))
    }

    #[inline]
    fn get_entries(&self) -> Self::Entries<'_> {
        self.iter()
    }
}

#[cfg(feature = "std")]
mod hashed {
    use alloc::vec::{self, Vec};
    use core::hash::BuildHasher;
    use std::collections::{HashMap, HashSet};

    use super::{Counted, Keyed, MapKey, Scalar};

    macro_rules! impl_hashed {
        ($([$($entry_parameter:ident)?] $type:ty, $entry:ty, |$item:pat_param| $pair:expr, |$found:pat_param| $value:expr;)*) => {$(
            impl<K, S, $($entry_parameter)?> Counted for $type {
                #[inline]
                fn count_entries(&self) -> usize {
                    self.len()
                }
            }

            impl<K: MapKey, S: BuildHasher, $($entry_parameter)?> Keyed for $type {
                type Key = K;
                type Entry = $entry;
                type Entries<'a> = vec::IntoIter<(&'a K, &'a $entry)> where Self: 'a;

                #[inline]
                fn find_entry(&self, key: &Scalar<'_>) -> Option<&$entry> {
                    let $found = K::look_up(key, |key| self.get(key))?;
                    Some($value)
                }

                fn get_entries(&self) -> Self::Entries<'_> {
                    let mut entries = Vec::from_iter(self.iter().map(|$item| $pair));
                    entries.sort_unstable_by_key(|(key, _)| *key);
                    entries.into_iter()
                }
            }
        )*};
    }

    impl_hashed! {
        [V] HashMap<K, V, S>, V, |pair| pair, |value| value;
        [] HashSet<K, S>, (), |key| (key, &()), |_| &();
    }
}

#[diagnostic::do_not_recommend]
impl<'a, M: Keyed> Iterable for MapValue<'a, M> {
    type Items = vec::IntoIter<&'a M::Key>;

    fn into_items(self) -> Self::Items {
        ListValue(self.0.get_entries()).map_items(|(key, _)| key).0
    }
}

#[diagnostic::do_not_recommend]
impl<'a, M: Keyed> SortableValue for MapValue<'a, M> {
    type Item = (&'a M::Key, &'a M::Entry);

    fn into_sorted(self) -> ComputedList<Self::Item> {
        self.0.get_entries().collect()
    }
}

/// A value that has `items()`, `keys()` and `values()`.
#[diagnostic::on_unimplemented(
    message = "this operation needs a map, and the value is `{Self}`",
    label = "in this template",
    note = "declare it as a `BTreeMap` or a `HashMap` with string or integer keys; for a list of pairs, write `{{% for key, value in pairs %}}`"
)]
pub trait Mapping {
    /// The iterator.
    type Pairs: Items;

    /// The keys and values. An undefined value has none.
    fn into_pairs(self) -> Self::Pairs;
}

#[diagnostic::do_not_recommend]
impl<'a, M: Keyed> Mapping for MapValue<'a, M> {
    type Pairs = M::Entries<'a>;

    #[inline]
    fn into_pairs(self) -> Self::Pairs {
        self.0.get_entries()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Mapping> Mapping for Option<T> {
    type Pairs = T::Pairs;

    #[inline]
    fn into_pairs(self) -> T::Pairs {
        self.map(T::into_pairs).unwrap_or_default()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Mapping> Mapping for Undefinable<T> {
    type Pairs = T::Pairs;

    #[inline]
    fn into_pairs(self) -> T::Pairs {
        self.0.into_pairs()
    }
}

/// `map.items()`.
#[inline]
pub fn to_pairs<T: Mapping>(value: T) -> ListValue<T::Pairs> {
    ListValue(value.into_pairs())
}
