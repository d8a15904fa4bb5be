//! The lints. A false positive costs more than a false negative, so each reports only clear cases.

mod dash;
mod date;
mod fence;
mod fields;
mod invisible;
mod rules;
mod scan;
mod secret;
mod stranded;

use std::collections::BTreeSet;

pub(crate) use stranded::PrefixLint;

use self::scan::{collect_static_text, is_example};
use crate::compose::{Model, StaticLayout};
use crate::diagnostics::Diagnostics;

/// Returns the lints that depend on a prefix that only constant evaluation can measure.
pub(super) fn run_lints(
    model: &Model,
    layouts: &[Option<StaticLayout>],
    diagnostics: &mut Diagnostics,
) -> Vec<PrefixLint> {
    let mut section_names = vec!["document"; model.templates.len()];
    let mut is_in_example = vec![false; model.templates.len()];
    for section in model.resolved_prompts.iter().flat_map(|resolved| &resolved.sections) {
        for (kind, id) in &section.items {
            section_names[*id] = &section.info.name;
            is_in_example[*id] |= is_example(*kind, &section.info.name);
        }
    }

    let mut in_single_braces = BTreeSet::new();
    for (id, template) in model.templates.iter().enumerate() {
        let Some(levels) = &template.levels else { continue };
        in_single_braces.extend(fields::check_single_braces(
            model,
            &template.nodes,
            levels,
            diagnostics,
        ));
        let texts = collect_static_text(&template.nodes);
        for text in &texts {
            secret::check_secrets(model, section_names[id], text, levels, diagnostics);
        }
        invisible::check_invisible_characters(&texts, levels, diagnostics);
        dash::check_joined_lines(&template.nodes, levels, diagnostics);
        if !is_in_example[id] {
            date::check_fixed_date(&texts, levels, diagnostics);
        }
    }

    // A template with an error has lost some of its interpolations and block tags.
    let is_complete = model.has_all_text();
    if is_complete {
        fields::check_unused_fields(model, &in_single_braces, diagnostics);
    }
    let mut deferred = Vec::new();
    for (index, resolved) in model.resolved_prompts.iter().enumerate() {
        rules::check_rules(model, resolved, diagnostics);
        fence::check_unclosed_fences(model, resolved, diagnostics);
        if is_complete {
            let layout = layouts[index].as_ref();
            stranded::check_stranded_text(model, index, layout, &mut deferred, diagnostics);
        }
    }
    deferred
}
