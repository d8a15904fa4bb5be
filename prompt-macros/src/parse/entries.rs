//! The `key: value` entries, and the order that they must come in.

use proc_macro2::{Delimiter, Ident, Span, TokenTree};
use prompt_layout::{STANDARD_SECTIONS, find_nearest, get_standard_heading, to_section_name};

use super::attributes::{AttributeTarget, parse_attributes, take_attributes};
use super::recovery::ErrorRecovery;
use super::tokens::{
    as_group, is_punct, is_word, parse_string, starts_with_colon, starts_with_pair, to_stream,
};
use super::{Body, Entry, EntryKey, fields, function, value};
use crate::limits;

const KEYS: [&str; 10] = [
    "identity",
    "instructions",
    "output",
    "examples",
    "section",
    "document",
    "session",
    "context",
    "returns",
    "few_shot",
];

/// The entries that follow all sections, in order.
const FINAL_KEYS: [&str; 4] = ["session", "context", "returns", "few_shot"];

/// Other tools' names for the standard entries.
const SYNONYMS: [(&str, &[&str]); 7] = [
    ("identity", &["role", "persona", "system", "system_role"]),
    ("instructions", &["rules", "guidelines", "task"]),
    ("output", &["format", "output_format", "response_style", "response_format"]),
    ("document", &["template", "path", "source", "file", "system_prompt", "prompt", "text"]),
    ("context", &["fields", "variables", "vars", "args", "input", "inputs", "env"]),
    ("returns", &["return", "return_type", "output_type", "response_model", "schema"]),
    ("few_shot", &["shots", "demos"]),
];

pub(super) fn is_key(word: &Ident) -> bool {
    KEYS.iter().any(|key| word == key)
}

/// Whether an entry starts here. It does not rely on the comma before, which may be missing.
pub(super) fn is_entry_start(tokens: &[TokenTree], index: usize) -> bool {
    let after = &tokens[index + 1..];
    let follows = |c| index > 0 && is_punct(&tokens[index - 1], c);
    match &tokens[index] {
        TokenTree::Punct(punct) => punct.as_char() == '#',
        TokenTree::Group(_) => false,
        TokenTree::Literal(_) => follows(',') && starts_with_colon(after),
        TokenTree::Ident(word) => {
            measure_operator(after) > 0
                && !starts_with_pair(after, '=', '>')
                && !starts_with_pair(after, '=', '=')
                || word == "section" && matches!(after.first(), Some(TokenTree::Literal(_)))
                || follows(',') && is_key(word)
                || follows(',')
                    && after.is_empty()
                    && word.to_string().starts_with(char::is_lowercase)
        }
    }
}

/// `:` and `+=`, and the `=` and `=>` that users type for `:`.
fn measure_operator(tokens: &[TokenTree]) -> usize {
    if starts_with_pair(tokens, '+', '=') || starts_with_pair(tokens, '=', '>') {
        return 2;
    }
    usize::from(
        starts_with_colon(tokens) || tokens.first().is_some_and(|token| is_punct(token, '=')),
    )
}

pub(super) fn parse_body(mut tokens: &[TokenTree], errors: &mut ErrorRecovery<'_>) -> Body {
    let mut parser =
        BodyParser { body: Body::default(), seen: Vec::new(), misplaced: Vec::new(), errors };
    let mut has_semicolons = false;
    while !tokens.is_empty() {
        let all_tokens = tokens;
        let attributes = take_attributes(&mut tokens);
        let key_len =
            if tokens.first().is_some_and(|token| is_word(token, "section")) { 2 } else { 1 };
        let len = (key_len..tokens.len())
            .find(|&index| is_entry_start(tokens, index))
            .unwrap_or(tokens.len());
        let (mut entry, rest) = tokens.split_at(len);
        match entry {
            [] => parser.errors.report(
                all_tokens,
                "nothing follows this attribute",
                "put it before a section, or remove it",
            ),
            [before @ .., last] if is_punct(last, ',') => entry = before,
            [before @ .., last] if is_punct(last, ';') => {
                if !has_semicolons {
                    has_semicolons = true;
                    parser.errors.report(
                        last.span(),
                        "sections are separated by commas, not `;`",
                        "write `,` after each one",
                    );
                }
                entry = before;
            }
            [_, .., last]
                if !rest.is_empty()
                    && as_group(last, Delimiter::Brace).is_none()
                    && !is_punct(last, ':') =>
            {
                parser.errors.report(
                    last.span(),
                    "a comma is missing after this",
                    "add `,` before the next section",
                );
            }
            _ => {}
        }
        if parser.body.entries.len() > limits::MAX_SECTIONS {
            break;
        }
        if !entry.is_empty() {
            parser.parse_entry(attributes, entry);
        }
        tokens = rest;
    }
    parser.body
}

