//! Loads and compiles a prompt's templates, and stores them by index.

use std::collections::BTreeSet;

use proc_macro2::Span;
use prompt_layout::{Dynamic, EditableSection};

use super::field_uses::{FieldUses, collapse_whitespace};
use super::model::{CompiledTemplate, FieldSet};
use super::segments::collect_segments;
use crate::diagnostics::Diagnostics;
use crate::frontend::{self, ResourceUsage};
use crate::inherit::InheritedItem;
use crate::lint::Levels;
use crate::load;
use crate::parse::{TextKind, TextSource};
use crate::source::SourceSpan;
use crate::template::{
    Constant, ConstantTable, FieldScope, Node, Tier, find_first_dynamic, resolve_names,
};

pub(super) struct TemplateArena {
    pub(super) templates: Vec<CompiledTemplate>,
    constants: ConstantTable,
    usage: ResourceUsage,
    session: FieldNames,
    context: FieldNames,
    shared_fields: Vec<String>,
    pub(super) tail: TailState,
    used_fields: BTreeSet<String>,
    has_all_fields: bool,
    first_render_fn_index: usize,
}

/// The progress of `context: { .. } => document`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TailState {
    NotDeclared,
    AwaitingDocument,
    /// The index of the tail's template.
    Split(usize),
}

#[derive(Clone, Default)]
struct FieldNames {
    all: Vec<String>,
    /// The fields whose type is a string or a number.
    primitive: Vec<String>,
}

impl FieldNames {
    fn new(fields: &FieldSet) -> Self {
        Self { all: fields.names.clone(), primitive: fields.get_primitive_names() }
    }

    fn union(&self, other: &Self) -> Self {
        let is_primitive = |name: &&String| {
            [self, other]
                .iter()
                .all(|names| names.primitive.contains(name) || !names.all.contains(name))
        };
        let all = [&self.all[..], &other.all].concat();
        Self { primitive: all.iter().filter(is_primitive).cloned().collect(), all }
    }
}

impl TemplateArena {
    pub(super) fn new(
        session: Option<&FieldSet>,
        context: Option<&FieldSet>,
        has_all_fields: bool,
        first_render_fn_index: usize,
    ) -> Self {
        Self {
            templates: Vec::new(),
            constants: ConstantTable::default(),
            usage: ResourceUsage::default(),
            session: session.map(FieldNames::new).unwrap_or_default(),
            context: context.map(FieldNames::new).unwrap_or_default(),
            shared_fields: session.map(|session| session.shared.clone()).unwrap_or_default(),
            tail: match context {
                Some(context) if context.uses_document() => TailState::AwaitingDocument,
                _ => TailState::NotDeclared,
            },
            used_fields: BTreeSet::new(),
            has_all_fields,
            first_render_fn_index,
        }
    }

    pub(super) fn into_parts(self) -> (Vec<CompiledTemplate>, ConstantTable, ResourceUsage) {
        (self.templates, self.constants, self.usage)
    }

    /// The fields that templates have used since the previous call.
    pub(super) fn take_used_fields(&mut self) -> BTreeSet<String> {
        std::mem::take(&mut self.used_fields)
    }

    /// The files whose front matter was removed since the previous call, one per line.
    pub(super) fn take_front_matter_paths(&mut self) -> String {
        let paths = std::mem::take(&mut self.usage.files.front_matter_paths);
        paths.into_iter().map(|path| path + "\n").collect()
    }

    /// Loads and parses `text`, and returns its index.
    pub(super) fn compile_template(
        &mut self,
        text: &TextSource,
        tier: Tier,
        levels: Levels,
        diagnostics: &mut Diagnostics,
    ) -> usize {
        let error_count = diagnostics.error_count();
        let nodes = self.load_nodes(text, tier, diagnostics);
        let is_broken = nodes.is_none() || diagnostics.error_count() > error_count;
        let id = self.add_template(nodes.unwrap_or_default(), text.span(), Some(levels), tier);
        self.templates[id].is_broken = is_broken;
        id
    }

    /// [`compile_template`](Self::compile_template) for a document that can also use context fields.
    pub(super) fn compile_with_context(
        &mut self,
        text: &TextSource,
        levels: Levels,
        diagnostics: &mut Diagnostics,
    ) -> usize {
        let session = self.session.clone();
        let used_fields = self.used_fields.clone();
        self.session = session.union(&self.context);
        let id = self.compile_template(text, Tier::Session, levels, diagnostics);
        self.session = session;
        self.used_fields = used_fields;
        id
    }

    pub(super) fn is_context_field(&self, name: &String) -> bool {
        self.context.all.contains(name)
    }

    pub(super) fn is_session_field(&self, name: &String) -> bool {
        self.session.all.contains(name)
    }

    /// Adds the part of the document `source_id` that precedes its tail, and returns its index.
    pub(super) fn add_head(&mut self, nodes: Vec<Node>, source_id: usize) -> usize {
        self.used_fields.extend(self.collect_session_fields(&nodes));
        let id = self.add_fragment(nodes, source_id);
        self.templates[id].is_broken = self.templates[source_id].is_broken;
        id
    }

