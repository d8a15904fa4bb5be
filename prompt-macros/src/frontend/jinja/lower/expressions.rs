//! Lowers names, literals, attributes, indexes and slices, and dispatches all other expressions.

use proc_macro2::TokenStream;
use prompt_layout::format_suggestion;
use quote::quote;

use super::code::{JinjaCode, LowerResult, call_runtime, create_item_closure, to_ident};
use super::scope::{Lowerer, OpenLoop};
use crate::diagnostics::Diagnostic;
use crate::frontend::generated::create_ident;
use crate::frontend::jinja::syntax::{Expression, ExpressionKind, LiteralValue};
use crate::source::SourceSpan;

const LOOP_ATTRIBUTES: [&str; 11] = [
    "index",
    "index0",
    "revindex",
    "revindex0",
    "first",
    "last",
    "length",
    "previtem",
    "nextitem",
    "depth",
    "depth0",
];

pub(super) fn is_loop(expression: &Expression) -> bool {
    matches!(expression.kind, ExpressionKind::Name) && expression.source.text() == "loop"
}

impl Lowerer<'_> {
    pub(super) fn lower(&mut self, expression: &Expression) -> LowerResult {
        let source = &expression.source;
        match &expression.kind {
            ExpressionKind::Literal(literal) => Ok(JinjaCode::from_literal(literal.clone())),
            ExpressionKind::Name if is_loop(expression) => {
                let message = "`loop` is supported only with an attribute";
                Err(Diagnostic::new(source, message, "write, for example, `loop.index`"))
            }
            ExpressionKind::Name => self.lower_name(source.text(), source),
            ExpressionKind::List(items) => self.lower_list(items.iter()),
            ExpressionKind::Tuple(_) => {
                let message =
                    "a tuple is supported only after `in`, and in `startswith` and `endswith`";
                Err(Diagnostic::new(source, message, "write a list, in square brackets"))
            }
            ExpressionKind::Attribute(base, name) if is_loop(base) => {
                self.lower_loop_attribute(name)
            }
            ExpressionKind::Attribute(base, name) => {
                let base = self.lower(base)?;
                self.get_attribute(&base, name.text(), name)
            }
            ExpressionKind::Index(operands) => {
                let base = self.lower(&operands[0])?;
                self.lower_index(&base, &operands[1])
            }
            ExpressionKind::Slice(base, bounds) => self.lower_slice(base, bounds),
            ExpressionKind::Function(call) => self.lower_function(call.into()),
            ExpressionKind::Method(receiver, call) => self.lower_method(receiver, call.into()),
            ExpressionKind::Filter(input, call) => self.lower_filter(input, call.into()),
            ExpressionKind::Test(input, call) => {
                let input = self.lower(input)?;
                self.apply_test(&input, call.into())
            }
            ExpressionKind::Not(operand) => Ok(self.lower(operand)?.negate()),
            ExpressionKind::Negation(operand) => self.lower_negation(operand),
            ExpressionKind::Binary(operator, operands) => self.lower_binary(operator, operands),
            ExpressionKind::Comparison(first, others) => self.lower_comparison(first, others),
            ExpressionKind::Conditional { value, condition, alternative } => {
                self.lower_conditional(value, condition, alternative.as_deref())
            }
        }
    }

    /// Lowers an expression that is only iterated over, so that a tuple is equivalent to a list.
    pub(super) fn lower_sequence(&mut self, expression: &Expression) -> LowerResult {
        match &expression.kind {
            ExpressionKind::Tuple(items) => self.lower_list(items.iter()),
            _ => self.lower(expression),
        }
    }

    pub(super) fn lower_list<'e>(
        &mut self,
        items: impl Iterator<Item = &'e Expression>,
    ) -> LowerResult {
        let items = items.map(|item| self.lower(item)).collect::<LowerResult<Vec<_>>>()?;
        let may_be_safe = items.iter().any(|item| item.may_be_safe);
        Ok(JinjaCode { may_be_safe, ..JinjaCode::new(call_runtime!(create_list([#(#items),*]))) })
    }

    fn lower_conditional(
        &mut self,
        value: &Expression,
        condition: &Expression,
        alternative: Option<&Expression>,
    ) -> LowerResult {
        let condition = self.lower(condition)?;
        let value = self.lower_assuming(condition.collect_facts_if_true(), value)?;
        let alternative =
            alternative.map(|other| self.lower_assuming(condition.facts_if_false.clone(), other));
        Ok(JinjaCode::select(&condition, &value, alternative.transpose()?.as_ref()))
    }

    /// A field of a struct, or an entry of a map.
    pub(super) fn get_attribute(
        &self,
        base: &JinjaCode,
        name: &str,
        location: &SourceSpan,
    ) -> LowerResult {
        let field = to_ident(name, location)?;
        let convert_entry = create_item_closure(JinjaCode::from_item());
        let get_field = create_item_closure(JinjaCode::from_rust(&quote!(&__item.#field)));
        let mut code = JinjaCode::new(quote!(({
            struct __Fields { #field: bool }
            __prompt::jinja::get_attribute::<&__Fields, _, _, _>(#base, #name, #convert_entry, #get_field)
        })));
        code.reference = base.reference.as_ref().map(|base| quote!(&(#base).#field));
        Ok(self.narrow(code.with_path(base, Some(format!("{name:?}")))))
    }

    pub(super) fn lower_index(&mut self, base: &JinjaCode, index: &Expression) -> LowerResult {
        let key = self.lower(index)?;
        let step = match &key.literal {
            Some(LiteralValue::Text(name)) if create_ident(name).is_some() => {
                return self.get_attribute(base, name, &index.source);
            }
            Some(LiteralValue::Text(name)) => Some(format!("{name:?}")),
            Some(LiteralValue::Integer(number)) => Some(format!("#{number}")),
            // Inlining could double the length of a nested key.
            _ => key.path_keys.last().filter(|key| !key.contains('$')).map(|key| format!("${key}")),
        };
        Ok(self.narrow(get_item(base, &key).with_path(base, step)))
    }

    fn lower_slice(
        &mut self,
        base: &Expression,
        [start, stop, step]: &[Option<Expression>; 3],
    ) -> LowerResult {
        let base = self.lower(base)?;
        let start = self.lower_optional(start.as_ref(), JinjaCode::to_number)?;
        let stop = self.lower_optional(stop.as_ref(), JinjaCode::to_number)?;
        let Some(step) = step else {
            return Ok(JinjaCode::new(call_runtime!(Sliceable::slice(#base, [#start, #stop]))));
        };
        match self.lower(step)?.literal {
            Some(LiteralValue::Integer(size))
                if size != 0
                    && let Ok(size) = i32::try_from(size) =>
            {
                let size = size as isize;
                Ok(JinjaCode::new(
                    call_runtime!(Steppable::slice_by_step(#base, [#start, #stop], #size)),
                ))
            }
            _ => {
                let message = "the step of a slice must be a 32-bit integer literal other than 0";
                Err(Diagnostic::new(&step.source, message, "write, for example, `items[::-1]`"))
            }
        }
    }

    pub(super) fn get_innermost_loop(&self, location: &SourceSpan) -> LowerResult<&OpenLoop> {
        self.loops.last().ok_or_else(|| crate::template::create_loop_scope_error(location))
    }

    pub(super) fn lower_loop_attribute(&self, name: &SourceSpan) -> LowerResult {
        let OpenLoop { state, list, .. } = self.get_innermost_loop(name)?;
        let to_number = |count: TokenStream| JinjaCode::from_rust(&count);
        let get_adjacent = |index: TokenStream| {
            let convert = create_item_closure(JinjaCode::from_item());
            let code = JinjaCode::new(quote!(#list.get_adjacent(#index, #convert)));
            self.narrow(JinjaCode { path_keys: vec![format!("{state}.{}", name.text())], ..code })
        };
        Ok(match name.text() {
            "index" => to_number(quote!(#state.index0 + 1)),
            "index0" => to_number(quote!(#state.index0)),
            "revindex" => to_number(quote!(#state.revindex0 + 1)),
            "revindex0" => to_number(quote!(#state.revindex0)),
            "length" => to_number(quote!(#state.index0 + #state.revindex0 + 1)),
            "first" => JinjaCode::from_bool(quote!((#state.index0 == 0))),
            "last" => JinjaCode::from_bool(quote!((#state.revindex0 == 0))),
            "previtem" => get_adjacent(quote!(#state.index0.checked_sub(1))),
            "nextitem" => get_adjacent(quote!(#state.index0.checked_add(1))),
            "depth" => JinjaCode::from_integer(1),
            "depth0" => JinjaCode::from_integer(0),
            other => {
                let help = format_suggestion(other, LOOP_ATTRIBUTES);
                return Err(Diagnostic::new(name, format!("a loop has no `{other}`"), help));
            }
        })
    }
}

pub(super) fn get_item(base: &JinjaCode, key: &JinjaCode) -> JinjaCode {
    let key = key.to_scalar();
    let convert = create_item_closure(JinjaCode::from_item());
    let code = JinjaCode::new(call_runtime!(get_item(#base, #key, #convert)));
    JinjaCode { may_be_safe: base.may_be_safe, ..code }
}
