//! Parses arbitrary text as a document, whose sections must concatenate to the original.

#![no_main]

use proc_macro2::TokenTree;
use prompt_fuzz::expansion::{
    contains_token, expand_and_validate, may_escape_root, set_manifest_directory,
};
use quote::quote;

libfuzzer_sys::fuzz_target!(init: set_manifest_directory(), |text: &str| {
    if may_escape_root(text) {
        return;
    }
    expand_and_validate(quote! {
        #[prompt(allow(unused_field))]
        pub enum Fuzzed { Plain, Added { section "Rules" += "More." }, Replaced { identity: "New." } }
        document: #text,
        session: { name: &str, on: bool, list: &[&str] },
    });

    let output = expand_and_validate(quote!(pub struct Fuzzed; document: verbatim(#text)));
    let is_error = |token: &_| matches!(token, TokenTree::Ident(word) if word == "compile_error");
    // Newline normalization has separate tests.
    if !text.contains(['\r', '\u{feff}']) && !contains_token(output.clone(), &is_error) {
        let is_document = |token: &TokenTree| {
            let literal = syn::parse2::<syn::LitStr>(token.clone().into());
            literal.is_ok_and(|literal| literal.value().trim() == text.trim())
        };
        assert!(contains_token(output.clone(), &is_document), "the document was changed: {output}");
    }
});
