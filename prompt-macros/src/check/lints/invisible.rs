//! `invisible_character`: zero-width characters that no adjacent script or emoji needs.

use prompt_layout::is_spaceless;

use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::lint::{INVISIBLE_CHARACTER, Levels};
use crate::source::{SourceSpan, is_invisible};

/// Reports only the first in a template, because pasted text often has hundreds.
pub(super) fn check_invisible_characters(
    texts: &[&SourceSpan],
    levels: &Levels,
    diagnostics: &mut Diagnostics,
) {
    for text in texts.iter().filter(|text| !text.text().is_ascii()) {
        let mut line_start = 0;
        for line in text.text().split_inclusive('\n') {
            if let Some((offset, c)) = find_unneeded(line) {
                let start = line_start + offset;
                let message =
                    format!("U+{:04X} is invisible to you, but the model reads it", u32::from(c));
                let diagnostic =
                    Diagnostic::new(&text.part(start..start + c.len_utf8()), message, "delete it");
                diagnostics.lint(INVISIBLE_CHARACTER, levels, diagnostic);
                return;
            }
            line_start += line.len();
        }
    }
}

fn find_unneeded(line: &str) -> Option<(usize, char)> {
    if line.is_ascii() || !line.contains(is_invisible) {
        return None;
    }
    let has_right_to_left = line.contains(|c| is_right_to_left(c) && !is_invisible(c));
    let mut before = ' ';
    line.char_indices().find(|&(offset, c)| {
        if !is_invisible(c) {
            before = c;
            return false;
        }
        let neighbours = [
            before,
            line[offset + c.len_utf8()..]
                .chars()
                .next()
                .filter(|c| !is_invisible(*c))
                .unwrap_or(' '),
        ];
        let is_needed = match c {
            // The text quotes the character deliberately.
            _ if matches!(neighbours, ['"', '"'] | ['\'', '\''] | ['`', '`']) => true,
            '\u{200C}' | '\u{200D}' => neighbours.into_iter().any(uses_joiners),
            '\u{200B}' | '\u{2060}' => neighbours.into_iter().any(is_spaceless),
            // The flags of England, Scotland and Wales.
            '\u{E0000}'..='\u{E007F}' => before == '\u{1F3F4}',
            '\u{2061}'..='\u{2064}' | '\u{FEFF}' => false,
            _ => has_right_to_left,
        };
        !is_needed
    })
}

fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}' | '\u{1E800}'..='\u{1EFFF}')
}

/// Whether `c` is an emoji, or belongs to Arabic, Indic or another shaped script.
fn uses_joiners(c: char) -> bool {
    is_right_to_left(c)
        || matches!(c, '\u{900}'..='\u{18AF}' | '\u{2190}'..='\u{2BFF}' | '\u{FE0F}' | '\u{1F000}'..='\u{1FAFF}')
}
