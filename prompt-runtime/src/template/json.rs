//! The `json` filter. Its output is canonical, so equal values give equal bytes.

use serde::Serialize;

use super::Writer;
use crate::json::write_canonical;

impl Writer {
    /// Writes `value` as JSON.
    pub fn json(&mut self, value: &(impl Serialize + ?Sized)) {
        write_canonical(value, &mut self.text);
    }

    /// Converts the text from offset `start` to a JSON string.
    pub fn quote_json(&mut self, start: usize) {
        let text = self.text.split_off(start);
        self.json(&text);
    }
}
