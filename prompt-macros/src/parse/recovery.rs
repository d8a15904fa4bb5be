//! Reports syntax errors, and records what the parser skips to recover from them.

use std::fmt::Display;

use super::ast::Omissions;
use crate::diagnostics::{DiagnosticSpan, Diagnostics};

pub(super) struct ErrorRecovery<'a> {
    pub(super) diagnostics: &'a mut Diagnostics,
    pub(super) omissions: Omissions,
}

impl ErrorRecovery<'_> {
    /// Reports an error after which the declaration is still complete.
    pub(super) fn report(
        &mut self,
        location: impl Into<DiagnosticSpan>,
        message: impl Display,
        help: impl Display,
    ) {
        self.diagnostics.error(location, message, help);
    }

    /// Reports an error that leaves text out of the declaration.
    pub(super) fn skip_text(
        &mut self,
        location: impl Into<DiagnosticSpan>,
        message: impl Display,
        help: impl Display,
    ) {
        self.omissions.text = true;
        self.report(location, message, help);
    }

    /// Reports an error that may leave fields and text out of the declaration.
    pub(super) fn skip_fields(
        &mut self,
        location: impl Into<DiagnosticSpan>,
        message: impl Display,
        help: impl Display,
    ) {
        self.omissions.fields = true;
        self.skip_text(location, message, help);
    }
}
