//! The fields that a template can use.

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tier {
    /// A section, or the session's template.
    Session,
    Context,
}

#[derive(Clone, Copy)]
pub(crate) struct FieldScope<'a> {
    pub(crate) tier: Tier,
    pub(crate) session: &'a [String],
    pub(crate) context: &'a [String],
    /// The fields of `tier` that are strings or numbers.
    pub(crate) primitive: &'a [String],
    /// False if an error has removed fields, so that an unknown name may be one of them.
    pub(crate) is_complete: bool,
}

impl<'a> FieldScope<'a> {
    /// The fields of `tier`.
    pub(super) fn get_visible(&self) -> &'a [String] {
        if self.tier == Tier::Session { self.session } else { self.context }
    }

    /// Whether `name` is a field of either tier.
    pub(crate) fn is_field(&self, name: &str) -> bool {
        self.session.iter().chain(self.context).any(|field| field == name)
    }
}
