//! The documentation of generated items.

use proc_macro2::TokenStream;
use prompt_layout::measure_longest_run;
use quote::{ToTokens, quote};
use syn::Attribute;

use super::metadata::PromptConstants;
use crate::compose::{Model, StaticLayout};
use crate::template::format_nodes;

const MAX_DOC_LEN: usize = 64 << 10;

/// `attributes`, preceded by `default_doc` if none of them is a doc comment.
pub(super) fn expand_attributes(attributes: &[Attribute], default_doc: &str) -> TokenStream {
    let has_doc = attributes.iter().any(|attribute| attribute.path().is_ident("doc"));
    let doc = (!has_doc).then(|| quote!(#[doc = #default_doc]));
    quote!(#doc #(#attributes)*)
}

/// A doc attribute that shows the template of the resolved prompt at `index`.
pub(super) fn expand_template_doc(
    model: &Model,
    index: usize,
    layout: Option<&StaticLayout>,
    constants: &PromptConstants,
) -> TokenStream {
    let with_constant_names;
    let template = match layout {
        Some(layout) => &layout.template,
        None => {
            let resolved = &model.resolved_prompts[index];
            let mut sources = vec![String::new(); model.templates.len()];
            for id in resolved.template_ids() {
                sources[id] = format_nodes(&model.templates[id].nodes);
            }
            with_constant_names = model.compute_layout_with(resolved, |id| &sources[id]).template;
            &with_constant_names
        }
    };
    let (text, omitted) = template.split_at(template.floor_char_boundary(MAX_DOC_LEN));
    // If the prompt closed the fence, the rest of it would become the user's doctests.
    let longest_run = measure_longest_run(text.match_indices('`').map(|(offset, _)| offset));
    let fence = "`".repeat(longest_run.max(2) + 1);
    let text = match (layout, omitted) {
        (Some(_), "") => constants.template.clone(),
        (None, "") => text.to_token_stream(),
        _ => format!("{text}\n[..]").to_token_stream(),
    };
    let opening = format!("{fence}text");
    quote!(#[cfg_attr(doc, doc = "", doc = #opening, doc = #text, doc = #fence)])
}
