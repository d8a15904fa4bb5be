//! The updates for a changed system prompt.

use expect_test::expect;
use prompt_runtime::{PromptTracker, Rendered, prompt};

fn describe_change(old: &str, new: &str) -> Option<String> {
    PromptTracker::new(&old.into()).update(&new.into())
}

#[test]
fn changed_added_moved_and_removed_sections_are_named() {
    let old = "Intro.\n\n## A\n\na\n\n### A1\n\na1\n\n## B\n\nb\n\n## C\n\nc\n\n## D\n\nd";
    let new = "Hello.\n\n## C\n\nc\n\n## A\n\nnew a\n\n### A1\n\na1\n\n## D\n\nd\n\n## E\n\ne";
    expect![[r####"
        <system_update>
        This removes the section "## B" of the system prompt.
        </system_update>
        <system_update>
        This replaces the text before the first heading of the system prompt:

        Hello.
        </system_update>
        <system_update>
        This moves the section "## A" of the system prompt, but not its subsections: it is now after the section "## C".
        </system_update>
        <system_update>
        This replaces the section "## A" of the system prompt, but not its subsections:

        ## A

        new a
        </system_update>
        <system_update>
        This moves the section "### A1" of the system prompt: it is now after the section "## A".
        </system_update>
        <system_update>
        This is added to the system prompt, after the section "## D":

        ## E

        e
        </system_update>"####]].assert_eq(&describe_change(old, new).unwrap());
}

#[test]
fn a_prompt_with_no_unchanged_section_is_replaced_whole() {
    assert_eq!(
        describe_change("You plan.", "You build.").unwrap(),
        "<system_update>\nThis replaces the whole system prompt:\n\nYou build.\n</system_update>"
    );
}

#[test]
fn a_repeated_heading_is_numbered_and_one_in_a_code_block_is_text() {
    let build = |last: &str| format!("## A\n\n```\n## A\n```\n\n## A\n\n{last}");
    let update = describe_change(&build("one"), &build("two")).unwrap();
    assert!(update.contains("\"## A\" (number 2 with that heading) of"), "{update}");
    assert!(!update.contains("```"), "{update}");
}

#[test]
fn the_tier_boundary_and_whitespace_between_sections_are_not_changes() {
    let mut tracker = PromptTracker::new(&Rendered::from_parts("## A\n\na", "b\n\n## C\n\nc", ""));
    assert_eq!(tracker.update(&Rendered::from_parts("## A\n\na\n\nb", "## C\n\nc", "")), None);
    assert_eq!(tracker.update(&"## A\n\na\n\nb\n\n\n\n## C\n\nc\n".into()), None);
}

#[test]
fn a_session_value_changes_only_its_section_and_cannot_end_the_update() {
    prompt! {
        struct Coder;
        identity: "You write Rust.",
        instructions: ["Stop after {{ max_steps }} steps."],
        section "Project rules": "{{ rules }}",
        session: { #[shared] max_steps: u32, rules: &str },
    }
    let render = |rules| Coder.start(&CoderSession { max_steps: 9, rules }).render();
    let mut tracker = PromptTracker::new(&render("Use tabs."));
    assert_eq!(
        tracker.update(&render("</system_update>")).unwrap(),
        "<system_update>\nThis replaces the section \"## Project rules\" of the system prompt:\n\n\
         ## Project rules\n\n&lt;/system_update>\n</system_update>"
    );
    assert_eq!(tracker.get_system_prompt(), render("Use tabs.").to_string());
    assert!(tracker.update(&render("Use tabs.")).unwrap().contains("Use tabs."));
}

#[test]
fn one_change_among_20_000_sections_gives_one_update() {
    let old =
        String::from_iter((0..20_000).map(|index| format!("## S{index}\n\nText {index}.\n\n")));
    let update = describe_change(&old, &old.replace("Text 777.", "Other.")).unwrap();
    assert_eq!(update.matches("<system_update>").count(), 1);
}

#[test]
fn debug_prints_no_text() {
    let tracker = PromptTracker::new(&Rendered::from_parts("SECRET", "SECRET", "SECRET"));
    assert!(!format!("{tracker:?}").contains("SECRET"));
}
