//! The prompt's own struct or enum, and an enum's trait implementations.

use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::Attribute;

use super::docs::{expand_attributes, expand_template_doc};
use super::metadata::PromptConstants;
use crate::check::CheckResults;
use crate::compose::Model;
use crate::parse::Header;

pub(super) fn expand_declaration(
    model: &Model,
    checks: &CheckResults,
    constants: &[PromptConstants],
) -> TokenStream {
    let Header { attributes, visibility, name, .. } = &model.header;
    let expand_doc = |index: usize| {
        expand_template_doc(model, index, checks.layouts[index].as_ref(), &constants[index])
    };
    let own_attributes = expand_attributes(attributes, "A prompt.");
    let Some(variants) = &model.variants else {
        let derives = expand_derives(attributes, &["Clone", "Copy", "Debug"]);
        let template_doc = expand_doc(0);
        return quote!(#own_attributes #template_doc #derives #visibility struct #name;);
    };
    let derives = expand_derives(
        attributes,
        &["Clone", "Copy", "Debug", "Default", "PartialEq", "Eq", "Hash"],
    );
    let variants = variants.iter().enumerate().map(|(index, variant)| {
        let attributes = expand_attributes(&variant.attributes, "A variant of the prompt.");
        let template_doc = expand_doc(index);
        let default = variant.is_default.then(|| quote!(#[default]));
        let name = &variant.name;
        quote!(#attributes #template_doc #default #name)
    });
    quote!(#derives #own_attributes #visibility enum #name { #(#variants),* })
}

/// Derives each of `traits` that `attributes` do not derive.
fn expand_derives(attributes: &[Attribute], traits: &[&str]) -> TokenStream {
    let lists = attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("derive"))
        .filter_map(|attribute| attribute.meta.require_list().ok());
    let derived: Vec<TokenTree> = lists.flat_map(|list| list.tokens.clone()).collect();
    let is_derived = |name: &str| {
        derived.iter().any(|token| matches!(token, TokenTree::Ident(word) if word == name))
    };
    let names = traits.iter().filter(|name| !is_derived(name)).map(|name| format_ident!("{name}"));
    quote!(#[derive(#(::core::prelude::v1::#names),*)])
}

pub(super) fn expand_enum_traits(model: &Model) -> Option<TokenStream> {
    let name = &model.header.name;
    model.variants.as_ref().map(|_| {
        quote! {
            impl ::core::fmt::Display for #name {
                fn fmt(&self, __formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    __formatter.pad(__PROMPT_STYLES[*self as usize].name)
                }
            }

            impl ::core::str::FromStr for #name {
                type Err = __prompt_runtime::OverrideError;

                fn from_str(__name: &str) -> ::core::result::Result<Self, Self::Err> {
                    __prompt::find_style(__PROMPT_STYLES, __name).map(|__index| Self::ALL[__index])
                }
            }
        }
    })
}
