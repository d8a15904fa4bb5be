//! A compiled prompt, as its record describes it.

mod details;
mod model;
mod names;
mod record;
mod shared;
mod tokens;

pub(crate) use details::Details;
pub(crate) use model::VERSION;
pub(crate) use model::{Prompt, TierCounts};
pub(crate) use names::{assign_names, find_prompt};
pub(crate) use record::read_records;
pub(crate) use tokens::{TOKENIZER, preload_tokenizer};
