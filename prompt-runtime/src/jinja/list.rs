//! Lists, loops, and the filters that read a whole list.

use alloc::borrow::Cow;
use alloc::vec::{self, Vec};
use core::cell::Cell;
use core::cmp::Ordering;
use core::fmt::Write;

use super::compare::Scalar;
use super::number::NumberValue;
use super::value::{JinjaValue, Undefinable, impl_defined_value};
use crate::template::value::FastDisplay;

/// minijinja's limit for the length of a `range`.
const MAX_RANGE_LEN: usize = 100_000;

/// An iterator over a list's items. Its default is empty.
pub trait Items: DoubleEndedIterator + ExactSizeIterator + Default {}

impl<I: DoubleEndedIterator + ExactSizeIterator + Default> Items for I {}

/// A list.
#[derive(Clone)]
pub struct ListValue<I>(pub I);

/// The result of a filter.
pub type ComputedList<T> = ListValue<vec::IntoIter<T>>;

impl_defined_value! { [I: Items] ListValue<I> => |list| list.0.len() > 0; }

impl<T> FromIterator<T> for ComputedList<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        ListValue(Vec::from_iter(items).into_iter())
    }
}

/// A value that a loop or a list filter accepts.
#[diagnostic::on_unimplemented(
    message = "this operation needs a list or a map, and the value is `{Self}`",
    label = "in this template",
    note = "declare it as a slice, a `Vec`, a set, or a map with string or integer keys",
    note = "to count, write `range(n)`; to split a string, write `text.split()` or `text.splitlines()`"
)]
pub trait Iterable {
    /// The iterator.
    type Items: Items;

    /// The items of a list, or the keys of a map. An undefined value has none.
    fn into_items(self) -> Self::Items;
}

#[diagnostic::do_not_recommend]
impl<I: Items> Iterable for ListValue<I> {
    type Items = I;

    #[inline]
    fn into_items(self) -> I {
        self.0
    }
}

#[diagnostic::do_not_recommend]
impl<T: Iterable> Iterable for Option<T> {
    type Items = T::Items;

    #[inline]
    fn into_items(self) -> T::Items {
        self.map(T::into_items).unwrap_or_default()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Iterable> Iterable for Undefinable<T> {
    type Items = T::Items;

    #[inline]
    fn into_items(self) -> T::Items {
        self.0.into_items()
    }
}

/// Checks that `value` is iterable. This is also the `list` filter.
#[inline]
pub fn to_list<T: Iterable>(value: T) -> ListValue<T::Items> {
    ListValue(value.into_items())
}

/// A list literal.
pub fn create_list<T, const N: usize>(items: [T; N]) -> ComputedList<T> {
    items.into_iter().collect()
}

/// `value == []`.
pub fn is_empty_list<I: Items>(value: impl JinjaValue<Defined = ListValue<I>>) -> bool {
    value.into_defined().is_some_and(|list| !list.is_true())
}

/// The `range` function. Invalid arguments give one invalid item.
pub fn create_range(
    start: NumberValue,
    stop: NumberValue,
    step: NumberValue,
) -> ComputedList<NumberValue> {
    let (Some(start), Some(stop), Some(step @ (..=-1 | 1..))) =
        (start.to_index(), stop.to_index(), step.to_index())
    else {
        return create_list([NumberValue::Invalid]);
    };
    let distance = if (stop > start) == (step > 0) { stop.abs_diff(start) } else { 0 };
    let len = distance.div_ceil(step.unsigned_abs());
    if len > MAX_RANGE_LEN {
        return create_list([NumberValue::Invalid]);
    }
    (0..len)
        .map(|index| NumberValue::Integer(start as i128 + index as i128 * step as i128))
        .collect()
}

/// The text of `join`, which can be written once. An interpolation then needs no allocation.
pub struct Joined<'a, I, F> {
    items: Cell<I>,
    separator: Cow<'a, str>,
    print: F,
}

impl<I: Items, T: FastDisplay, F: Fn(I::Item) -> T> FastDisplay for Joined<'_, I, F> {
    #[inline]
    fn write_fast(&self, out: &mut impl Write) -> Option<&str> {
        for (index, item) in self.items.take().enumerate() {
            if index > 0 {
                self.separator.write_fast(out);
            }
            (self.print)(item).write_fast(out);
        }
        None
    }
}

/// The state behind `loop`.
#[derive(Clone, Copy)]
pub struct LoopState {
    /// The number of earlier items.
    pub index0: usize,
    /// The number of later items.
    pub revindex0: usize,
}

/// The iterator of a `{% for %}`.
pub struct LoopItems<I> {
    items: I,
    index0: usize,
}

impl<I: Items> Iterator for LoopItems<I> {
    type Item = (LoopState, I::Item);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let item = self.items.next()?;
        let state = LoopState { index0: self.index0, revindex0: self.items.len() };
        self.index0 += 1;
        Some((state, item))
    }
}

