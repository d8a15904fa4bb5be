//! Compiles arbitrary text as a template. Byte 0 selects its position in the prompt.

#![no_main]

use prompt_fuzz::expansion::{expand_and_validate, may_escape_root, set_manifest_directory};
use quote::quote;

libfuzzer_sys::fuzz_target!(init: set_manifest_directory(), |data: &[u8]| {
    let [position, text @ ..] = data else { return };
    let Some(text) = str::from_utf8(text).ok().filter(|text| !may_escape_root(text)) else { return };
    let fields = quote!({ name: &str, n: u32, on: bool, list: &[&str], note: Option<&str> });
    let prompt = match position % 4 {
        0 => quote!(context: #fields => #text),
        1 => quote!(identity: #text, instructions: ["Help."], session: #fields),
        2 => quote!(identity: "A clerk.", instructions: [#text, RULE], session: #fields),
        _ => quote!(identity: "A clerk.", instructions: "Help.", examples: [(#text, #text)]),
    };
    expand_and_validate(quote!(#[prompt(allow(unused_field))] pub struct Fuzzed; #prompt));
});
