//! Contextual escaping, which keeps a value inside its enclosing XML tag, attribute or code fence.
//!
//! Escapers record edits while a template runs, and the edits are applied when it ends. Budgets
//! therefore count unescaped bytes, and a tag that several values form together is detected.

pub(crate) mod attribute;
pub(crate) mod context_tags;
pub(crate) mod edits;
pub(crate) mod fence;
pub(crate) mod search;
pub(crate) mod tags;

pub(crate) use tags::{escape_tag, escape_tags};
