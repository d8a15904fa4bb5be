//! The `fit` filter, which keeps a loop's first items within a budget.

use super::truncation::{Cut, TRUNCATION_SUFFIX, Truncation};
use super::writer::{Checkpoint, Writer};

/// The state of one loop that has a budget.
pub struct LoopBudget {
    expression: &'static str,
    budget: usize,
    suffix_end: &'static str,
    start: usize,
    item_count: usize,
    /// The end of the last item after which the truncation suffix still fits.
    fallback: Checkpoint,
    fallback_item_count: usize,
}

impl Writer {
    /// Starts a loop with a budget. `suffix_end` is the newline that ends the loop's body, if any.
    #[inline]
    pub fn fit(
        &self,
        budget: usize,
        suffix_end: &'static str,
        expression: &'static str,
    ) -> LoopBudget {
        LoopBudget {
            expression,
            budget,
            suffix_end,
            start: self.text.len(),
            item_count: 0,
            fallback: self.create_checkpoint(),
            fallback_item_count: 0,
        }
    }
}

impl LoopBudget {
    /// Checks the item that was just written. Returns false, after truncating, if it does not fit.
    pub fn accept_item(&mut self, out: &mut Writer) -> bool {
        let suffix_len = TRUNCATION_SUFFIX.len() + self.suffix_end.len();
        if let Some(remaining) = self.budget.checked_sub(out.text.len() - self.start) {
            self.item_count += 1;
            if remaining >= suffix_len {
                self.fallback = out.create_checkpoint();
                self.fallback_item_count = self.item_count;
            }
            return true;
        }
        out.roll_back(self.fallback);
        if self.budget >= suffix_len {
            out.text.extend([TRUNCATION_SUFFIX, self.suffix_end]);
        }
        let cut = Cut::Items { kept: self.fallback_item_count };
        out.truncations.push(Truncation { expression: self.expression, budget: self.budget, cut });
        false
    }
}
