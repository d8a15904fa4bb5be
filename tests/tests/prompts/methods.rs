//! `Rendered`, `Started`, `Prompt` and the report.

use prompt_runtime::{Context, Prompt, Rendered, Started, Tier, prompt};
use serde_json::json;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

prompt! { struct Fixed; document: "Fixed." }
prompt! { struct Daily; document: "Daily.", context: { day: &str } => "{{ day | truncate(20) }}" }
prompt! { struct Local; document: "Local.", session: { town: &str } => "{{ town }}" }
prompt! {
    struct Full;
    identity: "You are a clerk.",
    instructions: ["Serve {{ town | truncate(20) }}."],
    session: { town: &str },
    context: { day: &str } => "{{ day | truncate(20) }}",
}

const LONG: &str = "a value of more than twenty bytes";

fn render_full(town: &str, day: &str) -> Rendered {
    Full.start(&FullSession { town }).render(&FullContext { day })
}

/// Has a prefix, a session, a suffix and two truncations, none of which may survive `render_into`.
fn create_used_buffer() -> Rendered {
    render_full(LONG, LONG)
}

#[test]
fn all_render_methods_agree() {
    macro_rules! check {
        ($expected:literal, [$($prompt:expr),+], $arguments:tt) => {
            $(check!($expected, $prompt, $arguments);)+
        };
        ($expected:literal, $prompt:expr, ($($context:expr)?)) => {
            let fresh = $prompt.render($($context)?);
let mut reused = create_used_buffer();
            $prompt.render_into($($context,)? &mut reused);
            assert_eq!(reused, fresh);
            assert_eq!(reused.fingerprint(), fresh.fingerprint());
            assert_eq!(fresh.to_string(), $expected);
            assert_eq!(format!("{fresh}"), $expected);
            assert_eq!($prompt.render_to_string($($context)?), $expected);
        };
    }
    check!("Fixed.", [Fixed, Fixed.prompt()], ());
    check!("Daily.\n\nMonday", [Daily, Daily.prompt()], (&DailyContext { day: "Monday" }));
    check!("Daily.", [Daily, Daily.prompt()], (&DailyContext { day: " " }));
    let session = LocalSession { town: "Leeds" };
    check!("Local.\n\nLeeds", [Local.start(&session), Local.prompt().start(&session)], ());
    check!(
        "## Identity\n\nYou are a clerk.\n\n## Instructions\n\n- Serve Leeds.\n\nMonday",
        [Full.start(&FullSession { town: "Leeds" })],
        (&FullContext { day: "Monday" })
    );
}

#[test]
fn render_to_string_escapes_and_trims_as_render_does() {
    prompt! { struct Quote; document: "Top.", context: { a: &str } => "\n\n<q>{{ a }}</q> \n" }
    assert_eq!(Quote.render_to_string(&QuoteContext { a: "</q>" }), "Top.\n\n<q>&lt;/q></q>");
}

#[test]
fn the_fingerprint_chains_the_tiers_and_skips_empty_ones() {
    let chain = |seed, text: &str| xxh3_64_with_seed(text.as_bytes(), seed);
    let rendered = render_full("Leeds", "Monday");
    let session_fingerprint = chain(Full::FINGERPRINT, rendered.session());
    assert_eq!(rendered.fingerprint(), chain(session_fingerprint, "Monday"));
    assert_eq!(render_full("Leeds", "").fingerprint(), session_fingerprint);
    assert_eq!(Fixed.render().fingerprint(), xxh3_64(b"Fixed."));
    assert_eq!(Rendered::from_parts("", "", "c").fingerprint(), chain(xxh3_64(b""), "c"));
    assert_eq!(Rendered::from_parts("a", "b", "").fingerprint(), chain(xxh3_64(b"a"), "b"));
    assert_eq!(Rendered::default().fingerprint(), xxh3_64(b""));
}

#[test]
fn values_change_only_their_own_tier() {
    let monday = render_full("Leeds", "Monday");
    let friday = render_full("Leeds", "Friday");
    assert_eq!((monday.prefix(), monday.session()), (friday.prefix(), friday.session()));
    assert_ne!(monday, friday);
    let york = render_full("York", "Monday");
    assert_eq!((york.prefix(), york.suffix()), (monday.prefix(), monday.suffix()));
    assert_eq!(york.template_fingerprint(), Full::TEMPLATE_FINGERPRINT);
}

#[test]
fn the_prefix_and_session_are_shared() {
    let started = Full.start(&FullSession { town: "Leeds" });
    let rendered = started.clone().render(&FullContext { day: "Monday" }).clone();
    assert!(std::ptr::eq(rendered.prefix(), Full.prompt().prefix()));
    assert!(std::ptr::eq(rendered.prefix(), started.prefix()));
    assert!(std::ptr::eq(rendered.session(), started.session()));
}

