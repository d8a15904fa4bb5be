//! Expands arbitrary tokens as the input of `prompt!`.

#![no_main]

use prompt_fuzz::expansion::{expand_and_validate, may_escape_root, set_manifest_directory};

libfuzzer_sys::fuzz_target!(init: set_manifest_directory(), |source: &str| {
    // The compiler rejects the prefix `k#` before any macro sees it, but proc_macro2 accepts it.
    if !may_escape_root(source) && !source.contains("k#") && let Ok(input) = source.parse() {
        expand_and_validate(input);
    }
});
