//! Predicates on token trees. The outer syntax is parsed from slices of them, because syn's
//! parsers cannot recover from an error.

use litrs::StringLit;
use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenStream, TokenTree};

use crate::diagnostics::Diagnostic;
use crate::limits;

/// The tokens, without the invisible groups that `macro_rules!` puts around its arguments.
pub(super) fn flatten_groups(stream: TokenStream) -> Vec<TokenTree> {
    let flatten_token = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            flatten_groups(group.stream())
        }
        token => vec![token],
    };
    stream.into_iter().flat_map(flatten_token).collect()
}

pub(super) fn to_stream(tokens: &[TokenTree]) -> TokenStream {
    tokens.iter().cloned().collect()
}

pub(super) fn is_punct(token: &TokenTree, c: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == c)
}

pub(super) fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

pub(super) fn is_keyword(word: &Ident) -> bool {
    syn::parse2::<Ident>(TokenTree::from(word.clone()).into()).is_err()
}

pub(super) fn as_group(token: &TokenTree, delimiter: Delimiter) -> Option<&Group> {
    match token {
        TokenTree::Group(group) if group.delimiter() == delimiter => Some(group),
        _ => None,
    }
}

/// Whether `tokens` start with the two-character operator `first`, `second`.
pub(super) fn starts_with_pair(tokens: &[TokenTree], first: char, second: char) -> bool {
    matches!(tokens, [TokenTree::Punct(punct), next, ..]
        if punct.as_char() == first && punct.spacing() == Spacing::Joint && is_punct(next, second))
}

/// Whether `tokens` start with a `:` that is not part of `::`.
pub(super) fn starts_with_colon(tokens: &[TokenTree]) -> bool {
    tokens.first().is_some_and(|token| is_punct(token, ':')) && !starts_with_pair(tokens, ':', ':')
}

/// Splits `tokens` at the commas that are outside `<..>`.
pub(super) fn split_commas(tokens: &[TokenTree]) -> Vec<&[TokenTree]> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    for (index, token) in tokens.iter().enumerate() {
        if is_punct(token, '<') {
            depth += 1;
        } else if is_punct(token, '>') && !(index > 0 && is_punct(&tokens[index - 1], '-')) {
            depth = depth.saturating_sub(1);
        } else if is_punct(token, ',') && depth == 0 {
            parts.push(&tokens[start..index]);
            start = index + 1;
        }
    }
    parts.push(&tokens[start..]);
    parts.retain(|part| !part.is_empty());
    parts
}

/// The error for a type or expression that would overflow the stack in syn's parser.
pub(super) fn find_size_error(tokens: &[TokenTree]) -> Option<Diagnostic> {
    let message = limits::find_exceeded_code_limit(to_stream(tokens))?;
    Some(Diagnostic::new(&tokens[..1], message, "define part of it outside the prompt"))
}

/// `tokens`, if they are one string literal.
pub(super) fn parse_string(tokens: &[TokenTree]) -> Option<StringLit<String>> {
    let [TokenTree::Literal(literal)] = tokens else { return None };
    StringLit::parse(literal.to_string()).ok().filter(|literal| literal.suffix().is_empty())
}
