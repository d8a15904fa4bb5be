//! The session and context structs, and the code that renders them.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::docs::expand_attributes;
use super::interpolation::expand_tag_names;
use super::template::{TemplateGenerator, get_located_tag};
use crate::compose::{FieldSet, Model};
use crate::diagnostics::Diagnostic;

pub(super) struct FieldStructs<'a> {
    model: &'a Model,
    pub(super) session: Option<FieldStruct<'a>>,
    pub(super) context: Option<FieldStruct<'a>>,
}

pub(super) struct FieldStruct<'a> {
    fields: &'a FieldSet,
    /// `Session` or `Context`.
    kind: Ident,
    name: Ident,
}

impl<'a> FieldStruct<'a> {
    fn new(prompt: &Ident, fields: &'a FieldSet, kind: &str) -> Self {
        // An inherited struct is an alias. The macro's own span keeps `dead_code` from reporting it.
        let span = match fields.declared {
            Some(_) => prompt.span(),
            None => Span::call_site().located_at(prompt.span()),
        };
        let name = format_ident!("{prompt}{kind}", span = span);
        Self { fields, kind: format_ident!("{kind}"), name }
    }

    /// The type, with `lifetime` if it borrows.
    pub(super) fn expand_type(&self, lifetime: TokenStream) -> TokenStream {
        let name = &self.name;
        if self.fields.borrows { quote!(#name<#lifetime>) } else { quote!(#name) }
    }
}

/// A type that reports `error`. A bare `compile_error!` would count as `()` and cause more errors.
fn expand_invalid_type(error: &Diagnostic) -> TokenStream {
    let error = error.to_tokens();
    quote!(<[(); #error] as ::core::iter::IntoIterator>::Item)
}

/// The struct's type, or `()` for a tier that the prompt lacks.
pub(super) fn expand_type_or_unit(
    item: &Option<FieldStruct<'_>>,
    lifetime: TokenStream,
) -> TokenStream {
    item.as_ref().map_or_else(|| quote!(()), |item| item.expand_type(lifetime))
}

impl<'a> FieldStructs<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        let prompt = &model.header.name;
        let session =
            model.session.as_ref().map(|fields| FieldStruct::new(prompt, fields, "Session"));
        let context =
            model.context.as_ref().map(|fields| FieldStruct::new(prompt, fields, "Context"));
        Self { model, session, context }
    }

    pub(super) fn expand_declarations(&self) -> TokenStream {
        self.session.iter().chain(&self.context).map(|item| self.expand_declaration(item)).collect()
    }

    fn expand_declaration(&self, item: &FieldStruct<'_>) -> TokenStream {
        let header = &self.model.header;
        let visibility = &header.visibility;
        let ty = item.expand_type(quote!('a));
        let kind = &item.kind;
        let doc = format!("The {} fields of `{}`.", kind.to_string().to_lowercase(), header.name);
        let Some(declared) = &item.fields.declared else {
            let runtime = header.options.get_runtime_path();
            let parent = &header.parent;
            let lifetime = if item.fields.borrows { quote!('a) } else { quote!('static) };
            return quote! {
                #[doc = #doc]
                #visibility type #ty = <#parent as #runtime::__private::Parent>::#kind<#lifetime>;
            };
        };
        let fields = declared.fields.iter().zip(&item.fields.names).map(|(field, unraw_name)| {
            let attributes =
                expand_attributes(&field.attributes, &format!("The prompt's `{unraw_name}`."));
            let allow_unused =
                (!item.fields.used.contains(unraw_name)).then(|| quote!(#[allow(dead_code)]));
            let name = &field.name;
            let ty = field.ty.as_ref().map_or_else(expand_invalid_type, TokenStream::clone);
            quote!(#attributes #allow_unused pub #name: #ty)
        });
        let attributes = expand_attributes(&declared.attributes, &doc);
        quote!(#attributes #visibility struct #ty { #(#fields),* })
    }

    /// The builder call that gives the metadata its session render function.
    pub(super) fn expand_session_code(&self) -> Option<TokenStream> {
        let name = &self.model.header.name;
        let session = self.session.as_ref()?;
        let ty = session.expand_type(quote!('static));
        let has_shared_fields = !session.fields.shared.is_empty();
        Some(quote! {
            .with_session(&__prompt::SessionCode::<#ty> { render_item: #name::__write_dynamic_text, has_shared_fields: #has_shared_fields })
        })
    }

    pub(super) fn expand_impls(&self, generator: &mut TemplateGenerator<'_>) -> TokenStream {
        let mut output = TokenStream::new();
        if (self.session.is_some() || self.context.is_some()) && self.model.variants.is_none() {
            let name = &self.model.header.name;
            let session = expand_type_or_unit(&self.session, quote!('a));
            let context = expand_type_or_unit(&self.context, quote!('a));
            output = quote! {
                impl __prompt::Parent for #name {
                    type Session<'a> = #session;
                    type Context<'a> = #context;
                }
            };
        }
        if let Some(session) = &self.session {
            output.extend(self.expand_session_impls(session, generator));
        }
        if let Some(context) = &self.context {
            output.extend(self.expand_context_impl(context, generator));
        }
        output
    }

    fn expand_session_impls(
        &self,
        session: &FieldStruct<'_>,
        generator: &mut TemplateGenerator<'_>,
    ) -> TokenStream {
        let Model { header, templates, first_render_fn_index, .. } = self.model;
        let context_id = self.context.as_ref().and_then(|context| context.fields.text);
        let unshared = &session.fields.get_unshared_names();
        let mut generator = TemplateGenerator {
            escaping: generator.escaping,
            unshared,
            locator: generator.locator,
        };
        let own_templates = || {
            let sections = templates.iter().enumerate().filter(|(id, _)| Some(*id) != context_id);
            sections.filter_map(|(_, template)| {
                let index = &template.dynamic.as_ref()?.render_fn_index;
                (index >= first_render_fn_index).then_some((index, &template.nodes))
            })
        };
        let parent = header.parent.iter().filter(|_| session.fields.declared.is_none());
        // A document's sections are separate templates that can share one shadow file.
        let first_tag = own_templates().flat_map(|(_, nodes)| nodes).find_map(get_located_tag);
        let body = generator.with_source(first_tag, |generator| {
            let arms = own_templates().map(|(index, nodes)| {
                let body = generator.expand_nodes(nodes);
                quote!(#index => { #body })
            });
            quote_spanned! {Span::mixed_site()=>
                match render_fn_index {
                    #(#arms)*
                    _ => { #(#parent::__write_dynamic_text(render_fn_index, fields, out);)* }
                }
            }
        });

        let name = &header.name;
        let [static_type, generic_type, elided_type] =
            [quote!('static), quote!('a), quote!('_)].map(|lifetime| session.expand_type(lifetime));
        let trait_impl = session.fields.declared.is_some().then(|| {
            quote!(impl __prompt_runtime::SessionFields for #static_type { type At<'a> = #generic_type; })
        });
        quote_spanned! {Span::mixed_site()=>
            #trait_impl
            impl #name {
                #[doc(hidden)]
                pub fn __write_dynamic_text(render_fn_index: usize, fields: &#elided_type, out: &mut __prompt::Writer) {
                    #body
                }
            }
        }
    }

    fn expand_context_impl(
        &self,
        context: &FieldStruct<'_>,
        generator: &mut TemplateGenerator<'_>,
    ) -> Option<TokenStream> {
        let body = generator.expand_nodes(&self.model.templates[context.fields.text?].nodes);
        let elided_type = context.expand_type(quote!('_));
        let generic_type = context.expand_type(quote!('a));
        let names = expand_tag_names(&generator.escaping.context_tags);
        let is_enclosed = generator.escaping.is_context_enclosed;
        let tail_flag = context.fields.uses_document().then(|| {
            quote!(
                const IS_DOCUMENT_TAIL: bool = true;
            )
        });
        Some(quote_spanned! {Span::mixed_site()=>
            impl __prompt_runtime::ContextFields for #elided_type {
                type At<'a> = #generic_type;
                const TAGS: &'static __prompt::ContextTags =
                    &__prompt::ContextTags { names: #names, is_enclosed: #is_enclosed };
                #tail_flag

                #[inline]
                fn write_context(&self, out: &mut __prompt::Writer) {
                    let fields = self;
                    #body
                }
            }
        })
    }
}
