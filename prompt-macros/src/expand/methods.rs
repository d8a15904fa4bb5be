//! The constants and methods that users call. Each method delegates to the runtime.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use super::fields::{FieldStructs, expand_type_or_unit};
use super::function::expand_request_methods;
use super::metadata::PromptConstants;
use crate::compose::Model;
use crate::parse::Variant;

const PREFIX_DOC: &str = "Every section before the first that uses a session field.";
const FINGERPRINT_DOC: &str = "XXH3-64 of the prefix, with seed 0.";
const TEMPLATE_DOC: &str = "All tiers laid out, with interpolations and block tags as written.";
const TEMPLATE_FINGERPRINT_DOC: &str =
    "XXH3-64 of the template. It changes with any template text in any tier.";
const ESTIMATED_TOKENS_DOC: &str = "A quarter of the prefix's bytes, rounded up.";

pub(super) fn expand_methods(
    model: &Model,
    structs: &FieldStructs<'_>,
    constants: &[PromptConstants],
) -> TokenStream {
    let name = &model.header.name;
    let session = expand_type_or_unit(&structs.session, quote!('static));
    let context = expand_type_or_unit(&structs.context, quote!('static));
    let prompt = quote!(__prompt_runtime::Prompt<#session, #context>);
    let (own, metadata) = match &model.variants {
        Some(variants) => (
            expand_enum_methods(variants, constants, &prompt),
            quote_spanned!(Span::mixed_site()=> __PROMPT_METADATA[self as usize]),
        ),
        None => (expand_struct_constants(&constants[0]), quote!(__PROMPT_METADATA)),
    };
    let rendering = expand_render_methods(structs, &metadata);
    let request_methods = expand_request_methods(model, structs, &metadata);
    quote_spanned! {Span::mixed_site()=>
        impl #name {
            #own
            #rendering
            #request_methods

            /// This prompt as a value, for registries and generic code.
            #[inline]
            pub const fn prompt(self) -> #prompt {
                #metadata.prompt()
            }

            /// Each section's tier, size, fingerprint and origin, as a table.
            #[inline]
            pub fn report(self) -> __prompt_runtime::Report {
                #metadata.report()
            }

            /// This prompt with `overrides` applied.
            ///
            /// # Errors
            ///
            /// If they name a section or style that it lacks, or would remove locked text.
            #[inline]
            pub fn with(self, overrides: &__prompt_runtime::Overrides) -> ::core::result::Result<#prompt, __prompt_runtime::OverrideError> {
                #metadata.with(overrides)
            }
        }
    }
}

fn expand_render_methods(structs: &FieldStructs<'_>, metadata: &TokenStream) -> TokenStream {
    let ty = structs.context.as_ref().map(|context| context.expand_type(quote!('_)));
    let parameter = ty.as_ref().map(|ty| quote_spanned!(Span::mixed_site()=> context: &#ty,));
    if let Some(session) = &structs.session {
        let session = session.expand_type(quote!('_));
        let context = expand_type_or_unit(&structs.context, quote!('static));
        let ignored = ty.iter();
        return quote_spanned! {Span::mixed_site()=>
            /// Renders the session text, once for a whole conversation. Call `render` on the result.
            #[inline]
            pub fn start(self, session: &#session) -> __prompt_runtime::Started<#context> {
                self.prompt().start(session)
            }

            // This cannot be called. It exists for the error that says to call `start`.
            #[doc(hidden)]
            pub fn render(self, #(_: &#ignored)*) -> __prompt_runtime::Rendered
            where
                for<'never> Self: __prompt::WithoutSession,
            {
                ::core::default::Default::default()
            }
        };
    }
    let [render, render_into, render_to_string] = if ty.is_some() {
        [
            quote_spanned!(Span::mixed_site()=> render(context)),
            quote_spanned!(Span::mixed_site()=> render_into(context, rendered)),
            quote_spanned!(Span::mixed_site()=> render_to_string(context)),
        ]
    } else {
        [
            quote!(render_without_context()),
            quote_spanned!(Span::mixed_site()=> render_without_context_into(rendered)),
            quote!(join_to_string(0)),
        ]
    };
    quote_spanned! {Span::mixed_site()=>
        /// The finished prompt.
        #[inline]
        pub fn render(self, #parameter) -> __prompt_runtime::Rendered {
            #metadata.cached_tiers().#render
        }

        /// The same as `render`, reusing the buffer of `rendered`.
        #[inline]
        pub fn render_into(self, #parameter rendered: &mut __prompt_runtime::Rendered) {
            #metadata.cached_tiers().#render_into;
        }

        /// The whole text as one string.
        #[inline]
        pub fn render_to_string(self, #parameter) -> __prompt::String {
            #metadata.cached_tiers().#render_to_string
        }
    }
}

fn expand_struct_constants(constants: &PromptConstants) -> TokenStream {
    // A `let` keeps the name of a hidden constant off the type's documentation page.
    let hide_name = |value: &TokenStream| match constants.is_deferred {
        true => quote_spanned!(Span::mixed_site()=> { let value = #value; value }),
        false => value.clone(),
    };
    let prefix = hide_name(&constants.prefix);
    let fingerprint = hide_name(&constants.fingerprint);
    let template = hide_name(&constants.template);
    let template_fingerprint = hide_name(&constants.template_fingerprint);
    let estimated_tokens = hide_name(&constants.estimated_tokens);
    quote! {
        #[doc = #PREFIX_DOC]
        pub const PREFIX: &'static str = #prefix;
        #[doc = #FINGERPRINT_DOC]
        pub const FINGERPRINT: u64 = #fingerprint;
        #[doc = #TEMPLATE_DOC]
        pub const TEMPLATE: &'static str = #template;
        #[doc = #TEMPLATE_FINGERPRINT_DOC]
        pub const TEMPLATE_FINGERPRINT: u64 = #template_fingerprint;
        #[doc = #ESTIMATED_TOKENS_DOC]
        pub const ESTIMATED_TOKENS: usize = #estimated_tokens;
    }
}

fn expand_enum_methods(
    variants: &[Variant],
    constants: &[PromptConstants],
    prompt: &TokenStream,
) -> TokenStream {
    let names: Vec<_> = variants.iter().map(|variant| &variant.name).collect();
    let count = names.len();
    let default = variants.iter().position(|variant| variant.is_default).unwrap_or(0);
    let expand_match = |select: fn(&PromptConstants) -> &TokenStream| {
        let values = constants.iter().map(select);
        quote_spanned!(Span::mixed_site()=> match self { #(Self::#names => #values),* })
    };
    let prefix = expand_match(|constants| &constants.prefix);
    let fingerprint = expand_match(|constants| &constants.fingerprint);
    let template = expand_match(|constants| &constants.template);
    let template_fingerprint = expand_match(|constants| &constants.template_fingerprint);
    quote_spanned! {Span::mixed_site()=>
        /// Every variant, in the order declared.
        pub const ALL: [Self; #count] = [#(Self::#names),*];

        #[doc = #PREFIX_DOC]
        pub const fn prefix(self) -> &'static str { #prefix }
        #[doc = #FINGERPRINT_DOC]
        #[inline]
        pub const fn fingerprint(self) -> u64 { #fingerprint }
        #[doc = #TEMPLATE_DOC]
        pub const fn template(self) -> &'static str { #template }
        #[doc = #TEMPLATE_FINGERPRINT_DOC]
        #[inline]
        pub const fn template_fingerprint(self) -> u64 { #template_fingerprint }
        #[doc = #ESTIMATED_TOKENS_DOC]
        pub const fn estimated_tokens(self) -> usize { __prompt::estimated_tokens(self.prefix().len()) }

        /// The variant with the most keywords in `message`, then the first declared, else the default.
        pub fn detect(message: &str) -> Self {
            Self::ALL[__prompt::detect(__PROMPT_STYLES, #default, message)]
        }

        /// The style that `overrides` name, or else the one that `detect` finds, with them applied.
        ///
        /// # Errors
        ///
        /// If `with` would fail for any variant that a message could select.
        pub fn choose(overrides: &__prompt_runtime::Overrides, message: &str) -> ::core::result::Result<#prompt, __prompt_runtime::OverrideError> {
            __prompt::choose(&__PROMPT_METADATA, #default, overrides, message)
        }
    }
}
