//! The `prompt!` macro. Depend on `prompt-runtime`, which re-exports and documents it.
//!
//! The pipeline is `parse`, `compose`, `check`, `expand`. No stage stops at an error: it records a
//! diagnostic and continues with a placeholder, so the expansion always declares the user's items.

mod check;
mod compose;
mod diagnostics;
mod expand;
mod frontend;
mod inherit;
mod limits;
mod lint;
mod load;
mod locate;
mod parse;
mod pipeline;
mod source;
mod template;

// `fuzz/macros` builds this file as an ordinary library.
#[cfg(feature = "library")]
extern crate proc_macro;

/// Expands `input` outside the compiler.
#[cfg(feature = "library")]
pub fn expand_prompt(input: proc_macro2::TokenStream) -> proc_macro2::TokenStream {
    pipeline::run(input)
}

#[cfg(not(feature = "library"))]
#[expect(missing_docs, reason = "the re-export has the docs, where their examples can run")]
#[proc_macro]
pub fn prompt(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    pipeline::run(input.into()).into()
}

/// Gives generated code the location of its template line. Only `prompt!` calls it.
#[cfg(not(feature = "library"))]
#[doc(hidden)]
#[proc_macro]
pub fn locate(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    locate::respan_regions(input.into()).into()
}
