//! The stages, in order.

use proc_macro2::TokenStream;

use crate::diagnostics::Diagnostics;
use crate::{check, compose, expand, inherit, parse};

pub(crate) fn run(input: TokenStream) -> TokenStream {
    let mut diagnostics = Diagnostics::default();
    let (parent, input) = inherit::extract_parent(input);
    let declaration = parse::parse_declaration(input.clone(), &mut diagnostics);
    if let (Some(path), None) = (&declaration.header.parent, &parent) {
        return inherit::expand_parent_call(
            path,
            &declaration.header.options.get_runtime_path(),
            input,
        );
    }
    let model = compose::compose_model(declaration, parent, &mut diagnostics);
    let model = check::enforce_limits(model, &mut diagnostics);
    let checks = check::check_model(&model, &mut diagnostics);
    let items = expand::expand_items(&model, &checks);
    diagnostics.into_tokens().into_iter().chain(items).collect()
}
