//! `build_request`, `parse_output`, and the code that builds a prompt's examples.
//!
//! The macro cannot see the runtime's features, so `if_request!` and `if_schema!` select the code.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use super::fields::FieldStructs;
use crate::compose::{FunctionModel, Model};
use crate::diagnostics::Diagnostic;
use crate::parse::{ExampleSource, FewShot};

/// The methods of a prompt that has a context. `metadata` is the expression of its metadata.
pub(super) fn expand_request_methods(
    model: &Model,
    structs: &FieldStructs<'_>,
    metadata: &TokenStream,
) -> Option<TokenStream> {
    let context = structs.context.as_ref()?.expand_type(quote!('_));
    let build_request = match structs.session {
        // This cannot be called. It exists for the error that says to call `start`.
        Some(_) => quote! {
            #[doc(hidden)]
            pub fn build_request(self, _: &#context) -> __prompt_runtime::Request
            where
                for<'never> Self: __prompt::WithoutSession,
            {
                ::core::default::Default::default()
            }
        },
        None => quote_spanned! {Span::mixed_site()=>
            /// The request for one input: the prefix, any examples, and `context` as the last user turn.
            #[inline]
            pub fn build_request(self, context: &#context) -> __prompt_runtime::Request {
                #metadata.build_request(context)
            }
        },
    };
    let parse_output = (!model.function.has_returns()).then(|| {
        quote_spanned! {Span::mixed_site()=>
            /// The model's answer as text.
            ///
            /// # Errors
            ///
            /// If the model did not finish it.
            #[inline]
            pub fn parse_output(self, completion: &__prompt_runtime::Completion) -> ::core::result::Result<__prompt::String, __prompt_runtime::Error> {
                __prompt::parse_text(completion)
            }
        }
    });
    Some(quote!(__prompt::if_request! { { #build_request #parse_output } {} }))
}

fn is_function(function: &FunctionModel) -> bool {
    (function.has_returns() || function.has_examples()) && !function.is_broken()
}

/// `code` if the runtime has the feature that `function` needs, and otherwise `fallback`.
fn expand_feature_gate(
    function: &FunctionModel,
    code: TokenStream,
    fallback: TokenStream,
) -> TokenStream {
    let gate = if function.has_returns() { quote!(if_schema) } else { quote!(if_request) };
    quote!(__prompt::#gate! { { #code } { #fallback } })
}

/// The builder call that gives the metadata its function.
pub(super) fn expand_metadata_call(model: &Model) -> Option<TokenStream> {
    let function = Some(&model.function).filter(|function| is_function(function))?;
    let (entry, feature, span) = if function.has_returns() {
        ("returns", "schema", function.returns.as_ref().map(|returns| returns.span))
    } else {
        let variant_entries = function.variant_examples.iter().map(|(_, entry)| entry);
        let first = function.few_shot.iter().chain(variant_entries).next();
        ("few_shot", "request", first.map(|few_shot| few_shot.span))
    };
    let error = Diagnostic::new(
        span.unwrap_or(model.header.name.span()),
        format!("`{entry}` needs the cargo feature `{feature}`"),
        format!("run `cargo add prompt-runtime --features {feature}`"),
    );
    let getter = expand_feature_gate(function, quote!(__prompt_get_function), error.to_tokens());
    Some(quote!(.with_function(#getter)))
}

/// The items of a prompt that has `returns` or `few_shot`.
pub(super) fn expand_function_items(
    model: &Model,
    structs: &FieldStructs<'_>,
) -> Option<TokenStream> {
    let function = Some(&model.function).filter(|function| is_function(function))?;
    let name = &model.header.name;
    // rustc infers an inherited type from the only implementation of `Returns`.
    let output =
        function.returns.as_ref().and_then(|returns| returns.ty.clone()).unwrap_or(quote!(_));
    let context = structs.context.as_ref().map(|context| context.expand_type(quote!('_)));
    let constructor = if function.has_returns() {
        quote!(with_schema::<#name, #output>)
    } else {
        quote!(default)
    };
    let expand_entry = |few_shot: &FewShot| {
        let add_example = if function.has_returns() {
            quote!(add_json_example::<#name, #context, #output>)
        } else {
            // The error for an output that is not a string points at the `_`.
            quote_spanned!(few_shot.span=> add_text_example::<#context, _>)
        };
        expand_examples(few_shot, &add_example)
    };

    let parent = model.header.parent.iter().filter(|_| function.inherits_examples);
    let shared = function.few_shot.as_ref().map(expand_entry);
    let replacing = function.variant_examples.iter().filter(|(_, few_shot)| !few_shot.appends);
    let replacing_indexes = replacing.map(|(index, _)| index);
    let variants = function.variant_examples.iter().map(|(index, few_shot)| {
        let examples = expand_entry(few_shot);
        quote_spanned!(Span::mixed_site()=> if variant == #index { #examples })
    });
    let count = model.resolved_prompts.len();
    let returns = expand_returns(model);
    let items = quote_spanned! {Span::mixed_site()=>
        #returns
        fn __prompt_get_function(variant: usize) -> &'static __prompt::Function {
            static __PROMPT_FUNCTIONS: [__prompt::OnceLock<__prompt::Function>; #count] =
                [const { __prompt::OnceLock::new() }; #count];
            __PROMPT_FUNCTIONS[variant].get_or_init(|| {
                let mut function = __prompt::Function::#constructor();
                if true #(&& variant != #replacing_indexes)* {
                    #(function.inherit_examples(__prompt::get_function(&#parent.prompt()));)*
                    #shared
                }
                #(#variants)*
                function
            })
        }
    };
    Some(expand_feature_gate(function, items, TokenStream::new()))
}

fn expand_examples(few_shot: &FewShot, add_example: &TokenStream) -> TokenStream {
    match &few_shot.source {
        ExampleSource::Tuples(tuples) => {
            let examples = tuples.iter().map(|tuple| quote_spanned!(tuple.span()=> &#tuple));
            quote_spanned!(Span::mixed_site()=> #(function.#add_example(#examples);)*)
        }
        ExampleSource::Iterator(expression) => {
            // These spans make a type error point at `few_shot`.
            let example = quote_spanned!(few_shot.span=> __example);
            let reference = quote_spanned!(few_shot.span=> &#example);
            quote_spanned! {Span::mixed_site()=>
                for #example in ::core::convert::identity(#expression) {
                    function.#add_example(#reference);
                }
            }
        }
    }
}

/// The implementation of `Returns`, and the typed `parse_output`.
fn expand_returns(model: &Model) -> Option<TokenStream> {
    let name = &model.header.name;
    let parent = &model.header.parent;
    let (implementation, generics, output, bound) = match &model.function.returns {
        Some(returns) => {
            let ty = returns.ty.as_ref()?;
            let implementation = quote! {
                impl __prompt::Returns<#ty> for #name {
                    fn get_schema() -> &'static __prompt_runtime::Schema {
                        static __PROMPT_SCHEMA: __prompt::OnceLock<__prompt_runtime::Schema> = __prompt::OnceLock::new();
                        __PROMPT_SCHEMA.get_or_init(__prompt_runtime::Schema::of::<#ty> as fn() -> _)
                    }
                }
            };
            (implementation, None, ty.clone(), None)
        }
        None if model.function.inherits_returns => {
            let implementation = quote! {
                impl<__Output> __prompt::Returns<__Output> for #name where #parent: __prompt::Returns<__Output> {
                    fn get_schema() -> &'static __prompt_runtime::Schema {
                        <#parent as __prompt::Returns<__Output>>::get_schema()
                    }
                }
            };
            let generics = quote!(<Output: __prompt::DeserializeOwned>);
            let bound = quote!(where Self: __prompt::Returns<Output>);
            (implementation, Some(generics), quote!(Output), Some(bound))
        }
        None => return None,
    };
    Some(quote_spanned! {Span::mixed_site()=>
        #implementation
        impl #name {
            /// The model's answer as the type in `returns`, validated against that type's schema.
            ///
            /// # Errors
            ///
            /// If the model did not finish, if its output has no certain JSON answer, or if the answer violates the
            /// schema. The error's message can be sent back to the model.
            pub fn parse_output #generics (self, completion: &__prompt_runtime::Completion) -> ::core::result::Result<#output, __prompt_runtime::Error> #bound {
                __prompt::parse_output::<Self, #output>(completion)
            }
        }
    })
}