impl<I: Items> ListValue<I> {
    /// Starts a loop.
    #[inline]
    pub fn start_loop(self) -> LoopItems<I> {
        LoopItems { items: self.0, index0: 0 }
    }

    /// The `map` filter.
    pub fn map_items<T>(self, convert: impl FnMut(I::Item) -> T) -> ComputedList<T> {
        self.0.map(convert).collect()
    }

    /// The `join` filter.
    #[inline]
    pub fn join_items<T: FastDisplay, F: Fn(I::Item) -> T>(
        self,
        separator: Cow<'_, str>,
        print: F,
    ) -> Joined<'_, I, F> {
        Joined { items: Cell::new(self.0), separator, print }
    }

    /// The `sum` filter.
    pub fn sum_items(self, to_number: impl FnMut(I::Item) -> NumberValue) -> NumberValue {
        self.0.map(to_number).fold(NumberValue::Integer(0), NumberValue::add_number)
    }

    /// `loop.previtem` and `loop.nextitem`.
    pub fn get_adjacent<T>(
        mut self,
        index: Option<usize>,
        convert: impl FnOnce(I::Item) -> T,
    ) -> Undefinable<T> {
        Undefinable(index.and_then(|index| self.0.nth(index)).map(convert))
    }
}

impl<I: Items<Item: Clone>> ListValue<I> {
    /// A loop's `if`, and the `select` and `reject` filters.
    pub fn select_items(self, mut predicate: impl FnMut(I::Item) -> bool) -> ComputedList<I::Item> {
        self.0.filter(|item| predicate(item.clone())).collect()
    }

    fn attach_keys<'a>(
        self,
        mut get_key: impl FnMut(I::Item) -> Scalar<'a>,
    ) -> impl Iterator<Item = (Scalar<'a>, I::Item)> {
        self.0.map(move |item| (get_key(item.clone()), item))
    }

    /// The `sort` and `dictsort` filters, which are stable.
    pub fn sort_items<'a>(
        self,
        is_reversed: bool,
        is_case_sensitive: bool,
        get_key: impl FnMut(I::Item) -> Scalar<'a>,
    ) -> ComputedList<I::Item> {
        let mut keyed = Vec::from_iter(self.attach_keys(get_key));
        keyed.sort_by(|(left, _), (right, _)| {
            let order = left.compare_keys(right, is_case_sensitive);
            if is_reversed { order.reverse() } else { order }
        });
        keyed.into_iter().map(|(_, item)| item).collect()
    }

    /// The `min` and `max` filters. Returns a list of the first such item, if there is one.
    pub fn find_extreme<'a>(
        self,
        is_maximum: bool,
        is_case_sensitive: bool,
        get_key: impl FnMut(I::Item) -> Scalar<'a>,
    ) -> ComputedList<I::Item> {
        let expected = if is_maximum { Ordering::Greater } else { Ordering::Less };
        let extreme = self.attach_keys(get_key).reduce(|best, next| {
            if next.0.compare_keys(&best.0, is_case_sensitive) == expected { next } else { best }
        });
        extreme.into_iter().map(|(_, item)| item).collect()
    }

    /// The `unique` filter, which keeps the first item that has each key.
    pub fn remove_duplicates<'a>(
        self,
        is_case_sensitive: bool,
        mut get_key: impl FnMut(I::Item) -> Scalar<'a>,
    ) -> ComputedList<I::Item> {
        let get_folded_key = |item| match get_key(item) {
            Scalar::Text(text) if !is_case_sensitive => Scalar::Text(text.to_lowercase().into()),
            key => key,
        };
        let mut keyed = Vec::from_iter(self.attach_keys(get_folded_key).enumerate());
        keyed.sort_by(|(_, left), (_, right)| left.0.compare(&right.0));
        keyed.dedup_by(|(_, later), (_, earlier)| later.0.compare(&earlier.0).is_eq());
        keyed.sort_by_key(|(index, _)| *index);
        keyed.into_iter().map(|(_, (_, item))| item).collect()
    }
}

/// The input of this library's `sorted` filter.
#[diagnostic::on_unimplemented(
    message = "`sorted` needs a map, or a list whose items are `Ord`, and the value is `{Self}`",
    label = "in this template",
    note = "write `| sort` or `| sort(attribute=\"name\")`, or derive `Ord` for the items"
)]
pub trait SortableValue {
    /// The type of an item.
    type Item;

    /// Sorts by `Ord`. A map gives its entries.
    fn into_sorted(self) -> ComputedList<Self::Item>;
}

#[diagnostic::do_not_recommend]
impl<I: Items<Item: Ord>> SortableValue for ListValue<I> {
    type Item = I::Item;

    fn into_sorted(self) -> ComputedList<I::Item> {
        let mut items = Vec::from_iter(self.0);
        items.sort();
        ListValue(items.into_iter())
    }
}
