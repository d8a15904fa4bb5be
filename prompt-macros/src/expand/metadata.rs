//! The layout items, prefix and fingerprints of each resolved prompt, and its runtime metadata.

use proc_macro2::TokenStream;
use prompt_layout::{Encoder, LayoutItem, VALUE_PLACEHOLDER, estimated_tokens};
use quote::{ToTokens, format_ident, quote};
use xxhash_rust::xxh3::xxh3_64;

use super::const_layout::{ConstLayout, expand_const_layout};
use super::constants::expand_assertion;
use super::names::to_snake_case;
use crate::check::{BudgetCheck, CheckResults, Metric, PrefixLint};
use crate::compose::{Model, StaticLayout};
use crate::parse::Variant;

/// The constant expressions of one resolved prompt.
pub(super) struct PromptConstants {
    pub(super) prefix: TokenStream,
    pub(super) fingerprint: TokenStream,
    pub(super) template: TokenStream,
    pub(super) template_fingerprint: TokenStream,
    pub(super) estimated_tokens: TokenStream,
    /// The length of the template before the context.
    pub(super) cached_len: TokenStream,
    /// The layout items as one literal, in which a template that names a constant is empty.
    pub(super) encoded_items: TokenStream,
    /// Whether the expressions name hidden constants, because constant evaluation computes them.
    pub(super) is_deferred: bool,
    /// The whitespace between the prefix and a document's tail, if it may not be one blank line.
    context_separator: Option<TokenStream>,
}

