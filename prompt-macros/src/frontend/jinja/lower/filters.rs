//! Lowers the filters that take one value. `list_filters` has those that read a list's items.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::arguments::Invocation;
use super::code::{JinjaCode, LowerResult, call_runtime};
use super::operators::concatenate;
use super::scope::Lowerer;
use crate::diagnostics::Diagnostic;
use crate::frontend::jinja::syntax::{Expression, ExpressionKind, LiteralValue};

/// The largest precision of `round` and `%.2f`.
const MAX_PRECISION: usize = 100;

impl Lowerer<'_> {
    pub(super) fn lower_filter(&mut self, input: &Expression, call: Invocation<'_>) -> LowerResult {
        // A map's items are already in the order that `sort` would give.
        if let ExpressionKind::Method(_, inner) | ExpressionKind::Filter(_, inner) = &input.kind
            && inner.name.text() == "items"
            && call.name == "sort"
            && call.arguments.is_empty()
        {
            return self.lower(input);
        }
        let input = self.lower(input)?;
        self.apply_filter(&input, call)
    }

    pub(super) fn apply_filter(&mut self, input: &JinjaCode, call: Invocation<'_>) -> LowerResult {
        let mut code = match call.name {
            "default" | "d" => self.apply_default(input, call)?,
            "format" => self.apply_format(input, call)?,
            "raw" => {
                return Err(create_position_error(
                    call,
                    "an interpolation",
                    "{{ value | trim | raw }}",
                ));
            }
            "fit" => {
                return Err(create_position_error(
                    call,
                    "a loop's list",
                    "{% for item in items | fit(2000) %}",
                ));
            }
            "escape" | "e" if input.may_be_safe => {
                let message = "`escape` is not supported after `safe`, `tojson` or `escape`, whose results it skips";
                return Err(Diagnostic::new(call.location, message, "remove it"));
            }
            _ if let Some(code) = self.apply_list_filter(input, call)? => code,
            _ if let Some(tokens) = self.apply_text_function(&input.to_text(), call)? => {
                JinjaCode::new(tokens)
            }
            _ if let Some(tokens) = self.apply_value_filter(input, call)? => JinjaCode::new(tokens),
            name if let Some(intended) = find_transposed_filter(name) => {
                let message = format!("there is no filter `{name}`");
                return Err(Diagnostic::new(
                    call.location,
                    message,
                    format!("did you mean `{intended}`?"),
                ));
            }
            _ => self.call_custom_filter(input, call)?,
        };
        code.may_be_safe |=
            input.may_be_safe || ["safe", "tojson", "escape", "e"].contains(&call.name);
        if ["length", "count"].contains(&call.name) {
            code.facts_if_true = input.collect_path_facts(true);
        }
        Ok(code)
    }

    fn apply_default(&mut self, input: &JinjaCode, call: Invocation<'_>) -> LowerResult {
        let [fallback, boolean] = call.bind(["default_value", "boolean"], 0)?;
        let fallback = self.lower_or(fallback, JinjaCode::from_text(""))?;
        let mut option = call_runtime!(JinjaValue::into_defined(#input));
        if boolean.is_some() {
            let replaces_false = self.lower_flag(boolean)?;
            option = quote!(#option.filter(|__value| !#replaces_false || __prompt::jinja::JinjaValue::is_true(__value)));
        }
        Ok(JinjaCode::unwrap_or(&option, &fallback))
    }

    /// The filters that are also string methods, or that only take a string.
    pub(super) fn apply_text_function(
        &mut self,
        text: &TokenStream,
        call: Invocation<'_>,
    ) -> LowerResult<Option<TokenStream>> {
        let function = match call.name {
            "upper" => "to_uppercase",
            "lower" => "to_lowercase",
            "title" => "capitalize_words",
            "capitalize" => "capitalize_text",
            "escape" | "e" => "escape_html",
            "lines" => "split_lines",
            "trim" => return self.apply_strip(text, [true, true], call).map(Some),
            "replace" => {
                let [old, new, count] = call.bind(["old", "new", "count"], 2)?;
                let old = self.lower_or(old, JinjaCode::default())?.to_text();
                let new = self.lower_or(new, JinjaCode::default())?.to_text();
                let count = self.lower_or(count, JinjaCode::from_integer(-1))?.to_number();
                return Ok(Some(call_runtime!(replace_text(#text, #old, #new, #count))));
            }
            "split" => {
                let [separator, max_splits] = call.bind(["sep", "maxsplit"], 0)?;
                let separator = self.lower_optional(separator, JinjaCode::to_text)?;
                let max_splits =
                    self.lower_or(max_splits, JinjaCode::from_integer(-1))?.to_number();
                return Ok(Some(call_runtime!(split_text(#text, #separator, #max_splits))));
            }
            "indent" => {
                let [width, first, blank] = call.bind(["width", "first", "blank"], 0)?;
                let width = self.lower_or(width, JinjaCode::from_integer(4))?.to_number();
                let first = self.lower_flag(first)?;
                let blank = self.lower_flag(blank)?;
                return Ok(Some(call_runtime!(indent_text(#text, #width, #first, #blank))));
            }
            _ => return Ok(None),
        };
        let [] = call.bind([], 0)?;
        let function = format_ident!("{function}");
        Ok(Some(quote!(__prompt::jinja::#function(#text))))
    }

    pub(super) fn apply_strip(
        &mut self,
        text: &TokenStream,
        [strips_start, strips_end]: [bool; 2],
        call: Invocation<'_>,
    ) -> LowerResult<TokenStream> {
        let [characters] = call.bind(["chars"], 0)?;
        let characters = self.lower_optional(characters, JinjaCode::to_text)?;
        Ok(call_runtime!(strip_text(#text, #characters, [#strips_start, #strips_end])))
    }

    fn apply_value_filter(
        &mut self,
        input: &JinjaCode,
        call: Invocation<'_>,
    ) -> LowerResult<Option<TokenStream>> {
        let number = input.to_number();
        let scalar = input.to_scalar();
        let tokens = match call.name {
            "length" | "count" => call_runtime!(get_length(#input)),
            "string" | "safe" => input.to_text(),
            "bool" => input.to_condition(),
            "int" => quote!(#scalar.to_integer()),
            "float" => quote!(#scalar.to_float()),
            "abs" => quote!(#number.abs()),
            "round" => {
                let [precision] = call.bind(["precision"], 0)?;
                let precision = match self.lower_or(precision, JinjaCode::from_integer(0))?.literal
                {
                    Some(LiteralValue::Integer(precision)) => usize::try_from(precision).ok(),
                    _ => None,
                };
                let Some(precision @ ..=MAX_PRECISION) = precision else {
                    let message = format!(
                        "the precision of `round` must be an integer literal from 0 to {MAX_PRECISION}"
                    );
                    return Err(Diagnostic::new(
                        call.location,
                        message,
                        "write, for example, `round(2)`",
                    ));
                };
                return Ok(Some(quote!(#number.round(#precision))));
            }
            "tojson" => {
                let [indent] = call.bind(["indent"], 0)?;
                let indent = match indent.map(|indent| &indent.kind) {
                    Some(ExpressionKind::Literal(LiteralValue::Bool(is_indented))) => {
                        let width = JinjaCode::from_integer(2);
                        quote!(#is_indented.then_some(#width))
                    }
                    _ => self.lower_optional(indent, JinjaCode::to_number)?,
                };
                return Ok(Some(call_runtime!(to_json(#input, #indent))));
            }
            _ => return Ok(None),
        };
        let [] = call.bind([], 0)?;
        Ok(Some(tokens))
    }

    /// `"%s: %.2f" | format(name, price)`.
    fn apply_format(&mut self, input: &JinjaCode, call: Invocation<'_>) -> LowerResult {
        let create_error = || {
            let message = "`format` supports only a string literal with `%s`, `%d`, `%.2f` and `%%`, and one argument for each value";
            Diagnostic::new(
                call.location,
                message,
                r#"write, for example, `"%.2f" | format(price)`, or join values with `~`"#,
            )
        };
        let Some(LiteralValue::Text(pattern)) = &input.literal else { return Err(create_error()) };
        let mut arguments = call.arguments.iter();
        let mut parts = Vec::new();
        let mut rest = pattern.as_str();
        while let Some((text, after)) = rest.split_once('%') {
            parts.push(JinjaCode::from_text(text));
            let end = after.find(['%', 's', 'd', 'f']).ok_or_else(create_error)?;
            let (specification, after) = after.split_at(end + 1);
            rest = after;
            if specification == "%" {
                parts.push(JinjaCode::from_text("%"));
                continue;
            }
            let argument = arguments.next().filter(|argument| argument.keyword.is_none());
            let value = self.lower(&argument.ok_or_else(create_error)?.value)?;
            let number = JinjaCode::new(value.to_number());
            let precision =
                specification.strip_circumfix('.', 'f').and_then(|digits| digits.parse().ok());
            parts.push(match (specification, precision) {
                ("s", _) => value,
                ("d", _) => {
                    JinjaCode::new(quote!(__prompt::jinja::to_scalar(#number).to_integer()))
                }
                ("f", _) => JinjaCode::new(quote!(#number.format_fixed(6))),
                (_, Some(precision @ ..=MAX_PRECISION)) => {
                    JinjaCode::new(quote!(#number.format_fixed(#precision)))
                }
                _ => return Err(create_error()),
            });
        }
        if arguments.next().is_some() {
            return Err(create_error());
        }
        parts.push(JinjaCode::from_text(rest));
        Ok(concatenate(&parts))
    }
}

fn create_position_error(call: Invocation<'_>, site: &str, example: &str) -> Diagnostic {
    let message = format!("`{}` must be the last filter of {site}", call.name);
    Diagnostic::new(call.location, message, format!("write, for example, `{example}`"))
}

/// The common filter that `name` is with two adjacent letters swapped. Any other similar name,
/// such as `to_json`, may well be a custom filter.
fn find_transposed_filter(name: &str) -> Option<&'static str> {
    const COMMON_FILTERS: [&str; 12] = [
        "default", "first", "indent", "join", "last", "length", "lower", "replace", "sort",
        "tojson", "trim", "upper",
    ];
    (1..name.len()).find_map(|index| {
        let mut swapped = name.as_bytes().to_vec();
        swapped.swap(index - 1, index);
        COMMON_FILTERS.into_iter().find(|filter| filter.as_bytes() == swapped)
    })
}
