//! Limits the generated code. Inlining can double an expression's size with each `set`.

use proc_macro2::{TokenStream, TokenTree};

use super::code::LowerResult;
use crate::diagnostics::Diagnostic;
use crate::limits::COMPUTE_IN_RUST_HELP;
use crate::source::SourceSpan;

const MAX_TAG_TOKENS: usize = 64 << 10;
const MAX_TEMPLATE_TOKENS: usize = 2 << 20;
/// syn and rustc recurse on brackets.
const MAX_DEPTH: usize = 192;

/// The number of Rust tokens that one template has generated.
#[derive(Default)]
pub(in crate::frontend::jinja) struct CodeSize {
    token_count: usize,
}

impl CodeSize {
    pub(in crate::frontend::jinja) fn exceeds_template_limit(&self) -> bool {
        self.token_count > MAX_TEMPLATE_TOKENS
    }

    /// Counts the code of `tag`, and stops at the first limit that it exceeds.
    pub(super) fn add_code(&mut self, code: &TokenStream, tag: &SourceSpan) -> LowerResult<()> {
        let initial_count = self.token_count;
        let mut open_groups = vec![code.clone().into_iter()];
        while let Some(innermost) = open_groups.last_mut() {
            match innermost.next() {
                Some(TokenTree::Group(group)) => open_groups.push(group.stream().into_iter()),
                Some(_) => {}
                None => _ = open_groups.pop(),
            }
            self.token_count += 1;
            let limit = if open_groups.len() > MAX_DEPTH {
                format!("{MAX_DEPTH} nested brackets in one tag")
            } else if self.token_count - initial_count > MAX_TAG_TOKENS {
                format!("{MAX_TAG_TOKENS} tokens in one tag")
            } else if self.exceeds_template_limit() {
                format!("{MAX_TEMPLATE_TOKENS} tokens in one template")
            } else {
                continue;
            };
            let message = format!("the generated code exceeds the limit of {limit}");
            let error = Diagnostic::new(tag, message, COMPUTE_IN_RUST_HELP);
            return Err(
                error.with_note("each use of a `set` variable counts as its whole expression")
            );
        }
        Ok(())
    }
}
