//! Keeps content and credentials out of `Debug` output.

use core::fmt;

/// Formats as `<12 bytes>`, as a placeholder for the content.
pub(crate) struct ByteCount(pub(crate) usize);

impl fmt::Debug for ByteCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{} bytes>", self.0)
    }
}
