//! The `struct` or `enum` line.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::Parser;

use super::attributes::{AttributeTarget, parse_attributes, skip_attributes, take_attributes};
use super::recovery::ErrorRecovery;
use super::tokens::{
    as_group, flatten_groups, is_keyword, is_punct, is_word, starts_with_colon, to_stream,
};
use super::variants::parse_variants;
use super::{Header, Variant, entries};
use crate::limits;

/// Parses the line, and removes it from the start of `tokens`.
pub(super) fn parse_header(
    tokens: &mut Vec<TokenTree>,
    errors: &mut ErrorRecovery<'_>,
) -> (Header, Option<Vec<Variant>>) {
    let all = std::mem::take(tokens);
    let mut rest = &all[..];
    let attributes = take_attributes(&mut rest);
    let visibility_len = match rest {
        [word, scope, ..]
            if is_word(word, "pub") && as_group(scope, Delimiter::Parenthesis).is_some() =>
        {
            2
        }
        [word, ..] if is_word(word, "pub") => 1,
        _ => 0,
    };
    let (visibility, rest) = rest.split_at(visibility_len);
    let error_count = errors.diagnostics.error_count();
    let (keyword, name, mut rest) = match rest {
        [keyword, rest @ ..] if is_word(keyword, "struct") || is_word(keyword, "enum") => {
            match rest {
                [TokenTree::Ident(name), after @ ..]
                    if !entries::is_key(name) && !is_keyword(name) =>
                {
                    (keyword, name.clone(), after)
                }
                [TokenTree::Ident(name), after @ ..] if is_keyword(name) => {
                    let message = format!("`{name}` is a Rust keyword, so it cannot name a prompt");
                    errors.skip_fields(name.span(), message, format!("write `{keyword} MyPrompt`"));
                    (keyword, create_default_name(), after)
                }
                _ => {
                    errors.skip_fields(
                        keyword.span(),
                        format!("this `{keyword}` has no name"),
                        format!("write `{keyword} MyPrompt`"),
                    );
                    (keyword, create_default_name(), rest)
                }
            }
        }
        _ => return (parse_implicit_header(&all, tokens, errors), None),
    };
    let is_enum = is_word(keyword, "enum");

    let mut parent = None;
    if starts_with_colon(rest) {
        let (path, after) = rest[1..].split_at(measure_line(&rest[1..]));
        // syn recurses into every group before it parses, and a path has none.
        if !path.iter().any(|token| matches!(token, TokenTree::Group(_))) {
            parent = syn::Path::parse_mod_style.parse2(to_stream(path)).ok();
        }
        if parent.is_none() {
            let help = format!(
                "write `{keyword} {name}: Parent`, where `Parent` is another prompt's struct"
            );
            errors.skip_fields(
                &rest[..=path.len()],
                "a prompt extends one other prompt, named by its path",
                help,
            );
        }
        rest = after;
    }
    let (extra, after) = rest.split_at(measure_line(rest));
    if extra.first().is_some_and(|first| is_punct(first, '<')) {
        let help = "remove this; a field borrows with `&T` or `Type<'_>`";
        errors.skip_fields(extra, "a prompt has no generic parameters", help);
    } else if !extra.is_empty() {
        let help =
            format!("write `{keyword} {name}`, or `{keyword} {name}: Parent` to extend a prompt");
        errors.skip_fields(extra, "nothing else belongs on this line", help);
    }
    let is_reported = errors.diagnostics.error_count() > error_count;
    let variants = parse_line_end(&name, is_enum, is_reported, after, tokens, errors);

    let attributes = parse_attributes(attributes, AttributeTarget::Prompt, errors);
    let mut options = attributes.options;
    if let Some(pin) = options.pin.take_if(|_| is_enum) {
        errors.report(
            pin.span,
            "each variant has its own fingerprint",
            "put `#[prompt(pin = ..)]` on the variant",
        );
    }
    let visibility = parse_visibility(visibility, errors);
    (Header { attributes: attributes.forwarded, options, visibility, name, parent }, variants)
}

