//! Everything that depends on a model's name.

mod name;
mod table;
mod types;

pub use types::{Availability, Capabilities, ModelFamily, ReasoningEffort};
