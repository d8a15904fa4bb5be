//! The parts of a prompt that only constant evaluation can compute.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{BinOp, Expr, Lit};

use super::node::Tag;
use super::rewrite::to_generated_span;
use super::scope::FieldScope;
use super::syntax::Syntax;
use crate::source::SourceSpan;

pub(crate) enum Constant {
    /// The whole text of a section item, such as `include_str!(..)`.
    Text(TokenStream, Span),
    /// An interpolated path. `label` is its source text.
    Value {
        path: TokenStream,
        label: String,
        tag: SourceSpan,
    },
    Condition(TokenStream, SourceSpan),
    /// A parent's text, by its index in the parent's layout items.
    Inherited(usize),
}

impl Constant {
    /// The template tag that names it, if any.
    pub(crate) fn tag(&self) -> Option<&SourceSpan> {
        match self {
            Self::Value { tag, .. } | Self::Condition(_, tag) => Some(tag),
            Self::Text(..) | Self::Inherited(_) => None,
        }
    }
}

#[derive(Default)]
pub(crate) struct ConstantTable(pub(crate) Vec<Constant>);

impl ConstantTable {
    /// Returns the constant's index. A path has one index, so that XML tags named by it can match.
    pub(crate) fn add(&mut self, constant: Constant) -> usize {
        let is_same = |other: &Constant| match (other, &constant) {
            // One name has different code in different syntaxes.
            (
                Constant::Value { label: other_label, path: other_path, .. },
                Constant::Value { label, path, .. },
            ) => other_label == label && other_path.to_string() == path.to_string(),
            _ => false,
        };
        self.0.iter().position(is_same).unwrap_or_else(|| {
            self.0.push(constant);
            self.0.len() - 1
        })
    }
}

/// Whether `expr` is a path that is not a field and whose last segment has no lower-case letter.
pub(super) fn is_constant_path(expr: &Expr, scope: &FieldScope<'_>) -> bool {
    let Expr::Path(path) = expr else { return false };
    path.path.segments.last().map(|last| last.ident.to_string()).is_some_and(|name| {
        let is_field = path.path.get_ident().is_some() && scope.is_field(&name);
        name.contains(char::is_uppercase) && !name.contains(char::is_lowercase) && !is_field
    })
}

/// The constant `path`, in a type whose Rust text is its text in the syntax of `tag`.
pub(super) fn expand_constant_value(path: &Expr, tag: &Tag) -> TokenStream {
    if tag.syntax != Syntax::Jinja {
        return path.to_token_stream();
    }
    quote_spanned! {to_generated_span(tag.source.span())=>
        __prompt::ConstValue(#path).check_interpolated().print_jinja()
    }
}

/// `expr` as a constant expression, if it contains only constants, literals and operators.
pub(super) fn to_constant_condition(expr: &Expr, scope: &FieldScope<'_>) -> Option<TokenStream> {
    let is_string = |expr: &Expr| matches!(expr, Expr::Lit(syn::ExprLit { lit: Lit::Str(_), .. }));
    match expr {
        Expr::Lit(_) => Some(expr.to_token_stream()),
        Expr::Path(_) if is_constant_path(expr, scope) => Some(expr.to_token_stream()),
        Expr::Macro(call) if call.mac.path.is_ident("cfg") => Some(expr.to_token_stream()),
        Expr::Paren(inner) => {
            to_constant_condition(&inner.expr, scope).map(|inner| quote!((#inner)))
        }
        Expr::Unary(syn::ExprUnary { op, expr, .. }) => {
            to_constant_condition(expr, scope).map(|operand| quote!(#op #operand))
        }
        Expr::MethodCall(call) if call.method == "is_jinja_true" => Some(expr.to_token_stream()),
        Expr::MethodCall(call)
            if call.args.is_empty() && (call.method == "is_empty" || call.method == "len") =>
        {
            is_constant_path(&call.receiver, scope).then(|| expr.to_token_stream())
        }
        Expr::Binary(syn::ExprBinary { left, op, right, .. }) => {
            let compares_strings = is_string(left) || is_string(right);
            let left = to_constant_condition(left, scope)?;
            let right = to_constant_condition(right, scope)?;
            Some(match op {
                BinOp::Eq(_) if compares_strings => quote!(__prompt::str_eq(#left, #right)),
                BinOp::Ne(_) if compares_strings => quote!(!__prompt::str_eq(#left, #right)),
                _ => quote!(#left #op #right),
            })
        }
        _ => None,
    }
}
