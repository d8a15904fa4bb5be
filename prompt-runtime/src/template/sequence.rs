//! Checks and sorts the items of a loop or of `join`.

use alloc::vec::Vec;

/// Has no implementations.
#[diagnostic::on_unimplemented(
    message = "`{{% for %}}` and `join` need a list, and this is `{Self}`",
    label = "in this template",
    note = "to count, write `0..n`; to split a string, write `text.lines()` or `text.split(..)`"
)]
pub trait List {}

/// Matches strings and numbers, for which method lookup would otherwise find no `into_iter`.
#[expect(clippy::wrong_self_convention, reason = "`str` cannot be taken by value")]
pub trait RejectSingleValue {
    /// Never compiles.
    fn into_iter(&self) -> core::iter::Empty<&Self>
    where
        Self: List,
    {
        core::iter::empty()
    }
}

macro_rules! reject_single_values {
    ($($type:ty),*) => { $(impl RejectSingleValue for $type {})* };
}

reject_single_values!(
    str, bool, char, f32, f64, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize
);

/// The items before the `sorted` filter.
pub struct Unsorted<T>(Vec<T>);

/// Collects the items to sort.
pub fn unsorted<I: Iterator>(items: I) -> Unsorted<I::Item> {
    Unsorted(items.collect())
}

impl<T: Ord> Unsorted<T> {
    /// Sorts items that are `Ord`.
    pub fn sorted(mut self) -> Vec<T> {
        self.0.sort();
        self.0
    }
}

/// Matches pairs whose second element is not `Ord`, such as a map's entries.
pub trait SortByKey<T> {
    /// Sorts by the first element.
    fn sorted(self) -> Vec<T>;
}

impl<K: Ord, V> SortByKey<(K, V)> for Unsorted<(K, V)> {
    fn sorted(mut self) -> Vec<(K, V)> {
        self.0.sort_by(|a, b| a.0.cmp(&b.0));
        self.0
    }
}

/// Has no implementations.
#[diagnostic::on_unimplemented(
    message = "`sorted` cannot sort items of type `{Self}`",
    label = "in this template",
    note = "derive `Ord` for the items, or sort them before you pass them"
)]
pub trait Sortable {}

/// Matches items that are not `Ord`.
pub trait RejectUnsortable<T>: Sized {
    /// Never compiles.
    fn sorted(self) -> Vec<T>
    where
        T: Sortable,
    {
        Vec::new()
    }
}

impl<T> RejectUnsortable<T> for &Unsorted<T> {}
