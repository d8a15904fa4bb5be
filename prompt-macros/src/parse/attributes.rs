//! `#[prompt(..)]`, `#[locked]`, `#[shared]`, `#[default]`, `#[keywords(..)]` and forwarded attributes.

use proc_macro2::{Delimiter, TokenTree};
use prompt_layout::{case_fold, find_nearest, format_suggestion};
use syn::parse::Parser;
use syn::{Attribute, LitInt};

use super::recovery::ErrorRecovery;
use super::tokens::{
    as_group, find_size_error, flatten_groups, is_punct, is_word, parse_string, split_commas,
    to_stream,
};
use super::{Number, Options};
use crate::lint::{self, Level};

/// The item that the attributes apply to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum AttributeTarget {
    Prompt,
    Variant,
    Section,
    Rule,
    /// A session, a context, or a field of a context.
    Fields,
    SessionField,
}

#[derive(Default)]
pub(super) struct Attributes {
    /// The attributes to copy to the generated item.
    pub(super) forwarded: Vec<Attribute>,
    pub(super) options: Options,
    pub(super) locked: bool,
    pub(super) is_shared: bool,
    pub(super) is_default: bool,
    pub(super) keywords: Vec<String>,
}

const OWN_ATTRIBUTES: [&str; 5] = ["prompt", "locked", "default", "keywords", "shared"];
const OPTIONS: [&str; 7] =
    ["pin", "token_budget", "min_prefix_tokens", "crate", "allow", "warn", "deny"];

/// Removes the leading attributes from `tokens`, and returns them.
pub(super) fn take_attributes<'a>(tokens: &mut &'a [TokenTree]) -> &'a [TokenTree] {
    let is_attribute = |pair: &&[TokenTree; 2]| {
        is_punct(&pair[0], '#') && as_group(&pair[1], Delimiter::Bracket).is_some()
    };
    let (attributes, rest) =
        tokens.split_at(2 * tokens.as_chunks().0.iter().take_while(is_attribute).count());
    *tokens = rest;
    attributes
}

pub(super) fn parse_attributes(
    tokens: &[TokenTree],
    target: AttributeTarget,
    errors: &mut ErrorRecovery<'_>,
) -> Attributes {
    let mut attributes = Attributes::default();
    for all_tokens in tokens.as_chunks::<2>().0 {
        if let Some(brackets) = as_group(&all_tokens[1], Delimiter::Bracket) {
            attributes.add_attribute(
                all_tokens,
                &flatten_groups(brackets.stream()),
                target,
                errors,
            );
        }
    }
    attributes
}

impl Attributes {
    fn add_attribute(
        &mut self,
        all_tokens: &[TokenTree],
        content: &[TokenTree],
        target: AttributeTarget,
        errors: &mut ErrorRecovery<'_>,
    ) {
        let name = content.first().map(ToString::to_string).unwrap_or_default();
        let arguments = match content {
            [_, TokenTree::Group(arguments)] => flatten_groups(arguments.stream()),
            _ => Vec::new(),
        };
        let is_prompt_lint = |argument: &&[TokenTree]| find_lint(argument).is_some();
        match (name.as_str(), target) {
            ("prompt", _) if arguments.is_empty() => {
                errors.report(all_tokens, "`#[prompt]` sets no option", "write, for example, `#[prompt(token_budget = 2000)]`");
            }
            ("prompt", _) => {
                for option in split_commas(&arguments) {
                    self.parse_option(option, target, errors);
                }
            }
            ("locked", AttributeTarget::Section) if content.len() == 1 => self.locked = true,
            ("shared", AttributeTarget::SessionField) if content.len() == 1 => self.is_shared = true,
            ("shared", _) => {
                errors.report(all_tokens, "only a session field can be `#[shared]`", "put a plain `#[shared]` before one, as in `session: { #[shared] max_steps: u32 }`");
            }
            ("default", AttributeTarget::Variant) => self.is_default = true,
            ("keywords", AttributeTarget::Variant) => self.parse_keywords(all_tokens, &arguments, errors),
            ("locked", _) => {
                errors.report(all_tokens, "only a section can be locked", "put a plain `#[locked]` before one, such as `instructions:`");
            }
            ("default" | "keywords", _) => {
                errors.report(all_tokens, format!("`#[{name}]` is for an enum's variants"), "move it to a variant, or remove it");
            }
            ("cfg", _) => errors.report(
                all_tokens,
                "`#[cfg]` has no effect inside a prompt",
                "use `{% if CONSTANT %}` in the text, an `Option` field, or `#[cfg]` on the whole `prompt!`",
            ),
            ("allow" | "warn" | "deny", _) if split_commas(&arguments).iter().any(is_prompt_lint) => {
                let help = format!("write `#[prompt({name}({}))]`", to_stream(&arguments));
                errors.report(all_tokens, "a prompt's lints are set inside `#[prompt(..)]`", help);
                self.parse_option(content, target, errors);
            }
            ("doc", AttributeTarget::Section | AttributeTarget::Rule) => {}
            (_, AttributeTarget::Section | AttributeTarget::Rule) => {
                let help = format_suggestion(&name, OWN_ATTRIBUTES.into_iter().take(if target == AttributeTarget::Rule { 1 } else { 2 }));
                errors.report(all_tokens, format!("`#[{name}]` has no effect here"), help);
            }
            _ => match find_nearest(&name, OWN_ATTRIBUTES).filter(|_| !content.get(1).is_some_and(|next| is_punct(next, ':'))) {
                Some(own) if name.len() <= own.len() + 1 => {
                    errors.report(all_tokens, format!("there is no attribute `{name}`"), format!("did you mean `{own}`?"));
                }
                _ if let Some(error) = find_size_error(all_tokens) => errors.diagnostics.push(error),
                _ => match Attribute::parse_outer.parse2(to_stream(all_tokens)) {
                    Ok(attribute) => self.forwarded.extend(attribute),
                    Err(error) => errors.report(all_tokens, format!("this attribute is malformed: {error}"), "correct or remove it"),
                },
            },
        }
    }

