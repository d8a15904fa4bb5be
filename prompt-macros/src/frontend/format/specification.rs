//! Parses the format specification after a placeholder's colon.

use proc_macro2::Ident;

use crate::diagnostics::Diagnostic;
use crate::frontend::generated::create_ident;
use crate::source::SourceSpan;
use crate::template::BRACE_HELP;

#[derive(Default)]
pub(super) struct Specification {
    /// The specification for `write!`, in which argument 0 is the value.
    pub(super) rust_text: String,
    /// The fields that give the width and the precision, which are the arguments from 1.
    pub(super) counts: Vec<Ident>,
    /// Whether it has Python's type `f`, which formats an integer as a float.
    pub(super) is_fixed_point: bool,
}

pub(super) fn parse_specification(
    text: &str,
    tag: &SourceSpan,
) -> Result<Specification, Diagnostic> {
    parse_parts(text).ok_or_else(|| {
        let message = format!("the format specification `{text}` is not supported");
        let help = "write one that `format!` accepts, such as `.2`, `>8` or `?`, or Python's `.2f`, `d` or `s`";
        Diagnostic::new(tag, message, help).with_help(BRACE_HELP)
    })
}

/// The grammar is `[[fill]align][sign][#][0][width][.precision][type]`.
fn parse_parts(text: &str) -> Option<Specification> {
    const ALIGNMENTS: [char; 3] = ['<', '^', '>'];
    let after_fill = &text[text.ceil_char_boundary(1)..];
    let mut rest =
        after_fill.strip_prefix(ALIGNMENTS).or(text.strip_prefix(ALIGNMENTS)).unwrap_or(text);
    for flags in [&['+', '-'][..], &['#'], &['0']] {
        rest = rest.strip_prefix(flags).unwrap_or(rest);
    }
    let mut specification = Specification {
        rust_text: text[..text.len() - rest.len()].to_owned(),
        ..Specification::default()
    };
    rest = specification.push_count(rest)?;
    let precision = rest.strip_prefix('.');
    if let Some(precision) = precision {
        specification.rust_text.push('.');
        rest = specification.push_count(precision).filter(|after| after.len() < precision.len())?;
    }
    match rest {
        "" | "?" | "x?" | "X?" | "x" | "X" | "o" | "b" | "e" | "E" => {
            specification.rust_text.push_str(rest)
        }
        "s" | "d" => {}
        "f" => {
            specification.is_fixed_point = true;
            specification.rust_text.push_str(if precision.is_some() { "" } else { ".6" });
        }
        _ => return None,
    }
    Some(specification)
}

impl Specification {
    /// Copies the width or the precision at the start of `text`, if any, and returns the rest.
    fn push_count<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        if let Some((name, rest)) = text.split_once('$').filter(|(name, _)| !name.contains('.')) {
            self.counts.push(create_ident(name)?);
            self.rust_text.push_str(&format!("{}$", self.counts.len()));
            return Some(rest);
        }
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &text[..text.len() - rest.len()];
        if !digits.is_empty() {
            self.rust_text.push_str(&digits.parse::<u16>().ok()?.to_string());
        }
        Some(rest)
    }
}
