//! Constants, and conditions on them, are evaluated at compile time.

use prompt_runtime::prompt;
use xxhash_rust::xxh3::xxh3_64;

const WORDS: usize = 50;
const STRICT: bool = true;
const REGION: &str = "eu";

#[test]
fn an_instruction_uses_the_current_tool_name() {
    macro_rules! prefix_with_tool {
        ($name:literal) => {{
            const TOOL: &str = $name;
            prompt! { identity: "A.", instructions: ["Call `{{ TOOL }}`."] }
            SystemPrompt::PREFIX
        }};
    }
    assert!(prefix_with_tool!("find").ends_with("- Call `find`."));
    assert!(prefix_with_tool!("search").ends_with("- Call `search`."));
}

#[test]
fn every_type_of_constant_stays_in_the_prefix() {
    struct Limits;
    impl Limits {
        const LOW: i64 = -3;
    }
    const MARK: char = '→';
    prompt! {
        document: "{{ WORDS }} {{ STRICT }} {{ MARK }} {{ self::REGION }} {{ Limits::LOW }} {{ u8::MAX }}",
    }
    const PREFIX: &str = SystemPrompt::PREFIX;
    assert_eq!(PREFIX, "50 true → eu -3 255");
    assert_eq!(SystemPrompt::FINGERPRINT, xxh3_64(PREFIX.as_bytes()));
}

#[test]
fn conditions_on_constants_stay_in_the_prefix() {
    prompt! {
        identity: r#"{% if !STRICT %}Lax.{% elif WORDS > 10 && REGION == "eu" %}Strict.{% else %}No.{% endif %}"#,
        instructions: [
            "{% if cfg!(test) %}Tested.{% endif %}",
            r#"{% if REGION != "eu" %}Gone.{% endif %}"#,
            "{% if STRICT %}{% if REGION.is_empty() %}Gone.{% else %}In {{ REGION }}.{% endif %}{% endif %}",
        ],
        output: "{% if WORDS == 0 %}Gone.{% endif %}",
        session: { a: u8 } => "{{ a }}",
    }
    assert_eq!(
        SystemPrompt::PREFIX,
        "## Identity\n\nStrict.\n\n## Instructions\n\n- Tested.\n- In eu."
    );
}

#[test]
fn a_constant_has_the_same_layout_as_literal_text() {
    const RULE: &str = "\u{feff}\r\nOne\r\ntwo. \r\n";
    const NOTHING: &str = "";
    prompt! { identity: RULE, instructions: ["{{ RULE }}", NOTHING], output: NOTHING }
    assert_eq!(
        SystemPrompt::PREFIX,
        "## Identity\n\nOne\ntwo.\n\n## Instructions\n\n- One\n  two."
    );
}

#[test]
fn constants_are_substituted_next_to_interpolations() {
    prompt! {
        context: { a: usize } => "{{ WORDS }}{% if STRICT %} {{ a }}{% endif %}{% if a < WORDS %}!{% endif %}",
    }
    assert_eq!(SystemPrompt::TEMPLATE, "50 {{ a }}{% if a < WORDS %}!{% endif %}");
    assert_eq!(SystemPrompt::TEMPLATE_FINGERPRINT, xxh3_64(SystemPrompt::TEMPLATE.as_bytes()));
    assert_eq!(SystemPrompt.render_to_string(&SystemPromptContext { a: 1 }), "50 1!");
}
