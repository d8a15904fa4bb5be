//! Compiles one placeholder, such as `{order.items[0].price:.2}`, to an interpolation.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Expr;
use syn::parse::Parse;

use super::specification::{Specification, parse_specification};
use crate::diagnostics::Diagnostic;
use crate::frontend::generated::{create_ident, parse_generated};
use crate::limits::{COMPUTE_IN_RUST_HELP, MAX_BRACKET_DEPTH};
use crate::source::SourceSpan;
use crate::template::{BRACE_HELP, FilteredExpr, Interpolation, Node, Syntax, Tag};

enum AccessStep {
    Field(TokenStream),
    /// An index or a key, which may be missing.
    Item(TokenStream),
}

/// `tag` includes its braces.
pub(super) fn parse_placeholder(tag: SourceSpan) -> Result<Node, Diagnostic> {
    let content = &tag.text()[1..tag.range.len() - 1];
    let before_raw =
        content.trim_end().strip_suffix("raw").and_then(|rest| rest.trim_end().strip_suffix('|'));
    let content = before_raw.unwrap_or(content);
    let (field, specification) = content.split_once(':').unwrap_or((content, ""));
    let (path, conversion) = field.trim().split_once('!').unwrap_or((field.trim(), "s"));
    if path.bytes().all(|byte| byte.is_ascii_digit()) {
        let message =
            "a placeholder needs a field's name, because a prompt has no positional arguments";
        return Err(
            Diagnostic::new(&tag, message, "write, for example, `{name}`").with_help(BRACE_HELP)
        );
    }
    let Some((name, steps)) = parse_path(path) else {
        let help = "write a field's name, as in `{name}`, `{user.name}` or `{items[0]}`";
        return Err(Diagnostic::new(&tag, "this is not a placeholder", help).with_help(BRACE_HELP));
    };
    if conversion != "s" {
        let message = format!("Python's conversion `!{conversion}` is not supported");
        let help = format!("write `{{{path}:?}}` for Rust's `Debug` text, or `{{{path}}}`");
        return Err(Diagnostic::new(&tag, message, help));
    }
    if steps.len() > MAX_BRACKET_DEPTH {
        let message =
            format!("this placeholder exceeds the limit of {MAX_BRACKET_DEPTH} fields and indexes");
        return Err(Diagnostic::new(&tag, message, COMPUTE_IN_RUST_HELP));
    }
    let specification = parse_specification(specification.trim_end(), &tag)?;
    let expr = parse_generated(expand_value(name, &steps, &specification), &tag, Expr::parse)?;
    let value = FilteredExpr { is_raw: before_raw.is_some(), ..FilteredExpr::new(expr, path) };
    let tag = Tag::new(tag, Syntax::Format);
    Ok(Node::Interpolation(Box::new(Interpolation { tag, value, is_primitive: false })))
}

fn parse_path(path: &str) -> Option<(TokenStream, Vec<AccessStep>)> {
    let split_name =
        |text| str::split_at(text, str::find(text, ['.', '[']).unwrap_or(str::len(text)));
    let (name, mut rest) = split_name(path);
    let mut steps = Vec::new();
    while !rest.is_empty() {
        if let Some(after_dot) = rest.strip_prefix('.') {
            let (member, after) = split_name(after_dot);
            steps.push(AccessStep::Field(match member.parse::<u16>() {
                Ok(index) => syn::Index::from(usize::from(index)).into_token_stream(),
                Err(_) => create_ident(member)?.into_token_stream(),
            }));
            rest = after;
        } else {
            let (key, after) = rest.strip_prefix('[')?.split_once(']')?;
            // As in Python, a key that is not a number is a string, and needs no quotes.
            steps.push(AccessStep::Item(match key.parse::<usize>() {
                Ok(index) => index.into_token_stream(),
                Err(_) if key.is_empty() || key.starts_with('-') => return None,
                Err(_) => key.trim_matches(['"', '\'']).into_token_stream(),
            }));
            rest = after;
        }
    }
    Some((create_ident(name)?.into_token_stream(), steps))
}

fn expand_value(
    name: TokenStream,
    steps: &[AccessStep],
    specification: &Specification,
) -> TokenStream {
    let mut value = name;
    let mut lookups = Vec::new();
    for step in steps {
        value = match step {
            AccessStep::Field(member) => quote!(#value.#member),
            AccessStep::Item(key) => {
                lookups.push(quote!(#value.get(#key)));
                quote!(__item)
            }
        };
    }
    if lookups.is_empty() && specification.rust_text.is_empty() && !specification.is_fixed_point {
        return value;
    }
    if specification.is_fixed_point {
        value = quote!(__prompt::FixedPoint::to_f64(&#value));
    }
    let Specification { rust_text, counts, .. } = specification;
    let pattern = format!("{{:{rust_text}}}");
    // A missing item is a formatting error, which the runtime writes as text.
    quote!(::core::fmt::from_fn(|__formatter| {
        #(let __item = #lookups.ok_or(::core::fmt::Error)?;)*
        ::core::write!(__formatter, #pattern, #value #(, __prompt::check_count(#counts)?)*)
    }))
}
