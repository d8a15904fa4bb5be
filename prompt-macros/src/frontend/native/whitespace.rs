//! Whitespace control. A tag keeps the whitespace that it removes in its `source_text`, for `TEMPLATE`.

use std::mem::take;

use super::token::{ControlKind, ControlToken, Token};

pub(super) fn trim_whitespace(tokens: Vec<Token>) -> Vec<Token> {
    if !tokens.iter().any(|token| matches!(token, Token::Control(_))) {
        return tokens;
    }
    let mut tokens: Vec<Token> = tokens.into_iter().flat_map(split_outer_lines).collect();
    let ends_line = |token: &Token| matches!(token, Token::Text { source, .. } if source.text().ends_with('\n'));
    tokens.split_inclusive_mut(ends_line).for_each(remove_control_line);
    for index in 0..tokens.len() {
        if let (before, [Token::Control(control), after @ ..]) = tokens.split_at_mut(index) {
            if control.trim.before {
                control
                    .tag
                    .source_text
                    .insert_str(0, &trim_run(before.iter_mut().rev(), TrimSide::End));
            }
            if control.trim.after {
                control.tag.source_text.push_str(&trim_run(after.iter_mut(), TrimSide::Start));
            }
        }
    }
    tokens.retain(|token| !matches!(token, Token::Text { source, .. } if source.range.is_empty()));
    tokens
}

/// Splits off the first and last lines of static text, which are the only ones that can have a tag.
fn split_outer_lines(token: Token) -> Vec<Token> {
    let Token::Text { source, is_verbatim } = &token else { return vec![token] };
    let (Some(first), Some(last)) = (source.text().find('\n'), source.text().rfind('\n')) else {
        return vec![token];
    };
    let ranges = [0..first + 1, first + 1..last + 1, last + 1..source.range.len()];
    let ranges = ranges.into_iter().filter(|range| !range.is_empty());
    ranges
        .map(|range| Token::Text { source: source.part(range), is_verbatim: *is_verbatim })
        .collect()
}

/// Empties a line that contains only block tags, comments and whitespace.
fn remove_control_line(line: &mut [Token]) {
    let writes_nothing = |token: &Token| match token {
        Token::Text { source, .. } => {
            source.text().trim_start_matches([' ', '\t', '\n']).is_empty()
        }
        Token::Control(control) => !matches!(control.kind, ControlKind::IncludeBoundary),
        Token::Interpolation(..) => false,
    };
    if !line.iter().any(|token| matches!(token, Token::Control(_)))
        || !line.iter().all(writes_nothing)
    {
        return;
    }
    let mut indentation = String::new();
    let mut last_tag_text = None;
    for token in line {
        match token {
            Token::Text { source, .. } => {
                let removed: &mut String = last_tag_text.as_deref_mut().unwrap_or(&mut indentation);
                removed.push_str(source.text());
                source.range.end = source.range.start;
            }
            Token::Control(ControlToken {
                kind: ControlKind::Statement(_) | ControlKind::Raw,
                tag,
                ..
            }) => {
                tag.source_text.insert_str(0, &take(&mut indentation));
                last_tag_text = Some(&mut tag.source_text);
            }
            Token::Control(_) | Token::Interpolation(..) => {}
        }
    }
}

#[derive(Clone, Copy)]
enum TrimSide {
    Start,
    End,
}

/// Removes the whitespace from one side of a run of text tokens, and returns it.
fn trim_run<'a>(tokens: impl Iterator<Item = &'a mut Token>, side: TrimSide) -> String {
    let mut removed = String::new();
    for token in tokens {
        let Token::Text { source, .. } = token else { break };
        *source = match side {
            TrimSide::Start => {
                let (whitespace, kept) =
                    source.split_at(source.range.len() - source.text().trim_start().len());
                removed.push_str(whitespace.text());
                kept
            }
            TrimSide::End => {
                let (kept, whitespace) = source.split_at(source.text().trim_end().len());
                removed.insert_str(0, whitespace.text());
                kept
            }
        };
        if !source.range.is_empty() {
            break;
        }
    }
    removed
}
