//! The cache lifetime setting.

/// How long the provider should keep a prompt.
///
/// Without [`Provider::cache`](crate::Provider::cache), the default is [`Short`](Self::Short) for a
/// model that is known to support cache breakpoints, and no breakpoints for any other.
///
/// ```
/// use prompt_runtime::{Cache, Provider, Request};
///
/// let request = Request::default().system("You are a clerk.").user("Hi.");
/// let body = Provider::anthropic("model-a").cache(Cache::Long).body(&request)?;
/// assert!(str::from_utf8(&body).unwrap().contains(r#""ttl":"1h""#));
/// # Ok::<(), prompt_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cache {
    /// No breakpoints, so nothing is billed as a cache write. Free automatic caching may still
    /// apply.
    Off,
    /// The provider's default lifetime: 5 minutes on Anthropic and Bedrock, 30 on OpenAI.
    Short,
    /// One hour for Claude, and twelve on OpenAI Responses. Writes cost more. Elsewhere there is no
    /// such setting, and `body` fails.
    Long,
}
