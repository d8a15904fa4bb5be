//! Finds the JSON value in a model's output text. It knows nothing of requests or schemas.

mod extract;
mod normalize;
mod scan;
mod target;

pub(crate) use extract::{
    OutputError, deserialize, extract_json, extract_partial, remove_wrapping,
};
pub(crate) use target::TargetKind;
