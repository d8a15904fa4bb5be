//! Lowers Jinja expressions to Rust expressions that call `__prompt::jinja`.
//!
//! The macro does not know types. The runtime's traits select each operation, and rustc reports an
//! unsupported operand. Field names stay bare, for `template::resolve_names`.

mod arguments;
mod code;
mod expressions;
mod filters;
mod list_filters;
mod methods;
mod operators;
mod scope;
mod size;
mod tags;

pub(super) use scope::{Branch, Lowerer};
