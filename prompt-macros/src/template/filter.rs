//! The table of filters.

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FilterKind {
    Raw,
    Trim,
    Indent,
    Join,
    Sorted,
    Json,
    Truncate,
    Fit,
}

/// Where a filtered expression appears.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FilterSite {
    Interpolation,
    Loop,
}

pub(crate) struct FilterDefinition {
    pub(crate) kind: FilterKind,
    pub(crate) name: &'static str,
    /// An example of its one argument, or `None` if it takes none.
    pub(crate) argument: Option<&'static str>,
    pub(crate) sites: &'static [FilterSite],
    /// Whether its input is a sequence, so that no filter but `sorted` can precede it.
    pub(crate) takes_sequence: bool,
}

macro_rules! define_filters {
    ($($kind:ident: $name:literal, $argument:expr, [$($site:ident),*], $takes_sequence:literal;)*) => {
        pub(crate) const FILTERS: &[FilterDefinition] = &[$(FilterDefinition {
            kind: FilterKind::$kind,
            name: $name,
            argument: $argument,
            sites: &[$(FilterSite::$site),*],
            takes_sequence: $takes_sequence,
        }),*];
    };
}

define_filters! {
    // kind: name, argument, sites, takes_sequence
    Raw: "raw", None, [Interpolation], false;
    Trim: "trim", None, [Interpolation], false;
    Indent: "indent", Some("2"), [Interpolation], false;
    Join: "join", Some(r#"", ""#), [Interpolation], true;
    Sorted: "sorted", None, [Interpolation, Loop], true;
    Json: "json", None, [Interpolation], false;
    Truncate: "truncate", Some("2000"), [Interpolation], false;
    Fit: "fit", Some("2000"), [Loop], true;
}

pub(crate) fn find_filter(name: &str) -> Option<&'static FilterDefinition> {
    FILTERS.iter().find(|filter| filter.name == name)
}
