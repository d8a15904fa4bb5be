//! The entries `returns` and `few_shot`, whose values are Rust that rustc checks.

use proc_macro2::{Delimiter, Span, TokenTree};

use super::ast::{ExampleSource, FewShot, Returns};
use super::recovery::ErrorRecovery;
use super::tokens::{as_group, find_size_error, flatten_groups, is_punct, to_stream};

pub(super) const RETURNS_SYNTAX: &str =
    "write `returns: Ticket`, with a type that derives `Deserialize` and `JsonSchema`";
pub(super) const FEW_SHOT_SYNTAX: &str = "write `few_shot: [(NameContext { .. }, output)]`";

/// The type is `None` if it has an error, which has been reported.
pub(super) fn parse_returns(
    span: Span,
    tokens: &[TokenTree],
    errors: &mut ErrorRecovery<'_>,
) -> Returns {
    let mut ty = None;
    if tokens.is_empty() {
        return Returns { span, ty };
    }
    if let Some(error) = find_size_error(tokens) {
        errors.diagnostics.push(error);
    } else if syn::parse2::<syn::Type>(to_stream(tokens)).is_err() {
        let help =
            format!("{RETURNS_SYNTAX}; to describe a format in words, use the section `output`");
        errors.report(tokens, "`returns` takes a Rust type", help);
    } else {
        ty = Some(to_stream(tokens));
    }
    Returns { span, ty }
}

pub(super) fn parse_few_shot(span: Span, appends: bool, tokens: &[TokenTree]) -> FewShot {
    let source = match split_tuples(tokens) {
        Some(tuples) => ExampleSource::Tuples(tuples),
        None => ExampleSource::Iterator(to_stream(tokens)),
    };
    FewShot { span, appends, source }
}

/// The elements of an array literal that has only tuples. Each is checked on its own, so that a type
/// error points at the value and not at the array.
fn split_tuples(tokens: &[TokenTree]) -> Option<Vec<TokenTree>> {
    let elements = match tokens {
        [] => Vec::new(),
        [array] => flatten_groups(as_group(array, Delimiter::Bracket)?.stream()),
        _ => return None,
    };
    let to_tuple = |pair: &[TokenTree]| {
        let is_tuple = as_group(&pair[0], Delimiter::Parenthesis).is_some()
            && pair.get(1).is_none_or(|separator| is_punct(separator, ','));
        is_tuple.then(|| pair[0].clone())
    };
    elements.chunks(2).map(to_tuple).collect()
}
