//! The lints' names, and the levels that a prompt sets for them.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Level {
    Allow,
    Warn,
    Deny,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Lint {
    pub(crate) name: &'static str,
    default: Level,
}

macro_rules! lints {
    ($($constant:ident = $name:literal, $default:ident;)*) => {
        $(pub(crate) const $constant: Lint = Lint { name: $name, default: Level::$default };)*
        pub(crate) const ALL: &[Lint] = &[$($constant),*];
    };
}

lints! {
    UNUSED_FIELD = "unused_field", Deny;
    SINGLE_BRACE_FIELD = "single_brace_field", Deny;
    SECRET = "secret", Deny;
    DUPLICATE_RULE = "duplicate_rule", Warn;
    TOO_MANY_RULES = "too_many_rules", Warn;
    FIXED_DATE = "fixed_date", Warn;
    STRANDED_TEXT = "stranded_text", Warn;
    INVISIBLE_CHARACTER = "invisible_character", Warn;
    UNCLOSED_FENCE = "unclosed_fence", Warn;
    JOINED_LINES = "joined_lines", Warn;
    MANY_RULES = "many_rules", Allow;
    VAGUE_RULE = "vague_rule", Allow;
}

/// Settings from the outermost scope to the innermost.
#[derive(Clone, Default)]
pub(crate) struct Levels(pub(crate) Vec<(Lint, Level)>);

impl Levels {
    pub(crate) fn then(&self, inner: &Self) -> Self {
        Self([&self.0[..], &inner.0[..]].concat())
    }

    pub(crate) fn get(&self, lint: Lint) -> Level {
        self.0.iter().rfind(|(other, _)| *other == lint).map_or(lint.default, |(_, level)| *level)
    }
}
