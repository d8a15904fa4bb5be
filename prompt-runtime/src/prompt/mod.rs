//! A prompt as a value, its report, and the selection of an enum's variant.

mod field_advice;
pub(crate) mod report;
pub(crate) mod value;
pub(crate) mod variants;
