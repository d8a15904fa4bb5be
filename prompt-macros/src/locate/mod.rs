//! Makes rustc report an error in generated code at the template line that produced the code.
//!
//! Stable Rust has no spans inside a literal or a data file. So the lines that contain tags are
//! written to a shadow file with the template's name and line numbers (`shadow`), which rustc loads
//! as a module. The module defines a macro that passes its tokens and the generated code to
//! `locate!` (`respan`), which gives the code the location of those tokens and keeps its hygiene.

mod respan;
mod shadow;

use std::collections::BTreeMap;

use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
pub(crate) use respan::respan_regions;

use self::respan::{REGION_MARKER, replace_content};
use self::shadow::write_shadow_file;
use crate::source::SourceSpan;
use crate::template::{DEFINITION_MARKER, Tag};

/// Collects the tags that generated code refers to, and the shadow files that contain them.
#[derive(Default)]
pub(crate) struct Locator {
    open_scopes: Vec<SourceScope>,
    /// The path of each shadow file, by content hash.
    shadow_paths: BTreeMap<u64, String>,
}

struct SourceScope {
    source: SourceSpan,
    /// The located tags, by offset.
    tags: BTreeMap<usize, SourceSpan>,
}

impl Locator {
    /// Runs `generate`, in which [`Self::locate`] accepts the tags of `source`. The generated code
    /// must be one block expression, or items.
    pub(crate) fn with_source(
        &mut self,
        source: Option<&SourceSpan>,
        generate: impl FnOnce(&mut Self) -> TokenStream,
    ) -> TokenStream {
        let Some(source) = source.filter(|source| self.needs_scope(source)) else {
            return generate(self);
        };
        let depth = self.open_scopes.len();
        self.open_scopes.push(SourceScope { source: source.clone(), tags: BTreeMap::new() });
        let code = generate(self);
        let tags = self.open_scopes.pop().map(|scope| scope.tags).unwrap_or_default();
        if tags.is_empty() {
            return code;
        }
        let depth = Literal::usize_unsuffixed(depth);
        let Some((hash, path)) = write_shadow_file(&Vec::from_iter(tags.values())) else {
            // Errors then point at the literal or at `file(..)`.
            return respan_regions(quote!([] #depth [] #code));
        };
        self.shadow_paths.insert(hash, path);
        let name = format_shadow_name(hash);
        let offsets = tags.keys().map(|offset| Literal::usize_unsuffixed(*offset));
        quote!(#name! { #depth [#(#offsets)*] #code })
    }

    /// Whether the tags of `source` need a call of [`Self::with_source`] that has not been made.
    pub(crate) fn needs_scope(&self, source: &SourceSpan) -> bool {
        source.is_multiline_or_file() && self.find_scope(source).is_none()
    }

    fn find_scope(&self, tag: &SourceSpan) -> Option<usize> {
        self.open_scopes.iter().position(|scope| scope.source.has_same_source(tag))
    }

    /// Marks `code` as generated from `tag`, except for the parts that it inlines from other tags.
    pub(crate) fn locate_tag(&mut self, tag: &Tag, mut code: TokenStream) -> TokenStream {
        if !tag.definitions.is_empty() {
            code = self.locate_definitions(tag, code);
        }
        self.locate(&tag.source, code)
    }

    /// Replaces each `marker!(index, code)` with its located code, in parentheses.
    fn locate_definitions(&mut self, tag: &Tag, code: TokenStream) -> TokenStream {
        let mut output = Vec::new();
        for token in code {
            let TokenTree::Group(group) = token else {
                output.push(token);
                continue;
            };
            let mut content = self.locate_definitions(tag, group.stream());
            if matches!(&output[..], [.., TokenTree::Ident(name), _] if name == DEFINITION_MARKER) {
                output.truncate(output.len() - 2);
                let mut arguments = content.into_iter();
                let index = arguments.next().and_then(|index| index.to_string().parse().ok());
                content = arguments.skip(1).collect();
                if let Some(definition) = index.and_then(|index| tag.definitions.get(&index)) {
                    content = self.locate(definition, content);
                }
            }
            output.push(replace_content(&group, content, group.span()));
        }
        TokenStream::from_iter(output)
    }

    /// Marks `code` as generated from `tag`. Marked code inside it keeps its own location.
    pub(crate) fn locate(&mut self, tag: &SourceSpan, code: TokenStream) -> TokenStream {
        let Some(depth) = self.find_scope(tag) else { return code };
        self.open_scopes[depth].tags.insert(tag.range.start, tag.clone());
        let marker = Ident::new(REGION_MARKER, Span::call_site());
        let depth = Literal::usize_unsuffixed(depth);
        let offset = Literal::usize_unsuffixed(tag.range.start);
        quote!(#marker(#depth #offset #code))
    }

    /// The items that load the shadow files. They must precede the generated code.
    pub(crate) fn into_modules(self) -> TokenStream {
        if self.shadow_paths.is_empty() {
            return TokenStream::new();
        }
        let names = self.shadow_paths.keys().copied().map(format_shadow_name);
        let paths = self.shadow_paths.values();
        // A shadow file is `__!{[tokens]$name}`. The `$` is passed in so that this can define a macro.
        quote! {
            macro_rules! __ {
                ($tokens:tt $d:tt $name:ident) => {
                    macro_rules! $name {
                        ($d($d code:tt)*) => { __prompt::locate! { $tokens $d($d code)* } };
                    }
                };
            }
            // Prompts that share a template file share its shadow file.
            #(#[allow(clippy::duplicate_mod)] #[macro_use] #[path = #paths] mod #names;)*
        }
    }
}

fn format_shadow_name(hash: u64) -> Ident {
    format_ident!("{}", shadow::format_macro_name(hash))
}
