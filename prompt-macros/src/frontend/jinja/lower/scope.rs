//! The names in scope, and what the enclosing conditions have established.
//!
//! A `set` variable is not a Rust variable: each use inlines its expression. A document is split
//! into sections and tiers that render separately, and no variable could outlive those boundaries.
//! After an `if`, a variable that an arm assigned becomes a conditional expression.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::replace;
use std::rc::Rc;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::code::{Fact, JinjaCode, LowerResult, call_runtime, to_ident};
use super::size::CodeSize;
use crate::frontend::generated::create_ident;
use crate::frontend::jinja::syntax::{Expression, LoopTarget};
use crate::source::SourceSpan;
use crate::template::{DEFINITION_MARKER, FieldScope, is_variable};

pub(in crate::frontend::jinja) struct Lowerer<'a> {
    pub(super) fields: FieldScope<'a>,
    scope: VariableScope,
    pub(super) loops: Vec<OpenLoop>,
    /// The Rust names that inlined code may contain, and that a loop variable must not shadow.
    captured_names: BTreeSet<String>,
    /// The tags whose code other tags may inline, by the index in their marker.
    pub(super) definitions: Vec<SourceSpan>,
    next_id: usize,
    pub(in crate::frontend::jinja) size: CodeSize,
}

#[derive(Clone, Default)]
pub(in crate::frontend::jinja) struct VariableScope {
    variables: Rc<BTreeMap<String, Rc<JinjaCode>>>,
    facts: Vec<Fact>,
}

pub(super) struct OpenLoop {
    /// The variable that contains the runtime's `LoopState`.
    pub(super) state: Ident,
    pub(super) list: JinjaCode,
    /// The names that the loop added to `captured_names`.
    variable_names: Vec<String>,
}

/// The condition of one arm of an `if`, and the scope at the end of that arm.
pub(in crate::frontend::jinja) struct Branch {
    condition: Option<JinjaCode>,
    scope: VariableScope,
}

impl<'a> Lowerer<'a> {
    pub(in crate::frontend::jinja) fn new(fields: FieldScope<'a>) -> Self {
        Self {
            fields,
            scope: VariableScope::default(),
            loops: Vec::new(),
            captured_names: BTreeSet::new(),
            definitions: Vec::new(),
            next_id: 0,
            size: CodeSize::default(),
        }
    }

    pub(in crate::frontend::jinja) fn save_scope(&self) -> VariableScope {
        self.scope.clone()
    }

    pub(in crate::frontend::jinja) fn restore_scope(&mut self, scope: VariableScope) {
        self.scope = scope;
    }

    fn create_id(&mut self) -> usize {
        self.next_id += 1;
        self.next_id
    }

    /// Whether `name` is neither a variable nor a field, so that rustc resolves it.
    pub(super) fn is_external(&self, name: &str) -> bool {
        !self.scope.variables.contains_key(name)
            && !self.fields.is_field(name)
            && !is_variable(name)
    }