/// Every generated item repeats the visibility, and would repeat an error in it.
fn parse_visibility(tokens: &[TokenTree], errors: &mut ErrorRecovery<'_>) -> TokenStream {
    let visibility = to_stream(tokens);
    if limits::find_exceeded_code_limit(visibility.clone()).is_none()
        && syn::parse2::<syn::Visibility>(visibility.clone()).is_ok()
    {
        return visibility;
    }
    errors.report(
        tokens,
        "this is not a visibility",
        "write `pub`, `pub(crate)`, `pub(super)` or `pub(in path)`",
    );
    quote!(pub(crate))
}

fn create_default_name() -> Ident {
    Ident::new("SystemPrompt", Span::call_site())
}

/// With no `struct` line, the attributes at the top are the prompt's, up to any `#[locked]`.
fn parse_implicit_header(
    tokens: &[TokenTree],
    rest: &mut Vec<TokenTree>,
    errors: &mut ErrorRecovery<'_>,
) -> Header {
    let is_for_prompt = |pair: &&[TokenTree; 2]| {
        let name = as_group(&pair[1], Delimiter::Bracket)
            .and_then(|content| content.stream().into_iter().next());
        name.is_some_and(|name| is_word(&name, "prompt") || is_word(&name, "doc"))
    };
    let count =
        take_attributes(&mut { tokens }).as_chunks().0.iter().take_while(is_for_prompt).count();
    let (own, after) = tokens.split_at(2 * count);
    *rest = after.to_vec();
    let attributes = parse_attributes(own, AttributeTarget::Prompt, errors);
    Header {
        attributes: attributes.forwarded,
        options: attributes.options,
        visibility: quote!(pub),
        name: create_default_name(),
        parent: None,
    }
}

/// The number of tokens before the line's `;` or `{`, or before an entry if it has neither.
fn measure_line(tokens: &[TokenTree]) -> usize {
    let ends_line = |index: &usize| {
        let token = &tokens[*index];
        is_punct(token, ';')
            || is_punct(token, ',')
            || as_group(token, Delimiter::Brace).is_some()
            || entries::is_entry_start(tokens, *index)
    };
    (0..tokens.len()).find(ends_line).unwrap_or(tokens.len())
}

/// Parses the `;` or the variants, and stores the remaining tokens in `rest`.
fn parse_line_end(
    name: &Ident,
    is_enum: bool,
    is_reported: bool,
    tokens: &[TokenTree],
    rest: &mut Vec<TokenTree>,
    errors: &mut ErrorRecovery<'_>,
) -> Option<Vec<Variant>> {
    let braces = tokens.first().and_then(|token| as_group(token, Delimiter::Brace));
    let after = &tokens[usize::from(braces.is_some())..];
    let has_semicolon = after.first().is_some_and(|token| is_punct(token, ';'));
    let has_comma = after.first().is_some_and(|token| is_punct(token, ','));
    *rest = after[usize::from(has_semicolon || has_comma)..].to_vec();
    let content = braces.map(|braces| flatten_groups(braces.stream())).unwrap_or_default();
    match (is_enum, braces) {
        (true, _) => return Some(parse_variants(name, &content, is_reported, errors)),
        (false, Some(braces)) => {
            let help = format!(
                "write `struct {name};`, then the sections, then any fields in `session: {{ .. }}` or `context: {{ .. }}`"
            );
            errors.skip_fields(braces.span(), "a prompt's struct has no braces", help);
            if matches!(skip_attributes(&content), [TokenTree::Ident(key), ..] if entries::is_key(key))
            {
                rest.splice(..0, content);
            }
        }
        (false, None) if !has_semicolon && !is_reported => {
            errors.report(name.span(), "the `struct` line needs a `;`", "end the line with `;`");
        }
        (false, None) => {}
    }
    None
}