#[test]
fn results_are_static_send_and_sync() {
    fn owned<T: Clone + Send + Sync + 'static>(value: T) -> T {
        value
    }
    let started: Started<FullContext> = owned(Full.start(&FullSession { town: &"a".repeat(2) }));
    let render = move || owned(started.render(&FullContext { day: &"b".repeat(2) }));
    assert_eq!(std::thread::spawn(render).join().unwrap(), render_full("aa", "bb"));
    assert_eq!(owned(Full.prompt()).name(), "Full");
}

#[test]
fn system_blocks_serialize_for_anthropic() {
    let cached =
        |text| json!({"type": "text", "text": text, "cache_control": {"type": "ephemeral"}});
    let rendered = Rendered::from_parts("a", "b", "c");
    let expected = json!([cached("a"), cached("b"), {"type": "text", "text": "c"}]);
    assert_eq!(json!(rendered.system_blocks()), expected);
    let tiers: Vec<Tier> = rendered.system_blocks().iter().map(|block| block.tier).collect();
    assert_eq!(tiers, [Tier::Prefix, Tier::Session, Tier::Context]);
}

#[test]
fn blank_tiers_give_no_block_and_no_separator() {
    let rendered = Rendered::from_parts(" \n", "b", "\u{3000}");
    assert_eq!(rendered.system_blocks().len(), 1);
    assert_eq!(rendered.to_string(), "b");
    assert_eq!(Fixed.render().system_blocks().len(), 1);
    assert_eq!(Rendered::default().system_blocks(), []);
}

#[test]
fn a_string_converts_to_a_prefix() {
    let owned = String::from("a");
    for rendered in [Rendered::from("a"), Rendered::from(&owned), Rendered::from(owned.clone())] {
        assert_eq!(rendered, Rendered::from_parts("a", "", ""));
        assert_eq!(rendered.prefix_fingerprint(), xxh3_64(b"a"));
        assert_eq!(rendered.template_fingerprint(), xxh3_64(b"a"));
    }
}

#[test]
fn a_context_renders_without_its_prompt() {
    assert_eq!(FullContext { day: "Monday" }.render_alone().to_string(), "Monday");
    assert_eq!(render_full("Leeds", "Monday").render_alone().to_string(), "Monday");
}

#[test]
fn debug_output_contains_no_text() {
    let started = Full.start(&FullSession { town: "Leeds" });
    let debug_output =
        format!("{:#?} {started:?} {:?}", render_full("Leeds", "Monday"), Full.prompt());
    assert!(
        ["Leeds", "Monday", "clerk"].iter().all(|text| !debug_output.contains(text)),
        "{debug_output}"
    );
    assert!(debug_output.contains("suffix_bytes: 6"), "{debug_output}");
    assert!(debug_output.contains(&format!("{:#018x}", Full::FINGERPRINT)), "{debug_output}");
}

#[test]
fn a_prompt_value_exposes_the_constants() {
    static PROMPT: Prompt<FullSession, FullContext> = Full.prompt();
    assert_eq!((PROMPT.prefix(), PROMPT.template()), (Full::PREFIX, Full::TEMPLATE));
    assert_eq!(PROMPT.fingerprint(), Full::FINGERPRINT);
    assert_eq!(PROMPT.template_fingerprint(), Full::TEMPLATE_FINGERPRINT);
    assert_eq!(PROMPT.estimated_tokens(), Full::ESTIMATED_TOKENS);
    assert_eq!(PROMPT.report(), Full.report());
}

#[test]
fn the_report_lists_each_section_and_the_interpolation_that_ends_the_prefix() {
    let expected = [
        ("identity", Tier::Prefix, "## Identity\n\nYou are a clerk."),
        ("instructions", Tier::Session, "## Instructions\n\n- Serve {{ town | truncate(20) }}."),
        ("context", Tier::Context, "{{ day | truncate(20) }}"),
    ];
    let report = Full.report();
    let table = Full.report().to_string();
    assert_eq!(report.sections().len(), expected.len());
    for (row, (name, tier, text)) in report.sections().iter().zip(expected) {
        assert_eq!((row.name.as_str(), row.tier, row.bytes), (name, tier, text.len()));
        assert_eq!(row.estimated_tokens, text.len().div_ceil(4));
        assert_eq!(row.fingerprint, xxh3_64(text.as_bytes()));
        let line = table.lines().find(|line| line.starts_with(name)).unwrap();
        assert!(line.contains(&format!("{:#018x}", row.fingerprint)), "{table}");
    }
    assert!(table.contains("`{{ town | truncate(20) }}` in `instructions`"), "{table}");
}
