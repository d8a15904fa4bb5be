//! Neither the message nor the lines that the compiler prints may contain the key.

use prompt_runtime::prompt;

prompt! {
    identity: "Sign in as AKI\x41Q7RZ3M5XW2PLK9TB.",
    instructions: ["Be brief."],
}

prompt! {
    struct Named;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    section "Access": "-----BEGIN PRIV\x41TE KEY-----\nQ7RZ3M5XvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEA",
}

fn main() {
    SystemPrompt.render();
    Named.render();
}
