//! Counts tokens. The vocabulary is compiled into the program.

use tiktoken::CoreBpe;

pub(crate) const TOKENIZER: &str = "o200k_base";

fn load_tokenizer() -> &'static CoreBpe {
    tiktoken::get_encoding(TOKENIZER).expect("a cargo feature includes this vocabulary")
}

/// Decompresses and indexes the vocabulary in the background, while cargo runs.
pub(crate) fn preload_tokenizer() {
    std::thread::spawn(|| load_tokenizer().prepare());
}

pub(super) fn count_tokens(text: &str) -> usize {
    load_tokenizer().count(text)
}
