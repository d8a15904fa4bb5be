//! Stage 3: the checks that need the whole prompt, and the escaping that each interpolation needs.

mod budgets;
mod escaping;
mod lints;
mod required;
mod size;

pub(crate) use budgets::{BudgetCheck, Metric};
pub(crate) use escaping::{EscapePlan, EscapePoint, Escapers, TagName};
pub(crate) use lints::PrefixLint;
pub(crate) use required::NotBlankCheck;

use crate::compose::{Model, StaticLayout};
use crate::diagnostics::Diagnostics;

/// The results of the checks, and the checks that are left to constant evaluation.
pub(crate) struct CheckResults {
    /// The layout of each resolved prompt, unless it names a constant.
    pub(crate) layouts: Vec<Option<StaticLayout>>,
    pub(crate) escaping: EscapePlan,
    pub(crate) budgets: Vec<BudgetCheck>,
    pub(crate) not_blank: Vec<NotBlankCheck>,
    pub(crate) prefix_lints: Vec<PrefixLint>,
    pub(crate) has_errors: bool,
}

/// Returns `model`, without its text if that exceeds a limit.
pub(crate) fn enforce_limits(model: Model, diagnostics: &mut Diagnostics) -> Model {
    if size::check_size(&model, diagnostics) { model } else { size::remove_text(model) }
}

pub(crate) fn check_model(model: &Model, diagnostics: &mut Diagnostics) -> CheckResults {
    let not_blank = required::check_required_sections(model, diagnostics);
    let escaping = escaping::plan_escaping(model, diagnostics);
    let layouts: Vec<_> =
        model.resolved_prompts.iter().map(|resolved| model.compute_layout(resolved)).collect();
    let prefix_lints = lints::run_lints(model, &layouts, diagnostics);
    // The metrics of a prompt that has errors would be misleading.
    let mut budgets = Vec::new();
    if !diagnostics.has_errors() && !model.has_external_errors {
        budgets = budgets::check_budgets(model, &layouts, diagnostics);
    }
    let has_errors = diagnostics.has_errors() || model.has_external_errors;
    CheckResults { layouts, escaping, budgets, not_blank, prefix_lints, has_errors }
}
