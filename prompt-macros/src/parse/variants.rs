//! The variants of an `enum` prompt.

use proc_macro2::{Delimiter, Ident, TokenTree};
use prompt_layout::normalize_name;

use super::attributes::{AttributeTarget, parse_attributes, skip_attributes, take_attributes};
use super::recovery::ErrorRecovery;
use super::tokens::{as_group, flatten_groups, is_keyword, split_commas};
use super::{Variant, entries};
use crate::limits;

/// Returns at least one variant, of which exactly one is the default.
pub(super) fn parse_variants(
    name: &Ident,
    tokens: &[TokenTree],
    is_reported: bool,
    errors: &mut ErrorRecovery<'_>,
) -> Vec<Variant> {
    let mut variants: Vec<Variant> = Vec::new();
    let mut pending = split_commas(tokens);
    for count in 0.. {
        if pending.is_empty() {
            break;
        }
        let tokens = pending.remove(0);
        if count == limits::MAX_VARIANTS {
            let message =
                format!("`{name}` exceeds the limit of {} variants", limits::MAX_VARIANTS);
            errors.skip_text(name.span(), message, "split it into several enums with one parent");
            break;
        }
        let Some((mut variant, next_tokens)) = parse_variant(tokens, errors) else { continue };
        if !next_tokens.is_empty() {
            pending.insert(0, next_tokens);
        }
        let key = |variant: &Variant| normalize_name(&variant.name.to_string()).collect::<String>();
        if let Some(duplicate) = variants.iter().find(|other| key(other) == key(&variant)) {
            let message = format!(
                "`{}` and `{}` would parse from the same name, since case and `_` are ignored",
                duplicate.name, variant.name
            );
            errors.skip_text(variant.name.span(), message, "rename one");
            continue;
        }
        if variant.is_default && variants.iter().any(|other| other.is_default) {
            errors.report(
                variant.name.span(),
                "two variants are marked `#[default]`",
                "keep it on one variant",
            );
            variant.is_default = false;
        }
        variants.push(variant);
    }
    if variants.is_empty() {
        if tokens.is_empty() && !is_reported {
            errors.report(
                name.span(),
                format!("`{name}` has no variants"),
                format!("write `enum {name} {{ General, Plan {{ .. }} }}`"),
            );
        }
        variants.extend(
            parse_variant(&[Ident::new("General", name.span()).into()], errors)
                .map(|(placeholder, _)| placeholder),
        );
    }
    if !variants.iter().any(|variant| variant.is_default) {
        variants[0].is_default = true;
    }
    variants
}

/// A variant, and the tokens of the next one if no comma separates them.
fn parse_variant<'a>(
    mut tokens: &'a [TokenTree],
    errors: &mut ErrorRecovery<'_>,
) -> Option<(Variant, &'a [TokenTree])> {
    const HELP: &str = r#"write `Plan`, or `Plan { instructions += [".."] }`"#;
    let all_tokens = tokens;
    let attributes =
        parse_attributes(take_attributes(&mut tokens), AttributeTarget::Variant, errors);
    let [TokenTree::Ident(name), rest @ ..] = tokens else {
        errors.skip_text(all_tokens, "expected a variant's name", HELP);
        return None;
    };
    if is_keyword(name) {
        errors.skip_text(
            name.span(),
            format!("`{name}` is a Rust keyword, so it cannot name a variant"),
            HELP,
        );
        return None;
    }
    if entries::is_entry_start(tokens, 0) && entries::is_key(name) {
        let help =
            "move it after the enum's closing brace to share it, or into one variant's braces";
        errors.skip_fields(name.span(), format!("`{name}` is a section, not a variant"), help);
        return None;
    }
    let braces = rest.first().and_then(|token| as_group(token, Delimiter::Brace));
    let mut rest = &rest[usize::from(braces.is_some())..];
    if matches!(skip_attributes(rest), [TokenTree::Ident(_), ..]) {
        errors.report(
            name.span(),
            format!("a comma is missing after the variant `{name}`"),
            "add `,`",
        );
    } else if !rest.is_empty() {
        errors.skip_text(rest, "a variant contains sections, in braces, and nothing else", HELP);
        rest = &[];
    }
    let body = entries::parse_body(
        &braces.map(|braces| flatten_groups(braces.stream())).unwrap_or_default(),
        errors,
    );
    for fields in body.session.iter().chain(&body.context) {
        errors.skip_fields(
            fields.span,
            "all variants share one session and one context",
            "move this after the enum's closing brace",
        );
    }
    if let Some(returns) = &body.returns {
        let help = "move this after the enum's closing brace";
        errors.report(returns.span, "all variants share one `returns`", help);
    }
    let variant = Variant {
        attributes: attributes.forwarded,
        options: attributes.options,
        name: name.clone(),
        is_default: attributes.is_default,
        keywords: attributes.keywords,
        entries: body.entries,
        few_shot: body.few_shot,
    };
    Some((variant, rest))
}
