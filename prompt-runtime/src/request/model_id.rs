//! Identifies the model that receives a request or produced a response.

use alloc::sync::Arc;

use super::api_id::Api;
use super::capabilities::{Capabilities, ModelFamily};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ModelId {
    pub(crate) api: Api,
    pub(crate) model: Arc<str>,
    /// Derived from `model` alone, so that it need not be saved.
    pub(crate) family: ModelFamily,
    can_reason: bool,
}

impl ModelId {
    /// `capabilities` is the table's row for `model`.
    pub(crate) fn new(api: Api, model: &str, capabilities: &Capabilities) -> Self {
        let can_reason = !capabilities.reasoning_efforts.is_empty();
        Self { api, model: model.into(), family: capabilities.family, can_reason }
    }

    /// Whether this model may receive the thinking and other native blocks that `origin` produced.
    /// Two APIs document that they remove what a related model cannot read.
    #[inline]
    pub(crate) fn accepts_blocks_of(&self, origin: &Self) -> bool {
        let accepts_related_models = matches!(
            (self.api, self.family),
            (Api::Anthropic, ModelFamily::Claude) | (Api::OpenaiResponses, ModelFamily::Gpt)
        );
        let is_related = accepts_related_models && self.can_reason && self.family == origin.family;
        self.api == origin.api
            && (is_related || Arc::ptr_eq(&self.model, &origin.model) || self.model == origin.model)
    }

    /// Whether a turn with tool calls keeps its reasoning after the text before it changes. On the
    /// Chat API, only Claude binds its reasoning to the prompt, and other models require it.
    pub(crate) fn keeps_call_reasoning(&self) -> bool {
        matches!(self.api, Api::OpenaiChat | Api::Local) && self.family != ModelFamily::Claude
    }
}
