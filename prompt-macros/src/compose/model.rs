//! A complete prompt, with its parent and its variants resolved.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::Span;
use prompt_layout::{Dynamic, EditableSection, LayoutItem, flatten_sections, layout_to_string};
use xxhash_rust::xxh3::xxh3_64;

use super::function::FunctionModel;
use super::segments::{StaticSegment, measure_literals};
use crate::frontend::ResourceUsage;
use crate::lint::Levels;
use crate::parse::{FieldsDeclaration, Header, Options, Variant};
use crate::template::{ConstantTable, Node};

pub(crate) struct Model {
    pub(crate) header: Header,
    /// `None` for a struct.
    pub(crate) variants: Option<Vec<Variant>>,
    /// One for each variant, or one for a struct.
    pub(crate) resolved_prompts: Vec<ResolvedPrompt>,
    /// The items of every section are indexes into this list.
    pub(crate) templates: Vec<CompiledTemplate>,
    pub(crate) constants: ConstantTable,
    pub(crate) session: Option<FieldSet>,
    pub(crate) context: Option<FieldSet>,
    pub(crate) function: FunctionModel,
    pub(crate) ancestors: usize,
    /// Render functions with a lower index belong to an ancestor.
    pub(crate) first_render_fn_index: usize,
    pub(crate) usage: ResourceUsage,
    /// Whether a syntax error has left text out.
    pub(super) has_skipped_text: bool,
    /// Whether the parent or a field's type has an error, which is not in this call's diagnostics.
    pub(crate) has_external_errors: bool,
}

/// The sections of a struct, or of one variant.
#[derive(Clone)]
pub(crate) struct ResolvedPrompt {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) options: Options,
    pub(crate) sections: Vec<EditableSection<usize>>,
    /// For each section name, the last entry of this macro call that edited it.
    pub(crate) entries: BTreeMap<String, (Span, Levels)>,
    /// Whether a section may be missing because of an error that has been reported.
    pub(crate) is_incomplete: bool,
}

impl ResolvedPrompt {
    pub(super) fn new(name: String, span: Span, options: Options) -> Self {
        Self {
            name,
            span,
            options,
            sections: Vec::new(),
            entries: BTreeMap::new(),
            is_incomplete: false,
        }
    }

    /// The groups of sections that form one continuous text: a document, or any other section.
    pub(crate) fn group_by_scope(&self) -> impl Iterator<Item = &[EditableSection<usize>]> {
        self.sections.chunk_by(|a, b| a.info.kind.is_document() && b.info.kind.is_document())
    }

    pub(crate) fn template_ids(&self) -> impl Iterator<Item = usize> {
        self.sections.iter().flat_map(|section| section.items.iter().map(|(_, id)| *id))
    }
}

/// The fields of a session or a context.
pub(crate) struct FieldSet {
    pub(crate) names: Vec<String>,
    /// The names of the `#[shared]` fields.
    pub(crate) shared: Vec<String>,
    pub(crate) borrows: bool,
    /// `None` if the fields are inherited.
    pub(crate) declared: Option<FieldsDeclaration>,
    /// The fields that a template or the default rendering uses.
    pub(crate) used: BTreeSet<String>,
    /// The index of the template that renders the fields, if this macro call created one.
    pub(crate) text: Option<usize>,
}

impl FieldSet {
    /// The fields that end the shared text. The list is empty if no field is `#[shared]`.
    pub(crate) fn get_unshared_names(&self) -> Vec<String> {
        let is_unshared = |name: &&String| !self.shared.is_empty() && !self.shared.contains(name);
        self.names.iter().filter(is_unshared).cloned().collect()
    }

    /// Whether the fields are declared with `=> document`.
    pub(crate) fn uses_document(&self) -> bool {
        self.declared.as_ref().is_some_and(|declared| declared.document_span.is_some())
    }

