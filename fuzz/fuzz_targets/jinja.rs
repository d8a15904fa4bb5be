//! Compiles arbitrary text with `jinja(..)`. Byte 0 selects its options and its position.

#![no_main]

use prompt_fuzz::expansion::{
    contains_token, expand_and_validate, may_escape_root, set_manifest_directory,
};
use quote::quote;

libfuzzer_sys::fuzz_target!(init: set_manifest_directory(), |data: &[u8]| {
    let [flags, text @ ..] = data else { return };
    let Some(text) = str::from_utf8(text).ok().filter(|text| !may_escape_root(text)) else { return };
    // An octal escape could also form a path outside the root.
    if text.contains("include") && text.contains('\\') {
        return;
    }
    let trim_blocks = (flags & 1 != 0).then(|| quote!(, trim_blocks));
    let lstrip_blocks = (flags & 2 != 0).then(|| quote!(, lstrip_blocks));
    let source = quote!(jinja(#text #trim_blocks #lstrip_blocks));
    let prompt = match flags & 4 {
        0 => quote!(context: { name: &str, on: bool, list: &[&str], note: Option<&str> } => #source),
        _ => quote!(document: #source, session: { #[shared] on: bool, list: &[&str] }, context: { name: &str } => document),
    };
    let output = expand_and_validate(quote!(#[prompt(allow(unused_field))] pub struct Fuzzed; #prompt));
    let is_internal_error = |token: &proc_macro2::TokenTree| token.to_string().starts_with("\"this cannot be compiled to Rust");
    assert!(text.contains("cannot be compiled") || !contains_token(output, &is_internal_error));
});
