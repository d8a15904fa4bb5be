//! Resolves `returns` and `few_shot` against the parent's.

use crate::diagnostics::Diagnostics;
use crate::inherit::ParentMetadata;
use crate::parse::{Declaration, FewShot, Returns};

/// The output type and the examples of a prompt.
#[derive(Default)]
pub(crate) struct FunctionModel {
    pub(crate) returns: Option<Returns>,
    pub(crate) inherits_returns: bool,
    pub(crate) few_shot: Option<FewShot>,
    /// Whether the parent's examples precede `few_shot`.
    pub(crate) inherits_examples: bool,
    /// The `few_shot` entries of variants, each with the variant's index.
    pub(crate) variant_examples: Vec<(usize, FewShot)>,
}

impl FunctionModel {
    pub(crate) fn has_returns(&self) -> bool {
        self.inherits_returns || self.returns.is_some()
    }

    pub(crate) fn has_examples(&self) -> bool {
        self.inherits_examples || self.few_shot.is_some() || !self.variant_examples.is_empty()
    }

    /// Whether `returns` has a syntax error.
    pub(crate) fn is_broken(&self) -> bool {
        self.returns.as_ref().is_some_and(|returns| returns.ty.is_none())
    }
}

pub(super) fn resolve_function(
    declaration: &mut Declaration,
    parent: &ParentMetadata,
    diagnostics: &mut Diagnostics,
) -> FunctionModel {
    let Declaration { header, body, variants, omissions } = declaration;
    let variants = variants.iter_mut().flatten().enumerate();
    let mut function = FunctionModel {
        inherits_returns: parent.has_returns && body.returns.is_none(),
        inherits_examples: parent.has_examples
            && body.few_shot.as_ref().is_none_or(|few_shot| few_shot.appends),
        returns: body.returns.take(),
        few_shot: body.few_shot.take(),
        variant_examples: variants
            .filter_map(|(index, variant)| Some((index, variant.few_shot.take()?)))
            .collect(),
    };

    let changed_context = body.context.as_ref().map(|context| ("context", context.span));
    let changed_returns = function.returns.as_ref().map(|returns| ("returns", returns.span));
    if function.inherits_examples
        && let Some((entry, span)) = changed_context.or(changed_returns)
    {
        let message = format!("the examples of `{}` do not have this `{entry}`", parent.name);
        diagnostics.error(
            span,
            message,
            "replace them with `few_shot: [..]`, or with `few_shot: []` for none",
        );
        function.inherits_examples = false;
    }
    if let Some(few_shot) = &function.few_shot
        && few_shot.appends
        && header.parent.is_none()
        && !omissions.fields
    {
        diagnostics.error(
            few_shot.span,
            "`+=` adds to a parent's examples, and there is no parent",
            "write `few_shot: ..`",
        );
    }
    if body.context.is_none() && parent.context.is_none() {
        let variant_entries = std::mem::take(&mut function.variant_examples);
        let first =
            function.few_shot.take().or(variant_entries.into_iter().next().map(|(_, entry)| entry));
        if let Some(few_shot) = first.filter(|_| !omissions.fields && !parent.has_errors) {
            let help = r#"declare the input with `context: { text: &str }`, or write text pairs as `examples: [("question", "answer")]`"#;
            diagnostics.error(
                few_shot.span,
                "`few_shot` needs a context, which is each example's input",
                help,
            );
        }
    }
    function
}
