//! An API, its models and its settings.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde_json::Value;

use super::api::get_api_format;
use super::api_id::Api;
use super::body::{BodyTarget, BodyWriter, Cache, ToolPlan, UpdateFormat};
use super::builder::{ModelTier, Request};
use super::capabilities::Capabilities;
use super::decoder::{Decoder, non_streaming};
use super::error::{Error, Result};
use super::json::canonicalize;
use super::model_id::ModelId;
use super::response::{Completion, ResponseOrigin};

/// Writes one provider's requests and reads its responses. It does no I/O: your HTTP client sends
/// the result of [`build_http_request`](Self::build_http_request), or else the [`body`](Self::body) to the
/// [`path`](Self::path) with the [`headers`](Self::headers).
///
/// ```
/// use prompt_runtime::{ModelTier, Provider, Request};
///
/// let provider = Provider::anthropic("model-a").model(ModelTier::Fast, "model-b");
/// let request = Request::new(ModelTier::Fast).system("You are a clerk.").user("Where is 12?");
/// assert_eq!(provider.path(&request), "/v1/messages");
/// assert!(provider.body(&request)?.starts_with(br#"{"model":"model-b","#));
///
/// let response = br#"{"content":[{"type":"text","text":"It left today."}],"stop_reason":"end_turn"}"#;
/// assert_eq!(provider.completion(&request, 200, response)?.text, "It left today.");
/// # Ok::<(), prompt_runtime::Error>(())
/// ```
#[derive(Clone, PartialEq)]
#[must_use]
pub struct Provider {
    /// Indexed by `ModelTier`.
    models: [Model; 3],
    /// The tier of the latest call of `model`.
    latest_tier: Option<ModelTier>,
    pub(super) base_url: Option<String>,
    is_beta_enabled: bool,
    cache: Option<Cache>,
    headers: Vec<(String, String)>,
    extra: Vec<Value>,
    /// The first error in a builder's argument, which `body` reports.
    error: Option<Error>,
}

#[derive(Clone, PartialEq)]
struct Model {
    id: ModelId,
    capabilities: Capabilities,
}

impl Model {
    fn new(api: Api, name: &str) -> Self {
        let capabilities = Capabilities::for_model(name);
        Self {
            id: ModelId::new(api, name, &capabilities),
            capabilities: capabilities.adapt_to_api(api),
        }
    }
}

impl Provider {
    /// Anthropic's Messages API.
    pub fn anthropic(model: impl AsRef<str>) -> Self {
        Self::new(Api::Anthropic, model.as_ref())
    }

    /// OpenAI's Chat Completions API, and compatible hosted services.
    pub fn openai_chat(model: impl AsRef<str>) -> Self {
        Self::new(Api::OpenaiChat, model.as_ref())
    }

    /// OpenAI's Responses API. Nothing is stored at the provider.
    pub fn openai_responses(model: impl AsRef<str>) -> Self {
        Self::new(Api::OpenaiResponses, model.as_ref())
    }

    /// Gemini's generateContent API.
    pub fn gemini(model: impl AsRef<str>) -> Self {
        Self::new(Api::Gemini, model.as_ref())
    }

    /// Amazon Bedrock's Converse API. `model` is a model's id, or an inference profile's id or ARN.
    pub fn bedrock(model: impl AsRef<str>) -> Self {
        Self::new(Api::Bedrock, model.as_ref())
    }

    /// The Chat Completions API of llama.cpp, Ollama or vLLM.
    pub fn local(model: impl AsRef<str>) -> Self {
        Self::new(Api::Local, model.as_ref())
    }

    fn new(api: Api, model: &str) -> Self {
        let target = Model::new(api, model);
        let headers =
            [("content-type", "application/json")].iter().chain(get_api_format(api).headers);
        let mut provider = Self {
            models: [target.clone(), target.clone(), target],
            latest_tier: None,
            base_url: None,
            is_beta_enabled: false,
            cache: None,
            headers: headers.map(|&(name, value)| (name.into(), value.into())).collect(),
            extra: Vec::new(),
            error: None,
        };
        provider.check_model(model);
        provider
    }

