//! Parses arbitrary bytes as a response. Byte 0 selects the provider, and byte 1 the status.

#![no_main]

use prompt_fuzz::history::{check_completion, create_providers};
use prompt_runtime::Request;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [provider_index, status, body @ ..] = data else { return };
    let provider = &create_providers()[usize::from(provider_index % 6)];
    let status = [200, 400, 429, 500][usize::from(status % 4)];
    match provider.completion(&Request::default(), status, body) {
        Ok(completion) => check_completion(&completion),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
