//! The usage of one layout's requests.

use prompt_runtime::Usage;

use crate::layouts::Layout;

pub struct Run {
    pub layout: Layout,
    pub usage: Vec<Usage>,
}

impl Run {
    /// The running total of the tokens that were not read from the cache.
    pub fn accumulate_uncached_tokens(&self) -> Vec<u64> {
        let add = |total: &mut u64, usage: &Usage| {
            *total += usage.input + usage.cache_write;
            Some(*total)
        };
        self.usage.iter().scan(0, add).collect()
    }

    pub fn count_uncached_tokens(&self) -> u64 {
        self.accumulate_uncached_tokens().last().copied().unwrap_or(0)
    }

    pub fn sum_usage(&self) -> Usage {
        self.usage.iter().copied().sum()
    }
}

pub fn format_thousands(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", format_thousands(number / 1000), number % 1000),
    }
}
