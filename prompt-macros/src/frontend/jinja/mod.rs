//! `jinja(..)`: Jinja's syntax, with minijinja's semantics.
//!
//! `lexer` splits the source and applies whitespace control, `parser` reads each tag's expression,
//! `lower` turns it into Rust that calls `__prompt::jinja`, and `statements` builds the tree.
//!
//! minijinja's own parser is exempt from semver. An exact version requirement would conflict with
//! the minijinja that a user's crate already depends on, so this module has a parser of its own.

mod lexer;
mod lower;
mod parser;
mod statements;
mod syntax;
mod token;

pub(crate) use statements::parse_template;
