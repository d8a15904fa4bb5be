//! The syntax tree of a `prompt!` call, with the spans that diagnostics point at.

use litrs::StringLit;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::Attribute;

use crate::diagnostics::Diagnostic;
use crate::lint::Levels;

pub(crate) struct Declaration {
    pub(crate) header: Header,
    /// `None` for a struct.
    pub(crate) variants: Option<Vec<Variant>>,
    pub(crate) body: Body,
    pub(crate) omissions: Omissions,
}

/// What the parser skipped after syntax errors. Later stages suppress the errors that would follow.
#[derive(Clone, Copy, Default)]
pub(crate) struct Omissions {
    /// The skipped text may use a field that seems unused.
    pub(crate) text: bool,
    /// A name that seems unknown may be a skipped field.
    pub(crate) fields: bool,
}

pub(crate) struct Header {
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) options: Options,
    pub(crate) visibility: TokenStream,
    pub(crate) name: Ident,
    pub(crate) parent: Option<syn::Path>,
}

/// The settings of `#[prompt(..)]`.
#[derive(Clone, Default)]
pub(crate) struct Options {
    pub(crate) pin: Option<Number>,
    pub(crate) token_budget: Option<Number>,
    pub(crate) min_prefix_tokens: Option<Number>,
    pub(crate) krate: Option<TokenStream>,
    pub(crate) levels: Levels,
}

impl Options {
    /// The path to `prompt-runtime`.
    pub(crate) fn get_runtime_path(&self) -> TokenStream {
        self.krate.clone().unwrap_or_else(|| quote!(::prompt_runtime))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Number {
    pub(crate) value: u64,
    pub(crate) span: Span,
}

pub(crate) struct Variant {
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) options: Options,
    pub(crate) name: Ident,
    pub(crate) is_default: bool,
    /// Case-folded.
    pub(crate) keywords: Vec<String>,
    pub(crate) entries: Vec<Entry>,
    pub(crate) few_shot: Option<FewShot>,
}

#[derive(Default)]
pub(crate) struct Body {
    pub(crate) entries: Vec<Entry>,
    pub(crate) session: Option<FieldsDeclaration>,
    pub(crate) context: Option<FieldsDeclaration>,
    pub(crate) returns: Option<Returns>,
    pub(crate) few_shot: Option<FewShot>,
    /// Whether a skipped entry may have been intended as a required section.
    pub(crate) has_unknown_entry: bool,
}

/// `returns: Type`.
pub(crate) struct Returns {
    pub(crate) span: Span,
    /// `None` if it has an error, which has been reported.
    pub(crate) ty: Option<TokenStream>,
}

/// `few_shot: ..` or `few_shot += ..`.
pub(crate) struct FewShot {
    pub(crate) span: Span,
    pub(crate) appends: bool,
    pub(crate) source: ExampleSource,
}

pub(crate) enum ExampleSource {
    /// The elements of an array literal.
    Tuples(Vec<TokenTree>),
    Iterator(TokenStream),
}

/// `identity: ..`, `section "Tools" += ..` or `document: ..`.
pub(crate) struct Entry {
    pub(crate) key: EntryKey,
    pub(crate) span: Span,
    pub(crate) appends: bool,
    pub(crate) locked: bool,
    pub(crate) levels: Levels,
    pub(crate) is_list: bool,
    pub(crate) items: Vec<EntryItem>,
}

#[derive(Clone, PartialEq)]
pub(crate) enum EntryKey {
    Section { name: String, heading: String },
    Document,
}

pub(crate) struct EntryItem {
    pub(crate) levels: Levels,
    pub(crate) text: TextSource,
    /// The assistant's half of an example.
    pub(crate) answer: Option<TextSource>,
}

pub(crate) enum TextSource {
    Literal {
        literal: StringLit<String>,
        span: Span,
        kind: TextKind,
    },
    File {
        path: String,
        span: Span,
        kind: TextKind,
    },
    Constant(TokenStream, Span),
    /// A value whose error has been reported.
    Broken(Span),
}

/// The wrapper around a literal or a file, which selects its front end.
#[derive(Clone, Copy)]
pub(crate) enum TextKind {
    Native,
    Verbatim,
    Format,
    #[cfg_attr(not(feature = "jinja"), expect(dead_code, reason = "its front end is optional"))]
    Jinja(crate::template::JinjaOptions),
}

impl TextSource {
    pub(crate) fn span(&self) -> Span {
        match self {
            Self::Literal { span, .. } | Self::File { span, .. } => *span,
            Self::Constant(_, span) | Self::Broken(span) => *span,
        }
    }
}

/// `session: { .. }` or `context: { .. }`, and any `=> text`.
pub(crate) struct FieldsDeclaration {
    pub(crate) span: Span,
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) levels: Levels,
    pub(crate) fields: Vec<Field>,
    /// Whether any field's type names `'a`.
    pub(crate) borrows: bool,
    pub(crate) template: Option<TextSource>,
    /// The span of `document` in `=> document`.
    pub(crate) document_span: Option<Span>,
}

pub(crate) struct Field {
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) levels: Levels,
    pub(crate) name: Ident,
    pub(crate) is_shared: bool,
    /// The error is emitted in place of the type, which suppresses errors in the field's uses.
    pub(crate) ty: Result<TokenStream, Diagnostic>,
}

impl Field {
    /// Whether it is a string or a number, whose interpolation cannot cause a type error.
    pub(crate) fn is_primitive(&self) -> bool {
        const PRIMITIVE_TYPES: &str = "str String bool char f32 f64 \
            u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize";
        let Ok(ty) = self.ty.as_ref().map(ToString::to_string) else { return false };
        let owned = ty.strip_prefix("& 'a ").or(ty.strip_prefix("&'a ")).unwrap_or(&ty);
        // Any other attribute may be a `cfg` that removes the field.
        self.attributes.iter().all(|attribute| attribute.path().is_ident("doc"))
            && PRIMITIVE_TYPES.split(' ').any(|primitive| primitive == owned)
    }
}
