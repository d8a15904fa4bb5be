//! Stage 2: compiles each template, applies the prompt's entries to its parent's sections, and
//! applies each variant's entries to the result.

mod arena;
mod cursor;
mod document;
mod edit;
mod field_uses;
mod function;
mod model;
mod segments;
mod tail;
mod tiers;

pub(crate) use field_uses::FieldUses;
pub(crate) use function::FunctionModel;
pub(crate) use model::*;
pub(crate) use segments::{StaticSegment, measure_literals};

use self::arena::TemplateArena;
use self::edit::Editor;
use crate::diagnostics::{DiagnosticSpan, Diagnostics};
use crate::inherit::{InheritedPrompt, ParentMetadata};
use crate::limits;
use crate::parse::{Declaration, Options};

pub(crate) fn compose_model(
    mut declaration: Declaration,
    parent: Option<InheritedPrompt>,
    diagnostics: &mut Diagnostics,
) -> Model {
    let (mut parent, inherited) = parent.unwrap_or_default();
    let function = function::resolve_function(&mut declaration, &parent, diagnostics);
    let Declaration { header, mut variants, mut body, mut omissions } = declaration;
    let is_child = header.parent.is_some();
    if let Some(path) = &header.parent {
        check_parent(path, &parent, diagnostics);
    }
    if let Some(block) = body.session.take_if(|_| parent.session.is_some()) {
        let help = "remove this; a child shares its parent's session struct, and its sections can use those fields";
        diagnostics.error(block.span, format!("`{}` already has a session", parent.name), help);
        omissions.text = true;
    }
    let mut fields = body.session.iter().chain(&body.context).flat_map(|declared| &declared.fields);
    let has_external_errors = parent.has_errors || fields.any(|field| field.ty.is_err());

    let mut session = tiers::resolve_fields(body.session.take(), parent.session.take());
    let mut context = tiers::resolve_fields(body.context.take(), parent.context.take());
    let mut arena = TemplateArena::new(
        session.as_ref(),
        context.as_ref(),
        !omissions.fields,
        parent.next_render_fn_index,
    );
    let name = header.name.to_string();
    let levels = &header.options.levels;
    let mut base = ResolvedPrompt::new(name.clone(), header.name.span(), header.options.clone());
    base.is_incomplete = body.has_unknown_entry || parent.has_errors;
    base.sections = arena.inherit_sections(inherited, header.name.span());
    Editor {
        resolved: &mut base,
        arena: &mut arena,
        levels,
        has_base: is_child,
        can_have_tail: true,
        diagnostics,
    }
    .apply_entries(body.entries);

    let mut resolved_prompts = Vec::new();
    for variant in variants.iter_mut().flatten() {
        let variant_options = &variant.options;
        let options = Options {
            token_budget: variant_options.token_budget.or(header.options.token_budget),
            min_prefix_tokens: variant_options
                .min_prefix_tokens
                .or(header.options.min_prefix_tokens),
            levels: levels.then(&variant_options.levels),
            ..variant_options.clone()
        };
        let levels = &options.levels.clone();
        let mut resolved = ResolvedPrompt {
            name: format!("{name}::{}", variant.name),
            span: variant.name.span(),
            options,
            ..base.clone()
        };
        Editor {
            resolved: &mut resolved,
            arena: &mut arena,
            levels,
            has_base: true,
            can_have_tail: false,
            diagnostics,
        }
        .apply_entries(std::mem::take(&mut variant.entries));
        resolved_prompts.push(resolved);
    }
    if resolved_prompts.is_empty() {
        resolved_prompts.push(base);
    }
    tiers::add_field_sections(
        &mut session,
        &mut context,
        &header,
        &mut resolved_prompts,
        &mut arena,
        diagnostics,
    );

    let (templates, constants, usage) = arena.into_parts();
    Model {
        header,
        variants,
        resolved_prompts,
        templates,
        constants,
        session,
        context,
        function,
        ancestors: parent.ancestors + usize::from(is_child),
        first_render_fn_index: parent.next_render_fn_index,
        usage,
        has_skipped_text: omissions.text,
        has_external_errors,
    }
}

fn check_parent(path: &syn::Path, parent: &ParentMetadata, diagnostics: &mut Diagnostics) {
    let location = DiagnosticSpan::of(path);
    if parent.is_enum {
        let help = "move the shared sections to a struct, and extend that from both";
        diagnostics.error(
            location,
            format!("`{}` is an enum, so it has no single prompt to extend", parent.name),
            help,
        );
    } else if parent.ancestors >= limits::MAX_ANCESTORS && !parent.has_errors {
        let message =
            format!("this prompt exceeds the limit of {} ancestors", limits::MAX_ANCESTORS);
        diagnostics.error(location, message, "extend an earlier ancestor");
    }
}
