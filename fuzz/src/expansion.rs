//! Runs the macro outside the compiler.

use proc_macro2::{TokenStream, TokenTree};

/// Makes `fuzz/files` the root that `file(..)` and includes start from.
pub fn set_manifest_directory() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/files");
    // SAFETY: libFuzzer calls this once, before it starts any other thread.
    unsafe { std::env::set_var("CARGO_MANIFEST_DIR", root) };
}

/// Whether `text` could name a file outside `fuzz/files`, which would make a run depend on the machine.
pub fn may_escape_root(text: &str) -> bool {
    let has_escape = text.contains(r"\x") || text.contains(r"\u") || text.contains("\\\n");
    has_escape || (text.contains("file") || text.contains("include")) && text.contains('/')
}

/// Returns the expansion, which must parse as Rust even if it contains errors.
pub fn expand_and_validate(input: TokenStream) -> TokenStream {
    let output = prompt_macros_library::expand_prompt(input);
    if let Err(error) = syn::parse2::<syn::File>(output.clone()) {
        panic!("the expansion is not valid Rust ({error}): {output}");
    }
    output
}

/// Whether any token, at any depth, satisfies `predicate`.
pub fn contains_token(tokens: TokenStream, predicate: &impl Fn(&TokenTree) -> bool) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => contains_token(group.stream(), predicate),
        token => predicate(&token),
    })
}
