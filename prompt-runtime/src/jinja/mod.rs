//! The functions that the code of a `jinja(..)` template calls. Each gives minijinja's result.
//!
//! Generated code converts each Rust value to one of a few value types (`convert`): `bool`,
//! [`NumberValue`], `Cow<str>`, [`ListValue`], [`MapValue`], [`UserValue`], `Option`, [`Undefinable`] and [`Either`].
//! Each operation is a trait on those types, so an unsupported operand is a compile error.
//!
//! The items of a list or a map keep their Rust type, because only the call site can convert a
//! user's type. A function that reads items therefore takes that conversion as a closure.

mod access;
mod argument;
mod compare;
mod constant;
mod convert;
mod json_value;
mod kind;
mod list;
mod map;
mod number;
mod operators;
mod print;
mod slice;
mod text;
mod to_json;
mod value;

pub use access::*;
pub use argument::*;
pub use compare::*;
pub use convert::*;
pub use kind::*;
pub use list::*;
pub use map::*;
pub use number::*;
pub use operators::*;
pub use print::*;
pub use slice::*;
pub use text::*;
pub use to_json::to_json;
pub use value::*;
