//! The front ends, which parse template source into the tree in `template`.

pub(crate) mod format;
mod generated;
#[cfg(feature = "jinja")]
pub(crate) mod jinja;
pub(crate) mod native;
mod usage;

pub(crate) use usage::ResourceUsage;
