//! Markdown code fences, scanned byte by byte so that each template branch can copy the state.

/// Tracks whether the scanned text ends inside a fence. It accepts a fence at any indentation,
/// because it does not track the enclosing lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct FenceTracker {
    open: Option<FenceDelimiter>,
    line: LineState,
}

/// A run of backticks or tildes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FenceDelimiter {
    marker: u8,
    len: usize,
}

impl FenceDelimiter {
    /// The delimiter, if `content` opens a fence. `content` is a line without its indentation.
    pub(super) fn parse_opening(content: &str) -> Option<Self> {
        Self::scan_line(None, content)
    }

    /// Whether `content`, a line without its indentation, closes the fence that `self` opened.
    pub(super) fn is_closed_by(self, content: &str) -> bool {
        Self::scan_line(Some(self), content).is_none()
    }

    /// The fence that is open after the line `content`.
    fn scan_line(open: Option<Self>, content: &str) -> Option<Self> {
        let mut tracker = FenceTracker { open, line: LineState::Indentation };
        if content.starts_with(['`', '~']) {
            tracker.feed_line(content.as_bytes());
        }
        tracker.open
    }
}

/// The syntax of the current line up to the last byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum LineState {
    #[default]
    Indentation,
    /// Digits that may number a list item.
    Number,
    /// A list item's marker, after which a fence may open.
    Bullet,
    InRun(FenceDelimiter),
    /// A run of three or more, followed only by whitespace.
    Delimiter(FenceDelimiter),
    /// A run of three or more, and an info string.
    InfoString(FenceDelimiter),
    Text,
}

/// The effect of one byte or line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FenceEvent {
    /// No effect.
    None,
    /// It started a run of backticks or tildes that may be a fence delimiter.
    RunStarted,
    /// It ended a line that opened a fence.
    Opened,
    /// It ended a line that closed the fence.
    Closed,
}

impl FenceTracker {
    /// The state at the start of a text.
    pub const fn new() -> Self {
        Self { open: None, line: LineState::Indentation }
    }

    /// Whether an earlier line opened a fence that is still open.
    pub const fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Whether the current line can still be a fence delimiter line.
    pub const fn is_on_fence_line(&self) -> bool {
        matches!(
            self.line,
            LineState::InRun(_) | LineState::Delimiter(_) | LineState::InfoString(_)
        )
    }

    /// Reads a whole line, with or without its newline.
    pub const fn feed_line(&mut self, line: &[u8]) -> FenceEvent {
        let mut offset = 0;
        while offset < line.len() && line[offset] != b'\n' && !matches!(self.line, LineState::Text)
        {
            self.feed_byte(line[offset]);
            offset += 1;
        }
        self.feed_byte(b'\n')
    }

    /// Records an interpolation, which may be empty but is never part of a run.
    pub const fn end_run(&mut self) {
        if let LineState::InRun(run) = self.line {
            self.line = if run.len >= 3 { LineState::Delimiter(run) } else { LineState::Text };
        }
    }

    /// Reads one byte.
    pub const fn feed_byte(&mut self, byte: u8) -> FenceEvent {
        match self.line {
            LineState::InRun(run) if byte == run.marker => {
                self.line = LineState::InRun(FenceDelimiter { marker: byte, len: run.len + 1 });
                return FenceEvent::None;
            }
            _ => self.end_run(),
        }
        self.line = match (self.line, byte) {
            (_, b'\n') => return self.end_line(),
            (LineState::Indentation | LineState::Number, b'0'..=b'9') => LineState::Number,
            (LineState::Indentation | LineState::Number, b'.' | b')')
            | (LineState::Indentation, b'-' | b'*' | b'+') => LineState::Bullet,
            (LineState::Bullet, b' ' | b'\t') if self.open.is_none() => LineState::Indentation,
            (LineState::Number | LineState::Bullet, _) => LineState::Text,
            (line, b' ' | b'\t') => line,
            (LineState::Indentation, b'`' | b'~') => {
                self.line = LineState::InRun(FenceDelimiter { marker: byte, len: 1 });
                return FenceEvent::RunStarted;
            }
            // A second run of backticks makes the line an inline code span.
            (LineState::Delimiter(run) | LineState::InfoString(run), _)
                if byte != b'`' || run.marker != b'`' =>
            {
                LineState::InfoString(run)
            }
            _ => LineState::Text,
        };
        FenceEvent::None
    }

    const fn end_line(&mut self) -> FenceEvent {
        match (core::mem::replace(&mut self.line, LineState::Indentation), self.open) {
            (LineState::Delimiter(run) | LineState::InfoString(run), None) => {
                self.open = Some(run);
                FenceEvent::Opened
            }
            (LineState::Delimiter(run), Some(open))
                if run.marker == open.marker && run.len >= open.len =>
            {
                self.open = None;
                FenceEvent::Closed
            }
            _ => FenceEvent::None,
        }
    }
}

/// Finds each `\n\n` outside a fence. It is not an `Iterator`, because constant evaluation uses it.
pub struct BlankLineFinder<'a> {
    text: &'a [u8],
    line_start: usize,
    fences: FenceTracker,
}

impl<'a> BlankLineFinder<'a> {
    /// Starts at the beginning of `text`.
    pub const fn new(text: &'a [u8]) -> Self {
        Self { text, line_start: 0, fences: FenceTracker::new() }
    }

    /// The offset of the next `\n\n`.
    pub const fn find_next(&mut self) -> Option<usize> {
        let text = self.text;
        let len = text.len();
        let mut offset = self.line_start;
        while offset < len {
            if text[offset] == b'\n' {
                let line_start = core::mem::replace(&mut self.line_start, offset + 1);
                self.fences.feed_line(text.split_at(line_start).1);
                if offset == line_start && offset > 0 && !self.fences.is_open() {
                    return Some(offset - 1);
                }
            }
            offset += 1;
        }
        None
    }
}

/// The offset of the last `\n\n` outside a fence.
pub const fn find_last_blank_line(text: &[u8]) -> Option<usize> {
    let mut finder = BlankLineFinder::new(text);
    let mut last = None;
    while let Some(offset) = finder.find_next() {
        last = Some(offset);
    }
    last
}

/// The length of the longest run of consecutive `offsets`, which are in ascending order.
#[inline]
pub fn measure_longest_run(offsets: impl Iterator<Item = usize>) -> usize {
    let mut longest = 0;
    let mut run = 0;
    let mut run_end = 0;
    for offset in offsets {
        run = if offset == run_end { run + 1 } else { 1 };
        longest = longest.max(run);
        run_end = offset + 1;
    }
    longest
}
