//! Compiles one interpolation: its expression, its filters and its escapers.

use std::collections::BTreeSet;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::names::format_constant_name;
use crate::check::{Escapers, TagName};
use crate::template::{
    Filter, FilterKind, FilteredExpr, Interpolation, is_place, to_generated_span,
};

pub(super) fn expand_interpolation(
    Interpolation { tag, value, .. }: &Interpolation,
    escapers: Option<&Escapers>,
) -> TokenStream {
    let no_escapers = Escapers::default();
    let Escapers { tags, quotes, is_fenced } = escapers.unwrap_or(&no_escapers);
    let span = to_generated_span(tag.source.span());
    let expr = &value.expr;
    let names = expand_tag_names(tags);
    // Most interpolations need only this, and one call compiles much faster.
    if value.filters.is_empty() && quotes.is_empty() && !is_fenced {
        return quote_spanned!(span=> __prompt::Value(&(#expr)).interpolate(out, #names););
    }
    let write = if value.filters.is_empty() {
        quote_spanned!(span=> __prompt::Value(&(#expr)).write_to(&mut out.text))
    } else {
        let filtered = expand_filters(value, span);
        quote_spanned!(span=> { #filtered ::core::option::Option::None::<&str> })
    };
    let escape_tags =
        (!tags.is_empty()).then(|| quote_spanned!(span=> out.escape_tags(start, source, #names);));
    let escape_fence = is_fenced.then(|| quote_spanned!(span=> out.escape_fence(start, source);));
    // The `match` keeps alive the temporaries that `source` borrows from.
    quote_spanned! {span=>
        let start = out.position();
        match #write {
            source => {
                #escape_tags
                #(out.escape_attribute(start, source, #quotes);)*
                #escape_fence
            }
        }
        out.end_value(start);
    }
}

pub(super) fn expand_tag_names(names: &BTreeSet<TagName>) -> TokenStream {
    let names = names.iter().map(|name| match name {
        TagName::Literal(name) => name.into_token_stream(),
        TagName::Constant(id) => format_constant_name(*id).into_token_stream(),
    });
    quote!(&[#(#names),*])
}

/// An iterator over `value`, after its `sorted` filter if it has one.
pub(super) fn expand_iterator(value: &FilteredExpr, span: Span) -> TokenStream {
    let expr = &value.expr;
    let items = if is_place(expr) {
        quote_spanned!(span=> (&#expr).into_iter())
    } else {
        quote_spanned!(span=> (#expr).into_iter())
    };
    if !value.is_sorted {
        return items;
    }
    quote_spanned! {span=>
        (match #items { items => { __prompt::Order(&items).check_before_sort(); __prompt::unsorted(items) } })
            .sorted().into_iter()
    }
}

/// Runs `body` with the iterator in `items`. The `match` keeps its temporaries alive.
fn expand_with_items(value: &FilteredExpr, span: Span, body: TokenStream) -> TokenStream {
    let items = expand_iterator(value, span);
    quote_spanned!(span=> match #items { items => { __prompt::Order(&items).check(); #body } })
}

/// Writes the value at `start`, and applies its filters.
fn expand_filters(value: &FilteredExpr, span: Span) -> TokenStream {
    let mut filters = &value.filters[..];
    let mut output =
        match filters.first().and_then(|first| expand_writing_filter(first, value, span)) {
            Some(write) => {
                filters = &filters[1..];
                write
            }
            None => {
                let expr = &value.expr;
                quote_spanned!(span=> _ = __prompt::Value(&(#expr)).write_to(&mut out.text);)
            }
        };
    let label = &value.label;
    for Filter { kind, argument } in filters {
        output.extend(match kind {
            FilterKind::Trim => quote_spanned!(span=> out.trim(start);),
            FilterKind::Json => quote_spanned!(span=> __prompt::json!(out.quote_json(start));),
            FilterKind::Indent => quote_spanned!(span=> out.indent(start, #argument);),
            FilterKind::Truncate => quote_spanned!(span=> out.truncate(start, #argument, #label);),
            // These are flags of `value`, or are only allowed first or on a loop.
            FilterKind::Raw | FilterKind::Sorted | FilterKind::Join | FilterKind::Fit => continue,
        });
    }
    output
}

/// The code of a first filter that writes the value itself.
fn expand_writing_filter(filter: &Filter, value: &FilteredExpr, span: Span) -> Option<TokenStream> {
    let FilteredExpr { expr, label, .. } = value;
    let argument = &filter.argument;
    Some(match filter.kind {
        FilterKind::Join => {
            let join = quote_spanned! {span=>
                for (index, item) in items.enumerate() {
                    if index > 0 {
                        _ = __prompt::Value(&(#argument)).write_to(&mut out.text);
                    }
                    _ = __prompt::Value(&item).write_to(&mut out.text);
                }
            };
            expand_with_items(value, span, join)
        }
        FilterKind::Json if value.is_sorted => {
            let write = quote_spanned!(span=> __prompt::json!(out.json(items.as_slice())););
            expand_with_items(value, span, write)
        }
        FilterKind::Json => quote_spanned!(span=> __prompt::json!(out.json(&(#expr)));),
        FilterKind::Truncate => quote_spanned! {span=>
            let budget: usize = #argument;
            _ = __prompt::Value(&(#expr)).write_to(&mut out.limit_to(budget));
            out.truncate(start, budget, #label);
        },
        _ => return None,
    })
}
