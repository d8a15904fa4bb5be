//! JSON that is stored as text.

use alloc::string::{String, ToString};
use alloc::sync::Arc;
use core::fmt;
use core::ops::Deref;

use crate::request::redact::ByteCount;

/// One valid JSON value, preserved byte for byte.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct RawJson(Arc<str>);

impl RawJson {
    pub(crate) fn from_value(value: serde_json::Value) -> Self {
        super::canonical::canonicalize(value).to_string().into()
    }
}

impl From<String> for RawJson {
    fn from(json: String) -> Self {
        Self(json.into())
    }
}

impl Deref for RawJson {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for RawJson {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        ByteCount(self.len()).fmt(f)
    }
}
