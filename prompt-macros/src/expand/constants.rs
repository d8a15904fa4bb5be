//! Defines the constants that a prompt names, and the strings that rustc must join from them.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::names::format_constant_name;
use crate::check::{CheckResults, NotBlankCheck};
use crate::compose::{Model, StaticSegment, measure_literals};
use crate::limits;
use crate::locate::Locator;
use crate::template::{Constant, to_generated_span};

/// A constant expression for the text that template `id` adds to `TEMPLATE`.
pub(super) fn expand_template_text(model: &Model, id: usize) -> TokenStream {
    match model.templates[id].literal_text() {
        Some(text) => text.to_token_stream(),
        None => quote!(__PROMPT_TEXTS.get(#id, #id)),
    }
}

/// Fails constant evaluation if `len` exceeds its limit.
pub(super) fn expand_limit_assertion(len: TokenStream, span: Span) -> TokenStream {
    let message = limits::create_constant_limit_error(span).format_text();
    expand_assertion(quote!(#len <= __prompt::MAX_CONSTANT_BYTES), message, span)
}

pub(super) fn expand_assertion(
    condition: TokenStream,
    message: impl ToTokens,
    span: Span,
) -> TokenStream {
    quote_spanned!(span=> ::core::assert!(#condition, "{}", #message);)
}

pub(super) fn expand_constants(
    model: &Model,
    checks: &CheckResults,
    locator: &mut Locator,
) -> TokenStream {
    let mut output = TokenStream::new();
    let mut ids = 0..;
    let has_same_source = |left: &Constant, right: &Constant| {
        left.tag().zip(right.tag()).is_some_and(|(left, right)| left.has_same_source(right))
    };
    for run in model.constants.0.chunk_by(has_same_source) {
        output.extend(locator.with_source(run[0].tag(), |locator| {
            let constants = run.iter().zip(&mut ids);
            constants.map(|(constant, id)| expand_constant(model, id, constant, locator)).collect()
        }));
    }

    if checks.layouts.iter().any(Option::is_none) {
        output.extend(expand_text_table(model, checks));
    }
    for NotBlankCheck { template_ids, diagnostic } in &checks.not_blank {
        let texts = template_ids.iter().map(|id| expand_template_text(model, *id));
        output.extend(diagnostic.to_conditional_tokens(&quote!(#(__prompt::is_blank(#texts))&&*)));
    }
    output
}

fn expand_constant(
    model: &Model,
    id: usize,
    constant: &Constant,
    locator: &mut Locator,
) -> TokenStream {
    let name = format_constant_name(id);
    match constant {
        Constant::Text(code, span) => {
            let text =
                quote_spanned!(to_generated_span(*span)=> __prompt::ConstValue(#code).check_text());
            expand_normalized(&name, &text, *span)
        }
        Constant::Value { path, tag, .. } => {
            let span = to_generated_span(tag.span());
            let value = quote_spanned!(span=> __prompt::ConstValue(#path).check_interpolated());
            let value = locator.locate(tag, value);
            expand_normalized(&name, &quote!({ #value }.as_str()), tag.span())
        }
        Constant::Condition(code, tag) => {
            let code = locator.locate(tag, code.clone());
            quote!(const #name: bool = { #code };)
        }
        Constant::Inherited(item_index) => {
            let parent = &model.header.parent;
            quote!(const #name: &str = #parent::__get_item_text(#item_index);)
        }
    }
}

/// Defines `name` as the string `code` without a BOM and with CRLF replaced by LF.
fn expand_normalized(name: &Ident, code: &TokenStream, span: Span) -> TokenStream {
    let limit_assertion = expand_limit_assertion(quote!(__PROMPT_RAW.len()), span);
    quote! {
        const #name: &str = {
            const __PROMPT_RAW: &str = #code;
            const __PROMPT_CAPACITY: usize = {
                #limit_assertion
                if __prompt::needs_normalizing(__PROMPT_RAW) { __PROMPT_RAW.len() } else { 0 }
            };
            const __PROMPT_NORMALIZED: &str =
                __prompt::ConstString::<__PROMPT_CAPACITY>::normalize(__PROMPT_RAW.split_at(__PROMPT_CAPACITY).0).as_str();
            if __PROMPT_CAPACITY == 0 { __PROMPT_RAW } else { __PROMPT_NORMALIZED }
        };
    }
}

/// Defines the table of the templates that constant evaluation lays out. All variants share it.
fn expand_text_table(model: &Model, checks: &CheckResults) -> TokenStream {
    let mut texts: Vec<&[StaticSegment]> = vec![&[]; model.templates.len()];
    for (resolved, layout) in model.resolved_prompts.iter().zip(&checks.layouts) {
        for id in resolved.template_ids().filter(|_| layout.is_none()) {
            texts[id] = &model.templates[id].segments;
        }
    }
    let name = &model.header.name;
    let table = expand_join(&texts, name.span());
    let constants = model.constants.0.iter().enumerate();
    let constant_texts = constants
        .filter(|(_, constant)| !matches!(constant, Constant::Condition(..)))
        .map(|(id, _)| format_constant_name(id));
    let accessor = model.variants.is_none().then(|| {
        // A section's own item has no text, so any index serves for it.
        let ids = model.resolved_prompts[0]
            .sections
            .iter()
            .flat_map(|section| std::iter::once(0).chain(section.items.iter().map(|(_, id)| *id)));
        quote_spanned! {Span::mixed_site()=>
            impl #name {
                #[doc(hidden)]
                pub const fn __get_item_text(index: usize) -> &'static str {
                    let id = [#(#ids),*][index];
                    __PROMPT_TEXTS.get(id, id)
                }
            }
        }
    });
    quote! {
        const __PROMPT_TEXTS: __prompt::TextTable = #table;
        const __PROMPT_CONSTANT_TEXTS: &[&str] = &[#(#constant_texts),*];
        #accessor
    }
}

/// A `TextTable` of `texts`.
fn expand_join(texts: &[&[StaticSegment]], span: Span) -> TokenStream {
    let count = texts.len();
    let literal_len: usize = texts.iter().map(|segments| measure_literals(segments)).sum();
    let limit_assertion =
        expand_limit_assertion(quote!(__PROMPT_OFFSETS[#count].saturating_sub(#literal_len)), span);
    let mut guards = Vec::new();
    let texts =
        Vec::from_iter(texts.iter().map(|segments| expand_parts(segments, None, &mut guards)));
    quote!({
        const __PROMPT_PARTS: &[&[&str]] = { #(#guards)* &[#(&[#texts]),*] };
        const __PROMPT_OFFSETS: &[usize; #count + 1] = &__prompt::compute_text_offsets(__PROMPT_PARTS);
        const __PROMPT_LEN: usize = { #limit_assertion __PROMPT_OFFSETS[#count] };
        const __PROMPT_JOINED: &str = __prompt::ConstString::<__PROMPT_LEN>::join(__PROMPT_PARTS).as_str();
        __prompt::TextTable { joined: __PROMPT_JOINED, offsets: __PROMPT_OFFSETS }
    })
}

/// The parts of `segments`, which are empty unless `guard` is true. Each arm of a constant `if` adds
/// a `let` to `guards`, because nested constants would exceed rustc's recursion limit.
fn expand_parts(
    segments: &[StaticSegment],
    guard: Option<&Ident>,
    guards: &mut Vec<TokenStream>,
) -> TokenStream {
    let mut parts = TokenStream::new();
    for segment in segments {
        let text = match segment {
            StaticSegment::Literal(text) => quote!(#text),
            StaticSegment::Constant(id) => format_constant_name(*id).into_token_stream(),
            StaticSegment::Choice(arms) => {
                let mut is_reached = guard.map_or(quote!(true), Ident::to_token_stream);
                for (condition, body) in arms {
                    let condition = condition
                        .map_or(quote!(true), |id| format_constant_name(id).into_token_stream());
                    let is_taken = format_ident!("__is_taken_{}", guards.len());
                    let is_skipped = format_ident!("__is_skipped_{}", guards.len());
                    guards.push(quote!(let #is_taken = #is_reached & #condition; let #is_skipped = #is_reached & !#condition;));
                    parts.extend(expand_parts(body, Some(&is_taken), guards));
                    is_reached = is_skipped.into_token_stream();
                }
                continue;
            }
        };
        parts.extend(match guard {
            Some(guard) => quote!(["", #text][#guard as usize],),
            None => quote!(#text,),
        });
    }
    parts
}