    /// Sets the model for `tier`. The other tiers keep the constructor's model.
    pub fn model(mut self, tier: ModelTier, model: impl AsRef<str>) -> Self {
        self.check_model(model.as_ref());
        self.models[tier as usize] = Model::new(self.get_api(), model.as_ref());
        self.latest_tier = Some(tier);
        self
    }

    /// Overrides the [`Capabilities`] of the model that was named last: by the latest call of
    /// [`model`](Self::model), or else by the constructor. Use it for a deployment's name, or for a
    /// model that is newer than this crate.
    pub fn capabilities(mut self, capabilities: Capabilities) -> Self {
        match self.latest_tier {
            Some(tier) => self.models[tier as usize].capabilities = capabilities,
            None => self.models.iter_mut().for_each(|model| model.capabilities = capabilities),
        }
        self
    }

    /// Sets the URL of a service that implements this API, as its documentation prints it, such as
    /// `https://openrouter.ai/api/v1`. The default is the API's own service.
    pub fn base_url(mut self, url: impl AsRef<str>) -> Self {
        self.base_url = Some(url.as_ref().trim().into());
        self
    }

    /// Sets the API key, in the header that this API uses. Surrounding whitespace is removed.
    pub fn api_key(mut self, key: impl AsRef<str>) -> Self {
        let key = key.as_ref().trim();
        if key.is_empty() {
            self.error.get_or_insert(Error::invalid(
                "`api_key` is empty; pass the key, or omit the call",
            ));
        }
        let (name, prefix) = get_api_format(self.get_api()).auth_header;
        self.header(name, format!("{prefix}{key}"))
    }

    /// Allows the forms that need a beta header, and adds that header. On Anthropic, the provider
    /// then drops thinking that an edit of the history invalidated, instead of rejecting the request,
    /// and [`update_tools`](crate::Conversation::update_tools) adds and removes tools inside the history.
    pub fn enable_beta_features(mut self) -> Self {
        self.is_beta_enabled = true;
        let Some((name, _)) = get_api_format(self.get_api()).beta_header else { return self };
        let value =
            self.headers().find(|(known, _)| *known == name).map(|(_, value)| String::from(value));
        self.header(name, value.unwrap_or_default())
    }

    /// Appends the enabled beta features to `value`, if `name` is their header.
    fn add_beta_features(&self, name: &str, value: &mut String) {
        let header = get_api_format(self.get_api()).beta_header;
        let Some((_, features)) =
            header.filter(|(known, _)| self.is_beta_enabled && *known == name)
        else {
            return;
        };
        for feature in features {
            if !value.contains(feature) {
                value.push_str(if value.is_empty() { "" } else { "," });
                value.push_str(feature);
            }
        }
    }

    fn check_model(&mut self, model: &str) {
        // A path segment of only dots would resolve to another endpoint.
        if model.trim().trim_matches('.').is_empty() {
            self.error
                .get_or_insert(Error::invalid(format!("{model:?} is not a valid model name")));
        }
    }

    /// Sets the cache lifetime, and sends breakpoints even to a model that is not known to support
    /// them.
    pub fn cache(mut self, cache: Cache) -> Self {
        self.cache = Some(cache);
        self
    }

