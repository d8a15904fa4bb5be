//! Stage 4: generates the items that `prompt!` declares. It cannot fail.

mod const_layout;
mod constants;
mod docs;
mod export;
mod fields;
mod function;
mod interpolation;
mod metadata;
mod methods;
mod names;
mod record;
mod shared;
mod template;
mod types;

use proc_macro2::TokenStream;
use quote::quote;

use self::fields::FieldStructs;
use self::template::TemplateGenerator;
use crate::check::CheckResults;
use crate::compose::Model;
use crate::locate::Locator;

pub(crate) fn expand_items(model: &Model, checks: &CheckResults) -> TokenStream {
    let structs = FieldStructs::new(model);
    let builder_calls =
        structs.expand_session_code().into_iter().chain(function::expand_metadata_call(model));
    let (metadata, values) =
        metadata::expand_metadata(model, checks, Some(builder_calls.collect()));
    let declaration = types::expand_declaration(model, checks, &values);
    let struct_declarations = structs.expand_declarations();
    let export = export::expand_callback_macro(model, checks, &values[0]);
    let methods = methods::expand_methods(model, &structs, &values);
    let function_items = function::expand_function_items(model, &structs);
    let records = record::expand_records(model, checks, &values);
    let traits = types::expand_enum_traits(model);

    let mut locator = Locator::default();
    let constants = constants::expand_constants(model, checks, &mut locator);
    let mut generator =
        TemplateGenerator { escaping: &checks.escaping, unshared: &[], locator: &mut locator };
    let struct_impls = structs.expand_impls(&mut generator);
    let shadow_modules = locator.into_modules();

    // The limit on text in constant evaluation keeps its time bounded.
    let has_constants = checks.layouts.iter().any(Option::is_none);
    let allow_long_const_eval = has_constants.then(|| quote!(#[allow(long_running_const_eval)]));
    let is_deprecated =
        model.header.attributes.iter().any(|attribute| attribute.path().is_ident("deprecated"));
    let allow_deprecated = is_deprecated.then(|| quote!(#[allow(deprecated)]));
    let runtime = model.header.options.get_runtime_path();
    let files = model.usage.files.tracked_paths.iter();
    quote! {
        #declaration
        #struct_declarations
        #export
        #allow_long_const_eval
        #allow_deprecated
        const _: () = {
            use #runtime as __prompt_runtime;
            use #runtime::__private::{self as __prompt, methods::*};
            #(const _: &[u8] = ::core::include_bytes!(#files);)*
            #shadow_modules
            #constants
            #metadata
            #methods
            #function_items
            #records
            #traits
            #struct_impls
        };
    }
}
