//! The fields of a session or context, with their lifetimes named.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Lifetime, Type};

use super::attributes::{AttributeTarget, parse_attributes, take_attributes};
use super::recovery::ErrorRecovery;
use super::tokens::{
    as_group, find_size_error, flatten_groups, is_keyword, is_punct, is_word, split_commas,
    starts_with_colon, starts_with_pair, to_stream,
};
use super::{Field, FieldsDeclaration, TextSource, value};
use crate::diagnostics::{Diagnostic, DiagnosticSpan};
use crate::limits;

pub(super) fn parse_fields(
    name: &str,
    span: Span,
    attributes: &[TokenTree],
    tokens: &[TokenTree],
    errors: &mut ErrorRecovery<'_>,
) -> FieldsDeclaration {
    let attributes = parse_attributes(attributes, AttributeTarget::Fields, errors);
    let levels = attributes.options.levels;
    let attributes = attributes.forwarded;
    let mut declaration = FieldsDeclaration {
        span,
        attributes,
        levels,
        fields: Vec::new(),
        borrows: false,
        template: None,
        document_span: None,
    };
    let help = format!("write `{name}: {{ today: &str, waiting: u32 }}`");
    let Some(braces) = tokens.first().and_then(|token| as_group(token, Delimiter::Brace)) else {
        if !tokens.is_empty() {
            let help = match tokens {
                [TokenTree::Ident(ty)] => {
                    format!("to pass a struct of your own, write `{name}: {{ value: &{ty} }}`")
                }
                _ => help,
            };
            errors.skip_text(tokens, format!("`{name}` declares its fields in braces"), help);
        }
        errors.omissions.fields = true;
        return declaration;
    };

    let content = flatten_groups(braces.stream());
    let fields = split_fields(&content, errors);
    if fields.is_empty() {
        errors.skip_fields(
            braces.span(),
            format!("`{name}` has no fields"),
            format!("{help}, or remove it"),
        );
    } else if fields.len() > limits::MAX_FIELDS {
        let message = format!("`{name}` exceeds the limit of {} fields", limits::MAX_FIELDS);
        errors.skip_text(span, message, "group some of them in a struct");
    }
    let is_session = name == "session";
    let target = if is_session { AttributeTarget::SessionField } else { AttributeTarget::Fields };
    for tokens in fields.into_iter().take(2 * limits::MAX_FIELDS) {
        add_field(&mut declaration, tokens, target, errors);
    }

    declaration.template = match &tokens[1..] {
        [] => None,
        rest @ [_, _, word] if starts_with_pair(rest, '=', '>') && is_word(word, "document") => {
            if is_session {
                errors.report(
                    rest,
                    "a document can always use session fields",
                    "remove `=> document`",
                );
            } else {
                declaration.document_span = Some(word.span());
            }
            None
        }
        rest @ [_, _, text @ ..] if starts_with_pair(rest, '=', '>') && !text.is_empty() => {
            Some(value::parse_main_text(text, errors))
        }
        rest => {
            let message = if starts_with_pair(rest, '=', '>') {
                "no template follows this `=>`"
            } else {
                "only `=>` and a template may follow the fields"
            };
            errors.skip_text(rest, message, format!(r#"write `{name}: {{ .. }} => ".."`"#));
            Some(TextSource::Broken(span))
        }
    };
    declaration
}

/// Splits at commas, and also where one is missing.
fn split_fields<'a>(
    tokens: &'a [TokenTree],
    errors: &mut ErrorRecovery<'_>,
) -> Vec<&'a [TokenTree]> {
    let mut fields = Vec::new();
    for mut part in split_commas(tokens) {
        loop {
            let is_colon = |index: &usize| {
                starts_with_colon(&part[*index..]) && !is_punct(&part[index - 1], ':')
            };
            let Some(second_colon) = (1..part.len()).filter(is_colon).nth(1) else { break };
            let (field, rest) = part.split_at(second_colon - 1);
            errors.report(
                &field[field.len() - 1..],
                "a comma is missing after this field",
                "write `,` after each field",
            );
            fields.push(
                field
                    .split_last()
                    .filter(|(last, _)| is_punct(last, ';'))
                    .map_or(field, |(_, before)| before),
            );
            part = rest;
        }
        fields.push(part);
    }
    fields
}

