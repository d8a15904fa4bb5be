#![doc = include_str!("../README.md")]
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
mod escape;
#[cfg(feature = "request")]
mod function;
#[cfg(feature = "jinja")]
mod jinja;
#[cfg(feature = "serde")]
mod json;
#[cfg(feature = "request")]
mod output;
mod overrides;
mod prompt;
mod render;
mod template;
mod tracker;

pub use overrides::{OverrideError, OverrideErrorKind, Overrides};
pub use prompt::report::{Report, SectionReport};
pub use prompt::value::Prompt;
#[doc = include_str!("prompt/prompt_macro.md")]
pub use prompt_macros::prompt;
pub use render::fields::{Context, ContextFields, SessionFields};
pub use render::rendered::{Rendered, SystemBlock, Tier};
pub use render::started::Started;
pub use template::truncation::{Cut, Truncation};
pub use tracker::prompt_tracker::PromptTracker;

#[cfg(feature = "request")]
pub mod conversation;
#[cfg(feature = "request")]
pub mod request;

// Not inlined, so that the crate's page lists two modules instead of their items.
#[cfg(feature = "request")]
#[doc(no_inline)]
pub use {conversation::*, request::*};