    pub(super) fn lower_name(&mut self, name: &str, location: &SourceSpan) -> LowerResult {
        if let Some(code) = self.scope.variables.get(name) {
            return Ok(self.narrow(JinjaCode::clone(code)));
        }
        let ident = to_ident(name, location)?;
        self.captured_names.insert(name.to_owned());
        let mut code = create_variable(&ident, name.to_owned());
        if self.is_external(name) {
            let checked = quote!(__prompt::ConstValue(#ident).check_interpolated());
            code.condition = Some(quote!(#checked.is_jinja_true()));
        }
        Ok(self.narrow(code))
    }

    /// Unwraps `code` if an enclosing condition has tested it.
    pub(super) fn narrow(&self, mut code: JinjaCode) -> JinjaCode {
        let facts =
            self.scope.facts.iter().filter(|fact| Some(&fact.path_key) == code.path_keys.last());
        let Some(is_defined) = facts.map(|fact| fact.is_defined).max() else { return code };
        let option = if is_defined {
            call_runtime!(JinjaValue::into_defined(#code))
        } else {
            call_runtime!(JinjaValue::into_not_none(#code))
        };
        code.tokens = call_runtime!(unwrap_tested(#option));
        code.reference = code.reference.map(|reference| {
            let operand = call_runtime!(Operand(#reference));
            quote!(#operand.unwrap_field())
        });
        code
    }

    /// Lowers `expression` for the case in which `facts` hold.
    pub(super) fn lower_assuming(
        &mut self,
        facts: Vec<Fact>,
        expression: &Expression,
    ) -> LowerResult {
        let outer_count = self.scope.facts.len();
        self.scope.facts.extend(facts);
        let code = self.lower(expression);
        self.scope.facts.truncate(outer_count);
        code
    }

    /// Marks `code` so that rustc reports its errors at `tag`, wherever it is inlined.
    pub(super) fn mark_definition(&mut self, mut code: JinjaCode, tag: &SourceSpan) -> JinjaCode {
        if code.literal.is_none() {
            let marker = format_ident!("{DEFINITION_MARKER}");
            let index = proc_macro2::Literal::usize_unsuffixed(self.definitions.len());
            self.definitions.push(tag.clone());
            let JinjaCode { tokens, condition, output, reference, .. } = &mut code;
            for tokens in [tokens].into_iter().chain(condition).chain(output).chain(reference) {
                *tokens = quote!(#marker!(#index, #tokens));
            }
        }
        code
    }

    fn bind(&mut self, name: &str, mut code: JinjaCode) {
        if code.path_keys.is_empty() && code.literal.is_none() {
            code.path_keys.push(self.create_id().to_string());
        }
        Rc::make_mut(&mut self.scope.variables).insert(name.to_owned(), Rc::new(code));
    }

    /// `{% set name = value %}`.
    pub(in crate::frontend::jinja) fn define_variable(
        &mut self,
        tag: &SourceSpan,
        name: &SourceSpan,
        value: &Expression,
    ) -> LowerResult<()> {
        let mut code = self.lower(value)?;
        self.size.add_code(&code.tokens, tag)?;
        // Without duplicates, the lists cannot double with each `set`.
        for facts in [&mut code.facts_if_true, &mut code.facts_if_false] {
            facts.sort();
            facts.dedup();
        }
        let code = self.mark_definition(code, tag);
        self.bind(name.text(), code);
        Ok(())
    }

    /// Binds the names in `target`, and returns its Rust pattern. `bound_names` receives the names
    /// that must stay unshadowed while the loop is open.
    pub(super) fn bind_loop_target(
        &mut self,
        target: &LoopTarget,
        bound_names: &mut Vec<String>,
    ) -> TokenStream {
        let name = match target {
            LoopTarget::Name(name) => name.text(),
            LoopTarget::Tuple(targets) => {
                let patterns =
                    targets.iter().map(|target| self.bind_loop_target(target, bound_names));
                return quote!((#(#patterns),*));
            }
        };
        let id = self.create_id();
        let is_available =
            is_variable(name) && !name.starts_with("__") && !self.captured_names.contains(name);
        let ident = match create_ident(name) {
            Some(ident) if is_available => {
                self.captured_names.insert(name.to_owned());
                bound_names.push(name.to_owned());
                ident
            }
            _ => format_ident!("__variable_{id}"),
        };
        self.bind(name, create_variable(&ident, id.to_string()));
        quote!(#ident)
    }

    /// Makes `loop` refer to a loop over `list`, and returns the name of its state.
    pub(super) fn push_loop(&mut self, list: JinjaCode, variable_names: Vec<String>) -> Ident {
        let state = format_ident!("__loop_{}", self.create_id());
        self.loops.push(OpenLoop { state: state.clone(), list, variable_names });
        state
    }

    pub(super) fn assume(&mut self, facts: Vec<Fact>) {
        self.scope.facts.extend(facts);
    }

    /// Returns the loop's list.
    pub(in crate::frontend::jinja) fn leave_loop(&mut self, outer: VariableScope) -> JinjaCode {
        self.scope = outer;
        let Some(OpenLoop { list, variable_names, .. }) = self.loops.pop() else {
            return JinjaCode::default();
        };
        self.captured_names.retain(|name| !variable_names.contains(name));
        list
    }

    /// Starts an arm of an `if`, and returns the scope for [`Self::leave_branch`].
    pub(in crate::frontend::jinja) fn enter_branch(
        &mut self,
        condition: Option<&JinjaCode>,
    ) -> VariableScope {
        let entry = self.save_scope();
        self.assume(condition.map(JinjaCode::collect_facts_if_true).unwrap_or_default());
        entry
    }

    /// Ends an arm. In the arms after it, `condition` is false.
    pub(in crate::frontend::jinja) fn leave_branch(
        &mut self,
        entry: VariableScope,
        condition: Option<JinjaCode>,
    ) -> Branch {
        let scope = replace(&mut self.scope, entry);
        self.assume(
            condition.iter().flat_map(|condition| condition.facts_if_false.clone()).collect(),
        );
        Branch { condition, scope }
    }

    /// Ends the `if` at `tag`, and binds each variable that one of its `branches` assigned.
    pub(in crate::frontend::jinja) fn merge_branches(
        &mut self,
        outer: VariableScope,
        mut branches: Vec<Branch>,
        tag: &SourceSpan,
    ) -> LowerResult<()> {
        if branches.last().is_some_and(|last| last.condition.is_some()) {
            branches.push(Branch { condition: None, scope: self.save_scope() });
        }
        let mut assigned_names = BTreeSet::new();
        for Branch { scope, .. } in &branches {
            for (name, code) in scope.variables.iter() {
                if !outer.variables.get(name).is_some_and(|original| Rc::ptr_eq(original, code)) {
                    assigned_names.insert(name);
                }
            }
        }
        let mut merged = Vec::new();
        for name in assigned_names {
            merged.push((name, self.merge_variable(name, &branches, tag)?));
        }
        self.scope = outer;
        for (name, code) in merged {
            let code = self.mark_definition(code, tag);
            self.bind(name, code);
        }
        Ok(())
    }

    fn merge_variable(&mut self, name: &str, branches: &[Branch], tag: &SourceSpan) -> LowerResult {
        let mut merged: Option<JinjaCode> = None;
        for Branch { condition, scope } in branches.iter().rev() {
            self.scope = scope.clone();
            let is_bound = scope.variables.contains_key(name) || self.fields.is_field(name);
            let value = is_bound.then(|| self.lower_name(name, tag)).transpose()?;
            merged = match (condition, value, merged) {
                (None, value, _) => value,
                (Some(condition), Some(value), later) => {
                    Some(JinjaCode::select(condition, &value, later.as_ref()))
                }
                (Some(condition), None, later) => {
                    later.map(|later| JinjaCode::select(&condition.negate(), &later, None))
                }
            };
            if let Some(code) = &merged {
                self.size.add_code(&code.tokens, tag)?;
            }
        }
        Ok(merged.unwrap_or_default())
    }
}

fn create_variable(ident: &Ident, path_key: String) -> JinjaCode {
    let reference = quote!(&#ident);
    let code = JinjaCode::from_rust(&reference);
    JinjaCode { reference: Some(reference), path_keys: vec![path_key], ..code }
}
