//! Lowers operators and tests, and records what each establishes about its operands.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::arguments::Invocation;
use super::code::{JinjaCode, LowerResult, call_runtime, create_item_closure};
use super::scope::Lowerer;
use crate::frontend::jinja::syntax::{Expression, ExpressionKind, LiteralValue};

/// The longest text that is computed from literals while compiling.
const MAX_FOLDED_BYTES: usize = 4096;

impl Lowerer<'_> {
    pub(super) fn lower_negation(&mut self, operand: &Expression) -> LowerResult {
        let operand = self.lower(operand)?;
        if let Some(LiteralValue::Integer(number)) = operand.literal {
            return Ok(JinjaCode::from_integer(-number));
        }
        let number = operand.to_number();
        Ok(JinjaCode::new(quote!(#number.negate())))
    }

    pub(super) fn lower_binary(
        &mut self,
        operator: &str,
        [left, right]: &[Expression; 2],
    ) -> LowerResult {
        if operator == "~" {
            return self.lower_concatenation(left, right);
        }
        let left = self.lower(left)?;
        let facts = match operator {
            "and" => left.collect_facts_if_true(),
            "or" => left.facts_if_false.clone(),
            _ => Vec::new(),
        };
        let right = self.lower_assuming(facts, right)?;
        Ok(match operator {
            "and" => apply_and(&left, &right),
            "or" => apply_or(&left, &right),
            _ => fold_literals(operator, &left, &right)
                .unwrap_or_else(|| apply_arithmetic(operator, &left, &right)),
        })
    }

    /// Joins a whole chain of `~` at once, so that no part needs a string of its own.
    fn lower_concatenation(&mut self, mut left: &Expression, right: &Expression) -> LowerResult {
        let mut operands = vec![right];
        while let ExpressionKind::Binary("~", inner) = &left.kind {
            left = &inner[0];
            operands.push(&inner[1]);
        }
        operands.push(left);
        let parts = operands.into_iter().rev().map(|operand| self.lower(operand));
        Ok(concatenate(&parts.collect::<LowerResult<Vec<_>>>()?))
    }

    pub(super) fn lower_comparison(
        &mut self,
        first: &Expression,
        others: &[(&str, Expression)],
    ) -> LowerResult {
        let mut left = self.lower(first)?;
        let mut chain: Option<JinjaCode> = None;
        for (operator, operand) in others {
            let right = if operator.ends_with("in") {
                self.lower_sequence(operand)?
            } else {
                self.lower(operand)?
            };
            let is_empty_list =
                matches!(&operand.kind, ExpressionKind::List(items) if items.is_empty());
            let link = match *operator {
                "==" if is_empty_list => JinjaCode::from_bool(call_runtime!(is_empty_list(#left))),
                "!=" if is_empty_list => {
                    JinjaCode::from_bool(call_runtime!(is_empty_list(#left))).negate()
                }
                _ => compare(operator, &left, &right),
            };
            chain = Some(match chain {
                Some(earlier) => apply_and(&earlier, &link),
                None => link,
            });
            left = right;
        }
        Ok(chain.unwrap_or(left))
    }

    pub(super) fn apply_test(&mut self, input: &JinjaCode, call: Invocation<'_>) -> LowerResult {
        let operator = match call.name {
            "eq" | "equalto" | "==" => "==",
            "ne" | "!=" => "!=",
            "lt" | "lessthan" | "<" => "<",
            "le" | "<=" => "<=",
            "gt" | "greaterthan" | ">" => ">",
            "ge" | ">=" => ">=",
            "in" | "divisibleby" | "startingwith" | "endingwith" => call.name,
            _ => return apply_unary_test(input, call),
        };
        let [other] = call.bind(["other"], 1)?;
        let other = other.map_or(Ok(JinjaCode::default()), |other| self.lower_sequence(other))?;
        let [text, affix] = [input, &other].map(JinjaCode::to_text);
        Ok(match operator {
            "divisibleby" => has_remainder(input, &other, 0),
            "startingwith" => JinjaCode::from_bool(call_runtime!(has_prefix(#text, [#affix]))),
            "endingwith" => JinjaCode::from_bool(call_runtime!(has_suffix(#text, [#affix]))),
            _ => compare(operator, input, &other),
        })
    }
}

fn apply_unary_test(input: &JinjaCode, call: Invocation<'_>) -> LowerResult {
    let is_defined = || {
        let option = call_runtime!(JinjaValue::into_defined(#input));
        JinjaCode {
            facts_if_true: input.collect_path_facts(true),
            ..JinjaCode::from_bool(quote!(#option.is_some()))
        }
    };
    let code = match call.name {
        "defined" => is_defined(),
        "undefined" => is_defined().negate(),
        "none" => test_none(input),
        "odd" => has_remainder(input, &JinjaCode::from_integer(2), 1),
        "even" => has_remainder(input, &JinjaCode::from_integer(2), 0),
        "true" | "false" => {
            let scalar = input.to_scalar();
            let expected = call.name == "true";
            JinjaCode::from_bool(quote!(#scalar.is_bool(#expected)))
        }
        "string" => test_kind(input, &["Text"]),
        "number" => test_kind(input, &["Bool", "Integer", "Float"]),
        "integer" | "int" => test_kind(input, &["Integer"]),
        "float" => test_kind(input, &["Float"]),
        "boolean" => test_kind(input, &["Bool"]),
        "mapping" => test_kind(input, &["Mapping"]),
        _ => {
            let help = "use `defined`, `undefined`, `none`, `true`, `false`, `string`, `number`, `mapping`, `odd`, `even`, `divisibleby`, `startingwith`, `endingwith` or a comparison";
            return Err(call.create_unsupported_error("test", help));
        }
    };
    let [] = call.bind([], 0)?;
    Ok(code)
}

/// `kinds` are variants of the runtime's `ValueKind`.
fn test_kind(input: &JinjaCode, kinds: &[&str]) -> JinjaCode {
    let kinds = kinds.iter().map(|kind| format_ident!("{kind}"));
    let actual = call_runtime!(HasKind::get_kind(#input));
    let code =
        JinjaCode::from_bool(quote!([#(__prompt::jinja::ValueKind::#kinds),*].contains(&#actual)));
    JinjaCode { facts_if_true: input.collect_path_facts(true), ..code }
}

fn test_none(input: &JinjaCode) -> JinjaCode {
    let code = JinjaCode::from_bool(call_runtime!(JinjaValue::is_none(&#input)));
    JinjaCode { facts_if_false: input.collect_path_facts(false), ..code }
}

fn has_remainder(dividend: &JinjaCode, divisor: &JinjaCode, expected: i128) -> JinjaCode {
    compare("==", &apply_arithmetic("%", dividend, divisor), &JinjaCode::from_integer(expected))
}

fn compare(operator: &str, left: &JinjaCode, right: &JinjaCode) -> JinjaCode {
    let [left_scalar, right_scalar] = [left, right].map(JinjaCode::to_scalar);
    let method = match operator {
        "!=" => return compare("==", left, right).negate(),
        "not in" => return compare("in", left, right).negate(),
        "==" if let Some(LiteralValue::None) = right.literal => return test_none(left),
        "==" => {
            let facts_if_true =
                if right.literal.is_some() { left.collect_path_facts(true) } else { Vec::new() };
            return JinjaCode {
                facts_if_true,
                ..JinjaCode::from_bool(quote!(#left_scalar.equals(&#right_scalar)))
            };
        }
        "in" => {
            let convert = create_item_closure(JinjaCode::from_item().to_scalar());
            let code =
                JinjaCode::from_bool(call_runtime!(contains_item(#right, #left_scalar, #convert)));
            return JinjaCode { facts_if_true: right.collect_path_facts(true), ..code };
        }
        "<" => quote!(is_lt),
        "<=" => quote!(is_le),
        ">" => quote!(is_gt),
        _ => quote!(is_ge),
    };
    // `None` and an undefined value are less than every literal number and string.
    let implies_defined = operator.starts_with('>') && right.get_literal_text().is_some();
    let facts_if_true = if implies_defined { left.collect_path_facts(true) } else { Vec::new() };
    JinjaCode {
        facts_if_true,
        ..JinjaCode::from_bool(quote!(#left_scalar.compare(&#right_scalar).#method()))
    }
}

/// `and` returns one of its operands. As a condition, it needs no common type for them.
fn apply_and(left: &JinjaCode, right: &JinjaCode) -> JinjaCode {
    let [left_condition, right_condition] = [left, right].map(JinjaCode::to_condition);
    let value = JinjaCode::merge(quote! {
        match (#left) {
            __value => if __prompt::jinja::JinjaValue::is_true(&__value) {
                __prompt::jinja::Either::Right(#right)
            } else {
                __prompt::jinja::Either::Left(__value)
            }
        }
    });
    JinjaCode {
        condition: Some(quote!((#left_condition && #right_condition))),
        facts_if_true: [left.collect_facts_if_true(), right.collect_facts_if_true()].concat(),
        may_be_safe: left.may_be_safe || right.may_be_safe,
        ..value
    }
}

fn apply_or(left: &JinjaCode, right: &JinjaCode) -> JinjaCode {
    let [left_condition, right_condition] = [left, right].map(JinjaCode::to_condition);
    JinjaCode {
        condition: Some(quote!((#left_condition || #right_condition))),
        facts_if_false: [&left.facts_if_false[..], &right.facts_if_false[..]].concat(),
        may_be_safe: left.may_be_safe || right.may_be_safe,
        ..JinjaCode::unwrap_or(&call_runtime!(filter_true(#left)), right)
    }
}

pub(super) fn apply_arithmetic(operator: &str, left: &JinjaCode, right: &JinjaCode) -> JinjaCode {
    let [left_term, right_term] = [left, right].map(|operand| call_runtime!(to_term(#operand)));
    let method = match operator {
        "+" | "*" => {
            let function = format_ident!("{}", if operator == "+" { "add" } else { "multiply" });
            let code =
                JinjaCode::new(quote!(__prompt::jinja::#function((#left_term, #right_term))));
            return JinjaCode { may_be_safe: left.may_be_safe || right.may_be_safe, ..code };
        }
        "-" => quote!(subtract),
        "/" => quote!(divide),
        "//" => quote!(floor_divide),
        "%" => quote!(get_remainder),
        _ => quote!(raise_to_power),
    };
    let [left, right] = [left, right].map(JinjaCode::to_number);
    JinjaCode::new(quote!(#left.#method(#right)))
}

/// Keeps text such as `"=" * 40` static, so that it does not end the prefix.
fn fold_literals(operator: &str, left: &JinjaCode, right: &JinjaCode) -> Option<JinjaCode> {
    match (operator, left.literal.as_ref()?, right.literal.as_ref()?) {
        ("+", LiteralValue::Text(_), LiteralValue::Text(_)) => {
            Some(concatenate(&[left.clone(), right.clone()]))
        }
        ("*", LiteralValue::Text(text), LiteralValue::Integer(count)) => {
            let count = usize::try_from(*count).ok()?;
            (text.len().saturating_mul(count) <= MAX_FOLDED_BYTES)
                .then(|| JinjaCode::from_text(&text.repeat(count)))
        }
        _ => None,
    }
}

pub(super) fn concatenate(parts: &[JinjaCode]) -> JinjaCode {
    let folded: Option<String> = parts.iter().map(JinjaCode::get_literal_text).collect();
    if let Some(text) = folded.filter(|text| text.len() <= MAX_FOLDED_BYTES) {
        return JinjaCode::from_text(&text);
    }
    let code = JinjaCode::from_output(join_outputs(parts));
    JinjaCode { may_be_safe: parts.iter().any(|part| part.may_be_safe), ..code }
}

/// The tree is balanced, so that a long chain does not nest deeply. `parts` is not empty.
fn join_outputs(parts: &[JinjaCode]) -> TokenStream {
    if let [only] = parts {
        return only.to_output();
    }
    let (left, right) = parts.split_at(parts.len() / 2);
    let [left, right] = [left, right].map(join_outputs);
    call_runtime!(Concatenation(#left, #right))
}
