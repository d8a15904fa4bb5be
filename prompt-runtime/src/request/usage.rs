//! Token counts.

use core::fmt;
use core::iter::Sum;
use core::ops::{Add, AddAssign};

use serde::{Deserialize, Serialize};

/// The tokens that a request was billed for. Each token counts once, on every provider.
///
/// ```
/// use prompt_runtime::Usage;
///
/// let first = Usage { input: 3, cache_read: 0, cache_write: 97, output: 40 };
/// let second = Usage { input: 3, cache_read: 97, cache_write: 0, output: 2 };
/// assert_eq!((first + second).to_string(), "in=6 cache_read=97 cache_create=97 out=42");
/// assert_eq!(second.hit_rate(), 0.97);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Usage {
    /// Prompt tokens that were neither read from the cache nor written to it.
    pub input: u64,
    /// Prompt tokens that were read from the cache.
    pub cache_read: u64,
    /// Prompt tokens that were written to the cache, where the provider bills that.
    pub cache_write: u64,
    /// Tokens that the model wrote, reasoning included.
    pub output: u64,
}

impl Usage {
    /// For APIs whose prompt count includes the cached tokens.
    pub(crate) fn from_prompt_total(
        total: u64,
        cache_read: u64,
        cache_write: u64,
        output: u64,
    ) -> Self {
        let input = total.saturating_sub(cache_read).saturating_sub(cache_write);
        Self { input, cache_read, cache_write, output }
    }

    /// All the prompt's tokens, cached or not.
    pub fn prompt_tokens(&self) -> u64 {
        self.input.saturating_add(self.cache_read).saturating_add(self.cache_write)
    }

    /// The fraction of the prompt that was read from the cache, from 0 to 1. It is 0 for no tokens.
    pub fn hit_rate(&self) -> f64 {
        self.cache_read as f64 / self.prompt_tokens().max(1) as f64
    }
}

impl Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            input: self.input.saturating_add(other.input),
            cache_read: self.cache_read.saturating_add(other.cache_read),
            cache_write: self.cache_write.saturating_add(other.cache_write),
            output: self.output.saturating_add(other.output),
        }
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(usages: I) -> Self {
        usages.fold(Self::default(), Add::add)
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { input, cache_read, cache_write, output } = self;
        write!(f, "in={input} cache_read={cache_read} cache_create={cache_write} out={output}")
    }
}
