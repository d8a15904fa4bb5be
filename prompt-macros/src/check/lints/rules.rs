//! `duplicate_rule`, `too_many_rules`, `many_rules` and `vague_rule`.

use std::collections::BTreeSet;

use prompt_layout::{ItemKind, case_fold};

use super::scan::is_example;
use crate::compose::{Model, ResolvedPrompt};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::lint::{DUPLICATE_RULE, Level, MANY_RULES, TOO_MANY_RULES, VAGUE_RULE};
use crate::template::format_nodes;

const MANY_RULES_THRESHOLD: usize = 10;
const TOO_MANY_RULES_THRESHOLD: usize = 20;

/// A rule that has only these words states no requirement that a response can be checked against.
const VAGUE_WORDS: &str = "a accurate always and be best careful clear common correct creative do \
    friendly good great hard helpful job nice please professional sense smart thorough to try use \
    useful very well work your";

pub(super) fn check_rules(model: &Model, resolved: &ResolvedPrompt, diagnostics: &mut Diagnostics) {
    for section in &resolved.sections {
        let name = &*section.info.name;
        let Some((span, levels)) = resolved.entries.get(name) else { continue };
        let is_rule = |kind: ItemKind| kind == ItemKind::Bullet && !is_example(kind, name);
        for list in section.items.split(|(kind, _)| !is_rule(*kind)) {
            let rule_count = list.len();
            if rule_count >= MANY_RULES_THRESHOLD {
                let is_too_many = rule_count >= TOO_MANY_RULES_THRESHOLD
                    && levels.get(TOO_MANY_RULES) != Level::Allow;
                let diagnostic = Diagnostic::new(
                    *span,
                    format!(
                        "`{name}` lists {rule_count} rules, and a model follows each less as a list grows"
                    ),
                    r#"remove some, or group them under `section "Heading": [..]`"#,
                );
                diagnostics.lint(
                    if is_too_many { TOO_MANY_RULES } else { MANY_RULES },
                    levels,
                    diagnostic,
                );
            }
            check_rule_texts(model, list, diagnostics);
        }
    }
}

fn check_rule_texts(model: &Model, list: &[(ItemKind, usize)], diagnostics: &mut Diagnostics) {
    let mut seen = BTreeSet::new();
    for rule in list.iter().map(|(_, id)| &model.templates[*id]).filter(|rule| !rule.is_broken) {
        let text = match (rule.literal_text(), &rule.levels) {
            (Some(text), _) => case_fold(text),
            (None, Some(_)) => case_fold(&format_nodes(&rule.nodes)),
            // The names of a parent's constants are unknown, so its rule cannot be compared.
            (None, None) => continue,
        };
        if text.is_empty() {
            continue;
        }
        let is_duplicate = !seen.insert(text.trim_end_matches(['.', '!']).to_owned());
        let Some(levels) = &rule.levels else { continue };
        if is_duplicate {
            let diagnostic =
                Diagnostic::new(rule.span, "this rule is already in the list", "remove one");
            diagnostics.lint(DUPLICATE_RULE, levels, diagnostic);
        }
        if levels.get(VAGUE_RULE) != Level::Allow && text.split(' ').all(is_vague_word) {
            let diagnostic = Diagnostic::new(
                rule.span,
                "no response could be checked against this rule",
                r#"say what to do, as in "Answer in two sentences at most.""#,
            );
            diagnostics.lint(VAGUE_RULE, levels, diagnostic);
        }
    }
}

fn is_vague_word(word: &str) -> bool {
    VAGUE_WORDS.split(' ').any(|vague| vague == word.trim_end_matches([',', '.', '!']))
}
