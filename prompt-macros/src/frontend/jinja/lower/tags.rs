//! Lowers the code of a whole tag to the parts of a template node.

use std::collections::BTreeMap;

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::parse::Parse;
use syn::{Expr, Pat};

use super::arguments::Invocation;
use super::code::{JinjaCode, LowerResult, to_ident};
use super::scope::Lowerer;
use crate::frontend::generated::parse_generated;
use crate::frontend::jinja::syntax::{Expression, ExpressionKind, LoopTarget};
use crate::source::SourceSpan;
use crate::template::{
    DEFINITION_MARKER, Filter, FilterKind, FilteredExpr, Interpolation, Loop, Node, Tag,
};

impl Lowerer<'_> {
    pub(in crate::frontend::jinja) fn lower_interpolation(
        &mut self,
        mut tag: Tag,
        mut value: &Expression,
    ) -> LowerResult<Node> {
        let mut is_raw = false;
        if let ExpressionKind::Filter(input, call) = &value.kind
            && call.name.text() == "raw"
        {
            let [] = Invocation::from(call).bind([], 0)?;
            is_raw = true;
            value = input;
        }
        let label = value.source.text();
        let tokens = if matches!(value.kind, ExpressionKind::Name) && self.is_external(label) {
            // Name resolution recognizes a bare constant.
            let ident = to_ident(label, &value.source)?;
            quote!(#ident)
        } else {
            let code = self.lower(value)?;
            match code.get_literal_text() {
                Some(text) if text.is_empty() => return Ok(Node::RawTag(String::new())),
                Some(text) => {
                    return Ok(Node::text(SourceSpan::new(text, None, tag.source.span()), true));
                }
                None => code.to_output(),
            }
        };
        let expr = self.finish_code(tokens, &mut tag)?;
        let value = FilteredExpr { is_raw, ..FilteredExpr::new(expr, label) };
        Ok(Node::Interpolation(Box::new(Interpolation { tag, value, is_primitive: false })))
    }

    /// Returns the Rust condition, and the code from which it was generated.
    pub(in crate::frontend::jinja) fn lower_if_head(
        &mut self,
        tag: &mut Tag,
        condition: &Expression,
    ) -> LowerResult<(Expr, JinjaCode)> {
        let code = self.lower(condition)?;
        let expr = self.finish_code(code.to_condition(), tag)?;
        Ok((expr, self.mark_definition(code, &tag.source)))
    }

    /// Lowers the head of a loop, and brings its variables into scope.
    pub(in crate::frontend::jinja) fn enter_loop(
        &mut self,
        tag: &mut Tag,
        target: &LoopTarget,
        mut items: &Expression,
        condition: Option<&Expression>,
    ) -> LowerResult<Loop> {
        let mut filters = Vec::new();
        if let ExpressionKind::Filter(input, call) = &items.kind
            && call.name.text() == "fit"
        {
            let [budget] = Invocation::from(call).bind(["bytes"], 1)?;
            let budget = self.lower_or(budget, JinjaCode::from_integer(0))?.to_number();
            let argument = Some(self.finish_code(quote!(#budget.to_usize()), tag)?);
            filters.push(Filter { kind: FilterKind::Fit, argument });
            items = input;
        }
        let iterable = self.lower_sequence(items)?;
        let mut list = iterable.to_list();
        // The body runs only if the list has an item.
        self.assume(iterable.collect_path_facts(true));
        let mut variable_names = Vec::new();
        let pattern = self.bind_loop_target(target, &mut variable_names);
        if let Some(condition) = condition {
            let condition = self.lower(condition)?;
            self.assume(condition.collect_facts_if_true());
            let condition = condition.to_condition();
            list = quote!(#list.select_items(|#pattern| #condition));
        }
        let expr = self.finish_code(quote!(#list.start_loop()), tag)?;
        let list = self.mark_definition(JinjaCode::new(list), &tag.source);
        let state = self.push_loop(list, variable_names);
        Ok(Loop {
            pattern: parse_generated(quote!((#state, #pattern)), &tag.source, Pat::parse_single)?,
            items: FilteredExpr { filters, ..FilteredExpr::new(expr, items.source.text()) },
            uses_last: false,
        })
    }

    fn finish_code(&mut self, tokens: TokenStream, tag: &mut Tag) -> LowerResult<Expr> {
        self.size.add_code(&tokens, &tag.source)?;
        if !self.definitions.is_empty() {
            self.collect_definitions(tokens.clone(), &mut tag.definitions);
        }
        parse_generated(tokens, &tag.source, Expr::parse)
    }

    /// Finds each `marker!(index, code)` in `tokens`.
    fn collect_definitions(&self, tokens: TokenStream, found: &mut BTreeMap<usize, SourceSpan>) {
        let mut follows_marker = false;
        for token in tokens {
            match token {
                TokenTree::Ident(name) => follows_marker = name == DEFINITION_MARKER,
                TokenTree::Group(group) => {
                    if std::mem::take(&mut follows_marker)
                        && let Some(index) = group.stream().into_iter().next()
                        && let Ok(index) = index.to_string().parse()
                        && let Some(tag) = self.definitions.get::<usize>(index)
                    {
                        found.insert(index, tag.clone());
                    }
                    self.collect_definitions(group.stream(), found);
                }
                _ => {}
            }
        }
    }
}
