//! Parses the Rust expressions and patterns in tags.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Pat};

use super::code::lex_rust;
use super::expression_errors::explain_syntax_error;
use crate::diagnostics::Diagnostic;
use crate::limits::{self, COMPUTE_IN_RUST_HELP};
use crate::source::SourceSpan;
use crate::template::LOOP_IDENT;

pub(super) fn parse_expression(code: &SourceSpan) -> Result<Expr, Diagnostic> {
    parse_code(code, "expression", Expr::parse_without_eager_brace)
}

/// Parses a pattern and its optional `if` guard.
pub(super) fn parse_pattern(code: &SourceSpan) -> Result<Pat, Diagnostic> {
    let parser = |input: ParseStream<'_>| {
        let pat = Box::new(Pat::parse_multi_with_leading_vert(input)?);
        let Some(if_token) = input.parse()? else { return Ok(*pat) };
        Ok(Pat::Guard(syn::PatGuard { attrs: Vec::new(), pat, if_token, guard: input.parse()? }))
    };
    parse_code(code, "pattern", parser)
}

/// Checks that `code` is small enough to parse.
pub(super) fn check_code_size(code: &SourceSpan) -> Result<(), Diagnostic> {
    match lex_rust(code.text()).and_then(limits::find_exceeded_code_limit) {
        Some(message) => Err(Diagnostic::new(code, message, COMPUTE_IN_RUST_HELP)),
        None => Ok(()),
    }
}

fn parse_code<T>(
    code: &SourceSpan,
    syntax_kind: &str,
    parser: impl Parser<Output = T>,
) -> Result<T, Diagnostic> {
    // Names must resolve at the macro's call site, and errors must point at the template.
    let span = Span::call_site().located_at(code.span());
    let tokens = lex_rust(code.text()).map(|tokens| prepare_tokens(tokens, span));
    let parsed = tokens.and_then(|tokens| parser.parse2(tokens).ok());
    parsed.ok_or_else(|| explain_syntax_error(code, syntax_kind))
}

/// Gives every token `span`, and replaces the keyword `loop` with an identifier.
fn prepare_tokens(tokens: TokenStream, span: Span) -> TokenStream {
    let prepare_token = |token| {
        let mut token = match token {
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), prepare_tokens(group.stream(), span)).into()
            }
            TokenTree::Ident(word) if word == "loop" => Ident::new(LOOP_IDENT, span).into(),
            token => token,
        };
        token.set_span(span);
        token
    };
    tokens.into_iter().map(prepare_token).collect()
}
