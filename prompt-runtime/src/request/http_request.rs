//! Builds a request for any HTTP client that uses the `http` crate's types.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use http::{HeaderName, HeaderValue, Method, Uri};

use super::api::get_api_format;
use super::api_id::Api;
use super::builder::Request;
use super::error::{Error, Result};
use super::provider::Provider;

impl Provider {
    /// Builds the POST request: the URL, the headers and the [`body`](Self::body). Every header
    /// that the caller set, including the API key, is marked sensitive, so `Debug` omits its value.
    ///
    /// ```
    /// use prompt_runtime::{Provider, Request};
    ///
    /// let provider = Provider::openai_chat("anthropic/claude-sonnet-5")
    ///     .base_url("https://openrouter.ai/api/v1")
    ///     .api_key("key-12");
    /// let http_request = provider.build_http_request(&Request::default().user("Hi."))?;
    /// assert_eq!(http_request.uri(), "https://openrouter.ai/api/v1/chat/completions");
    /// assert!(http_request.headers()["authorization"].is_sensitive());
    /// # Ok::<(), prompt_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`body`](Self::body), or if the [`base_url`](Self::base_url) is not an HTTP or HTTPS URL.
    pub fn build_http_request(&self, request: &Request) -> Result<http::Request<Vec<u8>>> {
        let mut http_request = http::Request::new(self.body(request)?);
        *http_request.method_mut() = Method::POST;
        *http_request.uri_mut() = self.build_uri(request)?;
        let public_headers = get_api_format(self.get_model_id(request).api).headers;
        for (name, value) in self.headers() {
            let invalid_header = || Error::invalid(format!("header `{name}` is not valid in HTTP"));
            let header_name = HeaderName::try_from(name).map_err(|_| invalid_header())?;
            let mut header_value = HeaderValue::try_from(value).map_err(|_| invalid_header())?;
            header_value
                .set_sensitive(name != "content-type" && !public_headers.contains(&(name, value)));
            http_request
                .headers_mut()
                .try_insert(header_name, header_value)
                .map_err(|_| invalid_header())?;
        }
        Ok(http_request)
    }

    fn build_uri(&self, request: &Request) -> Result<Uri> {
        // The message omits the URL, which can contain credentials.
        let invalid_url = || {
            Error::invalid(
                "`base_url` is not a valid URL; it must start with `https://` or `http://`, as in \
                 `https://openrouter.ai/api/v1`",
            )
        };
        let model_id = self.get_model_id(request);
        let base_url = match &self.base_url {
            Some(url) => url.clone(),
            None => (get_api_format(model_id.api).get_default_url)(&model_id.model)?,
        };
        let base: Uri = base_url.parse().map_err(|_| invalid_url())?;
        let (Some(scheme @ ("http" | "https")), Some(authority)) =
            (base.scheme_str(), base.authority())
        else {
            return Err(invalid_url());
        };
        let mut path = join_paths(model_id.api, base.path(), &self.path(request));
        if let Some(query) = base.query() {
            path.push(if path.contains('?') { '&' } else { '?' });
            path.push_str(query);
        }
        format!("{scheme}://{authority}{path}").parse().map_err(|_| invalid_url())
    }
}

/// Appends `api_path`, such as `/v1/messages`, to the path of a base URL. The version is omitted if
/// the base has its own.
fn join_paths(api: Api, base_path: &str, api_path: &str) -> String {
    let base_path = base_path.trim_end_matches('/');
    let endpoint = api_path[1..].find('/').map_or(api_path, |offset| &api_path[offset + 1..]);
    let last_segment = base_path.rsplit('/').next().unwrap_or_default();
    let ends_with_version = matches!(last_segment.as_bytes(), [b'v', b'0'..=b'9', ..]);
    let has_version = match api {
        Api::Bedrock => false,
        _ if base_path.ends_with(endpoint) => return base_path.into(),
        // By the convention of OpenAI's SDKs, a base URL includes everything before the endpoint.
        Api::OpenaiChat | Api::OpenaiResponses | Api::Local => !base_path.is_empty(),
        Api::Anthropic => ends_with_version,
        Api::Gemini => ends_with_version || base_path.ends_with("/publishers/google"),
    };
    format!("{base_path}{}", if has_version { endpoint } else { api_path })
}
