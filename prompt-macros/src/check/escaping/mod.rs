//! Finds the XML tags, attribute and code fence that enclose each interpolation, on every branch.
//! The same analysis yields the tags that delimit the context.

mod analysis;
mod inline_fence;
mod markup;
mod open_tags;
mod plan;
mod steps;

use std::collections::BTreeSet;

pub(crate) use plan::{EscapePlan, EscapePoint, Escapers, TagName};
use prompt_layout::SectionKind;

use self::analysis::analyze_steps;
use self::steps::{Step, StepList};
use crate::compose::Model;
use crate::diagnostics::Diagnostics;

pub(super) fn plan_escaping(model: &Model, diagnostics: &mut Diagnostics) -> EscapePlan {
    let mut plan = EscapePlan::default();
    let mut analyzed = BTreeSet::new();
    for sections in model.resolved_prompts.iter().flat_map(|resolved| resolved.group_by_scope()) {
        let items = || sections.iter().flat_map(|section| &section.items);
        if !analyzed.insert(Vec::from_iter(items().map(|(_, id)| *id))) {
            continue;
        }
        let mut list = StepList::default();
        for (kind, id) in items() {
            if !kind.is_verbatim() {
                list.steps.push(Step::ItemBoundary);
            }
            list.push_nodes(&model.templates[*id].nodes);
        }
        list.steps.push(Step::ItemBoundary);

        let is_context = sections[0].info.kind == SectionKind::Context;
        let has_interpolation =
            list.steps.iter().any(|step| matches!(step, Step::Interpolation(_)));
        if is_context || has_interpolation {
            analyze_steps(&list, is_context, &mut plan, diagnostics);
        }
    }
    plan
}
