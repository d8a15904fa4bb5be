//! A section's value: one template, or a list of them.

use proc_macro2::{Delimiter, Span, TokenTree};
use prompt_layout::find_nearest;

use super::attributes::{AttributeTarget, parse_attributes, take_attributes};
use super::recovery::ErrorRecovery;
use super::tokens::{
    as_group, find_size_error, flatten_groups, is_punct, is_word, parse_string, split_commas,
    starts_with_colon, starts_with_pair, to_stream,
};
use super::{EntryItem, TextKind, TextSource};
use crate::lint::Levels;
use crate::template::JinjaOptions;

const WRAPPERS: [&str; 3] = ["verbatim", "jinja", "format"];

const TEXT_FORMS: &str = r#"write a string, `file("path")`, `verbatim(..)` or a constant `&str`"#;

/// The items of the section `name`, and whether they were written as a list.
pub(super) fn parse_items(
    name: &str,
    key: Span,
    tokens: &[TokenTree],
    errors: &mut ErrorRecovery<'_>,
) -> (bool, Vec<EntryItem>) {
    let single = |text| (false, vec![EntryItem { levels: Levels::default(), text, answer: None }]);
    let Some(list) = tokens.last().and_then(|last| as_group(last, Delimiter::Bracket)) else {
        return match tokens {
            [] => single(TextSource::Broken(key)),
            _ if name == "examples" && parse_pair(tokens).is_some() => {
                errors.skip_text(
                    tokens,
                    "examples come in a list, even one",
                    r#"write `[("question", "answer")]`"#,
                );
                single(TextSource::Broken(key))
            }
            _ if ["document", "identity", "instructions"].contains(&name) => {
                single(parse_main_text(tokens, errors))
            }
            _ => single(parse_text(tokens, errors)),
        };
    };
    match &tokens[..tokens.len() - 1] {
        _ if name == "document" && tokens.len() == 1 => {
            errors.skip_text(
                tokens,
                "a document is one template, not a list",
                r#"join parts with `{% include "path" %}`"#,
            );
            return single(TextSource::Broken(key));
        }
        [] => {}
        before @ ([_] | [_, _]) if is_punct(&before[0], '&') || is_word(&before[0], "vec") => {
            errors.report(before, "a list needs only its brackets", r#"write `["..", ".."]`"#);
        }
        _ => return single(parse_text(tokens, errors)),
    }
    let content = flatten_groups(list.stream());
    (
        true,
        split_commas(&content).into_iter().map(|tokens| parse_item(name, tokens, errors)).collect(),
    )
}

fn parse_item(
    section: &str,
    all_tokens: &[TokenTree],
    errors: &mut ErrorRecovery<'_>,
) -> EntryItem {
    let mut tokens = all_tokens;
    let levels = parse_attributes(take_attributes(&mut tokens), AttributeTarget::Rule, errors)
        .options
        .levels;
    let pair = parse_pair(tokens).filter(|_| section == "examples");
    let (text, answer) = match pair.as_deref().map(split_commas).as_deref() {
        Some([question, answer]) => {
            (parse_text(question, errors), Some(parse_text(answer, errors)))
        }
        Some(_) => (
            reject_text(
                tokens,
                "an example is a pair of strings",
                r#"write `("question", "answer")`"#,
                errors,
            ),
            None,
        ),
        None if tokens.is_empty() => {
            (reject_text(all_tokens, "no text follows this attribute", TEXT_FORMS, errors), None)
        }
        None => (parse_text(tokens, errors), None),
    };
    EntryItem { levels, text, answer }
}

/// The tokens inside the parentheses of `(a, b)`.
fn parse_pair(tokens: &[TokenTree]) -> Option<Vec<TokenTree>> {
    let [token] = tokens else { return None };
    let content = flatten_groups(as_group(token, Delimiter::Parenthesis)?.stream());
    (content.is_empty() || split_commas(&content).len() > 1).then_some(content)
}

/// Parses the text of a required entry, where a bare file name is certainly an error.
pub(super) fn parse_main_text(tokens: &[TokenTree], errors: &mut ErrorRecovery<'_>) -> TextSource {
    const EXTENSIONS: [&str; 8] = ["md", "txt", "prompt", "j2", "jinja", "jinja2", "hbs", "tera"];
    let is_path = |text: &str| {
        !text.contains(|c: char| c.is_whitespace() || c == '{')
            && text.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension))
    };
    let text = parse_text(tokens, errors);
    let path = match &text {
        TextSource::Literal { kind: TextKind::Verbatim, .. } => return text,
        TextSource::Literal { literal, .. } if is_path(literal.value()) => literal.value(),
        _ => return text,
    };
    let file = match tokens {
        [wrapper, _] => format!("{wrapper}(file({path:?}))"),
        _ => format!("file({path:?})"),
    };
    let help = format!("write `{file}`; to send the name itself, write `verbatim({path:?})`");
    reject_text(tokens, "the model would get this file's name, not its text", &help, errors)
}

