//! A complete prompt, byte for byte, and its constants.

use prompt_runtime::prompt;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

prompt! {
    /// Answers questions at the front desk.
    pub struct Clerk;

    identity: "You are the clerk of a parcel depot.",
    instructions: [
        "Look a parcel up before you answer.",
        "Never guess a delivery date.",
    ],
    output: "Answer in two sentences at most.",
    examples: [
        ("Where is 12?", "Parcel 12 left the depot today."),
        ("Is 40 late?", "No, it is due on Friday."),
    ],
    context: {
        today: &str,
        waiting: u32,
    },
}

const PREFIX: &str = "\
## Identity

You are the clerk of a parcel depot.

## Instructions

- Look a parcel up before you answer.
- Never guess a delivery date.

## Output

Answer in two sentences at most.

## Examples

Example 1:
User: Where is 12?
Assistant: Parcel 12 left the depot today.

Example 2:
User: Is 40 late?
Assistant: No, it is due on Friday.";

const SUFFIX: &str = "## Context\n\n<env>\ntoday: 2027-01-04\nwaiting: 3\n</env>";
const CONTEXT: ClerkContext = ClerkContext { today: "2027-01-04", waiting: 3 };

#[test]
fn renders_its_exact_bytes() {
    let rendered = Clerk.render(&CONTEXT);
    assert_eq!(rendered.to_string(), format!("{PREFIX}\n\n{SUFFIX}"));
    assert_eq!((rendered.prefix(), rendered.session(), rendered.suffix()), (PREFIX, "", SUFFIX));
    assert_eq!(Clerk::PREFIX, PREFIX);
}

#[test]
fn the_template_has_placeholders_for_default_field_rendering() {
    let block = "## Context\n\n<env>\ntoday: {{ today }}\nwaiting: {{ waiting }}\n</env>";
    assert_eq!(Clerk::TEMPLATE, format!("{PREFIX}\n\n{block}"));
}

#[test]
fn fingerprints_are_xxh3() {
    let rendered = Clerk.render(&CONTEXT);
    assert_eq!(Clerk::FINGERPRINT, xxh3_64(PREFIX.as_bytes()));
    assert_eq!(Clerk::TEMPLATE_FINGERPRINT, xxh3_64(Clerk::TEMPLATE.as_bytes()));
    assert_eq!(rendered.prefix_fingerprint(), Clerk::FINGERPRINT);
    assert_eq!(rendered.template_fingerprint(), Clerk::TEMPLATE_FINGERPRINT);
    assert_eq!(rendered.fingerprint(), xxh3_64_with_seed(SUFFIX.as_bytes(), Clerk::FINGERPRINT));
}

#[test]
fn the_constants_work_in_const_contexts() {
    const BYTES: [u8; Clerk::PREFIX.len()] = *Clerk::PREFIX.as_bytes().first_chunk().unwrap();
    const TOKENS: [(); Clerk::ESTIMATED_TOKENS] = [(); _];
    const _: () = assert!(Clerk::TEMPLATE.len() > Clerk::PREFIX.len());
    assert_eq!(BYTES, PREFIX.as_bytes());
    assert_eq!(TOKENS.len(), PREFIX.len().div_ceil(4));
    assert!(matches!(xxh3_64(PREFIX.as_bytes()), Clerk::FINGERPRINT));
    assert!(matches!(xxh3_64(Clerk::TEMPLATE.as_bytes()), Clerk::TEMPLATE_FINGERPRINT));
}

#[test]
fn an_unnamed_prompt_declares_system_prompt() {
    mod unnamed {
        prompt_runtime::prompt! { identity: "A.", instructions: ["B."], context: { n: u8 } }
    }
    let rendered = unnamed::SystemPrompt.render(&unnamed::SystemPromptContext { n: 1 });
    assert_eq!(rendered.prefix(), "## Identity\n\nA.\n\n## Instructions\n\n- B.");
}

/// The pin is what Python's `xxhash`, which wraps the reference library, gives for the text.
#[test]
fn satisfied_options_do_not_change_the_prefix() {
    const TEXT: &str = "You are a clerk.";
    prompt! {
        #[prompt(pin = 0x67b3_4e8c_caf5_d06b, token_budget = 4, min_prefix_tokens = 4)]
        struct FromLiteral;
        document: "You are a clerk.",
    }
    prompt! {
        #[prompt(pin = 0x67b3_4e8c_caf5_d06b, token_budget = 4, min_prefix_tokens = 4)]
        struct FromConstant;
        document: TEXT,
    }
    assert_eq!([FromLiteral::PREFIX, FromConstant::PREFIX], [TEXT; 2]);
}
