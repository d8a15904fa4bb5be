//! Passes a parent's sections to a child, through a callback macro.
//!
//! Each prompt defines a `macro_rules!` under its own name. A child calls it with its own input,
//! and it calls `prompt!` again with the parent's metadata prepended as string literals. The
//! metadata is final text and numbers, because the parent's tokens would bind to the child's names.

use litrs::StringLit;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use prompt_layout::{Decoder, Dynamic, EditableSection, Encoder, group_sections};
use quote::quote;

/// A parent's properties, other than its sections.
#[derive(Default)]
pub(crate) struct ParentMetadata {
    pub(crate) name: String,
    pub(crate) is_enum: bool,
    pub(crate) has_errors: bool,
    pub(crate) has_returns: bool,
    pub(crate) has_examples: bool,
    pub(crate) ancestors: usize,
    /// The lowest render function index that neither it nor an ancestor uses.
    pub(crate) next_render_fn_index: usize,
    pub(crate) session: Option<InheritedFields>,
    pub(crate) context: Option<InheritedFields>,
}

pub(crate) struct InheritedFields {
    pub(crate) names: Vec<String>,
    pub(crate) shared: Vec<String>,
    pub(crate) borrows: bool,
}

pub(crate) struct InheritedItem {
    /// The item's index among the parent's layout items.
    pub(crate) layout_index: usize,
    /// `None` if the item refers to a constant.
    pub(crate) literal_text: Option<String>,
    pub(crate) dynamic: Option<Dynamic<String>>,
}

/// A call of the parent's callback macro, which calls `prompt!` again.
pub(crate) fn expand_parent_call(
    parent: &syn::Path,
    runtime: &TokenStream,
    input: TokenStream,
) -> TokenStream {
    quote!(#parent! { [#runtime::prompt] #input })
}

/// The rules of the callback macro. `layout_items` is the literal of the parent's encoded items, and
/// `constant_indexes` lists, in ascending order, the items that refer to a constant.
pub(crate) fn expand_callback_rules(
    parent: &ParentMetadata,
    layout_items: &TokenStream,
    constant_indexes: &[usize],
) -> TokenStream {
    let mut metadata = Encoder::default();
    metadata.write_text(&parent.name);
    metadata.write_flag(parent.is_enum);
    metadata.write_flag(parent.has_errors);
    metadata.write_flag(parent.has_returns);
    metadata.write_flag(parent.has_examples);
    metadata.write_number(parent.ancestors);
    metadata.write_number(parent.next_render_fn_index);
    for tier in [&parent.session, &parent.context] {
        metadata.write_flag(tier.is_some());
        if let Some(tier) = tier {
            metadata.write_text(&tier.names.join(" "));
            metadata.write_text(&tier.shared.join(" "));
            metadata.write_flag(tier.borrows);
        }
    }
    constant_indexes.iter().for_each(|index| metadata.write_number(*index));
    let metadata = metadata.0;
    quote! {
        ([$($prompt:tt)*] $($child:tt)*) => { $($prompt)*! { @[#layout_items #metadata] $($child)* } };
    }
}

/// A parent and its sections.
pub(crate) type InheritedPrompt = (ParentMetadata, Vec<EditableSection<InheritedItem>>);

/// Removes the parent's metadata from the start of `input`, if it is present.
pub(crate) fn extract_parent(input: TokenStream) -> (Option<InheritedPrompt>, TokenStream) {
    let mut tokens = input.clone().into_iter();
    if let (Some(TokenTree::Punct(sigil)), Some(TokenTree::Group(metadata))) =
        (tokens.next(), tokens.next())
        && sigil.as_char() == '@'
        && metadata.delimiter() == Delimiter::Bracket
        && let Some(metadata) = concatenate_literals(metadata.stream())
        && let Some(parent) = decode_parent(&mut Decoder(&metadata))
    {
        return (Some(parent), tokens.collect());
    }
    (None, input)
}

fn concatenate_literals(literals: TokenStream) -> Option<String> {
    let parse_value =
        |literal: TokenTree| Some(StringLit::parse(literal.to_string()).ok()?.into_value());
    literals.into_iter().map(parse_value).collect()
}

fn decode_parent(metadata: &mut Decoder<'_>) -> Option<InheritedPrompt> {
    let decode_fields = |metadata: &mut Decoder<'_>| {
        if !metadata.read_flag()? {
            return Some(None);
        }
        let names = metadata.read_text()?.split_whitespace().map(str::to_owned).collect();
        let shared = metadata.read_text()?.split_whitespace().map(str::to_owned).collect();
        Some(Some(InheritedFields { names, shared, borrows: metadata.read_flag()? }))
    };
    let layout_items = metadata.read_items()?;
    let parent = ParentMetadata {
        name: metadata.read_text()?.to_owned(),
        is_enum: metadata.read_flag()?,
        has_errors: metadata.read_flag()?,
        has_returns: metadata.read_flag()?,
        has_examples: metadata.read_flag()?,
        ancestors: metadata.read_number()?,
        next_render_fn_index: metadata.read_number()?,
        session: decode_fields(metadata)?,
        context: decode_fields(metadata)?,
    };
    let constant_indexes: Vec<usize> = std::iter::from_fn(|| metadata.read_number()).collect();
    let sections = group_sections(
        &layout_items,
        |text| text.to_owned().into(),
        |layout_index, text| InheritedItem {
            layout_index,
            literal_text: constant_indexes
                .binary_search(&layout_index)
                .is_err()
                .then(|| text.text.to_owned()),
            dynamic: text.dynamic.map(|dynamic| dynamic.map(|text| (*text).to_owned())),
        },
    );
    Some((parent, sections))
}
