//! The hidden callback macro through which a child reads this prompt.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use xxhash_rust::xxh3::xxh3_64;

use super::metadata::{PromptConstants, encode_items};
use crate::check::CheckResults;
use crate::compose::{FieldSet, Model};
use crate::inherit::{self, InheritedFields, ParentMetadata};

pub(super) fn expand_callback_macro(
    model: &Model,
    checks: &CheckResults,
    constants: &PromptConstants,
) -> TokenStream {
    let name = &model.header.name;
    let visibility = &model.header.visibility;
    let rules = expand_rules(model, checks, &constants.encoded_items);
    // Exported macros share one namespace, so the name must be unique to this call. The
    // span's debug form has its position and its expansion.
    let call = format!("{:?}{:?}{name}", Span::call_site(), name.span());
    let hidden = format_ident!("__prompt_{:016x}", xxh3_64(call.as_bytes()));
    let export = (visibility.to_string() == "pub")
        .then(|| quote!(#[macro_export] #[allow(non_local_definitions)]));
    // A parent that is only ever extended is not dead code.
    let parent = model.header.parent.iter().filter(|_| !checks.has_errors);
    quote! {
        #(const _: #parent = #parent;)*
        #[doc(hidden)]
        #export
        macro_rules! #hidden { #rules }
        #[doc(hidden)]
        #visibility use #hidden as #name;
    }
}

fn expand_rules(model: &Model, checks: &CheckResults, layout_items: &TokenStream) -> TokenStream {
    let name = model.header.name.to_string();
    if model.variants.is_some() {
        let parent =
            ParentMetadata { name, is_enum: true, has_errors: true, ..ParentMetadata::default() };
        return inherit::expand_callback_rules(&parent, &encode_items(&[]), &[]);
    }
    let to_inherited = |fields: &FieldSet| InheritedFields {
        names: fields.names.clone(),
        shared: fields.shared.clone(),
        borrows: fields.borrows,
    };
    let parent = ParentMetadata {
        name,
        is_enum: false,
        has_errors: checks.has_errors,
        has_returns: model.function.has_returns() && !model.function.is_broken(),
        has_examples: model.function.has_examples() && !model.function.is_broken(),
        ancestors: model.ancestors,
        next_render_fn_index: model.first_render_fn_index + model.templates.len(),
        session: model.session.as_ref().map(to_inherited),
        context: model.context.as_ref().map(to_inherited),
    };
    let mut constant_indexes = Vec::new();
    let mut item_index = 0;
    for section in &model.resolved_prompts[0].sections {
        item_index += 1;
        for (_, id) in &section.items {
            if model.templates[*id].literal_text().is_none() {
                constant_indexes.push(item_index);
            }
            item_index += 1;
        }
    }
    inherit::expand_callback_rules(&parent, layout_items, &constant_indexes)
}
