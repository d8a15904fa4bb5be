//! The options `pin`, `token_budget` and `min_prefix_tokens`.

use prompt_layout::estimated_tokens;

use crate::compose::{Model, StaticLayout};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::parse::Number;

#[derive(Clone, Copy)]
pub(crate) enum Metric {
    TemplateFingerprint,
    TemplateTokens,
    PrefixTokens,
}

/// A bound on one metric of one resolved prompt.
pub(crate) struct BudgetCheck {
    pub(crate) resolved_index: usize,
    pub(crate) metric: Metric,
    pub(crate) bound: Number,
    prompt_name: String,
    has_session: bool,
}

/// Reports each violated bound. Returns the checks that need constant evaluation.
pub(super) fn check_budgets(
    model: &Model,
    layouts: &[Option<StaticLayout>],
    diagnostics: &mut Diagnostics,
) -> Vec<BudgetCheck> {
    let mut deferred = Vec::new();
    for (resolved_index, resolved) in model.resolved_prompts.iter().enumerate() {
        let bounds = [
            (resolved.options.pin, Metric::TemplateFingerprint),
            (resolved.options.token_budget, Metric::TemplateTokens),
            (resolved.options.min_prefix_tokens, Metric::PrefixTokens),
        ];
        for (bound, metric) in bounds {
            let Some(bound) = bound else { continue };
            let prompt_name = resolved.name.clone();
            let has_session = model.session.is_some();
            let check = BudgetCheck { resolved_index, metric, bound, prompt_name, has_session };
            match &layouts[resolved_index] {
                Some(layout) => check.evaluate(layout, diagnostics),
                None => deferred.push(check),
            }
        }
    }
    deferred
}

impl BudgetCheck {
    /// The error for a metric whose formatted value is `actual`.
    pub(crate) fn create_error(&self, actual: &str) -> Diagnostic {
        let name = &self.prompt_name;
        let Number { value: bound, span } = self.bound;
        match self.metric {
            Metric::TemplateFingerprint => Diagnostic::new(
                span,
                format!("the template of `{name}` does not match its `pin`"),
                format!("if the change is intended, write `pin = {actual}`"),
            ),
            Metric::TemplateTokens => Diagnostic::new(
                span,
                format!("`{name}` is about {actual} tokens, over its budget of {bound}"),
                "shorten it or raise `token_budget`; `report()` shows each section's size",
            ),
            Metric::PrefixTokens => Diagnostic::new(
                span,
                format!(
                    "the prefix of `{name}` is about {actual} tokens, under the {bound} that the cache needs"
                ),
                if self.has_session {
                    "move static text above the first session field, or lower `min_prefix_tokens`"
                } else {
                    "add useful static text, such as examples, or lower `min_prefix_tokens`"
                },
            ),
        }
    }

    fn evaluate(&self, layout: &StaticLayout, diagnostics: &mut Diagnostics) {
        let actual = match self.metric {
            Metric::TemplateFingerprint => layout.template_fingerprint,
            Metric::TemplateTokens => estimated_tokens(layout.template.len()) as u64,
            Metric::PrefixTokens => estimated_tokens(layout.prefix_len) as u64,
        };
        let is_met = match self.metric {
            Metric::TemplateFingerprint => actual == self.bound.value,
            Metric::TemplateTokens => actual <= self.bound.value,
            Metric::PrefixTokens => actual >= self.bound.value,
        };
        if !is_met {
            diagnostics.push(self.create_error(&match self.metric {
                Metric::TemplateFingerprint => format!("{actual:#018x}"),
                Metric::TemplateTokens | Metric::PrefixTokens => actual.to_string(),
            }));
        }
    }
}
