//! A user's crate, which `.ci/package` builds outside the checkout in several ways.

#![no_std]
#![deny(warnings)]

use prompt_runtime::{Overrides, prompt};

const DEPOT: &str = "the north depot";

prompt! {
    #[prompt(crate = ::prompt_runtime)]
    struct Clerk;
    identity: file("prompts/clerk.md"),
    instructions: ["Never guess."],
    session: { name: &str },
    context: { parcels: &[u32] } => "{% for parcel in parcels %}<p>{{ parcel }}</p>{% endfor %}",
}

prompt! {
    #[prompt(crate = ::prompt_runtime)]
    enum Shift: Clerk {
        Day,
        #[keywords("night")]
        Night { instructions += ["Lock the door."] },
    }
}

#[cfg(feature = "numbers")]
prompt! { struct Numbers; context: { value: serde_json::Value } => "{{ value | json }}" }

#[cfg(feature = "json")]
prompt! { context: { parcels: &[u32] } => "{{ parcels | json }}" }

/// The compiler rejects a second handler, so this builds only if nothing has linked `std`.
#[cfg(feature = "panic-handler")]
#[panic_handler]
fn handle_panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}

pub fn check_rendering() {
    let prompt = Shift::choose(&Overrides::new().guidelines("Be brief."), "At night").unwrap();
    let started = prompt.start(&ClerkSession { name: "Ada" });
    assert_eq!(
        started.render(&ClerkContext { parcels: &[12, 40] }).to_string(),
        "## Identity\n\nYou are the clerk of the north depot.\n\n\
         ## Instructions\n\n- Never guess.\n- Lock the door.\n\nBe brief.\n\n\
         ## Session\n\n<session>\nname: Ada\n</session>\n\n<p>12</p><p>40</p>"
    );
    #[cfg(feature = "json")]
    assert_eq!(SystemPrompt.render(&SystemPromptContext { parcels: &[12] }).suffix(), "[12]");
    #[cfg(feature = "numbers")]
    {
        let value = serde_json::from_str(r#"{"b": [1.50, 1E2, -7], "a": 0.1}"#).unwrap();
        let expected = r#"{"a":0.1,"b":[1.5,100.0,-7]}"#;
        assert_eq!(Numbers.render(&NumbersContext { value }).suffix(), expected);
    }
}