/// `tokens` is not empty.
fn parse_text(tokens: &[TokenTree], errors: &mut ErrorRecovery<'_>) -> TextSource {
    let (name, content) = match tokens {
        [TokenTree::Ident(word), TokenTree::Group(content)]
            if WRAPPERS.iter().any(|name| word == name) =>
        {
            (word.to_string(), flatten_groups(content.stream()))
        }
        _ => return parse_text_source(tokens, TextKind::Native, errors),
    };
    let usage_help = format!(r#"write `{name}("..")` or `{name}(file("path"))`"#);
    let arguments = split_commas(&content);
    let (text, kind) = match (name.as_str(), &arguments[..]) {
        ("verbatim", [text]) => return parse_text_source(text, TextKind::Verbatim, errors),
        ("format", [text]) => (text, TextKind::Format),
        ("jinja", _) if !cfg!(feature = "jinja") => {
            let help = "run `cargo add prompt-runtime --features jinja`";
            return reject_text(tokens, "`jinja(..)` needs a cargo feature", help, errors);
        }
        ("jinja", [text, options @ ..]) => match parse_jinja_options(options) {
            Ok(options) => (text, TextKind::Jinja(options)),
            Err(option) => {
                let help = r#"the options are `trim_blocks` and `lstrip_blocks`, as in `jinja(file("path"), trim_blocks)`"#;
                return reject_text(option, "this is not an option of `jinja`", help, errors);
            }
        },
        ("format", [_, _, ..]) => {
            let help = r#"declare each value as a field, as in `session: { name: &str }`, and write `format("{name}")`"#;
            return reject_text(
                tokens,
                "unlike `format!`, `format` takes only the text",
                help,
                errors,
            );
        }
        _ => {
            return reject_text(
                tokens,
                &format!("`{name}` takes one argument"),
                &usage_help,
                errors,
            );
        }
    };
    match parse_text_source(text, kind, errors) {
        TextSource::Constant(..) => {
            let message = format!(
                "`{name}` needs a literal or a file, because a macro cannot read a constant"
            );
            reject_text(text, &message, &usage_help, errors)
        }
        source => source,
    }
}

/// The error is the first argument that is not an option.
fn parse_jinja_options<'a>(arguments: &[&'a [TokenTree]]) -> Result<JinjaOptions, &'a [TokenTree]> {
    let mut options = JinjaOptions::default();
    for argument in arguments {
        match argument {
            [] => {}
            [word] if is_word(word, "trim_blocks") => options.trim_blocks = true,
            [word] if is_word(word, "lstrip_blocks") => options.lstrip_blocks = true,
            _ => return Err(argument),
        }
    }
    Ok(options)
}

fn parse_text_source(
    tokens: &[TokenTree],
    kind: TextKind,
    errors: &mut ErrorRecovery<'_>,
) -> TextSource {
    if let Some(literal) = parse_string(tokens) {
        return TextSource::Literal { literal, span: tokens[0].span(), kind };
    }
    if let [word, TokenTree::Group(content)] = tokens
        && is_word(word, "file")
        && let [path] = split_commas(&flatten_groups(content.stream()))[..]
        && let Some(literal) = parse_string(path)
    {
        return TextSource::File { path: literal.into_value(), span: path[0].span(), kind };
    }
    if let Some((message, help)) = explain_invalid_text(tokens) {
        return reject_text(tokens, &message, &help, errors);
    }
    // A macro's arguments are not parsed here, so there may be any number of them.
    let is_macro = matches!(tokens, [.., bang, TokenTree::Group(_)] if is_punct(bang, '!'));
    if let Some(error) = find_size_error(&tokens[..tokens.len() - usize::from(is_macro)]) {
        errors.diagnostics.push(error);
        return TextSource::Broken(tokens[0].span());
    }
    match syn::parse2::<syn::Expr>(to_stream(tokens)) {
        Ok(_) => TextSource::Constant(to_stream(tokens), tokens[0].span()),
        Err(_) => reject_text(tokens, "this is not a string or a file", TEXT_FORMS, errors),
    }
}

