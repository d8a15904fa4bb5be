//! A fingerprint that is computed on first use, if the macro could not compute it.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Two halves, because some `no_std` targets have no 64-bit atomics. A half is 0 or final, so no
/// ordering is needed. A fingerprint that has a zero half is computed again on each use.
#[derive(Debug)]
pub(crate) struct LazyFingerprint {
    high: AtomicU32,
    low: AtomicU32,
}

impl LazyFingerprint {
    /// `fingerprint` is 0 if it is not known.
    pub(crate) const fn new(fingerprint: u64) -> Self {
        Self {
            high: AtomicU32::new((fingerprint >> 32) as u32),
            low: AtomicU32::new(fingerprint as u32),
        }
    }

    /// XXH3-64 of `text` with `seed`. All calls pass the same arguments.
    #[inline]
    pub(crate) fn get(&self, text: &str, seed: u64) -> u64 {
        match (self.high.load(Relaxed), self.low.load(Relaxed)) {
            (0, _) | (_, 0) => self.compute(text, seed),
            (high, low) => u64::from(high) << 32 | u64::from(low),
        }
    }

    #[cold]
    fn compute(&self, text: &str, seed: u64) -> u64 {
        let fingerprint = xxh3_64_with_seed(text.as_bytes(), seed);
        self.high.store((fingerprint >> 32) as u32, Relaxed);
        self.low.store(fingerprint as u32, Relaxed);
        fingerprint
    }
}
