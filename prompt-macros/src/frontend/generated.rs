//! Builds Rust syntax for the front ends whose templates do not contain Rust.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use syn::parse::Parser;

use crate::diagnostics::Diagnostic;
use crate::limits::COMPUTE_IN_RUST_HELP;
use crate::source::SourceSpan;
use crate::template::to_generated_span;

/// `name` as an identifier, which is raw if it is a keyword. `None` if no field can have that name.
pub(super) fn create_ident(name: &str) -> Option<Ident> {
    let is_word = name.chars().all(|c| c.is_alphanumeric() || c == '_');
    if !is_word || ["", "_", "self", "Self", "super", "crate"].contains(&name) {
        return None;
    }
    let parse = |text: &str| syn::parse2::<Ident>(super::native::lex_rust(text)?).ok();
    // syn accepts `gen`, which edition 2024 reserves.
    parse(name).filter(|_| name != "gen").or_else(|| parse(&format!("r#{name}")))
}

/// Parses code that was generated for `tag`.
pub(super) fn parse_generated<T>(
    tokens: TokenStream,
    tag: &SourceSpan,
    parser: impl Parser<Output = T>,
) -> Result<T, Diagnostic> {
    parser.parse2(respan_tokens(tokens, tag.span())).map_err(|error| {
        let message = format!("this cannot be compiled to Rust: {error}");
        Diagnostic::new(tag, message, COMPUTE_IN_RUST_HELP)
    })
}

/// Macro hygiene keeps lints such as `unused_variables` away from a template that was not written
/// as Rust. A field's name keeps the call site's, so that rustc suggests similar names.
fn respan_tokens(tokens: TokenStream, location: Span) -> TokenStream {
    let mut follows_dot = false;
    let respan_token = |mut token: TokenTree| {
        let mut span = to_generated_span(location);
        match &token {
            TokenTree::Group(group) => {
                token =
                    Group::new(group.delimiter(), respan_tokens(group.stream(), location)).into();
            }
            TokenTree::Ident(_) if follows_dot => span = Span::call_site().located_at(location),
            _ => {}
        }
        follows_dot = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '.');
        token.set_span(span);
        token
    };
    tokens.into_iter().map(respan_token).collect()
}
