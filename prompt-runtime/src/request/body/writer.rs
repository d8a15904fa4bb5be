//! The output buffer of a body, with its top-level members and cache breakpoints.

use alloc::format;
use alloc::vec::Vec;

use prompt_layout::is_blank;
use serde_json::Value;

use super::breakpoints::BreakpointTurns;
use super::cache::Cache;
use super::patch;
use super::tool_plan::ToolPlan;
use super::updates::UpdateFormat;
use super::validate::Reasoning;
use crate::render::rendered::Rendered;
use crate::render::shared_text::CachedText;
use crate::request::builder::Request;
use crate::request::capabilities::Capabilities;
use crate::request::error::{Error, Result};
use crate::request::json::{self, JsonString, WriteJson};
use crate::request::message::Media;
use crate::request::model_id::ModelId;
use crate::request::schema::{Dialect, Schema};
use crate::request::tool::Tool;

/// The recipient of a body, with the provider's settings.
pub(crate) struct BodyTarget<'a> {
    pub(crate) model_id: &'a ModelId,
    pub(crate) capabilities: &'a Capabilities,
    pub(crate) api_name: &'static str,
    pub(crate) dialect: Dialect,
    pub(crate) cache: Option<Cache>,
    pub(crate) patches: &'a [Value],
    pub(crate) is_beta_enabled: bool,
    pub(crate) update_format: Option<&'static UpdateFormat>,
    pub(crate) tools: &'a ToolPlan<'a>,
}

