//! `jinja(..)`, against minijinja.

mod errors;
mod generated;
mod library;
mod oracle;
mod semantics;
mod types;
mod values;
