//! Matches a call's arguments to its parameters, and calls the user's filters and methods.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::code::{JinjaCode, LowerResult, call_runtime, create_item_closure, to_ident};
use super::scope::Lowerer;
use crate::diagnostics::Diagnostic;
use crate::frontend::jinja::syntax::{Call, CallArgument, Expression, LiteralValue};
use crate::source::SourceSpan;

/// The name and the arguments of a filter, a test or a method. In `map("upper")`, the name is a
/// string, so it is not the text of `location`.
#[derive(Clone, Copy)]
pub(super) struct Invocation<'a> {
    pub(super) name: &'a str,
    pub(super) location: &'a SourceSpan,
    pub(super) arguments: &'a [CallArgument],
}

impl<'a> From<&'a Call> for Invocation<'a> {
    fn from(Call { name, arguments }: &'a Call) -> Self {
        Self { name: name.text(), location: name, arguments }
    }
}

impl<'a> Invocation<'a> {
    /// The argument for each of `parameters`, of which the first `required_count` must have one.
    pub(super) fn bind<const N: usize>(
        self,
        parameters: [&str; N],
        required_count: usize,
    ) -> LowerResult<[Option<&'a Expression>; N]> {
        let name = self.name;
        let help = match N {
            0 => "remove the arguments".into(),
            _ => format!("the supported arguments are `{name}({})`", parameters.join(", ")),
        };
        let mut bound = [None; N];
        for (position, CallArgument { keyword, value }) in self.arguments.iter().enumerate() {
            let index = match keyword {
                Some(keyword) => parameters.iter().position(|name| *name == keyword.text()),
                None => Some(position),
            };
            let Some(slot @ None) = index.and_then(|index| bound.get_mut(index)) else {
                let location = keyword.as_ref().unwrap_or(&value.source);
                return Err(Diagnostic::new(
                    location,
                    format!("`{name}` does not support this argument"),
                    help,
                ));
            };
            *slot = Some(value);
        }
        match bound[..required_count].iter().position(Option::is_none) {
            Some(index) => {
                let message = format!("`{name}` needs the argument `{}`", parameters[index]);
                Err(Diagnostic::new(self.location, message, help))
            }
            None => Ok(bound),
        }
    }

    /// The error for a construct that cannot give minijinja's text.
    pub(super) fn create_unsupported_error(
        self,
        kind: &str,
        help: impl std::fmt::Display,
    ) -> Diagnostic {
        Diagnostic::new(self.location, format!("the {kind} `{}` is not supported", self.name), help)
    }
}

impl Lowerer<'_> {
    /// Lowers an optional argument.
    pub(super) fn lower_or(
        &mut self,
        argument: Option<&Expression>,
        default: JinjaCode,
    ) -> LowerResult {
        argument.map_or(Ok(default), |argument| self.lower(argument))
    }

    /// The truthiness of an optional argument, whose default is false.
    pub(super) fn lower_flag(&mut self, argument: Option<&Expression>) -> LowerResult<TokenStream> {
        Ok(self
            .lower_or(argument, JinjaCode::from_literal(LiteralValue::Bool(false)))?
            .to_condition())
    }

    /// A Rust `Option` of the converted argument. The literal `none` counts as no argument.
    pub(super) fn lower_optional(
        &mut self,
        argument: Option<&Expression>,
        convert: fn(&JinjaCode) -> TokenStream,
    ) -> LowerResult<TokenStream> {
        let code = self.lower_or(argument, JinjaCode::from_literal(LiteralValue::None))?;
        if let Some(LiteralValue::None) = code.literal {
            return Ok(quote!(::core::option::Option::None));
        }
        let value = convert(&code);
        Ok(quote!(::core::option::Option::Some(#value)))
    }

    /// The value of an argument that selects the generated code.
    pub(super) fn lower_string_literal(&mut self, argument: &Expression) -> LowerResult<String> {
        let Some(LiteralValue::Text(text)) = self.lower(argument)?.literal else {
            let message = "this must be a string literal, because it is read while compiling";
            return Err(Diagnostic::new(&argument.source, message, "write the text in quotes"));
        };
        Ok(text)
    }

    /// Calls `filters::name(&input, arguments..)`.
    pub(super) fn call_custom_filter(
        &mut self,
        input: &JinjaCode,
        call: Invocation<'_>,
    ) -> LowerResult {
        let name = to_ident(call.name, call.location)?;
        let input = input.reference.clone().unwrap_or_else(|| {
            let value = to_argument(input);
            quote!(&#value)
        });
        let arguments = self.lower_rust_arguments(call)?;
        Ok(convert_result(&quote!(filters::#name(#input #(, #arguments)*))))
    }

    /// Calls a method of a user's type.
    pub(super) fn call_rust_method(
        &mut self,
        receiver: &JinjaCode,
        call: Invocation<'_>,
    ) -> LowerResult {
        let name = to_ident(call.name, call.location)?;
        let arguments = self.lower_rust_arguments(call)?;
        let method = create_item_closure(convert_result(&quote!(__item.#name(#(#arguments),*))));
        Ok(JinjaCode::new(call_runtime!(MethodReceiver::call(#receiver, #method))))
    }

    fn lower_rust_arguments(&mut self, call: Invocation<'_>) -> LowerResult<Vec<TokenStream>> {
        let mut arguments = Vec::new();
        for CallArgument { keyword, value } in call.arguments {
            if let Some(keyword) = keyword {
                let message =
                    format!("`{}` is a Rust function, which takes no keyword arguments", call.name);
                return Err(Diagnostic::new(
                    keyword,
                    message,
                    "pass the arguments in order, without names",
                ));
            }
            arguments.push(to_argument(&self.lower(value)?));
        }
        Ok(arguments)
    }
}

fn convert_result(call: &TokenStream) -> JinjaCode {
    let result = JinjaCode::from_rust(call);
    let operand = call_runtime!(Operand(#result));
    JinjaCode::new(quote!(#operand.detach()))
}

fn to_argument(code: &JinjaCode) -> TokenStream {
    match &code.literal {
        Some(LiteralValue::None) => quote!(::core::option::Option::None),
        Some(LiteralValue::Integer(number)) => {
            Literal::i128_unsuffixed(*number).into_token_stream()
        }
        Some(LiteralValue::Text(text)) => text.into_token_stream(),
        _ => call_runtime!(Argument::to_argument(&#code)),
    }
}