/// Returns the metadata's items, and the constants of each resolved prompt.
pub(super) fn expand_metadata(
    model: &Model,
    checks: &CheckResults,
    session_code: Option<TokenStream>,
) -> (TokenStream, Vec<PromptConstants>) {
    let mut items = TokenStream::from_iter(model.variants.as_deref().map(expand_styles));
    let mut all_metadata = Vec::new();
    let mut all_constants = Vec::new();
    for (index, resolved) in model.resolved_prompts.iter().enumerate() {
        let get_text = |id: usize| model.templates[id].literal_text().unwrap_or_default();
        let encoded_items = encode_items(&model.layout_items(&resolved.sections, get_text));
        let constants = match &checks.layouts[index] {
            Some(layout) => expand_static_layout(layout, encoded_items),
            None => expand_deferred_layout(model, index, encoded_items, &mut items),
        };
        let metadata = expand_constructor(model, index, &constants);
        let separator = constants.context_separator.iter();
        all_metadata.push(quote!(#metadata #session_code #(.with_context_separator(#separator))*));
        all_constants.push(constants);
    }
    for check in &checks.budgets {
        items.extend(expand_budget_check(check, &all_constants[check.resolved_index]));
    }
    for PrefixLint { resolved_index, min_prefix_len, diagnostic } in &checks.prefix_lints {
        let prefix = &all_constants[*resolved_index].prefix;
        items.extend(diagnostic.to_conditional_tokens(&quote!(#prefix.len() < #min_prefix_len)));
    }

    let count = all_metadata.len();
    items.extend(if model.variants.is_some() {
        quote!(static __PROMPT_METADATA: [__prompt::PromptMetadata; #count] = [#(#all_metadata),*];)
    } else {
        quote!(static __PROMPT_METADATA: __prompt::PromptMetadata = #(#all_metadata)*;)
    });
    (items, all_constants)
}

fn expand_constructor(model: &Model, index: usize, constants: &PromptConstants) -> TokenStream {
    let PromptConstants { fingerprint, template_fingerprint, encoded_items, .. } = constants;
    let resolved = &model.resolved_prompts[index];
    let items = if constants.is_deferred {
        let mut encoder = Encoder::default();
        encoder.write_items(&model.layout_items(&resolved.sections, |_| ""));
        resolved.template_ids().for_each(|id| encoder.write_number(id));
        let encoded = encoder.0;
        quote!(__prompt::LayoutItems::Indexed(#encoded, __PROMPT_TEXTS))
    } else {
        quote!(__prompt::LayoutItems::Encoded(#encoded_items))
    };
    // A static that named a deferred fingerprint would force its evaluation.
    let [fingerprint, template_fingerprint] = [fingerprint, template_fingerprint]
        .map(|value| if constants.is_deferred { quote!(0) } else { value.clone() });
    let prompt = &model.header.name;
    let name = &resolved.name;
    // Naming the prefix and the template compiles faster than repeating them.
    let Some(variants) = &model.variants else {
        return quote! {
            __prompt::PromptMetadata::new(#name, #prompt::PREFIX, #fingerprint, #prompt::TEMPLATE, #template_fingerprint, #items)
        };
    };
    let variant = &variants[index].name;
    quote! {
        __prompt::PromptMetadata::new(#name, #prompt::#variant.prefix(), #fingerprint, #prompt::#variant.template(), #template_fingerprint, #items)
            .of_variant(__PROMPT_STYLES, #index)
    }
}

fn expand_styles(variants: &[Variant]) -> TokenStream {
    let styles = variants.iter().map(|Variant { name, keywords, .. }| {
        let name = to_snake_case(name);
        quote!(__prompt::Style { name: #name, keywords: &[#(#keywords),*] })
    });
    quote!(const __PROMPT_STYLES: &[__prompt::Style] = &[#(#styles),*];)
}

pub(super) fn encode_items(items: &[LayoutItem<'_>]) -> TokenStream {
    let mut encoder = Encoder::default();
    encoder.write_items(items);
    encoder.0.to_token_stream()
}

/// The constants of a prompt that the macro has laid out.
fn expand_static_layout(layout: &StaticLayout, encoded_items: TokenStream) -> PromptConstants {
    let StaticLayout { template, prefix_len, cached_len, context_separator, template_fingerprint } =
        layout;
    let prefix = &template[..*prefix_len];
    let is_all_prefix = prefix.len() == template.len();
    // Creating a long literal is slow, and cloning one is not.
    let template = template.to_token_stream();
    let fingerprint =
        if is_all_prefix { *template_fingerprint } else { xxh3_64(prefix.as_bytes()) };
    PromptConstants {
        prefix: if is_all_prefix { template.clone() } else { prefix.to_token_stream() },
        fingerprint: quote!(#fingerprint),
        template,
        template_fingerprint: quote!(#template_fingerprint),
        estimated_tokens: estimated_tokens(prefix.len()).to_token_stream(),
        encoded_items,
        cached_len: cached_len.to_token_stream(),
        is_deferred: false,
        context_separator: context_separator
            .as_ref()
            .map(|text| quote!(::core::option::Option::Some(#text))),
    }
}

/// The constants of a prompt that constant evaluation lays out. Their definitions go to `output`.
fn expand_deferred_layout(
    model: &Model,
    index: usize,
    encoded_items: TokenStream,
    output: &mut TokenStream,
) -> PromptConstants {
    let ConstLayout { layout, template, prefix } = expand_const_layout(model, index, output);
    let mut expand_fingerprint = |name: &str, text: &TokenStream| {
        let function = format_ident!("__prompt_{name}_{index}");
        // rustc evaluates the constant of a generic function only if something calls it.
        output.extend(quote!(const fn #function<T>() -> u64 { const { __prompt::xxh3_64(#text.as_bytes()) } }));
        quote!(#function::<()>())
    };
    PromptConstants {
        fingerprint: expand_fingerprint("fingerprint", &prefix),
        template_fingerprint: expand_fingerprint("template_fingerprint", &template),
        estimated_tokens: quote!(__prompt::estimated_tokens(#prefix.len())),
        context_separator: Some(quote!(#layout.get_prefix_separator(#template))),
        prefix,
        template,
        encoded_items,
        cached_len: quote!(#layout.cached_len),
        is_deferred: true,
    }
}

fn expand_budget_check(check: &BudgetCheck, constants: &PromptConstants) -> TokenStream {
    let PromptConstants { template, template_fingerprint, estimated_tokens, .. } = constants;
    let (actual, comparison) = match check.metric {
        Metric::TemplateFingerprint => (quote!(#template_fingerprint), quote!(==)),
        Metric::TemplateTokens => {
            (quote!(__prompt::estimated_tokens(#template.len()) as u64), quote!(<=))
        }
        Metric::PrefixTokens => (quote!(#estimated_tokens as u64), quote!(>=)),
    };
    let bound = check.bound.value;
    let (sign, radix, min_digits) = match check.metric {
        Metric::TemplateFingerprint => ("0x", 16_u8, 16_usize),
        Metric::TemplateTokens | Metric::PrefixTokens => ("", 10, 1),
    };
    let placeholder = VALUE_PLACEHOLDER.to_string();
    let text = check.create_error(&placeholder).format_text();
    let (before, after) = text.split_once(&placeholder).unwrap_or_default();
    let capacity = text.len() + 20;
    let message = quote! {
        __prompt::ConstString::<#capacity>::join(&[&[
            #before,
            __prompt::ConstString::<20>::format_number(#sign, __PROMPT_ACTUAL as u128, #radix, #min_digits).as_str(),
            #after,
        ]]).as_str()
    };
    let condition = quote!(__PROMPT_ACTUAL #comparison #bound);
    let assertion = expand_assertion(condition, message, check.bound.span);
    quote! {
        const _: () = {
            const __PROMPT_ACTUAL: u64 = #actual;
            #assertion
        };
    }
}