    /// Adds a header to [`headers`](Self::headers), or replaces the one of that name. A name or value
    /// that HTTP does not allow, such as one with a newline, is left out and makes `body` fail.
    pub fn header(mut self, name: impl AsRef<str>, value: impl Into<String>) -> Self {
        let name = name.as_ref().to_ascii_lowercase();
        let mut value = value.into();
        self.add_beta_features(&name, &mut value);
        let is_token = |c: char| c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c);
        let error = if name.is_empty() || !name.chars().all(is_token) {
            format!("{name:?} is not a valid header name; use ASCII letters, digits and `-`")
        } else if value.contains(|c: char| c.is_ascii_control() && c != '\t') {
            format!("the value of header `{name}` has a newline or a control character; trim it")
        } else {
            self.headers.retain(|(known, _)| *known != name);
            self.headers.push((name, value));
            return self;
        };
        self.error.get_or_insert(Error::invalid(error));
        self
    }

    /// Adds a JSON merge patch for every body, as [`Request::extra`] does for one.
    pub fn extra(mut self, patch: Value) -> Self {
        self.extra.push(canonicalize(patch));
        self
    }

    /// The headers that every request needs, with names in lower case. They include the
    /// [`api_key`](Self::api_key).
    pub fn headers(&self) -> impl Iterator<Item = (&str, &str)> {
        self.headers.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The path to POST to, from the root of the API's own service, with any query.
    pub fn path(&self, request: &Request) -> String {
        let target = self.get_model_id(request);
        (get_api_format(target.api).build_path)(&target.model, request.stream)
    }

    /// The request as this API's JSON.
    ///
    /// # Errors
    ///
    /// With [`ErrorKind::Invalid`](crate::ErrorKind::Invalid), naming the setting, tool or schema
    /// path that the API does not support. No setting is ever dropped or clamped.
    pub fn body(&self, request: &Request) -> Result<Vec<u8>> {
        let mut body = Vec::new();
        self.body_into(request, &mut body)?;
        Ok(body)
    }

    /// Like [`body`](Self::body), but replaces the contents of `buffer`.
    ///
    /// # Errors
    ///
    /// As [`body`](Self::body). The buffer is then empty.
    pub fn body_into(&self, request: &Request, buffer: &mut Vec<u8>) -> Result<()> {
        buffer.clear();
        if let Some(error) = self.error.as_ref().or(request.error) {
            return Err(error.clone());
        }
        let model = &self.models[request.tier as usize];
        let format = get_api_format(model.id.api);
        let tool_support = UpdateFormat::get_tool_support(
            format.updates,
            &model.capabilities,
            self.is_beta_enabled,
        );
        let tools = ToolPlan::new(request, tool_support);
        let target = BodyTarget {
            model_id: &model.id,
            capabilities: &model.capabilities,
            api_name: format.name,
            dialect: format.dialect,
            cache: self.cache,
            patches: &self.extra,
            is_beta_enabled: self.is_beta_enabled,
            update_format: format.updates,
            tools: &tools,
        };
        let mut body = BodyWriter::new(buffer, request, &target);
        let written = (format.write_body)(&mut body).and_then(|()| body.finish());
        written.inspect_err(|_| buffer.clear())
    }

    /// Parses the response to `request`, from its HTTP status and complete body.
    ///
    /// # Errors
    ///
    /// If the status or the body reports an error, or the body is truncated, is in another format,
    /// exceeds 64 MiB or nests deeper than 100. [`Error::is_retryable`] indicates whether to retry.
    pub fn completion(
        &self,
        request: &Request,
        status: u16,
        response: &[u8],
    ) -> Result<Completion> {
        // Some gateways always stream.
        if request.stream || response.starts_with(b"data:") || response.starts_with(b"event:") {
            let mut decoder = self.decoder(request, status);
            decoder.feed(response)?;
            return decoder.finish();
        }
        non_streaming::read_response(self.get_origin(request), &request.messages, status, response)
    }

    /// Creates a decoder for the response to a [`stream`](Request::stream) request.
    pub fn decoder(&self, request: &Request, status: u16) -> Decoder {
        Decoder::new(self.get_origin(request), &request.messages, status)
    }

    fn get_origin(&self, request: &Request) -> ResponseOrigin {
        let model = &self.models[request.tier as usize];
        // A request without messages cannot have been sent, so its prompt is not the real one.
        let is_bound = model.capabilities.binds_thinking && !request.messages.is_empty();
        let prompt_fingerprint = is_bound.then(|| request.compute_prompt_fingerprint());
        ResponseOrigin {
            model_id: model.id.clone(),
            prompt_fingerprint,
            schema: request.json_schema.clone(),
        }
    }

    pub(super) fn get_model_id(&self, request: &Request) -> &ModelId {
        &self.models[request.tier as usize].id
    }

    fn get_api(&self) -> Api {
        self.models[0].id.api
    }
}

/// Omits header values, patches and the base URL, which can contain API keys.
impl fmt::Debug for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let api = self.get_api();
        let (auth_header, _) = get_api_format(api).auth_header;
        f.debug_struct("Provider")
            .field("api", &api)
            .field("models", &self.models.each_ref().map(|model| &model.id.model))
            .field("auth_header", &auth_header)
            .field("cache", &self.cache)
            .field("headers", &Vec::from_iter(self.headers().map(|(name, _)| name)))
            .finish_non_exhaustive()
    }
}
