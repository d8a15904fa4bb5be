//! The sizes above which a prompt is rejected, before it can exhaust the compiler.

use proc_macro2::{Span, TokenStream, TokenTree};

use crate::diagnostics::Diagnostic;

pub(crate) const MAX_FILE_BYTES: usize = 4 << 20;
pub(crate) const MAX_TEXT_BYTES: usize = 16 << 20;
pub(crate) const MAX_INCLUDE_DEPTH: usize = 16;
pub(crate) const MAX_INCLUDES: usize = 1024;
pub(crate) const MAX_BLOCK_DEPTH: usize = 64;
pub(crate) const MAX_BRACKET_DEPTH: usize = 64;
pub(crate) const MAX_CODE_TOKENS: usize = 512;
/// Each `&`, `*` and `<` can nest a type, and syn uses up to 40 KB of stack for each level.
const MAX_TYPE_OPENERS: usize = 128;
/// Interpolations, block tags and comments.
pub(crate) const MAX_TAGS: usize = 4096;
/// Each `{{` and `}}` of one `format(..)` text starts a node.
pub(crate) const MAX_DOUBLED_BRACES: usize = 64 << 10;
/// The code of each interpolation lists its enclosing XML tags.
pub(crate) const MAX_ENCLOSING_TAGS: usize = 64;
/// Each branch that ends inside an XML tag or a fence line adds a path, and merging is quadratic.
pub(crate) const MAX_PATHS: usize = 64;
/// Each branch copies the list of open XML tags.
pub(crate) const MAX_OPEN_TAGS: usize = 1024;
pub(crate) const MAX_SECTIONS: usize = 1024;
/// Summed over variants, because each variant lists all of its section items.
pub(crate) const MAX_ITEMS: usize = 16 << 10;
pub(crate) const MAX_VARIANTS: usize = 256;
pub(crate) const MAX_FIELDS: usize = 256;
pub(crate) const MAX_ANCESTORS: usize = 16;

pub(crate) const COMPUTE_IN_RUST_HELP: &str = "compute the value in Rust, and pass it as a field";

pub(crate) fn create_text_limit_error(span: Span) -> Diagnostic {
    let message = format!(
        "this prompt's template text, summed over its variants, exceeds the limit of {} MiB",
        MAX_TEXT_BYTES >> 20
    );
    Diagnostic::new(span, message, "pass bulk text as a session or context field")
}

/// Constant evaluation detects this error.
pub(crate) fn create_constant_limit_error(span: Span) -> Diagnostic {
    let message = format!(
        "this prompt names a constant, and the text that constant evaluation must read exceeds the limit of {} MiB",
        prompt_layout::MAX_CONSTANT_BYTES >> 20
    );
    let help =
        r#"load the text with `file("path")` or `verbatim(file("path"))`, and name no constant"#;
    Diagnostic::new(span, message, help)
}

/// The message for the first limit that `code` exceeds. syn recurses on brackets and operators.
pub(crate) fn find_exceeded_code_limit(code: TokenStream) -> Option<String> {
    let mut open_groups = vec![code.into_iter()];
    let mut token_count = 0;
    let mut type_opener_count = 0;
    while let Some(innermost) = open_groups.last_mut() {
        let Some(token) = innermost.next() else {
            open_groups.pop();
            continue;
        };
        token_count += 1;
        match token {
            TokenTree::Group(group) => open_groups.push(group.stream().into_iter()),
            TokenTree::Punct(punct) if "&*<".contains(punct.as_char()) => type_opener_count += 1,
            _ => {}
        }
        if open_groups.len() > MAX_BRACKET_DEPTH + 1 {
            return Some(format_bracket_limit());
        }
        if token_count > MAX_CODE_TOKENS {
            return Some(format_token_limit());
        }
    }
    (type_opener_count > MAX_TYPE_OPENERS).then(|| {
        format!("this exceeds the limit of {MAX_TYPE_OPENERS} `&`, `*` and `<` in one expression")
    })
}

pub(crate) fn format_bracket_limit() -> String {
    format!("these brackets exceed the nesting limit of {MAX_BRACKET_DEPTH}")
}

pub(crate) fn format_token_limit() -> String {
    format!("this exceeds the limit of {MAX_CODE_TOKENS} tokens in one expression")
}

pub(crate) fn format_block_limit() -> String {
    format!("this block exceeds the nesting limit of {MAX_BLOCK_DEPTH}")
}
