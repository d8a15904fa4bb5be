//! The interface of an output format.

use crate::diff::Comparison;
use crate::prompt::{Details, Prompt};

/// Each method returns the whole output of one command.
pub(crate) trait Formatter {
    fn format_list(&self, prompts: &[Prompt]) -> String;
    fn format_prompt(&self, prompt: &Prompt, details: &Details) -> String;
    fn format_comparison(&self, comparison: &Comparison<'_>) -> String;
}
