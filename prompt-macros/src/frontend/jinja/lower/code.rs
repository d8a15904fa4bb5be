//! A lowered expression, and what the macro knows about its value.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::diagnostics::Diagnostic;
use crate::frontend::generated::create_ident;
use crate::frontend::jinja::syntax::LiteralValue;
use crate::source::SourceSpan;

pub(super) type LowerResult<T = JinjaCode> = Result<T, Diagnostic>;

#[derive(Clone, Default)]
pub(in crate::frontend::jinja) struct JinjaCode {
    /// An expression whose type is one of the runtime's value types.
    pub(super) tokens: TokenStream,
    /// The code of its truthiness, if that is simpler than a call on `tokens`.
    pub(super) condition: Option<TokenStream>,
    /// The code that writes its text, if that avoids the allocation in `tokens`.
    pub(super) output: Option<TokenStream>,
    pub(super) literal: Option<LiteralValue>,
    /// A reference to the Rust value, if this is a name or a field of one.
    pub(super) reference: Option<TokenStream>,
    /// If this is an access path such as `a.b[0]`, a key for each prefix of it, ending with itself.
    pub(super) path_keys: Vec<String>,
    pub(super) facts_if_true: Vec<Fact>,
    pub(super) facts_if_false: Vec<Fact>,
    /// Whether minijinja may have marked it as safe, so that `escape` would not change it.
    pub(super) may_be_safe: bool,
}

/// What a condition has established about an access path.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fact {
    pub(super) path_key: String,
    /// If false, the value is only known not to be `None`.
    pub(super) is_defined: bool,
}

/// Calls the runtime's function `$name`.
macro_rules! call_runtime {
    ($($name:ident)::+($($arguments:tt)*)) => {
        quote::quote!(__prompt::jinja::$($name)::+($($arguments)*))
    };
}
pub(super) use call_runtime;

impl quote::ToTokens for JinjaCode {
    fn to_tokens(&self, output: &mut TokenStream) {
        self.tokens.to_tokens(output);
    }
}

impl JinjaCode {
    pub(super) fn new(tokens: TokenStream) -> Self {
        Self { tokens, ..Self::default() }
    }

    pub(super) fn from_bool(tokens: TokenStream) -> Self {
        Self { condition: Some(tokens.clone()), ..Self::new(tokens) }
    }

