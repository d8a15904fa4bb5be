//! The snapshot test shown in `docs/testing.md`.

use std::panic::catch_unwind;

use expect_test::expect_file;
use prompt_runtime::prompt;

prompt! {
    struct Clerk;
    identity: "You are the clerk of a parcel depot.",
    instructions: ["Never guess a delivery date."],
    context: { today: &str },
}

prompt! {
    enum Shift: Clerk {
        Day,
        Night { instructions += ["Keep the door locked."] },
    }
}

#[test]
fn template_matches_snapshot() {
    expect_file!["snapshots/clerk.md"].assert_eq(Clerk::TEMPLATE);
}

#[test]
fn each_variant_matches_its_snapshot() {
    for shift in Shift::ALL {
        expect_file![format!("snapshots/shift-{shift}.md")].assert_eq(shift.template());
    }
}

#[test]
fn a_changed_template_fails_the_snapshot() {
    // An update would accept the change.
    if std::env::var_os("UPDATE_EXPECT").is_none() {
        let changed = || expect_file!["snapshots/clerk.md"].assert_eq(Shift::Night.template());
        assert!(catch_unwind(changed).is_err());
    }
}
