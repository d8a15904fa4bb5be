//! Typed prompt functions: requests, parsing, validation and the type description.

mod description;
mod inheritance;
mod parsing;
mod partial;
mod properties;
mod requests;
mod types;
mod validation;
