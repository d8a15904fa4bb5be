//! `format(..)`, against `format!`.

mod errors;
mod generated;
mod placeholders;
