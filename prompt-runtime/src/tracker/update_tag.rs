//! The XML element that contains an update.

use alloc::string::String;

use crate::escape::escape_tag;

/// It is escaped in all untrusted text, so only the program can produce it.
pub(crate) const UPDATE_TAG: &str = "system_update";

/// Appends an update element that contains `content`, after a newline if `out` is not empty.
pub(crate) fn write_update(out: &mut String, mut content: String) {
    escape_tag(&mut content, UPDATE_TAG);
    if !out.is_empty() {
        out.push('\n');
    }
    out.extend(["<", UPDATE_TAG, ">\n", &content, "\n</", UPDATE_TAG, ">"]);
}
