//! Walks one Rust expression or pattern, and replaces each field's name with an access to that field.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Lit, Member, Pat, Token};

/// Replaces the keyword in `loop.index`, which is not valid Rust.
pub(crate) const LOOP_IDENT: &str = "__prompt_loop";

/// A name that is neither a field in scope nor a variable.
pub(super) struct UnknownName {
    pub(super) name: String,
    pub(super) role: NameRole,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum NameRole {
    Value,
    /// It may be a function: `items.iter().map(name)`.
    Argument,
    Callee,
    /// The name after `loop.`.
    LoopProperty,
}

pub(super) struct Rewriter<'a> {
    pub(super) fields: &'a [String],
    /// The template's variables in scope. Bindings inside the code are pushed and popped.
    pub(super) variables: &'a mut Vec<String>,
    pub(super) is_in_loop: bool,
    pub(super) uses: NameUses,
}

#[derive(Default)]
pub(super) struct NameUses {
    pub(super) fields: Vec<String>,
    pub(super) variable_indexes: Vec<usize>,
    pub(super) uses_loop: bool,
    pub(super) uses_last: bool,
    pub(super) unknown: Vec<UnknownName>,
}

/// A span for generated code, which cannot see the user's variables and is located at `text`.
pub(crate) fn to_generated_span(text: Span) -> Span {
    Span::mixed_site().located_at(text)
}

/// Whether `name` is one that a pattern binds, and not a constant or a variant.
pub(crate) fn is_variable(name: &str) -> bool {
    !name.trim_start_matches('_').starts_with(char::is_uppercase)
}

/// Whether `expr` names a place, which a loop or a pattern must borrow, not move.
pub(crate) fn is_place(expr: &Expr) -> bool {
    match expr {
        Expr::Paren(inner) => is_place(&inner.expr),
        Expr::Unary(unary) => matches!(unary.op, syn::UnOp::Deref(_)),
        _ => matches!(expr, Expr::Path(_) | Expr::Field(_) | Expr::Index(_) | Expr::Verbatim(_)),
    }
}

