//! Rejects, at compile time, iteration whose result depends on a hash collection's order.
//!
//! Method resolution prefers the `Reject*` traits, whose bounds never hold, and falls back to
//! [`AcceptOrder`] by autoref. The `Path` parameters record which argument of each adapter leads to
//! the hash collection, so that the two implementations for `Chain` do not overlap.

use alloc::boxed::Box;
use core::iter::{
    Chain, Cloned, Copied, Cycle, Enumerate, Filter, FilterMap, FlatMap, Flatten, Fuse, Inspect,
    Map, MapWhile, Peekable, Rev, Scan, Skip, SkipWhile, StepBy, Take, TakeWhile, Zip,
};

/// Wraps an iterator for `Order(&items).check()`.
pub struct Order<'a, I>(pub &'a I);

/// An iterator that yields its items in hash order.
pub trait HashOrdered<Path> {}

/// An iterator whose items, and not only their order, depend on hash order.
pub trait HashDependent<Path> {}

/// A path through an adapter's first iterator.
pub struct First<Path>(Path);

/// A path through an adapter's second iterator.
pub struct Second<Path>(Path);

#[cfg(feature = "std")]
mod collections {
    use std::collections::{hash_map, hash_set};

    macro_rules! mark_hash_ordered {
        ($($module:ident::$iterator:ident<$($lifetime:lifetime,)? $($parameter:ident),+>),+ $(,)?) => {$(
            impl<$($parameter),+> super::HashOrdered<()>
                for $module::$iterator<$($lifetime,)? $($parameter),+> {}
        )+};
    }

    mark_hash_ordered! {
        hash_map::Iter<'_, K, V>, hash_map::IterMut<'_, K, V>, hash_map::IntoIter<K, V>,
        hash_map::Keys<'_, K, V>, hash_map::IntoKeys<K, V>,
        hash_map::Values<'_, K, V>, hash_map::ValuesMut<'_, K, V>, hash_map::IntoValues<K, V>,
        hash_map::Drain<'_, K, V>, hash_map::ExtractIf<'_, K, V, F>,
        hash_set::Iter<'_, T>, hash_set::IntoIter<T>,
        hash_set::Drain<'_, T>, hash_set::ExtractIf<'_, T, F>,
        hash_set::Union<'_, T, S>, hash_set::Intersection<'_, T, S>,
        hash_set::Difference<'_, T, S>, hash_set::SymmetricDifference<'_, T, S>,
    }
}

/// Each row is `[generics] adapter => path step: inner iterator`. The adapter is `HashOrdered` if
/// the inner iterator is, and `HashDependent` if the inner iterator implements `$source`.
macro_rules! mark_adapters {
    ($source:ident: $([$($generics:tt)+] $adapter:ty => $step:ident: $inner:ty;)+) => {$(
        impl<Path, $($generics)+> HashOrdered<$step<Path>> for $adapter
            where $inner: HashOrdered<Path> {}
        impl<Path, $($generics)+> HashDependent<$step<Path>> for $adapter
            where $inner: $source<Path> {}
    )+};
}

// These treat each item independently of its index.
mark_adapters! { HashDependent:
    [I] &mut I => First: I;
    [I] Box<I> => First: I;
    [I] Cloned<I> => First: I;
    [I] Copied<I> => First: I;
    [I] Cycle<I> => First: I;
    [I] Fuse<I> => First: I;
    [I] Rev<I> => First: I;
    [I: Iterator] Peekable<I> => First: I;
    [I, F] Filter<I, F> => First: I;
    [I, F] FilterMap<I, F> => First: I;
    [I, F] Inspect<I, F> => First: I;
    [I, F] Map<I, F> => First: I;
    [A, B] Chain<A, B> => First: A;
    [A, B] Chain<A, B> => Second: B;
    [I, U: IntoIterator, F] FlatMap<I, U, F> => First: I;
    [I, U: IntoIterator, F] FlatMap<I, U, F> => Second: U::IntoIter;
    [I: Iterator<Item: IntoIterator>] Flatten<I> => First: I;
    [I: Iterator<Item: IntoIterator>] Flatten<I> => Second: <I::Item as IntoIterator>::IntoIter;
}

// These select or number items by index, which a later sort cannot undo.
mark_adapters! { HashOrdered:
    [I] Enumerate<I> => First: I;
    [I] Skip<I> => First: I;
    [I] StepBy<I> => First: I;
    [I] Take<I> => First: I;
    [I, F] MapWhile<I, F> => First: I;
    [I, F] SkipWhile<I, F> => First: I;
    [I, F] TakeWhile<I, F> => First: I;
    [I, S, F] Scan<I, S, F> => First: I;
    [A, B] Zip<A, B> => First: A;
    [A, B] Zip<A, B> => Second: B;
}

/// Has no implementations.
#[diagnostic::on_unimplemented(
    message = "a template cannot iterate over a `HashMap` or `HashSet`, whose order changes from run to run",
    label = "in this template",
    note = "the same values would render different text, and miss the cache",
    note = "add `| sorted`, as in `{{% for (key, value) in map | sorted %}}`, or use a `BTreeMap` or `BTreeSet`"
)]
pub trait StableOrder {}

/// Matches iterators in hash order.
pub trait RejectHashOrder<Path, Marker>: Sized {
    /// Never compiles.
    fn check(self)
    where
        Marker: StableOrder,
    {
    }
}

impl<Path, I: HashOrdered<Path>> RejectHashOrder<Path, ()> for Order<'_, I> {}

/// Has no implementations.
#[diagnostic::on_unimplemented(
    message = "an adapter such as `take`, `enumerate` or `zip` uses the order of a `HashMap` or `HashSet` before `sorted` runs",
    label = "in this template",
    note = "that order changes from run to run, so the same values would render different text",
    note = "remove the adapter and use `loop.index` in `{{% for item in set | sorted %}}`, or use a `BTreeMap` or `BTreeSet`"
)]
pub trait StableItems {}

/// Matches iterators that `sorted` cannot make deterministic.
pub trait RejectHashDependence<Path, Marker>: Sized {
    /// Never compiles.
    fn check_before_sort(self)
    where
        Marker: StableItems,
    {
    }
}

impl<Path, I: HashDependent<Path>> RejectHashDependence<Path, ()> for Order<'_, I> {}

/// Matches every other iterator.
pub trait AcceptOrder: Sized {
    /// Does nothing.
    #[inline]
    fn check(self) {}

    /// Does nothing.
    #[inline]
    fn check_before_sort(self) {}
}

impl<I> AcceptOrder for &Order<'_, I> {}
