//! Collects errors and warnings, so that one build reports them all.

use std::collections::BTreeSet;
use std::fmt::Display;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::lint::{Level, Levels, Lint};
use crate::source::SourceSpan;

/// Keeps a file in another template language from flooding the terminal.
const MAX_COUNT_PER_SEVERITY: usize = 40;

/// An error or a warning.
#[derive(Clone)]
pub(crate) struct Diagnostic {
    location: DiagnosticSpan,
    message: Box<str>,
    notes: Vec<String>,
    helps: Vec<String>,
    /// The lint that reports it, if it is a warning.
    warning: Option<Lint>,
}

/// The tokens that a diagnostic points at, and the range in their text if there is one.
#[derive(Clone)]
pub(crate) struct DiagnosticSpan {
    first: Span,
    last: Span,
    source: Option<SourceSpan>,
}

#[derive(Default)]
pub(crate) struct Diagnostics {
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    /// Variants share sections, and would otherwise repeat their diagnostics.
    seen: BTreeSet<String>,
}

impl From<Span> for DiagnosticSpan {
    fn from(span: Span) -> Self {
        Self { first: span, last: span, source: None }
    }
}

impl From<&SourceSpan> for DiagnosticSpan {
    fn from(source: &SourceSpan) -> Self {
        Self { source: Some(source.clone()), ..source.span().into() }
    }
}

impl From<&[TokenTree]> for DiagnosticSpan {
    fn from(tokens: &[TokenTree]) -> Self {
        let span = |token: Option<&TokenTree>| token.map_or_else(Span::call_site, TokenTree::span);
        Self { first: span(tokens.first()), last: span(tokens.last()), source: None }
    }
}

impl DiagnosticSpan {
    pub(crate) fn of(node: &impl ToTokens) -> Self {
        node.to_token_stream().into_iter().collect::<Vec<_>>()[..].into()
    }
}

impl Diagnostic {
    /// Creates an error. `help` says what to type.
    pub(crate) fn new(
        location: impl Into<DiagnosticSpan>,
        message: impl Display,
        help: impl Display,
    ) -> Self {
        Self {
            location: location.into(),
            message: message.to_string().into(),
            notes: Vec::new(),
            helps: vec![help.to_string()],
            warning: None,
        }
    }

    pub(crate) fn with_location(mut self, location: impl Into<DiagnosticSpan>) -> Self {
        self.location = location.into();
        self
    }

    pub(crate) fn with_note(mut self, note: impl Display) -> Self {
        self.notes.push(note.to_string());
        self
    }

    pub(crate) fn with_help(mut self, help: impl Display) -> Self {
        self.helps.push(help.to_string());
        self
    }

    /// Gives the diagnostic the severity that `levels` set for `lint`. `None` if it is allowed.
    pub(crate) fn into_lint(mut self, lint: Lint, levels: &Levels) -> Option<Self> {
        match levels.get(lint) {
            Level::Allow => return None,
            Level::Warn => self.warning = Some(lint),
            Level::Deny => {}
        }
        let name = lint.name;
        Some(self.with_help(format!("to allow it, put `#[prompt(allow({name}))]` on the prompt")))
    }

    pub(crate) fn span(&self) -> Span {
        self.location.first
    }

    /// The message, the quoted source line, the notes and the help.
    pub(crate) fn format_text(&self) -> String {
        let mut lines = vec![self.message.to_string()];
        lines.extend(self.location.source.as_ref().map(SourceSpan::format_excerpt));
        lines.extend(self.notes.iter().map(|note| format!("note: {note}")));
        lines.extend(self.helps.iter().map(|help| format!("help: {help}")));
        lines.join("\n")
    }

    /// An item that makes rustc report this.
    pub(crate) fn to_tokens(&self) -> TokenStream {
        let text = self.format_text();
        let Some(lint) = self.warning else {
            let spans = [self.location.first, self.location.last];
            let ends = spans.map(|span| TokenTree::from(Ident::new("_", span)));
            return syn::Error::new_spanned(TokenStream::from_iter(ends), text)
                .into_compile_error();
        };
        // Stable Rust lets a macro warn only by using a deprecated item.
        let declared = Ident::new(lint.name, Span::call_site());
        let used = Ident::new(lint.name, self.span());
        quote! {
            const _: () = {
                #[deprecated(note = #text)]
                macro_rules! #declared { () => {}; }
                #used!();
            };
        }
    }

    /// An item that makes rustc report this only if the constant expression `condition` is true.
    pub(crate) fn to_conditional_tokens(&self, condition: &TokenStream) -> TokenStream {
        let text = self.format_text();
        let Some(lint) = self.warning else {
            let span = self.span();
            let assertion =
                quote::quote_spanned!(span=> ::core::assert!(!(#condition), "{}", #text));
            return quote!(const _: () = #assertion;);
        };
        let declared = Ident::new(lint.name, Span::call_site());
        let used = Ident::new(lint.name, self.span());
        quote! {
            const _: () = {
                struct Lint<const IS_REPORTED: bool>;
                impl Lint<true> {
                    #[deprecated(note = #text)]
                    const fn #declared() {}
                }
                impl Lint<false> {
                    const fn #declared() {}
                }
                Lint::<{ #condition }>::#used();
            };
        }
    }
}

impl Diagnostics {
    pub(crate) fn push(&mut self, diagnostic: Diagnostic) {
        let list = if diagnostic.warning.is_some() { &mut self.warnings } else { &mut self.errors };
        if list.len() < MAX_COUNT_PER_SEVERITY
            && self.seen.insert(format!("{:?}{}", diagnostic.span(), diagnostic.format_text()))
        {
            list.push(diagnostic);
        }
    }

    pub(crate) fn error(
        &mut self,
        location: impl Into<DiagnosticSpan>,
        message: impl Display,
        help: impl Display,
    ) {
        self.push(Diagnostic::new(location, message, help));
    }

    /// Reports `diagnostic` at the level that `levels` set for `lint`.
    pub(crate) fn lint(&mut self, lint: Lint, levels: &Levels, diagnostic: Diagnostic) {
        if let Some(diagnostic) = diagnostic.into_lint(lint, levels) {
            self.push(diagnostic);
        }
    }

    pub(crate) fn error_count(&self) -> usize {
        self.errors.len()
    }

    pub(crate) fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub(crate) fn into_tokens(self) -> TokenStream {
        self.errors.iter().chain(&self.warnings).map(Diagnostic::to_tokens).collect()
    }
}
