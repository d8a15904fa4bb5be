//! Computes what a provider's cache would serve, from the bodies alone.

use prompt_runtime::{Provider, Request, Usage};
use prompt_tests::mock_api::CacheView;

const BYTES_PER_TOKEN: u64 = 4;

pub struct Target {
    pub name: &'static str,
    pub provider: Provider,
    /// Whether a tool can be added inside the history.
    pub can_add_tools: bool,
    /// `None` if tokens are not billed.
    pub prices: Option<Prices>,
}

/// Relative to the price of an uncached token.
#[derive(Clone, Copy)]
pub struct Prices {
    write: f64,
    read: f64,
}

impl Prices {
    /// The number of uncached tokens that would cost as much as `usage`.
    pub fn compute_billed_tokens(self, usage: Usage) -> u64 {
        let cached = usage.cache_write as f64 * self.write + usage.cache_read as f64 * self.read;
        usage.input + cached.round() as u64
    }
}

pub fn list_targets() -> [Target; 7] {
    let claude = Some(Prices { write: 1.25, read: 0.05 });
    let gpt = Some(Prices { write: 1.25, read: 0.1 });
    let gemini = Some(Prices { write: 1.0, read: 0.1 });
    let anthropic = Provider::anthropic("claude-sonnet-5-5");
    [
        ("Anthropic, beta features", anthropic.clone().enable_beta_features(), true, claude),
        ("Anthropic", anthropic, false, claude),
        ("OpenAI Responses", Provider::openai_responses("gpt-5.6"), true, gpt),
        ("OpenAI Chat", Provider::openai_chat("gpt-5.6"), false, gpt),
        ("Gemini", Provider::gemini("gemini-3.8-flash"), false, gemini),
        ("Bedrock", Provider::bedrock("us.anthropic.claude-sonnet-5-5"), false, claude),
        ("Local", Provider::local("llama"), false, None),
    ]
    .map(|(name, provider, can_add_tools, prices)| Target {
        name,
        provider,
        can_add_tools,
        prices,
    })
}

/// The usage of each request, with a cache whose entries never expire.
pub fn simulate_usage(provider: &Provider, requests: &[Request]) -> Vec<Usage> {
    let bodies = Vec::from_iter(requests.iter().map(|request| CacheView::new(provider, request)));
    let compute_usage = |(index, body): (usize, &CacheView)| {
        let reads = bodies[..index].iter().map(|earlier| measure_read(earlier, body));
        let read = reads.max().unwrap_or(0);
        let write = body.breakpoints.last().map_or(0, |end| end.saturating_sub(read));
        let input = body.content().len().saturating_sub(read + write);
        let [input, cache_read, cache_write] =
            [input, read, write].map(|bytes| bytes as u64 / BYTES_PER_TOKEN);
        Usage { input, cache_read, cache_write, output: 0 }
    };
    bodies.iter().enumerate().map(compute_usage).collect()
}

/// The bytes of `body` that `earlier` has cached: their common prefix, up to a breakpoint if the API
/// has those.
fn measure_read(earlier: &CacheView, body: &CacheView) -> usize {
    const CHUNK_BYTES: usize = 1024;

    let [left, right] = [earlier, body].map(|view| view.bytes.as_bytes());
    let chunks = left.as_chunks::<CHUNK_BYTES>().0.iter().zip(right.as_chunks().0);
    let start = CHUNK_BYTES * chunks.take_while(|(a, b)| a == b).count();
    let bytes = left[start..].iter().zip(&right[start..]);
    let common_length = start + bytes.take_while(|(a, b)| a == b).count();
    if earlier.breakpoints.is_empty() {
        return common_length;
    }
    earlier.breakpoints.iter().copied().rfind(|&offset| offset <= common_length).unwrap_or(0)
}
