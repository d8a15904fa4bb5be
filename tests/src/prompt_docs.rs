//! Runs the code in the manual's pages about prompts.

#[doc = include_str!("../../docs/prompts.md")]
mod prompts {}

#[doc = include_str!("../../docs/templates.md")]
mod templates {}

#[doc = include_str!("../../docs/jinja.md")]
mod jinja {}

#[doc = include_str!("../../docs/porting.md")]
mod porting {}
