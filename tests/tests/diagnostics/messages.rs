//! Invariants of the messages that `ui.rs` records, so that a careless re-recording fails.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

/// Each `.stderr` file in a directory of `ui`.
fn read_recorded(directory: &str) -> BTreeMap<PathBuf, String> {
    let paths = fs::read_dir(format!("ui/{directory}")).unwrap().map(|file| file.unwrap().path());
    let read = |path: PathBuf| (path.clone(), fs::read_to_string(path).unwrap().replace('\r', ""));
    paths.filter(|path| path.extension().is_some_and(|end| end == "stderr")).map(read).collect()
}

fn read_all_messages() -> String {
    let directories =
        fs::read_dir("ui").unwrap().map(Result::unwrap).filter(|entry| entry.path().is_dir());
    let names =
        directories.map(|entry| entry.file_name().into_string().unwrap()).chain([".".into()]);
    names.flat_map(|name| read_recorded(&name).into_values()).collect()
}

fn find_headlines(messages: &str) -> Vec<&str> {
    messages
        .lines()
        .filter(|line| line.starts_with("error") || line.starts_with("warning"))
        .collect()
}

fn read_manual() -> String {
    fs::read_to_string("../docs/lints.md").unwrap().replace('\r', "")
}

#[test]
fn each_common_error_gives_one_message_with_a_fix() {
    let cases = read_recorded("common_errors");
    assert!(cases.len() >= 30);
    for (path, messages) in cases {
        assert_eq!(find_headlines(&messages).len(), 1, "{}", path.display());
        assert!(messages.contains("help: "), "{}", path.display());
    }
}

#[test]
fn no_headline_shows_a_generated_name_or_a_panic_of_the_macro() {
    let messages = read_all_messages();
    assert!(find_headlines(&messages).len() > 200);
    // A missing derive on the user's own type keeps rustc's usual message.
    let is_missing_derive =
        |headline: &&str| headline.contains(": JsonSchema`") || headline.contains(": serde::");
    for headline in
        find_headlines(&messages).into_iter().filter(|headline| !is_missing_derive(headline))
    {
        for hidden in ["__", "_::", "prompt_runtime", "trait", "macro panicked"] {
            assert!(!headline.contains(hidden), "{headline}");
        }
    }
}

#[test]
fn no_message_repeats_a_key() {
    let messages = read_all_messages();
    assert!(messages.contains("an AWS access key") && messages.contains("an Anthropic API key"));
    assert!(!messages.contains("Q7RZ3M5X") && !messages.contains("Zq8Lw3Rt"));
}

#[test]
fn each_level_decides_what_every_lint_gives() {
    let cases = read_recorded("lints");
    let [allowed, warned, denied] = ["allow", "warn", "deny"].map(|level| {
        let mut found =
            find_headlines(&cases[&PathBuf::from(format!("ui/lints/level_{level}.stderr"))]);
        found.retain(|line| !line.contains("only so that this case fails"));
        found
    });
    assert_eq!(allowed, [""; 0]);
    // Ten lints on three scopes, and the two on a list's length on two.
    assert_eq!((warned.len(), denied.len()), (34, 34));
    assert!(warned.iter().all(|line| line.starts_with("warning")));
    assert!(denied.iter().all(|line| line.starts_with("error")));
}

#[test]
fn the_manual_quotes_recorded_messages() {
    let messages = read_all_messages();
    let manual = read_manual();
    let quotes =
        manual.split("\n```text\n").skip(1).map(|rest| rest.split("\n```\n").next().unwrap());
    let quotes: Vec<&str> = quotes.flat_map(|block| block.split("\n\n")).collect();
    for quote in &quotes {
        assert!(messages.contains(&format!("{quote}\n")), "not a recorded message:\n{quote}");
    }
    let all_lints =
        messages.lines().find(|line| line.contains("use one of `unused_field`")).unwrap();
    for lint in all_lints.split('`').skip(1).step_by(2) {
        assert!(quotes.iter().any(|quote| quote.contains(&format!("allow({lint})"))), "{lint}");
    }
}