struct BodyParser<'a, 'b> {
    body: Body,
    /// The names so far, in order.
    seen: Vec<String>,
    misplaced: Vec<String>,
    errors: &'a mut ErrorRecovery<'b>,
}

impl BodyParser<'_, '_> {
    fn parse_entry(&mut self, attributes: &[TokenTree], tokens: &[TokenTree]) {
        let Some((name, heading, rest)) = self.parse_key(tokens) else {
            self.body.has_unknown_entry = true;
            self.errors.omissions.text = true;
            self.errors.omissions.fields |=
                tokens.iter().any(|token| as_group(token, Delimiter::Brace).is_some());
            return;
        };
        let key_tokens = &tokens[..tokens.len() - rest.len()];
        let span = key_tokens[key_tokens.len() - 1].span();
        let (operator, value) = rest.split_at(measure_operator(rest));
        let appends = starts_with_pair(operator, '+', '=');
        let is_exact_key = heading.is_some() || is_word(&tokens[0], &name);
        if value.is_empty() && is_exact_key {
            self.errors.skip_text(
                key_tokens,
                format!("`{}` has no value", to_stream(key_tokens)),
                suggest_syntax(&name),
            );
        } else if !appends && !starts_with_colon(operator) && is_exact_key {
            let location = if operator.is_empty() { key_tokens } else { operator };
            self.errors.report(
                location,
                format!("`{}` needs a `:` after it", to_stream(key_tokens)),
                suggest_syntax(&name),
            );
        }
        // `section "Context"` is a section, not the context.
        let shadows_key =
            heading.is_some() && KEYS[STANDARD_SECTIONS.len()..].contains(&name.as_str());
        if !self
            .record_order(&if shadows_key { format!("section {name}") } else { name.clone() }, span)
        {
            return;
        }
        if heading.is_none() && FINAL_KEYS.contains(&name.as_str()) {
            if appends && name != "few_shot" {
                let value = if name == "returns" { "Type" } else { "{ .. }" };
                self.errors.report(
                    operator,
                    format!("`{name}` cannot be added to"),
                    format!("declare it whole, with `{name}: {value}`"),
                );
            }
            if matches!(name.as_str(), "returns" | "few_shot") && !attributes.is_empty() {
                self.errors.report(
                    attributes,
                    format!("`{name}` takes no attributes"),
                    "remove this",
                );
            }
            if name == "returns" {
                self.body.returns = Some(function::parse_returns(span, value, self.errors));
                return;
            }
            if name == "few_shot" {
                self.body.few_shot = Some(function::parse_few_shot(span, appends, value));
                return;
            }
            let fields = Some(fields::parse_fields(&name, span, attributes, value, self.errors));
            if name == "session" {
                self.body.session = fields;
            } else {
                self.body.context = fields;
            }
            return;
        }
        let attributes = parse_attributes(attributes, AttributeTarget::Section, self.errors);
        let (is_list, items) = value::parse_items(
            if shadows_key { "section" } else { &name },
            span,
            value,
            self.errors,
        );
        let key = match heading.or_else(|| get_standard_heading(&name).map(str::to_owned)) {
            Some(heading) => EntryKey::Section { name, heading },
            None => EntryKey::Document,
        };
        let locked = attributes.locked;
        let levels = attributes.options.levels;
        self.body.entries.push(Entry { key, span, appends, locked, levels, is_list, items });
    }