    /// A string that `output` writes.
    pub(super) fn from_output(output: TokenStream) -> Self {
        let code = Self::new(call_runtime!(collect_text(#output)));
        Self { output: Some(output), ..code }
    }

    /// Converts a Rust value.
    pub(super) fn from_rust(value: &TokenStream) -> Self {
        let operand = call_runtime!(Operand(#value));
        Self::new(quote!(#operand.convert()))
    }

    /// The parameter of a closure that [`create_item_closure`] creates.
    pub(super) fn from_item() -> Self {
        Self::from_rust(&quote!(__item))
    }

    pub(super) fn from_literal(literal: LiteralValue) -> Self {
        let code = match &literal {
            LiteralValue::None => Self::new(call_runtime!(create_none())),
            LiteralValue::Bool(flag) => Self::from_bool(quote!(#flag)),
            LiteralValue::Integer(number) => {
                let number = Literal::i128_unsuffixed(*number);
                Self::new(call_runtime!(NumberValue::Integer(#number)))
            }
            LiteralValue::Float(number) => Self::new(call_runtime!(NumberValue::Float(#number))),
            LiteralValue::Text(text) => Self::new(call_runtime!(create_text(#text))),
        };
        Self { literal: Some(literal), ..code }
    }

    pub(super) fn from_integer(number: i128) -> Self {
        Self::from_literal(LiteralValue::Integer(number))
    }

    pub(super) fn from_text(text: &str) -> Self {
        Self::from_literal(LiteralValue::Text(text.to_owned()))
    }

    /// The text of a literal, unless it is a float or `none`.
    pub(super) fn get_literal_text(&self) -> Option<String> {
        match self.literal.as_ref()? {
            LiteralValue::Text(text) => Some(text.clone()),
            LiteralValue::Integer(number) => Some(number.to_string()),
            LiteralValue::Bool(flag) => Some(if *flag { "True" } else { "False" }.into()),
            LiteralValue::None | LiteralValue::Float(_) => None,
        }
    }

    pub(super) fn to_condition(&self) -> TokenStream {
        self.condition.clone().unwrap_or_else(|| call_runtime!(JinjaValue::is_true(&#self)))
    }

    pub(super) fn to_output(&self) -> TokenStream {
        self.output.clone().unwrap_or_else(|| call_runtime!(print(#self)))
    }

    pub(super) fn to_text(&self) -> TokenStream {
        call_runtime!(to_text(#self))
    }

    pub(super) fn to_number(&self) -> TokenStream {
        call_runtime!(to_number(#self))
    }

    pub(super) fn to_scalar(&self) -> TokenStream {
        call_runtime!(to_scalar(#self))
    }

    pub(super) fn to_list(&self) -> TokenStream {
        call_runtime!(to_list(#self))
    }

    /// The facts that hold if this value is defined, or only not `None`.
    pub(super) fn collect_path_facts(&self, is_defined: bool) -> Vec<Fact> {
        self.path_keys.iter().map(|key| Fact { path_key: key.clone(), is_defined }).collect()
    }

    pub(super) fn collect_facts_if_true(&self) -> Vec<Fact> {
        [self.collect_path_facts(true), self.facts_if_true.clone()].concat()
    }

    pub(in crate::frontend::jinja) fn negate(&self) -> Self {
        let condition = self.to_condition();
        Self {
            facts_if_true: self.facts_if_false.clone(),
            facts_if_false: self.collect_facts_if_true(),
            ..Self::from_bool(quote!((!#condition)))
        }
    }

    /// Makes this the access path that `step` leads to from `base`, if that is one.
    pub(super) fn with_path(mut self, base: &Self, step: Option<String>) -> Self {
        if let (Some(base_key), Some(step)) = (base.path_keys.last(), step) {
            self.path_keys = [&base.path_keys[..], &[format!("{base_key}[{step}]")]].concat();
        }
        self
    }

    /// `left` if `condition` is true, and otherwise `right`, or undefined.
    pub(super) fn select(condition: &Self, left: &Self, right: Option<&Self>) -> Self {
        let condition = condition.to_condition();
        let may_be_safe = left.may_be_safe || right.is_some_and(|right| right.may_be_safe);
        let code = match right {
            Some(right) => Self::merge(quote! {
                if #condition { __prompt::jinja::Either::Left(#left) } else { __prompt::jinja::Either::Right(#right) }
            }),
            None => Self::new(call_runtime!(Undefinable(bool::then(#condition, || #left)))),
        };
        Self { may_be_safe, ..code }
    }

    /// The content of `option`, or else `fallback`.
    pub(super) fn unwrap_or(option: &TokenStream, fallback: &Self) -> Self {
        let code = Self::merge(quote! {
            match #option {
                ::core::option::Option::Some(__value) => __prompt::jinja::Either::Left(__value),
                _ => __prompt::jinja::Either::Right(#fallback),
            }
        });
        Self { may_be_safe: fallback.may_be_safe, ..code }
    }

    /// Simplifies the type of an `Either`.
    pub(super) fn merge(either: TokenStream) -> Self {
        let operand = call_runtime!(Operand(#either));
        Self::new(quote!(#operand.merge()))
    }
}

/// A closure whose parameter is the one that [`JinjaCode::from_item`] reads.
pub(super) fn create_item_closure(body: impl quote::ToTokens) -> TokenStream {
    quote!(|__item| #body)
}

/// The identifier of a field or a function.
pub(super) fn to_ident(name: &str, location: &SourceSpan) -> LowerResult<proc_macro2::Ident> {
    create_ident(name).ok_or_else(|| {
        let message = format!("`{name}` cannot be the name of a Rust field or function");
        Diagnostic::new(location, message, "rename it")
    })
}
