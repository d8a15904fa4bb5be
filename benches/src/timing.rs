//! Measures several implementations of one operation in the same run.
//!
//! The candidates are interleaved in short rounds, so system load affects them equally. Noise only
//! ever adds time, so the result is the lower quartile of a candidate's rounds.

use std::hint::black_box;
use std::time::{Duration, Instant};

const MAX_ROUNDS: usize = 300;
/// A slow operation stops early, after this many rounds and `TIME_LIMIT`.
const MIN_ROUNDS: usize = 40;
const TIME_LIMIT: Duration = Duration::from_secs(1);
/// Shorter than a scheduler time slice, so that most rounds are not preempted.
const MIN_ROUND_DURATION: Duration = Duration::from_micros(250);

/// The candidates for one operation.
#[derive(Default)]
pub struct Benchmark<'a> {
    candidates: Vec<Box<dyn FnMut(u32) -> Duration + 'a>>,
}

impl<'a> Benchmark<'a> {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a candidate. Its duration includes dropping its return value.
    pub fn candidate<T>(mut self, mut operation: impl FnMut() -> T + 'a) -> Self {
        self.candidates.push(Box::new(move |calls| {
            let start = Instant::now();
            for _ in 0..calls {
                black_box(operation());
            }
            start.elapsed()
        }));
        self
    }

    /// Nanoseconds per call, in the order that the candidates were added.
    pub fn run(mut self) -> Vec<f64> {
        let calls: Vec<u32> =
            self.candidates.iter_mut().map(|operation| calibrate_call_count(operation)).collect();
        let mut rounds = vec![Vec::with_capacity(MAX_ROUNDS); calls.len()];
        let start = Instant::now();
        for round in 0..MAX_ROUNDS {
            if round >= MIN_ROUNDS && start.elapsed() > TIME_LIMIT {
                break;
            }
            for ((operation, &calls), times) in
                self.candidates.iter_mut().zip(&calls).zip(&mut rounds)
            {
                times.push(operation(calls).as_secs_f64() * 1e9 / f64::from(calls));
            }
        }
        rounds.into_iter().map(lower_quartile).collect()
    }
}

/// Nanoseconds per call of an operation that has no baseline.
pub fn measure<T>(operation: impl FnMut() -> T) -> f64 {
    Benchmark::new().candidate(operation).run()[0]
}

/// Also the warm-up. Each call count is measured twice, so that one interruption does not end the search.
fn calibrate_call_count(operation: &mut dyn FnMut(u32) -> Duration) -> u32 {
    let mut calls = 1;
    while calls < 1 << 24 && operation(calls).min(operation(calls)) < MIN_ROUND_DURATION {
        calls *= 2;
    }
    calls
}

fn lower_quartile(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 4]
}
