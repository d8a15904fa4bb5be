//! The contents of reports.

use expect_test::expect;
use prompt_runtime::{Overrides, Prompt, Tier, prompt};
use prompt_tests::parents::{Manual, coastal::Harbour};
use xxhash_rust::xxh3::xxh3_64;

use crate::documents::Guide;
use crate::overrides::Clerk;
use crate::variants::Coder;

fn get_last_report_line<S, C>(prompt: &Prompt<S, C>, overrides: Overrides) -> String {
    prompt.with(&overrides).unwrap().report().to_string().lines().last().unwrap().to_owned()
}

#[test]
fn it_names_each_ancestor_file_and_lock() {
    expect![[r#"
        Harbour: a prefix of 161 bytes, about 41 tokens, fingerprint 0xc0861b739ad1d2c6

        section       tier       bytes  tokens  fingerprint         from
        identity      prefix        42      11  0x1bde2c44244ea46a  Depot
        instructions  prefix        77      20  0x0cf720c4789291df  Depot + Harbour, locked
        scales        prefix        38      10  0xf32badca7ae7742e  Depot (fixtures/reuse/scales.md)
        output        session       52      13  0x50e90fc44c979911  Depot
        context       context       47      12  0x8f2fd39b89b428bc  Depot

        Front matter was removed from `fixtures/reuse/scales.md`.
        The prefix ends before `{{ shout(customer) }}` in `output`.
        Static text after the first use of each session field that is not `#[shared]`:
        - `customer`, at `{{ shout(customer) }}` in `output`: 8 bytes"#]]
    .assert_eq(&Harbour.report().to_string());
}

#[test]
fn it_says_what_overrides_replaced_removed_and_shadowed() {
    let file = Overrides::new()
        .role("You audit code, line by line,\nand never skip a file.")
        .guidelines("Use French.")
        .response_style("Write at length.")
        .style("review");
    let flags = Overrides::new()
        .system_role("You test code.")
        .guidelines("Use Welsh.")
        .append("instructions", "Be kind.")
        .clear("output")
        .clear("examples")
        .extra("Sign off.");
    let report = Coder::StepByStep.with(&file.merge(flags)).unwrap().report();
    expect![[r#"
        Coder::StepByStep: a prefix of 151 bytes, about 38 tokens, fingerprint 0x38d63d6e8eeaa09b

        section       tier       bytes  tokens  fingerprint         from
        identity      prefix        27       7  0x7e08d56cfb5aeecb  override `system_role` (in place of Coder)
        instructions  prefix        83      21  0x830be87b0a644fe3  Coder + Coder::StepByStep + override `guidelines` + override `append` of `instructions`, locked
        extra         prefix        37      10  0x3d192d182179d397  override `extra`
        context       context       45      12  0xe803c2a5bea5d733  Coder

        Ignored: `role` ("You audit code, line by line, and never...") is overridden by a later `system_role` ("You test code.").
        Ignored: `response_style` ("Write at length.") is overridden by a later `clear` of `output`.
        Ignored: `style` ("review") is read only by `choose`, and `with` was called on Coder::StepByStep.
        Ignored: `clear` of `examples` names a section that Coder::StepByStep does not have.
        Removed by `clear`: `output`.
        The prefix leaves the built-in one after 17 of 100 bytes, in `identity`. The cache matches no further."#]].assert_eq(&report.to_string());
    assert_eq!(report.ignored().len(), 4);
}

#[test]
fn it_says_that_system_prompt_overrode_everything() {
    let overrides =
        Overrides::new().system_prompt("Old.").guidelines("Use French.").system_prompt("Say no.");
    expect![[r#"
        Manual: a prefix of 7 bytes, about 2 tokens, fingerprint 0x5f1531e062788392

        section        tier       bytes  tokens  fingerprint         from
        system_prompt  prefix         7       2  0x5f1531e062788392  override `system_prompt`

        Ignored: `system_prompt` ("Old.") is overridden by a later `system_prompt` ("Say no.").
        Ignored: `guidelines` ("Use French.") is overridden by `system_prompt`, which replaces every section.
        Removed by `system_prompt`: `identity`, `tool_use`, `notes`, `notes_2`, `output`.
        The prefix leaves the built-in one after 0 of 185 bytes, in `system_prompt`. The cache matches no further."#]].assert_eq(&Manual.with(&overrides).unwrap().report().to_string());
}

#[test]
fn an_override_that_took_effect_is_not_called_ignored() {
    let overrides =
        Overrides::new().style("review").role("A").guidelines("B").clear("output").extra("C");
    let report = Coder::choose(&overrides, "").unwrap().report();
    assert_eq!(report.ignored(), [""; 0]);
}

#[test]
fn an_added_section_has_only_its_override_as_origin() {
    let origin = |overrides| Clerk.with(&overrides).unwrap().report().sections()[4].origin.clone();
    assert_eq!(origin(Overrides::new().append("examples", "X")), "override `append` of `examples`");
    assert_eq!(
        origin(Overrides::new().replace("examples", "X")),
        "override `replace` of `examples`"
    );
}

#[test]
fn it_says_where_the_cache_stops_matching() {
    let lines = [
        get_last_report_line(&Clerk.prompt(), Overrides::new().role("Clerk.")),
        get_last_report_line(&Clerk.prompt(), Overrides::new().replace("tool_use", "Scan twice.")),
        get_last_report_line(&Clerk.prompt(), Overrides::new().guidelines("X")),
        get_last_report_line(&Clerk.prompt(), Overrides::new().extra("X")),
        get_last_report_line(&Clerk.prompt(), Overrides::new().clear("output")),
        get_last_report_line(&Guide.prompt(), Overrides::new().replace("end", "X")),
    ];
    expect![[r#"
        The prefix is the built-in one, so it shares that cache entry.
        The prefix leaves the built-in one after 64 of 84 bytes, in `tool_use`. The cache matches no further.
        The prefix leaves the built-in one after 47 of 84 bytes, in `instructions`. The cache matches no further.
        The prefix leaves the built-in one after 84 of 84 bytes, in `extra`. The cache matches no further.
        The prefix is the first 65 of the built-in 84 bytes.
        The prefix is the built-in one, so it shares that cache entry."#]].assert_eq(&lines.join("\n"));

    prompt! { struct Accent; identity: "é", instructions: "B." }
    assert!(
        get_last_report_line(&Accent.prompt(), Overrides::new().role("è")).contains("after 13 of")
    );
}

#[test]
fn rows_describe_the_text_that_is_sent() {
    let report = Guide.report();
    let voice = &report.sections()[1];
    let text = "# Voice\n\nBe calm.\n\nSpeak {{ language }}.";
    assert_eq!(
        (voice.bytes, voice.estimated_tokens, voice.fingerprint, voice.locked),
        (40, 10, xxh3_64(text.as_bytes()), false)
    );
    let get_tiers: Vec<Tier> = report.sections().iter().map(|section| section.tier).collect();
    assert_eq!(get_tiers, [Tier::Prefix, Tier::Session, Tier::Session, Tier::Session]);
}

#[test]
fn a_section_that_the_prefix_ends_in_says_how_much_of_it_is_cached() {
    prompt! {
        struct Split;
        document: "# Intro\n\nOne.\n\n# Desk\n\nTwo.\n\nHi {{ name }}.",
        session: { name: &str },
    }
    assert_eq!(Split::PREFIX, "# Intro\n\nOne.\n\n# Desk\n\nTwo.");
    let report = Split.report().to_string();
    assert!(report.contains("The first 12 bytes of `desk` are in the prefix."), "{report}");
}

#[test]
fn it_lists_session_fields_that_overrides_removed() {
    prompt! {
        struct Desk;
        identity: "Help {{ user }}.",
        instructions: "{% for tool in tools %}{{ tool }} for {{ user }}{% endfor %}",
        output: "Speak {{ language }}.",
        session: { user: &str, tools: &[&str], language: &str } => "In {{ language }}.",
    }
    prompt! { struct Child: Desk; }
    let get_ignored = |overrides| Child.with(&overrides).unwrap().report().ignored().join("\n");
    assert_eq!(get_ignored(Overrides::new().role("X").clear("output")), "");
    expect![[r#"
        the session field `tools` is unused, because `system_prompt` removed the text of `instructions`
        the session field `user` is unused, because `system_prompt` removed the text of `identity`"#]]
    .assert_eq(&get_ignored(Overrides::new().system_prompt("X")));
    assert_eq!(
        get_ignored(Overrides::new().instructions("X")),
        "the session field `tools` is unused, because `instructions` removed the text of `instructions`"
    );
    assert_eq!(
        Guide.with(&Overrides::new().clear("depth")).unwrap().report().ignored(),
        [
            "the session field `expert` is unused, because `clear` of `depth` removed the text of `depth`"
        ]
    );
}

#[test]
fn it_lists_blank_settings() {
    let from_code = Overrides::new().system_prompt("").append("tone", " ").clear("");
    let from_config = serde_json::from_str(r#"{"role": " ", "extra": null}"#).unwrap();
    let prompt = Clerk.with(&from_code).unwrap().with(&from_config).unwrap();
    assert_eq!(prompt.prefix(), Clerk::PREFIX);
    assert_eq!(
        prompt.report().ignored(),
        [
            "`system_prompt` is blank, so it is unset",
            "`append` of `tone` is blank, so it is unset",
            "`clear` has a blank section name, so it is unset",
            "`role` is blank, so it is unset",
        ]
    );
}
