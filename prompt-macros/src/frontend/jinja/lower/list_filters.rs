//! Lowers the filters that read the items of a list or a map.

use proc_macro2::TokenStream;
use quote::quote;

use super::arguments::Invocation;
use super::code::{JinjaCode, LowerResult, call_runtime, create_item_closure};
use super::scope::Lowerer;
use crate::diagnostics::Diagnostic;
use crate::frontend::jinja::syntax::{CallArgument, Expression};

impl Lowerer<'_> {
    /// Returns `None` if `call` is not such a filter.
    pub(super) fn apply_list_filter(
        &mut self,
        input: &JinjaCode,
        call: Invocation<'_>,
    ) -> LowerResult<Option<JinjaCode>> {
        let list = input.to_list();
        let tokens = match call.name {
            "first" | "last" => {
                let [] = call.bind([], 0)?;
                let index = if call.name == "first" { 0 } else { -1 };
                let code = get_end_item(&input.tokens, index);
                return Ok(Some(self.narrow(code.with_path(input, Some(format!("#{index}"))))));
            }
            "list" => call.bind([], 0).map(|[]| list)?,
            "items" => call.bind([], 0).map(|[]| call_runtime!(to_pairs(#input)))?,
            "sorted" => {
                call.bind([], 0).map(|[]| call_runtime!(SortableValue::into_sorted(#input)))?
            }
            "reverse" => {
                let [] = call.bind([], 0)?;
                call_runtime!(Steppable::slice_by_step(#input, [::core::option::Option::None; 2], -1))
            }
            "join" => {
                let [separator, attribute] = call.bind(["d", "attribute"], 0)?;
                let separator = self.lower_or(separator, JinjaCode::from_text(""))?;
                let item = self.lower_item(attribute)?;
                return Ok(Some(join_items(input, &separator.to_text(), &item)));
            }
            "sum" => {
                let [attribute] = call.bind(["attribute"], 0)?;
                let to_number = create_item_closure(self.lower_item(attribute)?.to_number());
                quote!(#list.sum_items(#to_number))
            }
            "sort" => {
                let [reverse, case_sensitive, attribute] =
                    call.bind(["reverse", "case_sensitive", "attribute"], 0)?;
                let key = self.lower_item(attribute)?;
                self.sort_items(&list, reverse, case_sensitive, &key)?
            }
            "dictsort" => {
                let [case_sensitive, by, reverse] =
                    call.bind(["case_sensitive", "by", "reverse"], 0)?;
                let by = by.map(|by| self.lower_string_literal(by)).transpose()?;
                let key = if by.as_deref() == Some("value") {
                    quote!(__item.1)
                } else {
                    quote!(__item.0)
                };
                self.sort_items(
                    &call_runtime!(to_pairs(#input)),
                    reverse,
                    case_sensitive,
                    &JinjaCode::from_rust(&key),
                )?
            }
            "min" | "max" | "unique" => {
                let [case_sensitive, attribute] = call.bind(["case_sensitive", "attribute"], 0)?;
                let is_case_sensitive = self.lower_flag(case_sensitive)?;
                let get_key = create_item_closure(self.lower_item(attribute)?.to_scalar());
                let is_maximum = call.name == "max";
                match call.name {
                    "unique" => quote!(#list.remove_duplicates(#is_case_sensitive, #get_key)),
                    _ => {
                        get_end_item(
                            &quote!(#list.find_extreme(#is_maximum, #is_case_sensitive, #get_key)),
                            0,
                        )
                        .tokens
                    }
                }
            }
            "map" => {
                let item = self.lower_mapped_item(call)?;
                let may_be_safe = item.may_be_safe;
                let convert = create_item_closure(item);
                return Ok(Some(JinjaCode {
                    may_be_safe,
                    ..JinjaCode::new(quote!(#list.map_items(#convert)))
                }));
            }
            "select" | "reject" | "selectattr" | "rejectattr" => {
                let predicate = create_item_closure(self.lower_selection(call)?.to_condition());
                quote!(#list.select_items(#predicate))
            }
            _ => return Ok(None),
        };
        Ok(Some(JinjaCode::new(tokens)))
    }

    /// The current item, or its `attribute`, which may be a dotted path.
    fn lower_item(&mut self, attribute: Option<&Expression>) -> LowerResult {
        let mut code = JinjaCode::from_item();
        if let Some(attribute) = attribute {
            for name in self.lower_string_literal(attribute)?.split('.') {
                code = self.get_attribute(&code, name, &attribute.source)?;
            }
        }
        Ok(code)
    }

    fn sort_items(
        &mut self,
        list: &TokenStream,
        reverse: Option<&Expression>,
        case_sensitive: Option<&Expression>,
        key: &JinjaCode,
    ) -> LowerResult<TokenStream> {
        let is_reversed = self.lower_flag(reverse)?;
        let is_case_sensitive = self.lower_flag(case_sensitive)?;
        let get_key = create_item_closure(key.to_scalar());
        Ok(quote!(#list.sort_items(#is_reversed, #is_case_sensitive, #get_key)))
    }

    /// The item of `map(attribute="name")` or `map("upper")`.
    fn lower_mapped_item(&mut self, call: Invocation<'_>) -> LowerResult {
        if let [CallArgument { keyword: None, value }, arguments @ ..] = call.arguments {
            let name = &self.lower_string_literal(value)?;
            let item = JinjaCode::from_item();
            return self
                .apply_filter(&item, Invocation { name, location: &value.source, arguments });
        }
        let [attribute, default] = call.bind(["attribute", "default"], 1)?;
        let item = self.lower_item(attribute)?;
        let Some(default) = default else { return Ok(item) };
        Ok(JinjaCode::unwrap_or(
            &call_runtime!(JinjaValue::into_defined(#item)),
            &self.lower(default)?,
        ))
    }

    /// The condition on which `select`, `reject`, `selectattr` or `rejectattr` keeps an item.
    fn lower_selection(&mut self, call: Invocation<'_>) -> LowerResult {
        let attribute_count = usize::from(call.name.ends_with("attr"));
        let Some((attribute, test)) = call.arguments.split_at_checked(attribute_count) else {
            let message = format!("`{}` needs the name of an attribute", call.name);
            let help = format!(r#"write, for example, `{}("is_open")`"#, call.name);
            return Err(Diagnostic::new(call.location, message, help));
        };
        let mut condition = self.lower_item(attribute.first().map(|argument| &argument.value))?;
        if let [CallArgument { value, .. }, arguments @ ..] = test {
            let name = &self.lower_string_literal(value)?;
            condition = self
                .apply_test(&condition, Invocation { name, location: &value.source, arguments })?;
        }
        Ok(if call.name.starts_with("reject") { condition.negate() } else { condition })
    }
}

fn get_end_item(container: &TokenStream, index: i8) -> JinjaCode {
    let convert = create_item_closure(JinjaCode::from_item());
    JinjaCode::new(call_runtime!(get_end_item(#container, #index, #convert)))
}

pub(super) fn join_items(
    input: &JinjaCode,
    separator: &TokenStream,
    item: &JinjaCode,
) -> JinjaCode {
    let list = input.to_list();
    let print = create_item_closure(item.to_output());
    JinjaCode::from_output(quote!(#list.join_items(#separator, #print)))
}