/// Serializes one request body.
///
/// Every top-level member starts with a comma, so that a patch can remove any of them in the same
/// way. `finish` replaces the first comma with the opening brace.
pub(crate) struct BodyWriter<'a> {
    pub(crate) out: &'a mut Vec<u8>,
    pub(crate) request: &'a Request,
    pub(crate) target: &'a ModelId,
    pub(crate) capabilities: &'a Capabilities,
    api_name: &'static str,
    pub(crate) dialect: Dialect,
    /// `None` if updates are text in the user's turn.
    pub(super) update_format: Option<&'static UpdateFormat>,
    pub(crate) tools: &'a ToolPlan<'a>,
    pub(crate) is_beta_enabled: bool,
    /// The effort to send. `validate_settings` sets it.
    pub(crate) reasoning: Option<Reasoning>,
    /// The output limit to send. `validate_settings` sets it.
    pub(crate) max_tokens: u32,
    /// The number of documents written so far, for APIs that require unique names.
    pub(crate) document_count: u32,
    pub(super) breakpoint_turns: BreakpointTurns,
    /// The value of `Provider::cache`.
    pub(crate) cache: Option<Cache>,
    /// The JSON of a cache breakpoint, or an empty string if this body has none.
    pub(crate) breakpoint: &'static str,
    /// The tiers of the system prompt, unless blank.
    system: [Option<SystemText<'a>>; 4],
    /// The offset at which the last cacheable block would have its breakpoint.
    breakpoint_offset: Option<usize>,
    /// Applied before the request's patches.
    pub(super) provider_patches: &'a [Value],
    /// The offset of each member. Recorded only if there are patches.
    members: Vec<(&'static str, usize)>,
}

/// One tier of the system prompt.
#[derive(Clone, Copy)]
pub(crate) enum SystemText<'a> {
    /// A JSON string that was escaped for an earlier body.
    CachedText(&'a [u8]),
    /// Like `CachedText`, but the breakpoint is on the next tier.
    Unmarked(&'a [u8]),
    Uncached(&'a str),
}

/// `description` is the JSON string that describes the output schema. It follows the cached tiers.
fn get_system_texts<'a>(
    prompt: &'a Rendered,
    description: Option<&'a [u8]>,
) -> [Option<SystemText<'a>>; 4] {
    fn get_cached(tier: &CachedText) -> Option<SystemText<'_>> {
        (!is_blank(tier.as_str())).then(|| SystemText::CachedText(tier.json(json::to_json_string)))
    }

    let context_text = (!is_blank(prompt.suffix())).then(|| SystemText::Uncached(prompt.suffix()));
    let prefix = get_cached(&prompt.prefix);
    let session = match get_cached(&prompt.session) {
        // A conversation leaves two breakpoints for the system prompt.
        Some(SystemText::CachedText(quoted)) if description.is_some() => {
            Some(SystemText::Unmarked(quoted))
        }
        session => session,
    };
    [prefix, session, description.map(SystemText::CachedText), context_text]
}

impl<'a> BodyWriter<'a> {
    pub(crate) fn new(out: &'a mut Vec<u8>, request: &'a Request, target: &BodyTarget<'a>) -> Self {
        let members = Vec::new();
        let described_schema =
            request.json_schema.as_ref().filter(|_| !target.capabilities.structured_output);
        let system =
            get_system_texts(&request.system, described_schema.map(Schema::get_quoted_description));
        Self {
            out,
            request,
            target: target.model_id,
            api_name: target.api_name,
            dialect: target.dialect,
            capabilities: target.capabilities,
            is_beta_enabled: target.is_beta_enabled,
            update_format: target
                .update_format
                .filter(|_| target.capabilities.system_messages_in_history),
            tools: target.tools,
            reasoning: None,
            max_tokens: request.max_tokens,
            document_count: 0,
            breakpoint_turns: BreakpointTurns::default(),
            cache: target.cache,
            breakpoint: "",
            system,
            breakpoint_offset: None,
            provider_patches: target.patches,
            members,
        }
    }

    /// Reserves capacity for the entire body, so that the buffer is allocated once. Returns the
    /// serialized tool list, calling `write_tools` if it is not cached.
    pub(crate) fn prepare(
        &mut self,
        write_tools: impl FnOnce(&mut Vec<u8>, &[Tool], Dialect) -> Result<()>,
    ) -> Result<&'a [u8]> {
        const SETTINGS_CAPACITY: usize = 640;

        let tools = self.tools.declared.get_or_serialize(self.target.api, |out, tools| {
            write_tools(out, tools, self.dialect)
        })?;
        let schema =
            self.get_schema()?.map_or(0, |schema| json::estimate_escaped_capacity(schema.len()));
        let system = self.iter_system().map(|text| match text {
            SystemText::CachedText(quoted) | SystemText::Unmarked(quoted) => quoted.len(),
            SystemText::Uncached(text) => json::estimate_escaped_capacity(text.len()),
        });
        let size = SETTINGS_CAPACITY
            + tools.len()
            + schema
            + system.sum::<usize>()
            + self.estimate_history_size();
        self.out.reserve(size);
        Ok(tools)
    }

    /// Starts a top-level member.
    #[inline]
    pub(crate) fn begin_member(&mut self, name: &'static str) -> &mut Vec<u8> {
        if self.has_patches() {
            self.members.push((name, self.out.len()));
        }
        self.breakpoint_offset = None;
        self.out.write_raw(",\"").write_raw(name).write_raw("\":")
    }

    #[inline]
    fn has_patches(&self) -> bool {
        !(self.provider_patches.is_empty() && self.request.extra.is_empty())
    }

    pub(crate) fn finish(self) -> Result<()> {
        if self.has_patches() {
            let patches = Vec::from_iter(self.provider_patches.iter().chain(&self.request.extra));
            patch::apply(self.out, &self.members, &patches)?;
        }
        match self.out.first_mut() {
            Some(comma) => *comma = b'{',
            None => self.out.push(b'{'),
        }
        self.out.push(b'}');
        Ok(())
    }

    /// Writes `close`, and records the offset before it as the position of a possible breakpoint.
    #[inline]
    pub(crate) fn close_cacheable_block(&mut self, close: &str) {
        self.breakpoint_offset = Some(self.out.len());
        self.out.write_raw(close);
    }

    /// Inserts a breakpoint in the last cacheable block, unless it has one.
    pub(super) fn insert_breakpoint(&mut self) {
        if let Some(offset) = self.breakpoint_offset.take() {
            self.out.write_raw(self.breakpoint);
            self.out[offset..].rotate_right(self.breakpoint.len());
        }
    }

    /// The tiers of the system prompt that are not blank.
    pub(crate) fn iter_system(&self) -> impl Iterator<Item = SystemText<'a>> + use<'a> {
        self.system.into_iter().flatten()
    }

    /// Writes one element for each tier: `open`, the text, `before_breakpoint`, any breakpoint, `close`.
    #[inline]
    pub(crate) fn write_system_elements(
        &mut self,
        open: &str,
        before_breakpoint: &str,
        close: &str,
    ) {
        for text in self.iter_system() {
            self.out.begin_element().write_raw(open);
            match text {
                SystemText::CachedText(quoted) => self
                    .out
                    .write_raw(quoted)
                    .write_raw(before_breakpoint)
                    .write_raw(self.breakpoint),
                SystemText::Unmarked(quoted) => {
                    self.out.write_raw(quoted).write_raw(before_breakpoint)
                }
                SystemText::Uncached(text) => {
                    self.out.write_string(text).write_raw(before_breakpoint)
                }
            };
            self.out.write_raw(close);
        }
    }

    pub(crate) fn has_system(&self) -> bool {
        self.iter_system().next().is_some()
    }

    /// Whether to request JSON mode, which allows only an object, in place of the schema.
    pub(crate) fn uses_json_mode(&self) -> bool {
        let is_object = |schema: &Schema| schema.as_value()["type"] == "object";
        !self.capabilities.structured_output
            && self.capabilities.json_mode
            && self.request.json_schema.as_ref().is_some_and(is_object)
    }

    /// The output schema, adapted to the API's dialect, if the model has structured output.
    pub(crate) fn get_schema(&self) -> Result<Option<&'a str>> {
        let schema =
            self.request.json_schema.as_ref().filter(|_| self.capabilities.structured_output);
        let Some(schema) = schema else { return Ok(None) };
        match schema.get_adapted(self.dialect) {
            Ok(adapted) => Ok(Some(adapted)),
            Err(cause) => Err(Error::invalid(format!(
                "`json_schema` cannot be sent to {}: {cause}",
                self.api_name
            ))),
        }
    }

    pub(crate) fn unsupported_error(&self, setting: &str, suggestion: &str) -> Error {
        Error::invalid(format!("{setting} cannot be sent to {}; {suggestion}", self.api_name))
    }

    /// Returns the format of `image`, if it is one of the four that Anthropic, Bedrock and OpenAI
    /// support.
    pub(crate) fn get_image_format<'i>(&self, image: &'i Media) -> Result<&'i str> {
        match image.media_type.strip_prefix("image/") {
            Some(format @ ("png" | "jpeg" | "gif" | "webp")) => Ok(format),
            _ => Err(self.unsupported_error(
                &format!("an image of type `{}`", image.media_type),
                "use image/png, image/jpeg, image/gif or image/webp",
            )),
        }
    }

    pub(crate) fn unsupported_document_error(&self, document: &Media, suggestion: &str) -> Error {
        self.unsupported_error(&format!("a document of type `{}`", document.media_type), suggestion)
    }

    /// Writes the URL of a `Part::image_url`, which the provider must be able to download.
    pub(crate) fn write_image_url(&mut self, url: &JsonString) -> Result<&mut Vec<u8>> {
        if memchr::memmem::find(url.escaped(), b"://").is_none() {
            return Err(Error::invalid(
                "`Part::image_url` takes an absolute URL; for a file, pass its bytes to `Part::image`",
            ));
        }
        Ok(self.out.write_raw(url.quoted()))
    }

    /// Writes a block from `Part::raw`.
    pub(crate) fn write_raw_part(&mut self, json: &str) -> Result<()> {
        if !json.starts_with('{') {
            return Err(Error::invalid(
                "`Part::raw` takes a JSON object; for text, use `Part::text`",
            ));
        }
        self.out.write_raw(json);
        Ok(())
    }
}
