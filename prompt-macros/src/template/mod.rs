//! The template tree that every front end produces, and the resolution of its names.

mod constant;
mod filter;
mod name_errors;
mod node;
mod resolve;
mod rewrite;
mod scope;
mod syntax;

pub(crate) use constant::{Constant, ConstantTable};
pub(crate) use filter::{FILTERS, FilterDefinition, FilterKind, FilterSite, find_filter};
#[cfg(feature = "jinja")]
pub(crate) use name_errors::create_loop_scope_error;
pub(crate) use node::*;
pub(crate) use resolve::resolve_names;
#[cfg(feature = "jinja")]
pub(crate) use rewrite::is_variable;
pub(crate) use rewrite::{LOOP_IDENT, is_place, to_generated_span};
pub(crate) use scope::{FieldScope, Tier};
pub(crate) use syntax::*;
