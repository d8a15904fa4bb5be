//! Lowers `range`, `loop.cycle`, and the Python methods that minijinja-contrib's `pycompat` has.

use proc_macro2::TokenStream;
use quote::quote;

use super::arguments::Invocation;
use super::code::{JinjaCode, LowerResult, call_runtime};
use super::expressions::{get_item, is_loop};
use super::list_filters::join_items;
use super::operators::apply_arithmetic;
use super::scope::Lowerer;
use crate::frontend::jinja::syntax::{Expression, ExpressionKind};
use crate::limits::COMPUTE_IN_RUST_HELP;

impl Lowerer<'_> {
    pub(super) fn lower_function(&mut self, call: Invocation<'_>) -> LowerResult {
        let help = match call.name {
            "range" => return self.lower_range(call),
            "len" => "write `value | length`".into(),
            "str" => "write `value | string`".into(),
            "enumerate" => "loop over the items, and write `loop.index0`".into(),
            "namespace" | "dict" => COMPUTE_IN_RUST_HELP.into(),
            name => format!(
                "pass its result as a field, or define `filters::{name}` and write `value | {name}`"
            ),
        };
        Err(call.create_unsupported_error("function", help))
    }

    fn lower_range(&mut self, call: Invocation<'_>) -> LowerResult {
        let [first, second, step] = call.bind(["start", "stop", "step"], 1)?;
        let (start, stop) = if second.is_some() { (first, second) } else { (None, first) };
        let start = self.lower_or(start, JinjaCode::from_integer(0))?.to_number();
        let stop = self.lower_or(stop, JinjaCode::from_integer(0))?.to_number();
        let step = self.lower_or(step, JinjaCode::from_integer(1))?.to_number();
        Ok(JinjaCode::new(call_runtime!(create_range(#start, #stop, #step))))
    }

    pub(super) fn lower_method(
        &mut self,
        receiver: &Expression,
        call: Invocation<'_>,
    ) -> LowerResult {
        if is_loop(receiver) {
            return self.lower_loop_method(call);
        }
        let receiver = self.lower(receiver)?;
        let pairs = call_runtime!(to_pairs(#receiver));
        let tokens = match call.name {
            "items" => call.bind([], 0).map(|[]| pairs)?,
            "keys" => call.bind([], 0).map(|[]| quote!(#pairs.map_items(|__item| __item.0)))?,
            "values" => call.bind([], 0).map(|[]| quote!(#pairs.map_items(|__item| __item.1)))?,
            "get" => return self.lower_get(&receiver, call),
            "join" => {
                let [items] = call.bind(["iterable"], 1)?;
                let items = self.lower_or(items, JinjaCode::default())?;
                return Ok(join_items(&items, &require_text(&receiver), &JinjaCode::from_item()));
            }
            "len" => return Err(call.create_unsupported_error("method", "write `value | length`")),
            "format" => {
                let help = r#"write, for example, `"%.2f" | format(price)`"#;
                return Err(call.create_unsupported_error("method", help));
            }
            "append" | "extend" | "update" | "pop" => {
                let help = r#"a template cannot change a value; filter the list, as in `items | selectattr("is_open")`, or compute it in Rust"#;
                return Err(call.create_unsupported_error("method", help));
            }
            _ if let Some(tokens) = self.lower_string_method(&require_text(&receiver), call)? => {
                tokens
            }
            _ => return self.call_rust_method(&receiver, call),
        };
        Ok(JinjaCode { may_be_safe: receiver.may_be_safe, ..JinjaCode::new(tokens) })
    }

    fn lower_loop_method(&mut self, call: Invocation<'_>) -> LowerResult {
        if call.name != "cycle" || call.arguments.is_empty() {
            let help = r#"use `loop.cycle("a", "b")`, or compare the item with `loop.previtem`"#;
            return Err(call.create_unsupported_error("call of the loop method", help));
        }
        let state = &self.get_innermost_loop(call.location)?.state;
        let index = JinjaCode::from_rust(&quote!(#state.index0));
        let index =
            apply_arithmetic("%", &index, &JinjaCode::from_integer(call.arguments.len() as i128));
        Ok(get_item(
            &self.lower_list(call.arguments.iter().map(|argument| &argument.value))?,
            &index,
        ))
    }

    /// Without a default, the result is an `Option`.
    fn lower_get(&mut self, receiver: &JinjaCode, call: Invocation<'_>) -> LowerResult {
        let [key, default] = call.bind(["key", "default"], 1)?;
        let entry = key.map_or(Ok(JinjaCode::default()), |key| self.lower_index(receiver, key))?;
        let option = call_runtime!(JinjaValue::into_defined(#entry));
        if let Some(default) = default {
            return Ok(JinjaCode::unwrap_or(&option, &self.lower(default)?));
        }
        // `is not none` establishes more about this than about `map[key]`, so it has its own key.
        Ok(self.narrow(JinjaCode::new(option).with_path(&entry, Some("get".into()))))
    }

    fn lower_string_method(
        &mut self,
        text: &TokenStream,
        call: Invocation<'_>,
    ) -> LowerResult<Option<TokenStream>> {
        Ok(Some(match call.name {
            "upper" | "lower" | "title" | "capitalize" | "replace" | "split" => {
                self.apply_text_function(text, call)?.unwrap_or_default()
            }
            "strip" => self.apply_strip(text, [true, true], call)?,
            "lstrip" => self.apply_strip(text, [true, false], call)?,
            "rstrip" => self.apply_strip(text, [false, true], call)?,
            "splitlines" => call.bind([], 0).map(|[]| call_runtime!(split_lines(#text)))?,
            "startswith" => {
                let prefixes = self.lower_affixes(call)?;
                call_runtime!(has_prefix(#text, [#(#prefixes),*]))
            }
            "endswith" => {
                let suffixes = self.lower_affixes(call)?;
                call_runtime!(has_suffix(#text, [#(#suffixes),*]))
            }
            "count" | "find" => {
                let [pattern] = call.bind(["sub"], 1)?;
                let pattern = require_text(&self.lower_or(pattern, JinjaCode::default())?);
                match call.name {
                    "count" => call_runtime!(count_matches(#text, #pattern)),
                    _ => call_runtime!(find_match(#text, #pattern)),
                }
            }
            _ => return Ok(None),
        }))
    }

    /// The argument of `startswith` or `endswith`: a string, or a literal tuple or list of them.
    fn lower_affixes(&mut self, call: Invocation<'_>) -> LowerResult<Vec<TokenStream>> {
        let [argument] = call.bind(["text"], 1)?;
        let affixes = match argument.map(|argument| &argument.kind) {
            Some(ExpressionKind::Tuple(items) | ExpressionKind::List(items)) => {
                Vec::from_iter(items)
            }
            _ => Vec::from_iter(argument),
        };
        affixes.into_iter().map(|affix| Ok(require_text(&self.lower(affix)?))).collect()
    }
}

fn require_text(code: &JinjaCode) -> TokenStream {
    call_runtime!(require_text(#code))
}
