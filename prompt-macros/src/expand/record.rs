//! The records that `cargo prompt` reads from a crate's metadata. An ordinary build has none.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use prompt_layout::{RECORD_FORMAT, RECORD_VARIABLE};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;

use super::constants::expand_template_text;
use super::metadata::PromptConstants;
use super::names::format_constant_name;
use super::shared::starts_unshared_text;
use crate::check::CheckResults;
use crate::compose::{FieldSet, Model, ResolvedPrompt};
use crate::template::{ArmHead, ControlBlock, FieldList, Node, find_first_dynamic};

/// Cargo does not track the variable. The tool builds under a profile of its own instead.
pub(super) fn expand_records(
    model: &Model,
    checks: &CheckResults,
    constants: &[PromptConstants],
) -> Option<TokenStream> {
    if std::env::var_os(RECORD_VARIABLE).is_none() || checks.has_errors {
        return None;
    }
    let name = &model.header.name;
    let parent = model.header.parent.iter();
    let unshared = model.session.as_ref().map(FieldSet::get_unshared_names).unwrap_or_default();
    let template_ids: BTreeSet<usize> =
        model.resolved_prompts.iter().flat_map(ResolvedPrompt::template_ids).collect();
    let tagged_texts = template_ids
        .into_iter()
        .map(|id| &model.templates[id].nodes)
        .filter(|nodes| find_first_dynamic(nodes).is_some())
        .map(|nodes| expand_field(expand_nodes(nodes, &unshared)));
    let records = model.resolved_prompts.iter().zip(constants);
    let records = records.map(|(resolved, constants)| expand_record(model, resolved, constants));
    Some(quote! {
        impl #name {
            // A child inherits text without its tags, so it reads them from here.
            #[doc(hidden)]
            pub const __TAGGED_TEXTS: __prompt::RecordPart =
                __prompt::RecordPart::List(&[#(#tagged_texts,)* #(#parent::__TAGGED_TEXTS)*]);
        }
        #(#records)*
    })
}

/// `cargo-prompt/src/prompt/record.rs` reads the fields in this order.
fn expand_record(
    model: &Model,
    resolved: &ResolvedPrompt,
    constants: &PromptConstants,
) -> TokenStream {
    let name = &model.header.name;
    let span = resolved.span.unwrap();
    let shared_count = model.session.as_ref().map_or(0, |session| session.shared.len());
    let prefix = &constants.prefix;
    let fields = [
        expand_text(RECORD_FORMAT),
        expand_text(env!("CARGO_PKG_VERSION")),
        expand_text(quote!(::core::module_path!())),
        expand_text(&resolved.name),
        expand_text(span.file()),
        expand_number(span.line()),
        expand_text(&constants.template),
        expand_number(quote!(#prefix.len())),
        expand_number(&constants.cached_len),
        expand_number(shared_count),
        expand_text(&constants.encoded_items),
    ];
    // One field for each text item, with the text that `encoded_items` lacks.
    let constant_texts =
        resolved.template_ids().map(|id| match model.templates[id].literal_text() {
            Some(_) => quote!(""),
            None => expand_template_text(model, id),
        });
    let fields = fields.into_iter().chain(constant_texts.map(expand_text)).map(expand_field);
    quote! {
        #[allow(dead_code, long_running_const_eval)]
        const _: () = {
            const __PROMPT_FIELDS: &[__prompt::RecordPart] = &[#(#fields,)* #name::__TAGGED_TEXTS];
            static __PROMPT_RECORD: [u8; __prompt::write_record(__PROMPT_FIELDS, &mut [])] =
                __prompt::record_to_array(__PROMPT_FIELDS);
        };
    }
}

fn expand_field(parts: TokenStream) -> TokenStream {
    quote!(__prompt::RecordPart::Field(&[#parts]))
}

fn expand_text(text: impl ToTokens) -> TokenStream {
    quote!(__prompt::RecordPart::Text(#text),)
}

fn expand_number(number: impl ToTokens) -> TokenStream {
    quote!(__prompt::RecordPart::Number(#number),)
}

fn expand_tag(text: &str) -> TokenStream {
    quote!(__prompt::RecordPart::Tag(#text),)
}

/// The parts of the text that `nodes` add to `TEMPLATE`.
fn expand_nodes(nodes: &[Node], unshared: &[String]) -> TokenStream {
    let expand_node = |node: &Node| match node {
        Node::Text(text) => expand_text(text.source.text()),
        Node::Constant(id, _) => expand_text(format_constant_name(*id)),
        Node::RawTag(source) => expand_tag(source),
        Node::Interpolation(interpolation) => expand_tag(&interpolation.tag.source_text),
        Node::FieldList(list) => expand_field_list(list),
        Node::Block(block) => expand_block(block, unshared),
    };
    let mut parts = TokenStream::new();
    for node in nodes {
        if starts_unshared_text(node, unshared) {
            parts.extend(quote!(__prompt::RecordPart::UnsharedStart,));
        }
        parts.extend(expand_node(node));
    }
    parts
}

fn expand_block(block: &ControlBlock, unshared: &[String]) -> TokenStream {
    if !block.is_constant() {
        let arms = block.arms.iter();
        let arms = arms
            .flat_map(|arm| [expand_tag(&arm.tag.source_text), expand_nodes(&arm.body, unshared)]);
        return arms.chain([expand_tag(&block.end.source_text)]).collect();
    }
    let arms = block.arms.iter().map(|arm| {
        let condition = match arm.head {
            ArmHead::IfConstant(id) => format_constant_name(id).into_token_stream(),
            _ => quote!(true),
        };
        let body = expand_nodes(&arm.body, unshared);
        quote!(if #condition { const { &[#body] } } else)
    });
    quote!(__prompt::RecordPart::List(#(#arms)* { &[] }),)
}

fn expand_field_list(list: &FieldList) -> TokenStream {
    let mut parts = TokenStream::new();
    let mut rest = list.source.text();
    for field in &list.fields {
        let tag = format!("{{{{ {} }}}}", field.unraw());
        if let Some((before, after)) = rest.split_once(&tag) {
            parts.extend([expand_text(before), expand_tag(&tag)]);
            rest = after;
        }
    }
    parts.extend(expand_text(rest));
    parts
}