    /// The entry's name, its heading if it is a `section`, and the tokens after them. A typo
    /// of a standard key is reported and then parsed as that key.
    fn parse_key<'t>(
        &mut self,
        tokens: &'t [TokenTree],
    ) -> Option<(String, Option<String>, &'t [TokenTree])> {
        let (word, rest) = match tokens {
            [section, rest @ ..] if is_word(section, "section") => {
                return self.parse_heading(section.span(), rest);
            }
            [TokenTree::Ident(word), rest @ ..] => (word.to_string(), rest),
            [TokenTree::Literal(text), rest @ ..] if starts_with_colon(rest) => {
                self.errors.report(
                    text.span(),
                    "a heading needs the word `section`",
                    format!("write `section {text}: ..`"),
                );
                return None;
            }
            _ => {
                let help = r#"write `identity: ".."` and `instructions: [".."]`, or `document: ".."` for a whole prompt"#;
                let is_text = matches!(tokens[0], TokenTree::Literal(_));
                let message = if is_text {
                    "this text belongs to no section"
                } else {
                    "expected a section's name"
                };
                self.errors.report(tokens, message, help);
                return None;
            }
        };
        if KEYS.contains(&word.as_str()) {
            return Some((word, None, rest));
        }
        let synonym = SYNONYMS
            .iter()
            .find(|(_, others)| others.contains(&word.as_str()))
            .map(|(key, _)| *key);
        let intended = synonym
            .or_else(|| find_nearest(&word, KEYS))
            .filter(|key| !self.seen.iter().any(|seen| seen == key));
        let mut heading = word.replace('_', " ");
        if let Some(initial) = heading.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        let help = match intended {
            Some(key) => format!("did you mean `{key}`?"),
            None if rest.iter().any(|token| as_group(token, Delimiter::Brace).is_some()) => {
                "declare fields in `session: { .. }` or `context: { .. }`".into()
            }
            None => format!(
                "for a section of your own, write `section \"{heading}\": ..`; the standard ones are `identity`, `instructions`, `output` and `examples`"
            ),
        };
        self.errors.report(tokens[0].span(), format!("there is no section `{word}`"), help);
        Some((intended.filter(|key| *key != "section")?.to_owned(), None, rest))
    }

    fn parse_heading<'t>(
        &mut self,
        keyword: Span,
        tokens: &'t [TokenTree],
    ) -> Option<(String, Option<String>, &'t [TokenTree])> {
        const HELP: &str = r#"write `section "Tool use": ".."`"#;
        let Some(literal) = tokens.get(..1).and_then(parse_string) else {
            self.errors.report(keyword, "`section` needs a heading in quotes", HELP);
            return None;
        };
        let title = literal.into_value();
        let name = to_section_name(&title);
        let message = if name.is_empty() {
            "a heading needs a letter or a digit, to give the section its name"
        } else if title.trim().contains(['\n', '\r']) {
            "a heading is one line"
        } else if title.contains("{{") || title.contains("{%") {
            "a heading is plain text, with no interpolations or block tags"
        } else if title.trim_start().starts_with("# ") || title.trim_start().starts_with("##") {
            "a heading gets its `##` from the layout"
        } else {
            return Some((name, Some(format!("## {}", title.trim())), &tokens[1..]));
        };
        self.errors.report(tokens[0].span(), message, HELP);
        None
    }

    /// Returns whether the entry is new. An entry that is only out of order is reported and kept.
    fn record_order(&mut self, name: &str, span: Span) -> bool {
        if self.seen.iter().any(|seen| seen == name) {
            self.errors.omissions.fields |= matches!(name, "session" | "context");
            self.errors.skip_text(
                span,
                format!("there are two sections named `{}`", name.trim_start_matches("section ")),
                "merge them",
            );
            return false;
        }
        let rank = |name: &str| match name {
            _ if let Some(index) = FINAL_KEYS.iter().position(|key| *key == name) => {
                Some(STANDARD_SECTIONS.len() + index)
            }
            "document" => Some(0),
            _ => STANDARD_SECTIONS.iter().position(|(standard, _)| *standard == name),
        };
        // A custom section may appear anywhere between `identity` and the fields.
        let must_follow = |earlier: &&String| match (rank(earlier), rank(name)) {
            (Some(earlier), Some(own)) => earlier > own,
            (Some(earlier), None) => earlier >= STANDARD_SECTIONS.len(),
            (None, own) => own == Some(0),
        };
        // An entry that is too early is one error, however many entries should precede it.
        let is_reported = |early: &str| self.misplaced.iter().any(|reported| reported == early);
        if let Some(later) = self.seen.iter().find(must_follow).filter(|later| !is_reported(later))
        {
            let message = format!("`{name}` must come before `{later}`");
            let help = if FINAL_KEYS[2..].contains(&later.as_str()) {
                "`returns` and then `few_shot` are the last entries, after `context`"
            } else {
                "the order is `identity`, `instructions`, `output`, `examples`, `session`, `context`, and nothing is reordered for you"
            };
            self.errors.report(span, message, help);
            self.misplaced.push(later.clone());
        }
        self.seen.push(name.to_owned());
        true
    }
}

fn suggest_syntax(name: &str) -> String {
    match name {
        "instructions" => r#"write `instructions: ["..", ".."]`"#.into(),
        "examples" => r#"write `examples: [("question", "answer")]`"#.into(),
        "session" | "context" => format!("write `{name}: {{ name: &str }}`"),
        "returns" => function::RETURNS_SYNTAX.into(),
        "few_shot" => function::FEW_SHOT_SYNTAX.into(),
        "identity" | "output" | "document" => format!(r#"write `{name}: ".."`"#),
        _ => r#"write `section "Heading": ".."`"#.into(),
    }
}
