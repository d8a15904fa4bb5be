//! The functions that generated template code calls.

pub(crate) mod constant;
pub(crate) mod default_rendering;
mod filters;
mod fit;
pub(crate) mod hash_order;
#[cfg(feature = "serde")]
mod json;
pub(crate) mod placeholder;
pub(crate) mod sequence;
pub(crate) mod truncation;
pub(crate) mod value;
mod writer;

pub use writer::Writer;
