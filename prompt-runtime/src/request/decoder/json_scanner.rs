//! Detects the end of a JSON object that arrives in chunks.

#[derive(Default)]
pub(super) struct JsonScanner {
    depth: usize,
    is_in_string: bool,
    is_escaped: bool,
    has_ended: bool,
}

impl JsonScanner {
    /// Returns true for the one chunk in which the outermost object ends.
    pub(super) fn scan(&mut self, chunk: &[u8]) -> bool {
        if self.has_ended {
            return false;
        }
        for byte in chunk {
            match byte {
                _ if self.is_escaped => self.is_escaped = false,
                b'\\' => self.is_escaped = true,
                b'"' => self.is_in_string = !self.is_in_string,
                _ if self.is_in_string => {}
                b'{' => self.depth += 1,
                b'}' if self.depth > 1 => self.depth -= 1,
                b'}' => self.has_ended = true,
                _ => {}
            }
        }
        self.has_ended
    }
}