/// The message and help for syntax that cannot be a constant `&str`.
fn explain_invalid_text(tokens: &[TokenTree]) -> Option<(String, String)> {
    const USE_A_FIELD: &str =
        r#"declare a field, as in `session: { name: &str }`, and write `"{{ name }}"`"#;
    let (message, help) = match tokens {
        [first, comma, ..]
            if is_punct(comma, ',')
                && parse_string(&tokens[..1]).is_some()
                && ["{}", "{0}", "{:"]
                    .iter()
                    .any(|placeholder| first.to_string().contains(placeholder)) =>
        {
            ("unlike `format!`, a template takes no arguments", USE_A_FIELD)
        }
        [_, rest @ ..] if starts_with_pair(rest, '=', '>') || starts_with_colon(rest) => (
            "a list has no keys and values",
            r#"write an example as `("question", "answer")`, and a rule as one string"#,
        ),
        _ if split_commas(tokens).len() > 1 => {
            ("several strings need a list", r#"put them in brackets: `["..", ".."]`"#)
        }
        _ if parse_pair(tokens).is_some() => (
            "parentheses are for a pair in `examples`",
            r#"write a list in square brackets: `["..", ".."]`"#,
        ),
        [TokenTree::Literal(_), TokenTree::Literal(_), ..] => {
            ("a comma is missing between these strings", "add `,`")
        }
        [TokenTree::Literal(_), plus, ..] if is_punct(plus, '+') => (
            "`+` cannot concatenate strings",
            r#"name a constant inside the text: `"Use {{ TOOL }}."`"#,
        ),
        [TokenTree::Literal(_), dot, ..] if is_punct(dot, '.') => (
            "a method cannot be called on a prompt's text",
            "write the string alone; it is dedented and trimmed for you",
        ),
        [TokenTree::Literal(_)] => ("this is not a string", TEXT_FORMS),
        [TokenTree::Group(list)] if list.delimiter() == Delimiter::Bracket => {
            ("one string goes here, not a list", TEXT_FORMS)
        }
        [TokenTree::Group(block)] if block.delimiter() == Delimiter::Brace => {
            ("only `session` and `context` take braces", TEXT_FORMS)
        }
        [word, ..]
            if is_word(word, "file") && !tokens.get(1).is_some_and(|next| is_punct(next, ':')) =>
        {
            (
                "`file` takes one path in quotes",
                r#"write `file("prompts/agent.md")`, with the path from the crate's root"#,
            )
        }
        [word, bang, _] if is_word(word, "format") && is_punct(bang, '!') => (
            "`format!` runs too late for a prompt, which is laid out while it compiles",
            r#"declare a field, as in `session: { name: &str }`, and write `"{{ name }}"`, or `format("{name}")` with no `!`"#,
        ),
        [TokenTree::Ident(word)] if word.to_string().starts_with(char::is_lowercase) => {
            return Some((
                format!("`{word}` is a variable, and a prompt is laid out while it compiles"),
                format!(
                    r#"for fixed text, use a `const`; otherwise declare `session: {{ {word}: &str }}`, and write `"{{{{ {word} }}}}"`"#
                ),
            ));
        }
        [TokenTree::Ident(word), TokenTree::Group(_)] => {
            let word = word.to_string();
            let intended = if word == "include" {
                "file"
            } else {
                find_nearest(&word, ["file"].into_iter().chain(WRAPPERS))?
            };
            return Some((
                format!("`{word}(..)` is not a kind of text"),
                format!("did you mean `{intended}(..)`?"),
            ));
        }
        _ => return None,
    };
    Some((message.into(), help.into()))
}

fn reject_text(
    tokens: &[TokenTree],
    message: &str,
    help: &str,
    errors: &mut ErrorRecovery<'_>,
) -> TextSource {
    errors.skip_text(tokens, message, help);
    TextSource::Broken(tokens[0].span())
}
