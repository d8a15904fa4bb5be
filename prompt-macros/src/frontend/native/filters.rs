//! Parses an expression's filters, and checks their order.

use prompt_layout::format_suggestion;
use syn::Expr;

use super::code::Code;
use super::expression::parse_expression;
use super::suggestions::suggest_for_filter;
use crate::diagnostics::Diagnostic;
use crate::source::SourceSpan;
use crate::template::{
    FILTERS, Filter, FilterDefinition, FilterKind, FilterSite, FilteredExpr, JINJA_HELP,
    find_filter,
};

pub(super) fn parse_filtered_expr(
    code: &Code,
    site: FilterSite,
) -> Result<FilteredExpr, Diagnostic> {
    let parts = code.split_at_pipes();
    let mut filtered = FilteredExpr::new(parse_expression(&parts[0])?, parts[0].text());
    for call in &parts[1..] {
        let Some(definition) = find_filter(parse_name(call)) else {
            return Err(explain_misplaced_filter(call, &filtered.label));
        };
        let argument = parse_argument(call, definition)?;
        check_position(call, definition, site, &filtered)?;
        match definition.kind {
            FilterKind::Raw => filtered.is_raw = true,
            FilterKind::Sorted => filtered.is_sorted = true,
            kind => filtered.filters.push(Filter { kind, argument }),
        }
    }
    let first_kind = filtered.filters.first().map(|filter| filter.kind);
    if site == FilterSite::Interpolation
        && filtered.is_sorted
        && !matches!(first_kind, Some(FilterKind::Join | FilterKind::Json))
    {
        return Err(Diagnostic::new(
            &code.source.find_word("sorted"),
            "`sorted` returns a list, which an interpolation cannot format",
            r#"follow it with `| join(", ")`"#,
        ));
    }
    Ok(filtered)
}

fn parse_name(call: &SourceSpan) -> &str {
    call.text().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// The error for a filter on `value` that does not exist, or that is in a condition.
pub(super) fn explain_misplaced_filter(call: &SourceSpan, value: &str) -> Diagnostic {
    let name = parse_name(call);
    let (name_span, arguments) = call.split_at(name.len());
    if find_filter(name).is_some() {
        let help = "call a Rust method, such as `.trim().is_empty()`";
        return Diagnostic::new(&name_span, "a condition takes no filters", help)
            .with_help(JINJA_HELP);
    }
    let message = format!("there is no filter `{name}`");
    if let Some(help) = suggest_for_filter(name, arguments.text().trim(), value) {
        return Diagnostic::new(&name_span, message, help).with_help(JINJA_HELP);
    }
    let help = format_suggestion(name, FILTERS.iter().map(|filter| filter.name));
    if name.is_empty() {
        let help = format!("{help}; for Rust's `|`, add parentheses");
        return Diagnostic::new(call, "a single `|` starts a filter, and none is named", help);
    }
    Diagnostic::new(&name_span, message, help)
}

fn parse_argument(
    call: &SourceSpan,
    definition: &FilterDefinition,
) -> Result<Option<Expr>, Diagnostic> {
    let name = definition.name;
    let arguments = match call.text()[name.len()..].trim() {
        "" => Some(Vec::new()),
        text if text.starts_with('(') => match parse_expression(call)? {
            Expr::Call(call) => Some(call.args.into_iter().collect()),
            _ => None,
        },
        _ => None,
    };
    if let Some(mut arguments) = arguments
        && arguments.len() == usize::from(definition.argument.is_some())
        && !matches!(arguments[..], [Expr::Assign(_)])
    {
        return Ok(arguments.pop());
    }
    Err(match definition.argument {
        Some(example) => Diagnostic::new(
            call,
            format!("`{name}` takes one argument, in parentheses and with no name"),
            format!("write, for example, `| {name}({example})`"),
        ),
        None => Diagnostic::new(
            call,
            format!("`{name}` takes no argument"),
            format!("write `| {name}`"),
        ),
    })
}

fn check_position(
    call: &SourceSpan,
    definition: &FilterDefinition,
    site: FilterSite,
    filtered: &FilteredExpr,
) -> Result<(), Diagnostic> {
    let name = definition.name;
    let (message, help) = match site {
        FilterSite::Interpolation if !definition.sites.contains(&site) => (
            format!("`{name}` is for a loop"),
            "write `| truncate(bytes)`, or `{% for x in items | fit(bytes) %}`",
        ),
        FilterSite::Loop if !definition.sites.contains(&site) => (
            format!("`{name}` is for an interpolation"),
            "a loop takes `| sorted` and `| fit(bytes)`",
        ),
        _ if definition.takes_sequence && !filtered.filters.is_empty() => (
            format!("`{name}` needs the list itself"),
            "put it before the other filters, and after `sorted`",
        ),
        _ => return Ok(()),
    };
    Err(Diagnostic::new(call, message, help))
}
