//! The errors for names that do not resolve, and for values that would miss the cache.

use prompt_layout::{find_nearest, format_suggestion};

use super::node::Tag;
use super::rewrite::{NameRole, UnknownName};
use super::scope::{FieldScope, Tier};
use super::syntax::{BRACE_HELP, JINJA_HELP, RAW_HELP, Syntax};
use crate::diagnostics::Diagnostic;
use crate::source::SourceSpan;

/// The names in scope at one tag.
pub(super) struct TagScope<'a> {
    pub(super) tag: &'a Tag,
    pub(super) fields: &'a FieldScope<'a>,
    pub(super) variables: &'a [String],
    pub(super) is_in_loop: bool,
}

/// The error for a value in a cached tier. `reason` starts the message.
pub(super) fn create_uncached_error(location: &SourceSpan, reason: &str, help: &str) -> Diagnostic {
    let message = format!("{reason}, so it cannot be used in the cached part of the prompt");
    Diagnostic::new(location, message, format!("{help}, if it is fixed for a conversation"))
        .with_note(
            "each new value would miss the cache, and bill all the text after it at full price",
        )
        .with_help(r#"otherwise move this text to `context: { .. } => ".."`"#)
}

pub(crate) fn create_loop_scope_error(location: &SourceSpan) -> Diagnostic {
    let help = "move this between `{% for .. %}` and `{% endfor %}`";
    Diagnostic::new(location, "`loop` is defined only inside a `{% for %}`", help)
}

impl TagScope<'_> {
    /// Returns `None` if the name may be a function, which rustc resolves.
    pub(super) fn explain_unknown(
        &self,
        UnknownName { name, role }: &UnknownName,
    ) -> Option<Diagnostic> {
        let location = &self.tag.find_word(name);
        let visible = self.variables.iter().chain(self.fields.get_visible()).map(String::as_str);
        Some(match role {
            NameRole::LoopProperty if !self.is_in_loop => create_loop_scope_error(location),
            NameRole::LoopProperty => Diagnostic::new(
                location,
                format!("a loop has no `{name}`"),
                suggest_for_loop_property(name),
            )
            .with_help(JINJA_HELP),
            NameRole::Callee => Diagnostic::new(
                location,
                format!("Rust has no function `{name}`, and templates contain Rust expressions"),
                suggest_for_function(name)?,
            )
            .with_help(JINJA_HELP),
            _ if self.fields.context.contains(name) => create_uncached_error(
                location,
                &format!("`{name}` is a context field"),
                &format!("move `{name}` to `session: {{ .. }}`"),
            )
            .with_help(
                "in a `document`, write `context: { .. } => document` to make its tail the context",
            ),
            _ if self.fields.session.contains(name) => Diagnostic::new(
                location,
                format!(
                    "`{name}` is a session field, and the context template can use only context fields"
                ),
                format!("move this text to a section, or declare `{name}` in `context` too"),
            ),
            NameRole::Argument if find_nearest(name, visible).is_none() => return None,
            _ => self.explain_missing_field(name),
        })
    }

    pub(super) fn explain_missing_field(&self, name: &str) -> Diagnostic {
        let location = &self.tag.find_word(name);
        let message = format!("there is no field `{name}`");
        let known = self.variables.iter().chain(self.fields.session).chain(self.fields.context);
        let builtin_help = suggest_for_builtin(name).filter(|_| self.tag.syntax == Syntax::Native);
        match (builtin_help, find_nearest(name, known.map(String::as_str))) {
            (Some(help), _) if ["True", "False", "none"].contains(&name) => {
                Diagnostic::new(location, message, help).with_help(JINJA_HELP)
            }
            (Some(help), _) => Diagnostic::new(location, message, help),
            (None, Some(nearest)) if nearest != name => {
                Diagnostic::new(location, message, format_suggestion(name, [nearest]))
            }
            (None, _) => {
                let tier = if self.fields.tier == Tier::Session { "session" } else { "context" };
                let help =
                    format!("declare it, as in `{tier}: {{ {name}: {} }}`", guess_type(location));
                let text_help =
                    if self.tag.syntax == Syntax::Format { BRACE_HELP } else { RAW_HELP };
                Diagnostic::new(location, message, help).with_help(text_help)
            }
        }
    }
}

/// A type that fits the use of the name at `name`.
fn guess_type(name: &SourceSpan) -> &'static str {
    let (before, after) = name.split_source();
    let previous_word = before.trim_end().trim_end_matches('!').split_whitespace().next_back();
    if after.trim_start().starts_with("is ") || after.replace(' ', "").starts_with("|default") {
        return "Option<&str>";
    }
    let is_whole_operand = after.trim_start().starts_with(['%', '-', '&', '|']);
    match previous_word.map(|word| word.trim_start_matches(['{', '%', '-'])) {
        Some("if" | "elif" | "&&" | "||") if is_whole_operand => "bool",
        Some("in") if is_whole_operand => "&[String]",
        _ => "&str",
    }
}

/// What to write for a name that another template language defines.
fn suggest_for_builtin(name: &str) -> Option<&'static str> {
    Some(match name {
        "True" => "write `true`",
        "False" => "write `false`",
        "none" | "null" | "nil" => "write `None`, or test with `.is_none()`",
        "this" => "name the item in the loop: `{% for item in items %}{{ item }}`",
        "self" | "context" | "ctx" | "session" => "write the field's name with nothing before it",
        _ => return None,
    })
}

/// What to write for a Jinja or Python function.
fn suggest_for_function(name: &str) -> Option<&'static str> {
    Some(match name {
        "range" => "write a Rust range, such as `0..n`",
        "len" => "call the method, as in `items.len()`",
        "enumerate" => "loop over the items, and write `{{ loop.index }}`",
        _ => return None,
    })
}

fn suggest_for_loop_property(name: &str) -> &'static str {
    match name {
        "index0" => "write `loop.index - 1`",
        "length" => "call `.len()` on the list",
        _ => "use `loop.index`, which starts at 1, `loop.first` or `loop.last`",
    }
}
