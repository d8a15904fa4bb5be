//! Changes to a prompt's sections at run time.

mod builder;
mod check;
#[cfg(feature = "serde")]
mod config;
mod error;
mod explain;
mod overridden;
mod resolved;
mod sections;

pub use builder::Overrides;
pub(crate) use check::check_variants;
pub use error::{OverrideError, OverrideErrorKind, find_style};
pub(crate) use explain::OverrideEffects;
pub(crate) use overridden::OverriddenPrompt;
