//! `unused_field` and `single_brace_field`.

use std::collections::BTreeSet;

use crate::compose::Model;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::lint::{Level, Levels, SINGLE_BRACE_FIELD, UNUSED_FIELD};
use crate::source::SourceSpan;
use crate::template::{Constant, FORMAT_HELP, Node};

/// Reports each field or template variable in single braces once, and returns their names.
pub(super) fn check_single_braces(
    model: &Model,
    nodes: &[Node],
    levels: &Levels,
    diagnostics: &mut Diagnostics,
) -> BTreeSet<String> {
    let fields = model.session.iter().chain(&model.context).flat_map(|fields| &fields.names);
    let mut finder = PlaceholderFinder {
        names: fields.collect(),
        levels,
        reported: BTreeSet::new(),
        diagnostics,
    };
    if !finder.names.is_empty() && levels.get(SINGLE_BRACE_FIELD) != Level::Allow {
        finder.visit_nodes(nodes);
    }
    finder.reported
}

struct PlaceholderFinder<'a> {
    /// The fields, and the variables in scope.
    names: Vec<&'a String>,
    levels: &'a Levels,
    reported: BTreeSet<String>,
    diagnostics: &'a mut Diagnostics,
}

impl<'a> PlaceholderFinder<'a> {
    fn visit_nodes(&mut self, nodes: &'a [Node]) {
        for node in nodes {
            match node {
                Node::Text(text) if !text.is_verbatim => self.visit_text(&text.source),
                Node::Block(block) => {
                    for arm in &block.arms {
                        let outer_count = self.names.len();
                        self.names.extend(&arm.variables);
                        self.visit_nodes(&arm.body);
                        self.names.truncate(outer_count);
                    }
                }
                _ => {}
            }
        }
    }

    fn visit_text(&mut self, source: &SourceSpan) {
        let text = source.text();
        for (offset, _) in text.match_indices('{') {
            let Some((name, suffix)) = parse_placeholder(&text[offset + 1..]) else { continue };
            if !self.names.iter().any(|known| *known == name) || !self.reported.insert(name.into())
            {
                continue;
            }
            let start = offset - usize::from(text[..offset].ends_with('$'));
            let placeholder = source.part(start..offset + name.len() + suffix.len() + "{}".len());
            let message = format!(
                "`{}` is plain text, so the model would not get the value of `{name}`",
                placeholder.text()
            );
            let (access, spec) = suffix.split_at(suffix.find([':', '!']).unwrap_or(suffix.len()));
            let value = format!("{name}{}", access.replace('\'', "\""));
            let help = match spec {
                "" | "!s" => format!("write `{{{{ {value} }}}}`"),
                "!r" => format!(r#"write `{{{{ format!("{{:?}}", {value}) }}}}`"#),
                _ => format!(r#"write `{{{{ format!("{{{spec}}}", {value}) }}}}`"#),
            };
            let diagnostic = Diagnostic::new(&placeholder, message, help).with_help(FORMAT_HELP);
            self.diagnostics.lint(SINGLE_BRACE_FIELD, self.levels, diagnostic);
        }
    }
}

/// The name after a `{`, and the text between it and the `}`. `{name:?}`, `{user.name}` and
/// `{pair[1]}` are placeholders in other template languages; `{name: "x"}` is an object.
fn parse_placeholder(content: &str) -> Option<(&str, &str)> {
    let rest = content.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    let (suffix, end) = rest.split_at(rest.find(|c: char| c.is_whitespace() || "{},".contains(c))?);
    let after_index = suffix.rsplit(']').next().unwrap_or(suffix);
    let is_placeholder = end.starts_with('}')
        && (suffix.is_empty() || suffix.starts_with([':', '.', '[', '!']))
        && !after_index.contains(['"', '\'']);
    is_placeholder.then(|| (&content[..content.len() - rest.len()], suffix))
}

/// Skips the fields in `in_single_braces`, which have been reported.
pub(super) fn check_unused_fields(
    model: &Model,
    in_single_braces: &BTreeSet<String>,
    diagnostics: &mut Diagnostics,
) {
    for (fields, tier) in [(&model.session, "session"), (&model.context, "context")] {
        let Some(fields) = fields else { continue };
        let Some(declared) = &fields.declared else { continue };
        for (field, name) in declared.fields.iter().zip(&fields.names) {
            if fields.used.contains(name) || in_single_braces.contains(name) {
                continue;
            }
            let levels = model.header.options.levels.then(&declared.levels).then(&field.levels);
            let message =
                format!("the {tier} field `{name}` is never used, so the model would not see it");
            let help = suggest_use(model, &field.name.to_string());
            diagnostics.lint(
                UNUSED_FIELD,
                &levels,
                Diagnostic::new(field.name.span(), message, help),
            );
        }
    }
}

/// The user may expect a constant to use the field.
fn suggest_use(model: &Model, field: &str) -> String {
    let default = format!("write `{{{{ {field} }}}}` in the text, or remove the field");
    let suggest_for_constant = |constant: &Constant| match constant {
        Constant::Value { label, .. } if label.eq_ignore_ascii_case(field) => {
            Some(format!("`{label}` names a constant, so write `{{{{ {field} }}}}`"))
        }
        Constant::Text(code, _) if code.to_string().contains("include_str") => Some(format!(
            "{default}; `include_str!` gives plain text, so load a template with `file(\"path\")`, from the crate's root"
        )),
        _ => None,
    };
    model.constants.0.iter().find_map(suggest_for_constant).unwrap_or(default)
}
