//! Loads arbitrary bytes as a saved conversation.

#![no_main]

use prompt_fuzz::history::check_conversation;

libfuzzer_sys::fuzz_target!(|saved: &[u8]| {
    if let Ok(conversation) = serde_json::from_slice(saved) {
        check_conversation(conversation);
    }
});
