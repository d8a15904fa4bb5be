//! A thread-safe memoization table for a few keys.

use alloc::boxed::Box;
use std::sync::OnceLock;

/// An append-only linked list, so a lookup takes no lock and returns a plain reference.
pub(crate) struct OnceMap<K, V>(OnceLock<Box<OnceEntry<K, V>>>);

struct OnceEntry<K, V> {
    key: K,
    value: OnceLock<V>,
    next: OnceMap<K, V>,
}

impl<K: Copy + Eq, V> OnceMap<K, V> {
    pub(crate) const fn new() -> Self {
        Self(OnceLock::new())
    }

    /// Returns the value of `key`. `initialize` runs at most once per key.
    pub(crate) fn get_or_init(&self, key: K, initialize: impl FnOnce() -> V) -> &V {
        let mut map = self;
        loop {
            let create_entry = || OnceEntry { key, value: OnceLock::new(), next: Self::new() };
            let entry = map.0.get_or_init(|| Box::new(create_entry()));
            if entry.key == key {
                return entry.value.get_or_init(initialize);
            }
            map = &entry.next;
        }
    }
}
