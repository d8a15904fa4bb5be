//! Resolves a template's names, finds its constants, and keeps context fields out of cached tiers.

use std::collections::BTreeSet;
use std::mem::take;

use syn::visit_mut::VisitMut;
use syn::{Expr, Lit};

use super::constant::{
    Constant, ConstantTable, expand_constant_value, is_constant_path, to_constant_condition,
};
use super::name_errors::{TagScope, create_uncached_error};
use super::node::{
    Arm, ArmHead, ControlBlock, FilteredExpr, Interpolation, Node, ParsedTemplate, Tag,
};
use super::rewrite::{NameUses, Rewriter, borrow_scrutinee};
use super::scope::{FieldScope, Tier};
use super::syntax::Syntax;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::source::SourceSpan;

/// Returns the resolved nodes, and the fields that they use. A node with an error is removed, so
/// that rustc does not report the error again.
pub(crate) fn resolve_names(
    template: ParsedTemplate,
    fields: FieldScope<'_>,
    constants: &mut ConstantTable,
    diagnostics: &mut Diagnostics,
) -> (Vec<Node>, BTreeSet<String>) {
    let mut resolver = Resolver {
        fields,
        variables: Vec::new(),
        loops_using_last: Vec::new(),
        used_fields: BTreeSet::new(),
        reported: BTreeSet::new(),
        has_all_names: template.is_complete && fields.is_complete,
        constants,
        diagnostics,
    };
    let nodes = resolver.resolve_nodes(template.nodes);
    (nodes, resolver.used_fields)
}

struct Resolver<'a> {
    fields: FieldScope<'a>,
    variables: Vec<String>,
    /// For each enclosing loop, whether its body uses `loop.last`.
    loops_using_last: Vec<bool>,
    used_fields: BTreeSet<String>,
    reported: BTreeSet<String>,
    /// False if an earlier error may have removed the definition of an unknown name.
    has_all_names: bool,
    constants: &'a mut ConstantTable,
    diagnostics: &'a mut Diagnostics,
}

#[derive(Clone, Copy, PartialEq)]
enum CodeKind {
    /// In a cached tier, an expression must use a session field.
    Expression,
    Pattern,
}

