//! Support for the tests in `tests/tests`.

#[cfg(doctest)]
mod prompt_docs;
#[cfg(doctest)]
mod request_docs;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
mod readme {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/reuse.md")]
struct Reuse;

pub mod compiler;
pub mod mock_api;
pub mod parents;
pub mod recordings;
pub mod replay;

#[cfg(doctest)]
#[doc = include_str!("../../docs/lints.md")]
mod lints_page {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/testing.md")]
mod testing {}
