//! JSON handled as text, because a round trip through `Value` would reorder keys and round large
//! numbers.

mod canonical;
mod escape;
mod lenient;
mod object;
mod raw;
mod read;
mod string;
mod text_block;
mod write;

pub(crate) use canonical::canonicalize;
pub(crate) use lenient::{AnyJson, Count, IfArray, IfObject};
pub(crate) use object::{Object, build_array, merge_patch, next_key};
pub(crate) use raw::RawJson;
pub(crate) use read::{
    Fragment, MAX_DEPTH, is_object, is_too_deep, parse, replace_lone_surrogates,
};
pub(crate) use string::JsonString;
pub(crate) use text_block::{TextBlock, TextField};
pub(crate) use write::{WriteJson, estimate_escaped_capacity, to_json_string};