/// Makes `patterns` borrow from `scrutinee`. A pattern that binds nothing needs no borrow, and a
/// literal would not match through it.
pub(super) fn borrow_scrutinee<'a>(
    scrutinee: &mut Expr,
    patterns: impl IntoIterator<Item = &'a mut Pat>,
) {
    if !is_place(scrutinee) {
        return;
    }
    let mut destructures = false;
    let mut whole_bindings = Vec::new();
    for mut pattern in patterns {
        if let Pat::Guard(guarded) = pattern {
            pattern = &mut guarded.pat;
        }
        destructures |= !matches!(pattern, Pat::Ident(_)) && !collect_bindings(pattern).is_empty();
        match pattern {
            Pat::Ident(name) if is_variable(&name.ident.unraw().to_string()) => {
                whole_bindings.push(name)
            }
            _ => {}
        }
    }
    if destructures {
        *scrutinee = Expr::Verbatim(quote!(&#scrutinee));
    } else {
        whole_bindings
            .into_iter()
            .for_each(|name| name.by_ref = Some(Token![ref](name.ident.span())));
    }
}

fn collect_bindings(pattern: &mut Pat) -> Vec<String> {
    struct BindingCollector(Vec<String>);
    impl VisitMut for BindingCollector {
        fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
            self.0.extend(Some(pattern.ident.unraw().to_string()).filter(|name| is_variable(name)));
            visit_mut::visit_pat_ident_mut(self, pattern);
        }

        fn visit_expr_mut(&mut self, _: &mut Expr) {}
    }
    let mut collector = BindingCollector(Vec::new());
    collector.visit_pat_mut(pattern);
    collector.0
}

fn get_bare_name(expr: &Expr) -> Option<&Ident> {
    match expr {
        Expr::Path(path) if path.qself.is_none() => path.path.get_ident(),
        _ => None,
    }
}

impl Rewriter<'_> {
    /// The field that `ident` names, unless a variable shadows it.
    fn resolve_name(&mut self, ident: &Ident, role: NameRole) -> Option<TokenStream> {
        let name = ident.unraw().to_string();
        if let Some(index) = self.variables.iter().rposition(|variable| *variable == name) {
            self.uses.variable_indexes.push(index);
        } else if self.fields.contains(&name) {
            self.uses.fields.push(name);
            return Some(quote_spanned!(to_generated_span(ident.span())=> fields.#ident));
        } else if name == LOOP_IDENT {
            self.uses
                .unknown
                .push(UnknownName { name: "loop".into(), role: NameRole::LoopProperty });
        } else if is_variable(&name) || name == "True" || name == "False" {
            self.uses.unknown.push(UnknownName { name, role });
        }
        None
    }

    fn visit_as(&mut self, expr: &mut Expr, role: NameRole) {
        let Some(ident) = get_bare_name(expr) else { return self.visit_expr_mut(expr) };
        if let Some(field) = self.resolve_name(ident, role) {
            *expr = Expr::Verbatim(if role == NameRole::Callee { quote!((#field)) } else { field });
        }
    }

    fn rewrite_loop_property(&mut self, property: &Ident) -> Expr {
        let span = to_generated_span(property.span());
        self.uses.uses_loop = true;
        self.uses.uses_last |= property == "last";
        Expr::Verbatim(match property.to_string().as_str() {
            "index" if self.is_in_loop => quote_spanned!(span=> loop_index),
            "first" if self.is_in_loop => quote_spanned!(span=> (loop_index == 1)),
            "last" if self.is_in_loop => quote_spanned!(span=> loop_last),
            name => {
                self.uses
                    .unknown
                    .push(UnknownName { name: name.into(), role: NameRole::LoopProperty });
                TokenStream::new()
            }
        })
    }

    fn visit_in_scope(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = self.variables.len();
        visit(self);
        self.variables.truncate(outer);
    }

    /// Passes the fields that a format string captures, as in `format!("{price:.2}")`, by name.
    fn collect_captures(&mut self, arguments: &[Expr]) -> Vec<TokenStream> {
        let Some(Expr::Lit(syn::ExprLit { lit: Lit::Str(format), .. })) = arguments.first() else {
            return Vec::new();
        };
        let text = format.value().replace("{{", "");
        let mut names = BTreeSet::new();
        names.extend(
            text.split('{')
                .skip(1)
                .filter_map(|rest| rest.split(['}', ':']).next())
                .map(str::to_owned),
        );
        let is_passed = |name: &Ident| {
            arguments.iter().any(|argument| matches!(argument, Expr::Assign(named) if get_bare_name(&named.left) == Some(name)))
        };
        let names = names
            .iter()
            .filter_map(|name| syn::parse_str::<Ident>(name).ok())
            .filter(|name| !is_passed(name));
        let named = |mut name: Ident| {
            name.set_span(format.span());
            self.resolve_name(&name, NameRole::Value).map(|field| quote!(#name = #field))
        };
        names.filter_map(named).collect()
    }
}

impl VisitMut for Rewriter<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            _ if get_bare_name(expr).is_some() => self.visit_as(expr, NameRole::Value),
            Expr::Field(syn::ExprField { base, member: Member::Named(property), .. })
                if get_bare_name(base).is_some_and(|base| base == LOOP_IDENT) =>
            {
                *expr = self.rewrite_loop_property(&property.clone());
            }
            Expr::Call(call) => {
                self.visit_as(&mut call.func, NameRole::Callee);
                call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            }
            Expr::MethodCall(call) => {
                self.visit_expr_mut(&mut call.receiver);
                call.args
                    .iter_mut()
                    .for_each(|argument| self.visit_as(argument, NameRole::Argument));
            }
            // Its bindings last until the scope that encloses the condition ends.
            Expr::Let(binding) => {
                self.visit_expr_mut(&mut binding.expr);
                borrow_scrutinee(&mut binding.expr, [&mut *binding.pat]);
                self.visit_pat_mut(&mut binding.pat);
            }
            Expr::If(branch) => {
                self.visit_in_scope(|this| {
                    this.visit_expr_mut(&mut branch.cond);
                    this.visit_block_mut(&mut branch.then_branch);
                });
                branch
                    .else_branch
                    .iter_mut()
                    .for_each(|(_, else_branch)| self.visit_expr_mut(else_branch));
            }
            Expr::Match(branch) => {
                self.visit_expr_mut(&mut branch.expr);
                borrow_scrutinee(&mut branch.expr, branch.arms.iter_mut().map(|arm| &mut arm.pat));
                branch
                    .arms
                    .iter_mut()
                    .for_each(|arm| self.visit_in_scope(|this| this.visit_arm_mut(arm)));
            }
            Expr::ForLoop(for_loop) => self.visit_in_scope(|this| {
                this.visit_expr_mut(&mut for_loop.expr);
                this.visit_pat_mut(&mut for_loop.pat);
                this.visit_block_mut(&mut for_loop.body);
            }),
            Expr::Closure(_) | Expr::While(_) => {
                self.visit_in_scope(|this| visit_mut::visit_expr_mut(this, expr))
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        self.variables.extend(collect_bindings(pattern));
        if let Pat::Guard(guarded) = pattern {
            self.visit_expr_mut(&mut guarded.guard);
        }
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        self.visit_in_scope(|this| visit_mut::visit_block_mut(this, block));
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        local.init.iter_mut().for_each(|init| self.visit_local_init_mut(init));
        self.visit_pat_mut(&mut local.pat);
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        field.colon_token.get_or_insert_default();
        self.visit_expr_mut(&mut field.expr);
    }

    /// Visits the macros whose arguments are known to be expressions.
    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let name =
            call.path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default();
        let parse_matches_arguments = |input: ParseStream<'_>| {
            let value = input.parse::<Expr>()?;
            input.parse::<Token![,]>()?;
            let pattern = Pat::parse_multi_with_leading_vert(input)?;
            let guard =
                input.parse::<Option<Token![if]>>()?.map(|_| input.parse::<Expr>()).transpose()?;
            Ok((value, pattern, guard))
        };
        if name == "matches" {
            let Ok((mut value, mut pattern, mut guard)) =
                parse_matches_arguments.parse2(call.tokens.clone())
            else {
                return;
            };
            self.visit_expr_mut(&mut value);
            borrow_scrutinee(&mut value, [&mut pattern]);
            self.visit_in_scope(|this| {
                this.visit_pat_mut(&mut pattern);
                guard.iter_mut().for_each(|guard| this.visit_expr_mut(guard));
            });
            let guard = guard.iter();
            call.tokens = quote!(#value, #pattern #(if #guard)*);
        } else if name != "cfg"
            && name != "stringify"
            && let Ok(arguments) =
                Punctuated::<Expr, Token![,]>::parse_terminated.parse2(call.tokens.clone())
        {
            let mut arguments: Vec<Expr> = arguments.into_iter().collect();
            let captures = if name.starts_with("format") {
                self.collect_captures(&arguments)
            } else {
                Vec::new()
            };
            for argument in &mut arguments {
                match argument {
                    Expr::Assign(named) => self.visit_expr_mut(&mut named.right),
                    _ => self.visit_expr_mut(argument),
                }
            }
            let arguments = arguments.iter().map(ToTokens::to_token_stream).chain(captures);
            call.tokens = quote!(#(#arguments),*);
        }
    }
}
