//! The HTTP client, which the library does not include: flags, an API key, a POST request and retries.

use std::io::Read;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use prompt_runtime::{Completion, Delta, Provider, Request};

const MAX_ATTEMPTS: u32 = 5;
const MAX_RETRY_DELAY: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Flags {
    /// The API format. The API key comes from ANTHROPIC_API_KEY, OPENAI_API_KEY, GEMINI_API_KEY,
    /// AWS_BEARER_TOKEN_BEDROCK or, if a local server requires one, LOCAL_API_KEY [default: local]
    #[arg(long, value_enum)]
    provider: Option<ApiFormat>,
    /// The service's base URL, such as `https://openrouter.ai/api/v1` [default: the provider's]
    #[arg(long)]
    url: Option<String>,
    /// The model's name
    #[arg(long)]
    model: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum ApiFormat {
    Anthropic,
    OpenaiChat,
    OpenaiResponses,
    Gemini,
    Bedrock,
    Local,
}

impl ApiFormat {
    fn create_provider(self, model: &str) -> Provider {
        match self {
            Self::Anthropic => Provider::anthropic(model),
            Self::OpenaiChat => Provider::openai_chat(model),
            Self::OpenaiResponses => Provider::openai_responses(model),
            Self::Gemini => Provider::gemini(model),
            Self::Bedrock => Provider::bedrock(model),
            Self::Local => Provider::local(model),
        }
    }

    /// The environment variable with the API key.
    fn get_key_variable(self) -> &'static str {
        match self {
            Self::Anthropic => "ANTHROPIC_API_KEY",
            Self::OpenaiChat | Self::OpenaiResponses => "OPENAI_API_KEY",
            Self::Gemini => "GEMINI_API_KEY",
            Self::Bedrock => "AWS_BEARER_TOKEN_BEDROCK",
            Self::Local => "LOCAL_API_KEY",
        }
    }
}

impl Flags {
    /// `None` if no flag was given. `get_env` reads the environment.
    pub fn create_endpoint(
        &self,
        get_env: impl Fn(&str) -> Option<String>,
    ) -> Result<Option<Endpoint>> {
        if self.provider.is_none() && self.url.is_none() && self.model.is_none() {
            return Ok(None);
        }
        let format = self.provider.unwrap_or(ApiFormat::Local);
        let model = self.model.as_deref().or((format == ApiFormat::Local).then_some("local"));
        let mut provider = format.create_provider(model.context("name a model with --model")?);
        if let Some(url) = &self.url {
            provider = provider.base_url(url);
        }
        let key_variable = format.get_key_variable();
        match get_env(key_variable) {
            Some(key) => provider = provider.api_key(key),
            None if format == ApiFormat::Local || self.url.is_some() => {}
            None => bail!("set {key_variable} to your API key"),
        }
        Ok(Some(Endpoint { provider, http: create_http_client() }))
    }
}

fn create_http_client() -> ureq::Agent {
    ureq::Agent::config_builder()
        .http_status_as_error(false)
        // A redirect would forward the API key to another host.
        .max_redirects(0)
        // llama.cpp closes a connection after a stream, without a `Connection: close` header.
        .max_idle_connections(0)
        .timeout_global(Some(Duration::from_secs(600)))
        .build()
        .into()
}

pub struct Endpoint {
    provider: Provider,
    http: ureq::Agent,
}

impl Endpoint {
    /// Streams the output to `on_text`, and retries after a transient error.
    pub fn send(&self, request: Request, on_text: &mut dyn FnMut(&str)) -> Result<Completion> {
        let request = request.stream();
        let http_request = self.provider.build_http_request(&request)?;
        let host = http_request.uri().host().unwrap_or_default();
        let mut attempt = 1;
        loop {
            let response = self
                .http
                .run(http_request.clone())
                .with_context(|| format!("cannot reach {host}"))?;
            let retry_after = response
                .headers()
                .get("retry-after")
                .and_then(|value| value.to_str().ok()?.parse().ok());
            match self.read_response(&request, response, on_text) {
                Err(error) if error.is_retryable() && attempt < MAX_ATTEMPTS => {
                    let delay = retry_after
                        .map_or(Duration::from_millis(125 << attempt), Duration::from_secs);
                    on_text(&format!("\n[retrying: {error}]\n"));
                    std::thread::sleep(delay.min(MAX_RETRY_DELAY));
                    attempt += 1;
                }
                result => return Ok(result?),
            }
        }
    }

    fn read_response(
        &self,
        request: &Request,
        response: ureq::http::Response<ureq::Body>,
        on_text: &mut dyn FnMut(&str),
    ) -> Result<Completion, prompt_runtime::Error> {
        let mut decoder = self.provider.decoder(request, response.status().as_u16());
        let (mut body, mut chunk) = (response.into_body().into_reader(), [0; 8192]);
        // A dropped connection also ends the loop. `finish` detects an incomplete response.
        while let Ok(count @ 1..) = body.read(&mut chunk) {
            for delta in decoder.feed(&chunk[..count])? {
                if let Delta::Text(text) = delta {
                    on_text(&text);
                }
            }
        }
        decoder.finish()
    }
}
