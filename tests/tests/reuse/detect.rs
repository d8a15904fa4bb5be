//! Selecting a variant by the keywords in a message.

use prompt_runtime::prompt;

prompt! {
    enum Mode {
        #[keywords("plan", "design", "step by step", "so so good")]
        Plan,
        #[default]
        General,
        #[keywords("review", "check", "Audit", "c++", "don't merge")]
        Review,
        #[keywords("计划", "วางแผน", "résumé", "straße", "οδός", "için", "योजन")]
        World,
    }
    identity: "A.",
    instructions: "B.",
}

#[track_caller]
fn assert_detects(expected: Mode, messages: &[&str]) {
    for message in messages {
        assert_eq!(Mode::detect(message), expected, "{message:?}");
    }
}

#[test]
fn only_whole_words_count() {
    assert_detects(
        Mode::Plan,
        &["plan", "a plan.", "(plan)", "re-plan", "plans, then a plan", "plan🙂"],
    );
    assert_detects(
        Mode::General,
        &["", " \n", "explanation", "planet", "replan", "plan_b", "plan9", "éplan", "plan\u{301}"],
    );
    assert_detects(Mode::General, &["योजना", "abc++"]);
    assert_detects(Mode::Review, &["in C++, please", "c++17"]);
}

#[test]
fn case_and_spacing_do_not_matter() {
    assert_detects(Mode::Plan, &["PLAN", "Step  BY\r\n\tstep", "step\u{a0}by\u{3000}step"]);
    assert_detects(Mode::Review, &["audit", "Don’t merge"]);
    assert_detects(Mode::World, &["RÉSUMÉ", "STRASSE", "ΟΔΌΣ", "İÇİN"]);
    assert_detects(Mode::General, &["stepbystep", "step by steps"]);
}

#[test]
fn a_phrase_is_found_where_it_overlaps_a_partial_match() {
    assert_detects(Mode::Plan, &["also so so good", "misstep by step by step"]);
}

#[test]
fn scripts_without_spaces_need_no_boundary() {
    assert_detects(Mode::Plan, &["请plan一下", "planして"]);
    assert_detects(Mode::World, &["请计划一下", "ช่วยวางแผนให้", "a计划b"]);
}

#[test]
fn the_highest_keyword_count_is_selected_and_then_the_first_declared() {
    assert_detects(Mode::Review, &["plan to review and check", "plan plan plan: review, check"]);
    assert_detects(Mode::Plan, &["review the plan", "check and review the design plan"]);
    assert_detects(
        Mode::Review,
        &["plan design step by step so so good review check audit c++ don't merge"],
    );
}
