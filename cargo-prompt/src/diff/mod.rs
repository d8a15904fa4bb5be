//! Compares the prompts of two revisions.

mod comparison;
mod words;

pub(crate) use comparison::{Change, Comparison, Edit};
pub(crate) use words::{DiffLine, Hunk};
