//! The limits that apply to a whole prompt.

use crate::compose::{Model, ResolvedPrompt};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::limits::{self, MAX_ITEMS, MAX_SECTIONS, MAX_TEXT_BYTES};

/// Reports the first limit that `model` exceeds. Returns whether it is within all of them.
pub(super) fn check_size(model: &Model, diagnostics: &mut Diagnostics) -> bool {
    // The front end has already reported this one.
    if model.usage.exceeds_text_limit() {
        return false;
    }
    let Some(error) = find_exceeded_limit(model) else { return true };
    diagnostics.push(error);
    false
}

fn find_exceeded_limit(model: &Model) -> Option<Diagnostic> {
    let prompts = || model.resolved_prompts.iter();
    let measure = |resolved: &ResolvedPrompt| -> usize {
        resolved.template_ids().map(|id| model.templates[id].literal_len()).sum()
    };
    let count_sections = |resolved: &ResolvedPrompt| {
        resolved.sections.iter().filter(|section| !section.info.kind.is_field_section()).count()
    };
    let span = model.header.name.span();
    if prompts().map(measure).sum::<usize>() > MAX_TEXT_BYTES {
        return Some(limits::create_text_limit_error(span));
    }
    if prompts().any(|resolved| count_sections(resolved) > MAX_SECTIONS) {
        let message = format!("this prompt exceeds the limit of {MAX_SECTIONS} sections");
        return Some(Diagnostic::new(span, message, "merge some of them"));
    }
    if prompts().flat_map(ResolvedPrompt::template_ids).count() > MAX_ITEMS {
        let message = format!(
            "this prompt, summed over its variants, exceeds the limit of {MAX_ITEMS} section items"
        );
        return Some(Diagnostic::new(span, message, "merge some rules or sections"));
    }
    None
}

/// Removes all text from a prompt that exceeds a limit, so that no later stage processes it.
pub(super) fn remove_text(mut model: Model) -> Model {
    for resolved in &mut model.resolved_prompts {
        resolved.sections.clear();
        resolved.is_incomplete = true;
    }
    for template in &mut model.templates {
        template.nodes.clear();
        template.segments.clear();
        template.is_broken = true;
    }
    model
}
