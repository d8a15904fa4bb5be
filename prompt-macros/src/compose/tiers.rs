//! Adds the session and context sections, from a template or the default field rendering.

use prompt_layout::{DEFAULT_RENDERING_TAGS, EditableSection, ItemKind, SectionKind};
use syn::ext::IdentExt;

use super::arena::TemplateArena;
use super::field_uses::FieldUses;
use super::model::{FieldSet, ResolvedPrompt};
use super::tail;
use crate::diagnostics::Diagnostics;
use crate::inherit::InheritedFields;
use crate::parse::{Field, FieldsDeclaration, Header};
use crate::source::SourceSpan;
use crate::template::{self, FieldList, Node};

/// The fields that this prompt declares, or else its parent's.
pub(super) fn resolve_fields(
    declared: Option<FieldsDeclaration>,
    inherited: Option<InheritedFields>,
) -> Option<FieldSet> {
    let get_name = |field: &Field| field.name.unraw().to_string();
    let own_fields = declared.as_ref().map(|block| InheritedFields {
        names: block.fields.iter().map(get_name).collect(),
        shared: block.fields.iter().filter(|field| field.is_shared).map(get_name).collect(),
        borrows: block.borrows,
    });
    let InheritedFields { names, shared, borrows } = own_fields.or(inherited)?;
    Some(FieldSet { names, shared, borrows, declared, used: Default::default(), text: None })
}

/// Runs after all sections are compiled, because the session gets the default rendering only if no
/// section uses one of its fields.
pub(super) fn add_field_sections(
    session: &mut Option<FieldSet>,
    context: &mut Option<FieldSet>,
    header: &Header,
    resolved_prompts: &mut [ResolvedPrompt],
    arena: &mut TemplateArena,
    diagnostics: &mut Diagnostics,
) {
    let [context_tag, session_tag] = DEFAULT_RENDERING_TAGS;
    let is_document = resolved_prompts
        .iter()
        .flat_map(|resolved| &resolved.sections)
        .any(|section| section.info.kind.is_document());
    let tiers = [
        (session, SectionKind::Session, template::Tier::Session, "Session", session_tag),
        (context, SectionKind::Context, template::Tier::Context, "Context", context_tag),
    ];
    for (tier, kind, scope, title, tag) in tiers {
        let used_by_sections = arena.take_used_fields();
        let Some(FieldSet { declared: Some(block), names, used, text, .. }) = tier else {
            continue;
        };
        let mut item_kind = ItemKind::Paragraph;
        *text = match &block.template {
            None if let Some(span) = block.document_span => {
                item_kind = ItemKind::Body;
                let id = tail::get_tail_id(span, resolved_prompts, arena, diagnostics);
                let uses = FieldUses::new(&arena.templates[id].nodes).uses;
                used.extend(uses.into_iter().map(|tag_use| tag_use.field));
                Some(id)
            }
            Some(template) => Some(arena.compile_template(
                template,
                scope,
                header.options.levels.then(&block.levels),
                diagnostics,
            )),
            None if kind == SectionKind::Session
                && (is_document || !used_by_sections.is_empty()) =>
            {
                None
            }
            None => {
                used.extend(names.iter().cloned());
                Some(arena.add_template(
                    vec![build_default_rendering(block, title, tag)],
                    block.span,
                    None,
                    scope,
                ))
            }
        };
        used.extend(used_by_sections.into_iter().chain(arena.take_used_fields()));

        let Some(text) = *text else { continue };
        let mut section = EditableSection::new(kind, title.to_lowercase(), "");
        section.info.origin = header.name.to_string().into();
        section.info.front_matter_paths = arena.take_front_matter_paths().into();
        section.items.push((item_kind, text));
        for ResolvedPrompt { sections, .. } in &mut *resolved_prompts {
            sections.retain(|other| other.info.kind != kind);
            let index = sections.iter().position(|other| other.info.kind == SectionKind::Context);
            sections.insert(index.unwrap_or(sections.len()), section.clone());
        }
    }
}

fn build_default_rendering(block: &FieldsDeclaration, title: &str, tag: &str) -> Node {
    let open = format!("## {title}\n\n<{tag}>");
    let close = format!("\n</{tag}>");
    let fields: Vec<_> = block.fields.iter().map(|field| field.name.clone()).collect();
    let lines: String =
        fields.iter().map(|name| format!("\n{0}: {{{{ {0} }}}}", name.unraw())).collect();
    Node::FieldList(FieldList {
        source: SourceSpan::new(format!("{open}{lines}{close}"), None, block.span),
        open,
        close,
        fields,
    })
}