fn add_field(
    declaration: &mut FieldsDeclaration,
    all_tokens: &[TokenTree],
    target: AttributeTarget,
    errors: &mut ErrorRecovery<'_>,
) {
    let mut tokens = all_tokens;
    let attributes = parse_attributes(take_attributes(&mut tokens), target, errors);
    // The fields are public either way.
    let tokens = tokens
        .split_first()
        .filter(|(word, _)| is_word(word, "pub"))
        .map_or(tokens, |(_, rest)| rest);
    let [TokenTree::Ident(name), rest @ ..] = tokens else {
        return errors.skip_fields(
            all_tokens,
            "expected a field",
            "write a name and a type, such as `today: &str`",
        );
    };
    let mut name = name.clone();
    if is_keyword(&name) {
        let message = format!("`{name}` is a Rust keyword");
        let word = name.to_string();
        if ["_", "self", "Self", "super", "crate", "$crate"].contains(&word.as_str()) {
            return errors.skip_fields(name.span(), message, "choose another name");
        }
        errors.report(name.span(), message, format!("write `r#{name}`, or choose another name"));
        name = Ident::new_raw(&word, name.span());
    }
    if declaration.fields.iter().any(|field| field.name.unraw() == name.unraw()) {
        return errors.report(
            name.span(),
            format!("the field `{name}` is declared twice"),
            "remove or rename one",
        );
    }
    let ty = parse_field_type(&tokens[0], rest, &mut declaration.borrows);
    declaration.fields.push(Field {
        attributes: attributes.forwarded,
        levels: attributes.options.levels,
        name,
        is_shared: attributes.is_shared,
        ty,
    });
}

/// Parses `: Type` after the field's `name`. Sets `borrows` if the type has a lifetime.
fn parse_field_type(
    name: &TokenTree,
    tokens: &[TokenTree],
    borrows: &mut bool,
) -> Result<TokenStream, Diagnostic> {
    let example = format!("write, for example, `{name}: &str`");
    let tokens = if starts_with_colon(tokens) { &tokens[1..] } else { &[] };
    if tokens.is_empty() {
        return Err(Diagnostic::new(
            name.span(),
            format!("the field `{name}` has no type"),
            example,
        ));
    }
    let contains = |c| tokens.iter().any(|token| is_punct(token, c));
    if contains('=') && !contains('<') {
        let help = "make it an `Option`, or put `#[derive(Default)]` before the block";
        return Err(Diagnostic::new(tokens, "a field has no default value", help));
    }
    if let Some(error) = find_size_error(tokens) {
        return Err(error);
    }
    let Ok(mut ty) = syn::parse2::<Type>(to_stream(tokens)) else {
        let message = "a field is declared with a type, and this is not one";
        return Err(Diagnostic::new(
            tokens,
            message,
            format!("{example}; values are given when you render"),
        ));
    };
    let mut lifetimes = LifetimeRewriter { borrows: false, error: None };
    lifetimes.visit_type_mut(&mut ty);
    if let Some(error) = lifetimes.error {
        return Err(error);
    }
    if is_unsized(&ty) {
        let message = "this type has no size, so a field can only borrow it";
        return Err(Diagnostic::new(DiagnosticSpan::of(&ty), message, "put `&` before it"));
    }
    *borrows |= lifetimes.borrows;
    Ok(ty.into_token_stream())
}

fn is_unsized(ty: &Type) -> bool {
    match ty {
        Type::Path(path) => path.path.is_ident("str"),
        Type::Slice(_) | Type::TraitObject(_) => true,
        _ => false,
    }
}

/// Names every elided lifetime `'a`.
struct LifetimeRewriter {
    borrows: bool,
    error: Option<Diagnostic>,
}

impl VisitMut for LifetimeRewriter {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        match ty {
            Type::Reference(reference) if reference.lifetime.is_none() => {
                reference.lifetime = Some(Lifetime::new("'a", reference.and_token.span()));
            }
            Type::ImplTrait(_) | Type::Infer(_) => {
                let help = "name the type, or borrow a trait object such as `&dyn Display`";
                self.error = Some(Diagnostic::new(
                    DiagnosticSpan::of(ty),
                    "a field needs a concrete type",
                    help,
                ));
            }
            // The elided lifetimes of a function signature belong to the function.
            Type::FnPtr(_) => return,
            _ => {}
        }
        visit_mut::visit_type_mut(self, ty);
    }

    /// Function signatures accept `Cow<str>` without a lifetime, so users write it here too.
    fn visit_path_segment_mut(&mut self, segment: &mut syn::PathSegment) {
        if let syn::PathArguments::AngleBracketed(list) = &mut segment.arguments
            && segment.ident == "Cow"
            && list.args.len() == 1
            && matches!(list.args[0], syn::GenericArgument::Type(_))
        {
            let lifetime = Lifetime::new("'_", segment.ident.span());
            list.args.insert(0, syn::GenericArgument::Lifetime(lifetime));
        }
        visit_mut::visit_path_segment_mut(self, segment);
    }

    fn visit_parenthesized_generic_arguments_mut(
        &mut self,
        _: &mut syn::ParenthesizedGenericArguments,
    ) {
    }

    fn visit_bound_lifetimes_mut(&mut self, _: &mut syn::BoundLifetimes) {}

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident == "_" || lifetime.ident == "a" {
            *lifetime = Lifetime::new("'a", lifetime.span());
            self.borrows = true;
        } else if lifetime.ident != "static" {
            let message = "fields share one lifetime, which needs no name";
            self.error =
                Some(Diagnostic::new(DiagnosticSpan::of(lifetime), message, "write `&T` or `'_`"));
        }
    }
}
