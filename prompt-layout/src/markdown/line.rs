//! The CommonMark syntax that can be recognized within one line.

/// Replaces an interpolation in the text that is scanned for headings.
pub const VALUE_PLACEHOLDER: char = '\u{1}';

/// Replaces a block tag, such as `{% if .. %}`, in the text that is scanned for headings.
pub const BLOCK_TAG_PLACEHOLDER: char = '\u{2}';

/// The indentation, in columns, at which a line is code.
pub(super) const CODE_INDENT: usize = 4;

pub(super) const SPACE_OR_TAB: [char; 2] = [' ', '\t'];

/// The unconsumed part of a line, with tabs counted to the next multiple of four columns.
#[derive(Clone, Copy)]
pub(super) struct LineCursor<'a> {
    /// The text after the indentation.
    pub(super) content: &'a str,
    /// The columns of whitespace before `content` that no container has consumed.
    pub(super) indent: usize,
    content_column: usize,
}

impl<'a> LineCursor<'a> {
    pub(super) fn new(line: &'a str) -> Self {
        let mut cursor = Self { content: line, indent: 0, content_column: 0 };
        cursor.skip_marker(0);
        cursor
    }

    /// Consumes an ASCII marker of `len` bytes, and measures the indentation after it.
    pub(super) fn skip_marker(&mut self, len: usize) {
        let after_marker = &self.content[len..];
        let start_column = self.content_column + len;
        self.content = after_marker.trim_start_matches(SPACE_OR_TAB);
        self.content_column = start_column;
        for byte in after_marker[..after_marker.len() - self.content.len()].bytes() {
            self.content_column += if byte == b'\t' { 4 - self.content_column % 4 } else { 1 };
        }
        self.indent = self.content_column - start_column;
    }

    /// Consumes a block quote's `>` and one space, and returns whether the marker was present.
    pub(super) fn skip_quote_marker(&mut self) -> bool {
        let is_quote = self.indent < CODE_INDENT && self.content.starts_with('>');
        if is_quote {
            self.skip_marker(1);
            self.indent = self.indent.saturating_sub(1);
        }
        is_quote
    }
}

/// The text after the `#` characters, if `line` is an ATX heading.
pub fn parse_atx_heading(line: &str) -> Option<&str> {
    let cursor = LineCursor::new(line);
    let level = parse_atx_level(cursor.content).filter(|_| cursor.indent < CODE_INDENT)?;
    Some(cursor.content[usize::from(level)..].trim_matches(SPACE_OR_TAB))
}

pub(super) fn parse_atx_level(content: &str) -> Option<u8> {
    let title = content.trim_start_matches('#');
    let level = u8::try_from(content.len() - title.len()).ok()?;
    let is_heading = (1..=6).contains(&level) && is_marker_end(title);
    is_heading.then_some(level)
}

/// The level of the setext heading that `content` would underline.
pub(super) fn parse_underline_level(content: &str) -> Option<u8> {
    let (marker, level) = match content.as_bytes().first()? {
        b'=' => ('=', 1),
        b'-' => ('-', 2),
        _ => return None,
    };
    is_spaces_only(content.trim_start_matches(marker)).then_some(level)
}

pub(super) fn is_thematic_break(content: &str) -> bool {
    let Some(marker @ (b'-' | b'*' | b'_')) = content.bytes().next() else { return false };
    content.bytes().all(|byte| byte == marker || byte == b' ' || byte == b'\t')
        && content.bytes().filter(|byte| *byte == marker).count() >= 3
}

/// The bullet or number that starts a list item.
pub(super) struct ListMarker {
    pub(super) len: usize,
    pub(super) can_interrupt_paragraph: bool,
}

pub(super) fn parse_list_marker(content: &str) -> Option<ListMarker> {
    let digit_count = content.bytes().take_while(u8::is_ascii_digit).count();
    let is_first_item = match (digit_count, content.as_bytes().get(digit_count)?) {
        (0, b'-' | b'*' | b'+') => true,
        (1..=9, b'.' | b')') => content[..digit_count].trim_start_matches('0') == "1",
        _ => return None,
    };
    let len = digit_count + 1;
    let item_text = &content[len..];
    let can_interrupt_paragraph = is_first_item && !is_spaces_only(item_text);
    is_marker_end(item_text).then_some(ListMarker { len, can_interrupt_paragraph })
}

/// The text that ends the comment, CDATA section, processing instruction or declaration that
/// `content` starts.
pub(super) fn parse_comment_start(content: &str) -> Option<&'static str> {
    match content.strip_prefix('<')?.as_bytes() {
        [b'!', b'-', b'-', ..] => Some("-->"),
        [b'!', b'A'..=b'Z' | b'a'..=b'z', ..] => Some(">"),
        [b'?', ..] => Some("?>"),
        rest if rest.starts_with(b"![CDATA[") => Some("]]>"),
        _ => None,
    }
}

/// Whether `content` has the form `[label]: destination`, with an optional title.
pub(super) fn is_link_definition(content: &str) -> bool {
    let Some((label, target)) = content.strip_prefix('[').and_then(|rest| rest.split_once("]:"))
    else {
        return false;
    };
    let target = target.trim_matches(SPACE_OR_TAB);
    let has_valid_title = target.split_once(SPACE_OR_TAB).is_none_or(|(_, title)| {
        let title = title.trim_start().as_bytes();
        matches!(title, [b'"', .., b'"'] | [b'\'', .., b'\''] | [b'(', .., b')'])
    });
    !is_spaces_only(label) && !label.contains(['[', ']']) && !target.is_empty() && has_valid_title
}

/// Whether `line` has only whitespace and `placeholder` characters.
pub(super) fn is_placeholder_line(line: &str, placeholder: char) -> bool {
    line.trim_start_matches([' ', '\t', placeholder]).is_empty()
}

pub(super) fn is_spaces_only(text: &str) -> bool {
    text.trim_start_matches(SPACE_OR_TAB).is_empty()
}

fn is_marker_end(after_marker: &str) -> bool {
    after_marker.is_empty() || after_marker.starts_with(SPACE_OR_TAB)
}