    fn load_nodes(
        &mut self,
        text: &TextSource,
        tier: Tier,
        diagnostics: &mut Diagnostics,
    ) -> Option<Vec<Node>> {
        let (source, path, kind) = match text {
            TextSource::Broken(_) => return None,
            _ if self.usage.exceeds_text_limit() => return None,
            TextSource::Constant(expression, span) => {
                let id = self.constants.add(Constant::Text(expression.clone(), *span));
                let label = format!("{{{{ {expression} }}}}").replace('\n', " ");
                return Some(vec![Node::Constant(id, label)]);
            }
            TextSource::Literal { literal, span, kind } => {
                (load::load_literal(literal, *span), None, *kind)
            }
            TextSource::File { path, span, kind } => match self.usage.files.read(path, *span) {
                Ok((source, path)) => (source, Some(path), *kind),
                Err(error) => {
                    diagnostics.push(error);
                    return None;
                }
            },
        };
        if !self.usage.add_text(&source, diagnostics) {
            return None;
        }
        let visible_fields = if tier == Tier::Context { &self.context } else { &self.session };
        let scope = FieldScope {
            tier,
            session: &self.session.all,
            context: &self.context.all,
            primitive: &visible_fields.primitive,
            is_complete: self.has_all_fields,
        };
        let usage = &mut self.usage;
        let parsed = match kind {
            TextKind::Verbatim => return Some(vec![Node::text(source, true)]),
            TextKind::Native => frontend::native::parse_template(&source, path, usage, diagnostics),
            TextKind::Format => frontend::format::parse_template(&source, usage, diagnostics),
            #[cfg(feature = "jinja")]
            TextKind::Jinja(options) => {
                frontend::jinja::parse_template(&source, path, options, scope, usage, diagnostics)
            }
            // The parser has reported the missing feature.
            #[cfg(not(feature = "jinja"))]
            TextKind::Jinja(_) => return None,
        };
        let (nodes, used_fields) = resolve_names(parsed, scope, &mut self.constants, diagnostics);
        self.used_fields.extend(used_fields);
        Some(nodes)
    }

    /// Adds `nodes`, which were split from the template `source_id`, and returns their index.
    pub(super) fn add_fragment(&mut self, nodes: Vec<Node>, source_id: usize) -> usize {
        let source = &self.templates[source_id];
        self.add_template(nodes, source.span, source.levels.clone(), Tier::Session)
    }

    /// Adds a section's template that is exempt from lints, and returns its index.
    pub(super) fn add_unlinted(&mut self, nodes: Vec<Node>, span: Span) -> usize {
        self.add_template(nodes, span, None, Tier::Session)
    }

    pub(super) fn add_template(
        &mut self,
        nodes: Vec<Node>,
        span: Span,
        levels: Option<Levels>,
        tier: Tier,
    ) -> usize {
        let id = self.templates.len();
        let dynamic =
            find_first_dynamic(&nodes).filter(|_| tier == Tier::Session).map(|first| Dynamic {
                render_fn_index: self.first_render_fn_index + id,
                interpolation: collapse_whitespace(first.text()),
                field_names: self.collect_session_fields(&nodes).join(" "),
                field_uses: FieldUses::new(&nodes).encode_first_uses(&self.shared_fields),
            });
        let segments = collect_segments(&nodes);
        self.templates.push(CompiledTemplate {
            nodes,
            span,
            levels,
            dynamic,
            is_broken: false,
            segments,
        });
        id
    }

    /// The session fields that `nodes` use, sorted.
    fn collect_session_fields(&self, nodes: &[Node]) -> Vec<String> {
        let names: BTreeSet<String> = match nodes {
            [Node::FieldList(_)] => self.session.all.iter().cloned().collect(),
            _ => FieldUses::new(nodes).uses.into_iter().map(|tag_use| tag_use.field).collect(),
        };
        names.into_iter().collect()
    }

    /// Adds a parent's sections as final text, so that no name is resolved in the child's scope.
    pub(super) fn inherit_sections(
        &mut self,
        sections: Vec<EditableSection<InheritedItem>>,
        span: Span,
    ) -> Vec<EditableSection<usize>> {
        let mut inherited = Vec::with_capacity(sections.len());
        for EditableSection { info, items, .. } in sections {
            let mut section = EditableSection::from_info(info);
            for (kind, item) in items {
                section.items.push((kind, self.inherit_item(item, span)));
            }
            inherited.push(section);
        }
        inherited
    }

    fn inherit_item(&mut self, item: InheritedItem, span: Span) -> usize {
        let node = match item.literal_text {
            Some(text) => Node::text(SourceSpan::new(text, None, span), true),
            None => {
                let id = self.constants.add(Constant::Inherited(item.layout_index));
                Node::Constant(id, "{{ .. }}".into())
            }
        };
        let id = self.add_unlinted(vec![node], span);
        self.templates[id].dynamic = item.dynamic;
        id
    }
}
