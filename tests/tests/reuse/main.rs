//! Extension, variants and run-time overrides.

mod children;
mod config;
mod detect;
mod documents;
mod markdown;
mod overridden_documents;
mod overrides;
mod properties;
mod report;
mod scaling;
mod support;
mod variants;
