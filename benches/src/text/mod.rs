//! Prompt benchmarks: rendering, fingerprints, sessions and overrides.

mod engines;
pub mod growth;
pub mod jinja;
mod md_templates;
pub mod rendering;
pub mod reuse;
