//! Checks that the required sections exist and are not blank.

use prompt_layout::{ItemKind, SectionKind, is_blank};

use crate::compose::{Model, ResolvedPrompt};
use crate::diagnostics::{Diagnostic, Diagnostics};

/// A required section that contains only constants, at least one of which must not be blank.
pub(crate) struct NotBlankCheck {
    pub(crate) template_ids: Vec<usize>,
    pub(crate) diagnostic: Diagnostic,
}

/// Returns the checks that need constant evaluation.
pub(super) fn check_required_sections(
    model: &Model,
    diagnostics: &mut Diagnostics,
) -> Vec<NotBlankCheck> {
    let mut deferred = Vec::new();
    for resolved in model.resolved_prompts.iter().filter(|resolved| !resolved.is_incomplete) {
        if is_plain_template(model, resolved) {
            continue;
        }
        let is_document = resolved.sections.iter().any(|section| section.info.kind.is_document());
        let required: &[&str] =
            if is_document { &["document"] } else { &["identity", "instructions"] };
        let mut missing = Vec::new();
        for &name in required {
            let sections = Vec::from_iter(resolved.sections.iter().filter(|section| {
                let info = &section.info;
                is_document && !info.kind.is_field_section()
                    || info.kind == SectionKind::Headed && info.name == name
            }));
            if is_document && (has_document_tail(model, resolved) || !model.has_all_text()) {
                continue;
            }
            if sections.is_empty() {
                missing.push(name);
            } else if let Some((span, _)) = resolved.entries.get(name) {
                let items = sections.iter().flat_map(|section| &section.items);
                let help = "write what the model must know, or check the file or constant that contains it";
                let check = NotBlankCheck {
                    template_ids: items.map(|(_, id)| *id).collect(),
                    diagnostic: Diagnostic::new(*span, format!("`{name}` is blank"), help),
                };
                check_not_blank(model, check, &mut deferred, diagnostics);
            }
        }
        let help = match missing[..] {
            [] => continue,
            ["identity"] => r#"add `identity: "You are .."` as the first section"#,
            [_] => r#"add `instructions: [".."]` after `identity`"#,
            _ => {
                r#"add `identity: ".."` and `instructions: [".."]`, or write the whole prompt as `document: file("path")`"#
            }
        };
        let message = format!("`{}` has no `{}`", model.header.name, missing.join("` and no `"));
        diagnostics.error(model.header.name.span(), message, help);
    }
    deferred
}

/// Whether the prompt is only a context template, which needs no sections.
fn is_plain_template(model: &Model, resolved: &ResolvedPrompt) -> bool {
    let has_context_template = model.context.as_ref().is_some_and(|context| {
        context.declared.as_ref().is_none_or(|declared| declared.template.is_some())
    });
    has_context_template
        && model.session.is_none()
        && resolved.sections.iter().all(|section| section.info.kind.is_field_section())
}

/// Whether the context is a part of the document that uses a field.
fn has_document_tail(model: &Model, resolved: &ResolvedPrompt) -> bool {
    let context =
        resolved.sections.iter().filter(|section| section.info.kind == SectionKind::Context);
    context
        .flat_map(|section| &section.items)
        .any(|(kind, id)| *kind == ItemKind::Body && model.templates[*id].dynamic.is_some())
}

fn check_not_blank(
    model: &Model,
    check: NotBlankCheck,
    deferred: &mut Vec<NotBlankCheck>,
    diagnostics: &mut Diagnostics,
) {
    let templates = || check.template_ids.iter().map(|id| &model.templates[*id]);
    let has_text = templates().any(|template| {
        template.is_broken
            || template.dynamic.is_some()
            || template.literal_text().is_some_and(|text| !is_blank(text))
    });
    if has_text {
        return;
    }
    if templates().all(|template| template.literal_text().is_some()) {
        diagnostics.push(check.diagnostic);
    } else if deferred.iter().all(|other| other.template_ids != check.template_ids) {
        deferred.push(check);
    }
}