    fn parse_keywords(
        &mut self,
        all_tokens: &[TokenTree],
        arguments: &[TokenTree],
        errors: &mut ErrorRecovery<'_>,
    ) {
        const HELP: &str =
            r#"write words or phrases in quotes: `#[keywords("plan", "step by step")]`"#;
        if arguments.is_empty() {
            errors.report(all_tokens, "`#[keywords]` lists no keyword", HELP);
        }
        for argument in split_commas(arguments) {
            match parse_string(argument).map(|keyword| case_fold(keyword.value())) {
                Some(keyword) if self.keywords.contains(&keyword) => {}
                Some(keyword) if !keyword.is_empty() => self.keywords.push(keyword),
                _ => errors.report(argument, "a keyword must be a string that is not blank", HELP),
            }
        }
    }

    fn parse_option(
        &mut self,
        tokens: &[TokenTree],
        target: AttributeTarget,
        errors: &mut ErrorRecovery<'_>,
    ) {
        let (key, rest) = tokens.split_at(1);
        let name = key[0].to_string();
        let value = match rest {
            [equals, value @ ..] if is_punct(equals, '=') => value,
            _ => &[],
        };
        let options = &mut self.options;
        let setting = match name.as_str() {
            "allow" => return self.parse_lint_levels(Level::Allow, tokens, errors),
            "warn" => return self.parse_lint_levels(Level::Warn, tokens, errors),
            "deny" => return self.parse_lint_levels(Level::Deny, tokens, errors),
            "crate" if target == AttributeTarget::Prompt => {
                let is_path = !value.is_empty()
                    && value
                        .iter()
                        .all(|token| matches!(token, TokenTree::Ident(_)) || is_punct(token, ':'))
                    && syn::parse2::<syn::Path>(to_stream(value)).is_ok();
                if is_path {
                    options.krate = Some(to_stream(value));
                } else {
                    errors.report(
                        tokens,
                        "`crate` needs a path, with no quotes",
                        "write `crate = ::my_name_for_it`",
                    );
                }
                return;
            }
            "pin" => &mut options.pin,
            "token_budget" => &mut options.token_budget,
            "min_prefix_tokens" => &mut options.min_prefix_tokens,
            "crate" => {
                return errors.report(
                    key,
                    "`crate` is set for a whole prompt",
                    "move it to the `struct` or `enum` line",
                );
            }
            _ => {
                return errors.report(
                    key,
                    format!("there is no option `{name}`"),
                    format_suggestion(&name, OPTIONS),
                );
            }
        };
        if !matches!(target, AttributeTarget::Prompt | AttributeTarget::Variant) {
            let message = format!("`{name}` is set for a whole prompt");
            return errors.report(key, message, "move it to the `struct` line, or to a variant");
        }
        match parse_number(value) {
            Some(_) if setting.is_some() => {
                errors.report(key, format!("`{name}` is set twice"), "keep one")
            }
            Some(number) => *setting = Some(number),
            None if name == "pin" => errors.report(
                tokens,
                "`pin` needs a number",
                "write `pin = 0`, and the build will print the right one",
            ),
            None => errors.report(
                tokens,
                format!("`{name}` needs a number"),
                format!("write, for example, `{name} = 1024`"),
            ),
        }
    }

    fn parse_lint_levels(
        &mut self,
        level: Level,
        tokens: &[TokenTree],
        errors: &mut ErrorRecovery<'_>,
    ) {
        let [_, TokenTree::Group(names)] = tokens else {
            let help = format!("write, for example, `{}(fixed_date)`", tokens[0]);
            return errors.report(tokens, "a lint's name goes in parentheses", help);
        };
        for name in split_commas(&flatten_groups(names.stream())) {
            if let Some(lint) = find_lint(name) {
                self.options.levels.0.push((lint, level));
            } else {
                let unknown = to_stream(name).to_string();
                let help = format_suggestion(
                    unknown.trim_matches('"'),
                    lint::ALL.iter().map(|lint| lint.name),
                );
                errors.report(name, format!("there is no lint `{unknown}`"), help);
            }
        }
    }
}

fn find_lint(tokens: &[TokenTree]) -> Option<lint::Lint> {
    lint::ALL.iter().copied().find(|lint| matches!(tokens, [name] if is_word(name, lint.name)))
}

fn parse_number(tokens: &[TokenTree]) -> Option<Number> {
    let [TokenTree::Literal(_)] = tokens else { return None };
    let literal = syn::parse2::<LitInt>(to_stream(tokens)).ok()?;
    Some(Number { value: literal.base10_parse().ok()?, span: literal.span() })
}

pub(super) fn skip_attributes(mut tokens: &[TokenTree]) -> &[TokenTree] {
    take_attributes(&mut tokens);
    tokens
}
