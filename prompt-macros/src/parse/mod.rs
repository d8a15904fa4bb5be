//! Stage 1: parses the macro's tokens into a [`Declaration`].

mod ast;
mod attributes;
mod entries;
mod fields;
mod function;
mod header;
mod recovery;
mod tokens;
mod value;
mod variants;

pub(crate) use ast::*;
use proc_macro2::TokenStream;

use self::recovery::ErrorRecovery;
use crate::diagnostics::Diagnostics;

pub(crate) fn parse_declaration(input: TokenStream, diagnostics: &mut Diagnostics) -> Declaration {
    let mut errors = ErrorRecovery { diagnostics, omissions: Omissions::default() };
    let mut tokens = tokens::flatten_groups(input);
    let (header, variants) = header::parse_header(&mut tokens, &mut errors);
    let is_header_incomplete = errors.omissions.fields;
    let mut body = entries::parse_body(&tokens, &mut errors);
    // The skipped part of the header, such as a parent, may have provided the sections.
    if is_header_incomplete {
        body.has_unknown_entry = true;
        body.entries.iter_mut().for_each(|entry| entry.appends &= header.parent.is_some());
    }
    Declaration { header, variants, body, omissions: errors.omissions }
}