    /// The names of the declared fields whose type is a string or a number.
    pub(super) fn get_primitive_names(&self) -> Vec<String> {
        let fields = self.declared.iter().flat_map(|block| &block.fields).zip(&self.names);
        fields.filter(|(field, _)| field.is_primitive()).map(|(_, name)| name.clone()).collect()
    }
}

/// The template of one section item.
pub(crate) struct CompiledTemplate {
    pub(crate) nodes: Vec<Node>,
    pub(crate) span: Span,
    /// `None` for inherited or generated text, which is exempt from lints.
    pub(crate) levels: Option<Levels>,
    /// `Some` if the template uses session fields, or is a document's tail and uses context fields.
    pub(crate) dynamic: Option<Dynamic<String>>,
    /// Whether the template failed to load or to compile.
    pub(crate) is_broken: bool,
    /// Its contribution to `TEMPLATE`.
    pub(crate) segments: Vec<StaticSegment>,
}

impl CompiledTemplate {
    /// Its text in `TEMPLATE`, unless it refers to a constant.
    pub(crate) fn literal_text(&self) -> Option<&str> {
        match &self.segments[..] {
            [] => Some(""),
            [StaticSegment::Literal(text)] => Some(text),
            _ => None,
        }
    }

    /// The length of its text in `TEMPLATE`, excluding constants.
    pub(crate) fn literal_len(&self) -> usize {
        measure_literals(&self.segments)
    }

    /// Empties the template, so that no code is generated for it, and returns its nodes.
    pub(super) fn take_nodes(&mut self) -> Vec<Node> {
        self.dynamic = None;
        self.segments.clear();
        std::mem::take(&mut self.nodes)
    }
}

/// The values of `TEMPLATE`, `PREFIX.len()` and `TEMPLATE_FINGERPRINT`.
pub(crate) struct StaticLayout {
    pub(crate) template: String,
    pub(crate) prefix_len: usize,
    pub(crate) cached_len: usize,
    /// The whitespace between the prefix and a document's tail, unless it is one blank line.
    pub(crate) context_separator: Option<String>,
    pub(crate) template_fingerprint: u64,
}

impl Model {
    /// False if an error has removed text, which may have used a field.
    pub(crate) fn has_all_text(&self) -> bool {
        !self.has_skipped_text
            && self.resolved_prompts.iter().all(|resolved| !resolved.is_incomplete)
            && self.templates.iter().all(|template| !template.is_broken)
    }

    /// `None` if `resolved` refers to a constant, so that only the compiler can lay it out.
    pub(crate) fn compute_layout(&self, resolved: &ResolvedPrompt) -> Option<StaticLayout> {
        let get_text = |id: usize| self.templates[id].literal_text();
        if resolved.template_ids().any(|id| get_text(id).is_none()) {
            return None;
        }
        Some(self.compute_layout_with(resolved, |id| get_text(id).unwrap_or_default()))
    }

    pub(crate) fn layout_items<'a>(
        &'a self,
        sections: &'a [EditableSection<usize>],
        get_text: impl Fn(usize) -> &'a str,
    ) -> Vec<LayoutItem<'a>> {
        flatten_sections(sections, |kind, &id| match &self.templates[id].dynamic {
            Some(dynamic) => LayoutItem::dynamic(kind, get_text(id), dynamic.map(String::as_str)),
            None => LayoutItem::text(kind, get_text(id)),
        })
    }

    pub(crate) fn compute_layout_with<'a>(
        &'a self,
        resolved: &'a ResolvedPrompt,
        get_text: impl Fn(usize) -> &'a str,
    ) -> StaticLayout {
        let (template, layout) =
            layout_to_string(&self.layout_items(&resolved.sections, get_text), &mut []);
        let template_fingerprint = xxh3_64(template.as_bytes());
        StaticLayout {
            prefix_len: layout.prefix(&template).len(),
            cached_len: layout.cached_len,
            context_separator: layout.get_prefix_separator(&template).map(str::to_owned),
            template,
            template_fingerprint,
        }
    }
}
