//! Renders a compiled prompt into its three tiers: prefix, session and context.

pub(crate) mod cached_tiers;
pub(crate) mod fields;
mod fingerprint;
mod join;
pub(crate) mod metadata;
pub(crate) mod rendered;
pub(crate) mod session;
pub(crate) mod shared_prefix;
pub(crate) mod shared_text;
pub(crate) mod started;