impl Resolver<'_> {
    fn resolve_nodes(&mut self, nodes: Vec<Node>) -> Vec<Node> {
        let resolve_node = |node| match node {
            Node::Interpolation(interpolation) => self.resolve_interpolation(interpolation),
            Node::Block(block) => self.resolve_block(block),
            node => Some(node),
        };
        nodes.into_iter().filter_map(resolve_node).collect()
    }

    fn resolve_interpolation(&mut self, mut interpolation: Box<Interpolation>) -> Option<Node> {
        let Interpolation { tag, value, is_primitive } = &mut *interpolation;
        // In another syntax, the label of a more complex expression can also be a name.
        let is_simple = tag.syntax == Syntax::Native || matches!(value.expr, Expr::Path(_));
        if is_simple && value.filters.is_empty() && !value.is_sorted {
            let label = &value.label;
            *is_primitive =
                self.fields.primitive.contains(label) && !self.variables.contains(label);
            if is_constant_path(&value.expr, &self.fields) {
                let path = expand_constant_value(&value.expr, tag);
                let constant =
                    Constant::Value { path, label: label.clone(), tag: tag.source.clone() };
                return Some(Node::Constant(self.constants.add(constant), tag.source_text.clone()));
            }
            // rustc would resolve `{{ Name }}` as a unit struct.
            let is_capitalized_name = label.starts_with(char::is_uppercase)
                && label.chars().all(|c| c.is_alphanumeric() || c == '_');
            if is_capitalized_name && !self.fields.is_field(label) {
                let error = self.get_tag_scope(tag).explain_missing_field(label);
                self.report_unknown_name(label, error);
                return None;
            }
            // This is how Jinja writes a delimiter: `{{ "{{" }}`.
            if let Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) = &value.expr {
                return Some(Node::text(
                    SourceSpan::new(text.value(), None, tag.source.span()),
                    true,
                ));
            }
        }
        let is_valid = self.resolve_code(tag, CodeKind::Expression, &mut |rewriter| {
            visit_filtered(rewriter, value)
        });
        is_valid.then_some(Node::Interpolation(interpolation))
    }

    fn resolve_block(&mut self, mut block: ControlBlock) -> Option<Node> {
        if let [Arm { head: ArmHead::Match(scrutinee), tag, .. }, arms @ ..] = &mut block.arms[..] {
            if !self.resolve_code(tag, CodeKind::Expression, &mut |rewriter| {
                rewriter.visit_expr_mut(scrutinee)
            }) {
                return None;
            }
            let patterns = arms.iter_mut().filter_map(|arm| match &mut arm.head {
                ArmHead::When(pattern) => Some(&mut **pattern),
                _ => None,
            });
            borrow_scrutinee(scrutinee, patterns);
        }
        let mut is_valid = true;
        for arm in &mut block.arms {
            let outer_variable_count = self.variables.len();
            let had_all_names = self.has_all_names;
            is_valid &= self.resolve_head(arm);
            self.has_all_names &= !matches!(arm.head, ArmHead::Invalid);
            arm.body = self.resolve_nodes(take(&mut arm.body));
            if let ArmHead::For(each) = &mut arm.head {
                each.uses_last = self.loops_using_last.pop().unwrap_or_default();
            }
            arm.variables = self.variables.split_off(outer_variable_count);
            self.has_all_names = had_all_names;
        }
        is_valid.then_some(Node::Block(block))
    }

    /// Returns whether the head is valid.
    fn resolve_head(&mut self, Arm { tag, head, .. }: &mut Arm) -> bool {
        match head {
            ArmHead::If(condition) => {
                let Some(code) = to_constant_condition(condition, &self.fields) else {
                    return self.resolve_code(tag, CodeKind::Expression, &mut |rewriter| {
                        rewriter.visit_expr_mut(condition)
                    });
                };
                *head = ArmHead::IfConstant(
                    self.constants.add(Constant::Condition(code, tag.source.clone())),
                );
                true
            }
            ArmHead::For(each) => {
                // The list is resolved first, because the loop's variables are not in its scope.
                let has_valid_items =
                    self.resolve_code(tag, CodeKind::Expression, &mut |rewriter| {
                        visit_filtered(rewriter, &mut each.items)
                    });
                let has_valid_pattern =
                    self.resolve_code(tag, CodeKind::Pattern, &mut |rewriter| {
                        rewriter.visit_pat_mut(&mut each.pattern)
                    });
                self.loops_using_last.push(false);
                has_valid_items && has_valid_pattern
            }
            ArmHead::When(pattern) => self.resolve_code(tag, CodeKind::Pattern, &mut |rewriter| {
                rewriter.visit_pat_mut(pattern)
            }),
            ArmHead::Invalid => false,
            ArmHead::IfConstant(_) | ArmHead::Else | ArmHead::Match(_) => true,
        }
    }

    /// Rewrites the code that `visit` walks, which is in `tag`. Returns whether it is valid.
    fn resolve_code(
        &mut self,
        tag: &mut Tag,
        kind: CodeKind,
        visit: &mut dyn FnMut(&mut Rewriter<'_>),
    ) -> bool {
        let outer_variable_count = self.variables.len();
        let mut rewriter = Rewriter {
            fields: self.fields.get_visible(),
            variables: &mut self.variables,
            is_in_loop: !self.loops_using_last.is_empty(),
            uses: NameUses::default(),
        };
        visit(&mut rewriter);
        let uses = rewriter.uses;
        let depends_on_field = !uses.fields.is_empty()
            || uses.uses_loop
            || uses.variable_indexes.iter().any(|index| *index < outer_variable_count);
        self.used_fields.extend(uses.fields.iter().cloned());
        tag.fields.extend(uses.fields);
        if let Some(uses_last) = self.loops_using_last.last_mut() {
            *uses_last |= uses.uses_last;
        }

        let mut is_valid = true;
        for unknown in &uses.unknown {
            if let Some(error) = self.get_tag_scope(tag).explain_unknown(unknown) {
                is_valid = false;
                self.report_unknown_name(&unknown.name, error);
            }
        }
        // A Jinja expression cannot read a clock, so it only needs a session to be rendered with.
        let is_deterministic = tag.syntax == Syntax::Jinja && !self.fields.session.is_empty();
        if is_valid
            && !is_deterministic
            && kind == CodeKind::Expression
            && self.fields.tier == Tier::Session
            && !depends_on_field
        {
            self.diagnostics.push(create_uncached_error(
                &tag.source,
                "this is neither a plain constant nor a session field",
                "pass the value as a field of `session: { .. }`",
            ));
            return false;
        }
        is_valid
    }

    fn get_tag_scope<'a>(&'a self, tag: &'a Tag) -> TagScope<'a> {
        let is_in_loop = !self.loops_using_last.is_empty();
        TagScope { tag, fields: &self.fields, variables: &self.variables, is_in_loop }
    }

    fn report_unknown_name(&mut self, name: &str, error: Diagnostic) {
        if self.has_all_names && self.reported.insert(name.to_owned()) {
            self.diagnostics.push(error);
        }
    }
}

fn visit_filtered(rewriter: &mut Rewriter<'_>, value: &mut FilteredExpr) {
    rewriter.visit_expr_mut(&mut value.expr);
    for argument in value.filters.iter_mut().flat_map(|filter| &mut filter.argument) {
        rewriter.visit_expr_mut(argument);
    }
}
