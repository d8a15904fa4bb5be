//! Case folding and word boundaries, for keywords and lints.

use alloc::string::String;

/// `text` in lower case, with one space between words and none at its ends.
pub fn case_fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    let mut rest = text.trim();
    while !rest.is_empty() {
        let (simple, other) = rest.split_at(measure_simple_prefix(rest.as_bytes()));
        folded.push_str(simple);
        let mut chars = other.chars();
        match chars.next() {
            Some(c) if c.is_whitespace() && folded.ends_with(' ') => {}
            Some(c) if c.is_whitespace() => folded.push(' '),
            // Greek sigma has two lower-case forms.
            Some('ς') => folded.push('σ'),
            // `ß` is `SS` in capitals, and the capital of Turkish `i` is `İ`.
            Some('ß' | 'ẞ') => folded.push_str("ss"),
            Some('İ') => folded.push('i'),
            // Mobile keyboards insert this character for an apostrophe.
            Some('’') => folded.push('\''),
            Some(c) => folded.extend(c.to_lowercase()),
            None => {}
        }
        rest = chars.as_str();
    }
    folded.make_ascii_lowercase();
    folded
}

/// The number of leading bytes that are graphic ASCII characters or single spaces.
fn measure_simple_prefix(bytes: &[u8]) -> usize {
    const BLOCK_LEN: usize = 16;
    let is_simple =
        |before: u8, byte: u8| byte.is_ascii_graphic() | (byte == b' ') & (before != b' ');
    if !bytes[0].is_ascii_graphic() {
        return 0;
    }
    let mut offset = 1;
    // No early exit within a block, so that it compiles to vector instructions.
    while let Some(block) = bytes[offset - 1..].first_chunk::<{ BLOCK_LEN + 1 }>()
        && (0..BLOCK_LEN).fold(true, |simple, i| simple & is_simple(block[i], block[i + 1]))
    {
        offset += BLOCK_LEN;
    }
    offset + bytes[offset - 1..].windows(2).take_while(|pair| is_simple(pair[0], pair[1])).count()
}

/// Whether two adjacent characters are part of one word.
pub fn is_same_word(left: char, right: char) -> bool {
    [left, right].into_iter().all(|c| is_word_char(c) && !is_spaceless(c))
}

fn is_word_char(c: char) -> bool {
    // Combining accents and the Indic viramas are not letters, but never end a word.
    let is_mark =
        matches!(c, '\u{300}'..='\u{36F}' | '\u{900}'..='\u{963}' | '\u{966}'..='\u{DFF}');
    c.is_alphanumeric() || c == '_' || is_mark
}

/// Whether `c` is in a script that puts no spaces between words.
pub fn is_spaceless(c: char) -> bool {
    matches!(c,
        '\u{E00}'..='\u{109F}' // Thai, Lao, Tibetan, Myanmar
        | '\u{1780}'..='\u{17FF}' // Khmer
        | '\u{2E80}'..='\u{312F}' // radicals, kana, bopomofo
        | '\u{31F0}'..='\u{9FFF}' // Han
        | '\u{F900}'..='\u{FAFF}'
        | '\u{FF66}'..='\u{FF9F}' // half-width kana
        | '\u{20000}'..='\u{3FFFF}')
}
