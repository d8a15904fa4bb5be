//! The blocks of an assistant turn.

use alloc::string::String;
use alloc::sync::Arc;

use super::call::StoredCall;
use crate::request::json::{JsonString, RawJson};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum AssistantBlock {
    Text(JsonString, ProviderMetadata),
    Call(Arc<StoredCall>, ProviderMetadata),
    /// Provider-specific JSON for reasoning, which is valid only after the prompt that produced it.
    Thinking(RawJson),
    /// Provider-specific JSON for any other block, such as a server-side search.
    Opaque(RawJson),
}

/// The members of a text or call block that must be sent back to its provider, as compact JSON
/// objects.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ProviderMetadata {
    /// The members that bind the block to the preceding thinking.
    pub(crate) signature: Option<RawJson>,
    /// The other members, such as citations.
    pub(crate) other: Option<RawJson>,
}

impl ProviderMetadata {
    pub(crate) const EMPTY: Self = Self { signature: None, other: None };

    pub(crate) fn new(signature: Option<String>, other: Option<String>) -> Self {
        Self { signature: signature.map(RawJson::from), other: other.map(RawJson::from) }
    }

    pub(crate) fn objects(&self) -> impl Iterator<Item = &str> {
        self.signature.as_deref().into_iter().chain(self.other.as_deref())
    }
}

impl AssistantBlock {
    pub(crate) fn call(&self) -> Option<&Arc<StoredCall>> {
        match self {
            Self::Call(call, _) => Some(call),
            _ => None,
        }
    }

    /// Returns the part of the block that remains valid after the preceding prompt changes.
    pub(crate) fn without_thinking(&self) -> Option<Self> {
        let mut block = self.clone();
        match &mut block {
            Self::Thinking(_) => return None,
            Self::Text(_, metadata) | Self::Call(_, metadata) => metadata.signature = None,
            Self::Opaque(_) => {}
        }
        Some(block)
    }
}
