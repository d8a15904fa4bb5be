//! The layout of a prompt that names a constant, which only constant evaluation can finish.
//!
//! Constant evaluation is slow for each item and each byte that it reads. The macro therefore merges
//! adjacent items, and proves where it can that no fence encloses the end of the prefix.

use proc_macro2::TokenStream;
use prompt_layout::{EditableSection, ItemKind, SectionKind, VALUE_PLACEHOLDER, layout_to_string};
use quote::{format_ident, quote};

use super::constants::expand_limit_assertion;
use crate::compose::{Model, ResolvedPrompt, StaticSegment};

type Section = EditableSection<usize>;

/// The names of the constants that [`expand_const_layout`] defines.
pub(super) struct ConstLayout {
    pub(super) layout: TokenStream,
    pub(super) template: TokenStream,
    pub(super) prefix: TokenStream,
}

/// Adds the constants of the resolved prompt at `index` to `output`.
pub(super) fn expand_const_layout(
    model: &Model,
    index: usize,
    output: &mut TokenStream,
) -> ConstLayout {
    let resolved = &model.resolved_prompts[index];
    let [items, layout, template, prefix] = ["ITEMS", "LAYOUT", "TEMPLATE", "PREFIX"].map(|name| {
        let name = format_ident!("__PROMPT_{name}_{index}");
        quote!(#name)
    });
    let table = expand_items(model, resolved);
    let bullet_limit =
        expand_limit_assertion(quote!(__prompt::sum_bullet_len(#items)), resolved.span);
    let search_limit = expand_limit_assertion(quote!(search_len), resolved.span);
    let ends_outside_fences = ends_outside_fences(model, resolved);
    output.extend(quote! {
        const #items: &[__prompt::LayoutItem<'static>] = &[#table];
        const #layout: __prompt::LayoutResult = { #bullet_limit __prompt::write_layout(#items, &mut [], &mut []) };
        const #template: &str = __prompt::ConstString::<{ #layout.len }>::layout(#items).as_str();
        const #prefix: &str = match #layout.get_search_len() {
            ::core::option::Option::None => #layout.prefix(#template),
            _ if #ends_outside_fences && !__prompt::contains_fence_marker(__PROMPT_CONSTANT_TEXTS) => {
                #layout.get_prefix_outside_fences(#template)
            }
            ::core::option::Option::Some(search_len) => { #search_limit #layout.prefix(#template) }
        };
    });
    ConstLayout { layout, template, prefix }
}

/// A short list of items that has the same layout as the sections of `resolved`.
fn expand_items(model: &Model, resolved: &ResolvedPrompt) -> TokenStream {
    let is_verbatim = |section: &Section| {
        section.info.kind.is_document() && section.items.iter().all(|(kind, _)| kind.is_verbatim())
    };
    let is_literal = |section: &Section| {
        section.info.kind == SectionKind::Headed
            && section.items.iter().all(|(_, id)| model.templates[*id].literal_text().is_some())
    };
    let is_dynamic = |section: &Section| {
        section.items.iter().any(|(_, id)| model.templates[*id].dynamic.is_some())
    };
    let can_merge = |left: &Section, right: &Section| {
        is_verbatim(left) && is_verbatim(right)
            || is_literal(left) && is_literal(right) && !is_dynamic(right)
    };
    let mut output = TokenStream::new();
    for sections in resolved.sections.chunk_by(can_merge) {
        let first = &sections[0];
        if is_literal(first) {
            let get_text = |id: usize| model.templates[id].literal_text().unwrap_or_default();
            let text = layout_to_string(&model.layout_items(sections, get_text), &mut []).0;
            output.extend(expand_section(SectionKind::Headed, "", ""));
            output.extend(expand_item(ItemKind::Paragraph, quote!(#text), is_dynamic(first)));
        } else {
            output.extend(expand_section(
                first.info.kind,
                &first.info.heading,
                &first.info.closing_whitespace,
            ));
            output.extend(expand_text_items(model, sections, is_verbatim(first)));
        }
    }
    output
}

/// The items of `sections`. If they are verbatim, consecutive templates become one item.
fn expand_text_items(model: &Model, sections: &[Section], is_verbatim: bool) -> TokenStream {
    let items: Vec<(ItemKind, usize)> =
        sections.iter().flat_map(|section| &section.items).copied().collect();
    let first_dynamic =
        items.iter().map(|(_, id)| *id).find(|id| model.templates[*id].dynamic.is_some());
    let can_merge = |(_, left): &(ItemKind, usize), (_, right): &(ItemKind, usize)| {
        is_verbatim && left + 1 == *right && first_dynamic != Some(*right)
    };
    let expand_run = |run: &[(ItemKind, usize)]| {
        let (kind, first) = run[0];
        let last = first + run.len() - 1;
        expand_item(kind, quote!(__PROMPT_TEXTS.get(#first, #last)), first_dynamic == Some(first))
    };
    items.chunk_by(can_merge).map(expand_run).collect()
}

fn expand_section(kind: SectionKind, heading: &str, closing_whitespace: &str) -> TokenStream {
    let kind = format_ident!("{}", format!("{kind:?}"));
    quote!(__prompt::create_section_item(__prompt::SectionKind::#kind, #heading, #closing_whitespace),)
}

fn expand_item(kind: ItemKind, text: TokenStream, is_dynamic: bool) -> TokenStream {
    let kind = format_ident!("{}", format!("{kind:?}"));
    quote!(__prompt::create_text_item(__prompt::ItemKind::#kind, #text, #is_dynamic),)
}

/// Whether the prefix ends at the last blank line before the first field, given that no constant
/// contains a backtick or a tilde.
fn ends_outside_fences(model: &Model, resolved: &ResolvedPrompt) -> bool {
    if model.session.is_none() {
        return true;
    }
    let mut texts = vec![String::new(); model.templates.len()];
    for id in resolved.template_ids() {
        for segment in &model.templates[id].segments {
            match segment {
                StaticSegment::Literal(text) => texts[id].push_str(text),
                _ if contains_fence_marker(segment) => return false,
                _ => texts[id].push(VALUE_PLACEHOLDER),
            }
        }
    }
    let (template, layout) =
        layout_to_string(&model.layout_items(&resolved.sections, |id| &texts[id]), &mut []);
    let Some(search_len) = layout.get_search_len() else { return true };
    let prefix = layout.prefix(&template);
    // An empty constant joins the text around it.
    let may_contain_fence = |text: &str| {
        let text = text.replace(VALUE_PLACEHOLDER, "");
        text.contains("```") || text.contains("~~~")
    };
    let mut constant_lines = prefix.lines().filter(|line| line.contains(VALUE_PLACEHOLDER));
    !may_contain_fence(&template[prefix.len()..search_len])
        && !constant_lines.any(may_contain_fence)
}

fn contains_fence_marker(segment: &StaticSegment) -> bool {
    match segment {
        StaticSegment::Literal(text) => prompt_layout::contains_fence_marker(&[text]),
        StaticSegment::Constant(_) => false,
        StaticSegment::Choice(arms) => {
            arms.iter().flat_map(|(_, body)| body).any(contains_fence_marker)
        }
    }
}
