//! Compiles arbitrary text with `format(..)`. Byte 0 selects its position in the prompt.

#![no_main]

use prompt_fuzz::expansion::expand_and_validate;
use quote::quote;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [position, text @ ..] = data else { return };
    let Ok(text) = str::from_utf8(text) else { return };
    let fields = quote!({ name: &str, n: usize, list: &[&str] });
    let prompt = match position % 2 {
        0 => quote!(context: #fields => format(#text)),
        _ => quote!(document: format(#text), session: #fields),
    };
    expand_and_validate(quote!(#[prompt(allow(unused_field))] pub struct Fuzzed; #prompt));
});
