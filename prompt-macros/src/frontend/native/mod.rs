//! The native syntax: Jinja's delimiters around Rust expressions.

mod blocks;
mod code;
mod expression;
mod expression_errors;
mod filters;
mod handlebars;
mod lexer;
mod suggestions;
mod token;
mod whitespace;

use std::path::PathBuf;

pub(super) use self::code::lex_rust;
use super::usage::{IncludeStack, ResourceUsage};
use crate::diagnostics::Diagnostics;
use crate::source::SourceSpan;
use crate::template::ParsedTemplate;

/// `path` is the canonical path of `source`, if that is a file.
pub(crate) fn parse_template(
    source: &SourceSpan,
    path: Option<PathBuf>,
    usage: &mut ResourceUsage,
    diagnostics: &mut Diagnostics,
) -> ParsedTemplate {
    let includes = IncludeStack::new(source, path);
    let (tokens, is_complete) = lexer::lex_template(source, includes, usage, diagnostics);
    let tokens = whitespace::trim_whitespace(tokens);
    blocks::parse_blocks(tokens, is_complete, diagnostics)
}
